package gen_test

import (
	"bytes"
	"flag"
	"fmt"
	"iter"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/arrowset"
	"github.com/rowkit/rowkit/rowset/gen"
	"github.com/rowkit/rowkit/schema"
)

// These tests turn gen on the rest of rowkit.

var schemas = flag.Uint64("schemas", 8, "how many random schemas to try on each part of rowkit")

type stream = iter.Seq2[*rowset.RowSet, error]

// eachSchema gives each schema seeds of its own.
func eachSchema(t *testing.T, options []gen.Option, check func(t *testing.T, s *schema.Schema, options ...gen.Option)) {
	const runs = 3
	for i := range *schemas {
		t.Run(fmt.Sprint("schema ", i), func(t *testing.T) {
			check(t, gen.Schema(i, options...), append(options, gen.Seed(i*runs), gen.Runs(runs), gen.MaxRows(70))...)
		})
	}
}

var anyValues = []gen.Option{gen.InvalidUTF8(), gen.RepeatedMapKeys()}

func TestTheLoaderKeepsRowsThroughOverflows(t *testing.T) {
	load := func(in *rowset.RowSet) (*rowset.RowSet, error) {
		loader := rowset.NewLoader(in.Schema(), rowset.MaxRows(7), rowset.MaxVectorBytes(64))
		var batches []*rowset.RowSet
		harvest := func() {
			batch, err := loader.Harvest()
			if batches = append(batches, batch); err != nil {
				panic(err)
			}
		}
		for r := in.Reader(); r.Next(); {
			loader.Row().Set(r.Values()...)
			for loader.Save(); loader.Full(); {
				harvest()
			}
		}
		harvest()
		return rowset.Hyper(batches...)
	}
	smallRows := append([]gen.Option{gen.MaxDepth(2), gen.Elements(0, 2), gen.Length(0, 4)}, anyValues...)
	eachSchema(t, smallRows, func(t *testing.T, s *schema.Schema, options ...gen.Option) {
		gen.Check(t, s, load, identity, options...)
	})
}

func TestTheTextFormKeepsRows(t *testing.T) {
	reparse := func(in *rowset.RowSet) (*rowset.RowSet, error) { return rowset.Parse(in.String()) }
	eachSchema(t, anyValues, func(t *testing.T, s *schema.Schema, options ...gen.Option) {
		gen.Check(t, s, reparse, identity, options...)
	})
}

func TestArrowKeepsRowsHoweverTheyAreCut(t *testing.T) {
	throughIPC := func(in stream) (*rowset.RowSet, error) {
		var file bytes.Buffer
		if err := arrowset.WriteIPCStream(&file, in); err != nil {
			return nil, err
		}
		return rowset.Collect(arrowset.ReadIPC(&file))
	}
	eachSchema(t, nil, func(t *testing.T, s *schema.Schema, options ...gen.Option) {
		gen.Check(t, s, throughIPC, identity, options...)
	})
}

func TestComparisonsDoNotDependOnLayout(t *testing.T) {
	eachSchema(t, anyValues, func(t *testing.T, s *schema.Schema, options ...gen.Option) {
		first := schema.Path{{Name: s.At(0).Name}}.String()
		reports := func(in *rowset.RowSet) (*rowset.RowSet, error) {
			reversed := make([]int, in.Len())
			for i := range reversed {
				reversed[i] = in.Len() - 1 - i
			}
			out := rowset.NewBuilder(schema.MustParse("report VARCHAR"))
			other := in.Select(reversed...)
			require.Empty(t, compare.Diff(in, other, compare.Unordered()))
			for _, opts := range [][]compare.Option{nil, {compare.Unordered(), compare.Relative(0.1)}, {compare.OrderedBy(first)}} {
				out.AddRow(compare.Diff(in, other.Slice(0, in.Len()*2/3), opts...))
			}
			return out.Build()
		}
		gen.Check(t, s, reports, reports, options...)
	})
}
