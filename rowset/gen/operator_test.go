package gen_test

import (
	"math"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

var (
	sales  = schema.MustParse("item VARCHAR, price DOUBLE, qty INT")
	totals = schema.MustParse("item VARCHAR, price DOUBLE, n BIGINT, qty BIGINT")
)

// A bug is a mistake that the operator can be told to make.
type bug string

const (
	noBug                bug = ""
	ignoresSelection     bug = "ignores the selection"
	readsBeneathNull     bug = "reads beneath a null"
	losesPartialBatch    bug = "loses the last partial batch"
	mergesNullWithEmpty  bug = "merges NULL with the empty string"
	splitsNaNKeys        bug = "splits NaN keys"
	overflowsSum         bug = "overflows a 32-bit sum"
	ignoresBitmapOffset  bug = "ignores a bitmap's offset"
	expectsBitmap        bug = "expects a bitmap on a nullable column"
	staysInFirstBatch    bug = "reads every row from the first batch"
	comparesOnlyKeyStart bug = "compares only the start of a key"
)

// operator counts rows and sums qty by item and price. Like a real one, it
// works on raw buffers, a batch of rows at a time.
type operator struct {
	bug    bug
	groups map[groupKey]*group
	order  []*group
}

type groupKey struct {
	item              string
	price             uint64
	noItem, noPrice   bool
	unequalEvenToSelf float64
}

type group struct {
	item, price any
	rows, sum   int64
	hasSum      bool
}

func sumBy(b bug) func(*rowset.RowSet) (*rowset.RowSet, error) {
	return func(in *rowset.RowSet) (*rowset.RowSet, error) {
		return (&operator{bug: b, groups: map[groupKey]*group{}}).run(in)
	}
}

func (o *operator) run(in *rowset.RowSet) (*rowset.RowSet, error) {
	const batchRows = 8
	for lo := 0; lo < in.Len(); lo += batchRows {
		if o.bug == losesPartialBatch && lo+batchRows > in.Len() {
			break
		}
		for i := lo; i < min(lo+batchRows, in.Len()); i++ {
			batch, row := in.Locate(i)
			if o.bug == ignoresSelection && in.Layout() == rowset.LayoutIndirect {
				row = i
			} else if o.bug == staysInFirstBatch {
				batch = 0
			}
			o.add(in.Batches()[batch], row)
		}
	}
	out := rowset.NewBuilder(totals)
	for _, g := range o.order {
		var sum any
		if g.hasSum {
			sum = g.sum
		}
		out.AddRow(g.item, g.price, g.rows, sum)
	}
	return out.Build()
}

func (o *operator) add(batch *accessor.Vector, row int) {
	g, qty := o.find(batch.Member(0), batch.Member(1), row), batch.Member(2)
	g.rows++
	present := o.isPresent(qty, row)
	if present || o.bug == readsBeneathNull {
		g.sum += int64(accessor.Values[int32](qty)[row])
	}
	if o.bug == overflowsSum {
		g.sum = int64(int32(g.sum))
	}
	g.hasSum = g.hasSum || present
}

func (o *operator) find(items, prices *accessor.Vector, row int) *group {
	key, first := groupKey{noItem: o.bug != mergesNullWithEmpty, noPrice: true}, &group{}
	if o.isPresent(items, row) {
		item := string(items.Data()[items.Offsets()[row]:items.Offsets()[row+1]])
		key.item, key.noItem, first.item = item, false, item
		if o.bug == comparesOnlyKeyStart {
			key.item = item[:min(len(item), 12)]
		}
	}
	if o.isPresent(prices, row) {
		price := accessor.Values[float64](prices)[row]
		if math.IsNaN(price) {
			price = math.NaN()
		}
		key.price, key.noPrice, first.price = math.Float64bits(price), false, price
		if o.bug == splitsNaNKeys {
			key.unequalEvenToSelf = price
		}
	}
	if g, ok := o.groups[key]; ok {
		return g
	}
	o.groups[key], o.order = first, append(o.order, first)
	return first
}

func (o *operator) isPresent(v *accessor.Vector, row int) bool {
	bitmap := v.Validity()
	if bitmap.Bytes == nil && o.bug != expectsBitmap {
		return true
	}
	if o.bug != ignoresBitmapOffset {
		row += bitmap.Offset
	}
	return bitmap.Bytes[row/8]&(1<<(row%8)) != 0
}
