package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/gen"
)

func TestLayoutNeverChangesTheAnswer(t *testing.T) {
	for seed := range uint64(15) {
		d := dice{rand.New(rand.NewPCG(seed, 6))}
		table, q := d.table(40), d.query()
		want := reference(t, q, records(table))
		for layout, input := range gen.Layouts(table, gen.Seed(seed)) {
			got, err := engine.GroupBy(t.Context(), q, input)
			require.NoError(t, err, "seed %d, %s", seed, layout)
			require.Empty(t, compare.Diff(want, got, compare.Relative(1e-9)), "seed %d, %s", seed, layout)
		}
	}
}

func TestBatchingNeverChangesAMerge(t *testing.T) {
	for seed := range uint64(15) {
		d := dice{rand.New(rand.NewPCG(seed, 7))}
		table, q := d.table(40), d.query()
		want := reference(t, q, records(table))
		partial := func(rows *rowset.RowSet) *rowset.RowSet {
			rs, err := engine.GroupBy(t.Context(), engine.Partial(q), rows)
			require.NoError(t, err)
			return rs
		}
		early, late := partial(table.Slice(0, 25)), partial(table.Slice(25, 40))
		for batching, stream := range gen.Streams(early, gen.Seed(seed)) {
			rest := func(yield func(*rowset.RowSet, error) bool) { yield(late, nil) }
			got := collect(t, q, engine.Merge(t.Context(), q, stream, rest))
			require.Empty(t, compare.Diff(want, got, compare.Relative(1e-9)), "seed %d, %s", seed, batching)
		}
	}
}
