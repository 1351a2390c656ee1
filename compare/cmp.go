package compare

import (
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/rowkit/rowkit/internal/grid"
	"github.com/rowkit/rowkit/rowset"
)

// CmpOption lets [cmp.Equal] and [cmp.Diff] handle values that hold a
// *rowset.RowSet. The verdict is that of [Equal], with cmp's first argument as
// want; a nil row set equals only nil. Where two row sets differ, cmp.Diff
// shows its own comparison of their printed rows.
func CmpOption(opts ...Option) cmp.Option {
	opts = slices.Clone(opts)
	// The verdict sits in a path filter because cmp also calls a Comparer with
	// its arguments swapped, which Limit and column comparers cannot bear.
	isEqual := func(p cmp.Path) bool {
		want, got := p.Last().Values()
		return holdsRowSet(want) && holdsRowSet(got) &&
			Equal(want.Interface().(*rowset.RowSet), got.Interface().(*rowset.RowSet), opts...)
	}
	printAlike := func(a, b *rowset.RowSet) bool { return slices.Equal(printedRows(a), printedRows(b)) }
	printApart := func(a, b *rowset.RowSet) bool { return !printAlike(a, b) }
	return cmp.Options{
		cmp.FilterPath(isEqual, cmp.Ignore()),
		cmp.FilterValues(printApart, cmp.Transformer("rows", printedRows)),
		cmp.FilterValues(printAlike, cmp.Comparer(func(a, b *rowset.RowSet) bool { return a == nil && b == nil })),
	}
}

func holdsRowSet(v reflect.Value) bool {
	return v.IsValid() && v.Type() == reflect.TypeFor[*rowset.RowSet]() && v.CanInterface() && !v.IsNil()
}

// printedRows pads nothing, so that a change in one row leaves the other lines alone.
func printedRows(rs *rowset.RowSet) []string {
	if rs == nil {
		return nil
	}
	lines, cells := []string{rs.Schema().String()}, make([]string, rs.Schema().Len())
	for i := range rs.Len() {
		batch, row := rs.Locate(i)
		for c := range cells {
			cells[c] = rs.Batches()[batch].Member(c).Text(row)
		}
		lines = append(lines, strings.Join(cells, grid.Separator))
	}
	return lines
}
