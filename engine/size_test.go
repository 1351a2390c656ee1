package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// With so few repeats, a thread stops probing for them and folds them as it sorts.
func TestNearlyDistinctKeys(t *testing.T) {
	const rows, keys = 90_000, 80_000
	input := counting(t, rows, keys)
	sums := make([]int64, keys)
	for row := range engine.Rows(input) {
		sums[row.Int(0)] += row.Int(1)
	}
	want := rowset.NewBuilder(input.Schema())
	for k, sum := range sums {
		want.AddRow(k, sum)
	}

	q := sumByK()
	q.Context.BufferGrouperInitialBuckets = 16 // so not a plain array
	got, err := engineWith(t, engine.Config{Threads: 1}, input).GroupBy(t.Context(), q)
	require.NoError(t, err)
	compare.Require(t, want.MustBuild(), got, compare.IgnoreNullability())
}

func TestLongKeysComeInShortBatches(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	keys := make([]int, 30)
	for i := range keys {
		keys[i] = i
	}
	input := rowset.NewBuilder(schema.MustParse("s VARCHAR, k ARRAY<INT>")).AddRow(long, keys).MustBuild()
	for _, s := range []query.Dimension{as("s", query.String), query.PrefixFiltered{Delegate: as("s", query.String), Prefix: "x"}} {
		q, groups := &query.GroupBy{DataSource: query.Table("t"), Dimensions: []query.Dimension{s, as("k", query.Long)}}, 0
		for batch, err := range engineWith(t, engine.Config{}, input).Stream(t.Context(), q) {
			require.NoError(t, err)
			require.Less(t, batch.Len(), 16)
			groups += batch.Len()
		}
		require.Equal(t, 30, groups)
	}
}

func TestQueryWithNoColumnsHasOneRow(t *testing.T) {
	got, err := engine.GroupBy(t.Context(), &query.GroupBy{}, counting(t, 3, 3))
	require.NoError(t, err)
	require.Equal(t, 1, got.Len())
}
