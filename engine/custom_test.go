package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
)

func wordsBy(dimension string, aggregator query.Aggregator) *query.GroupBy {
	return &query.GroupBy{DataSource: query.Table("t"), Dimensions: query.Dimensions(dimension), Aggregations: []query.Aggregator{aggregator}}
}

func TestOwnAggregatorIsFilteredSpilledMergedAndSorted(t *testing.T) {
	q := wordsBy("k", query.Filtered{Filter: query.Not{Field: query.Null{Column: "w"}}, Delegate: Words{"words", "w"}})
	q.LimitSpec.Columns = []query.OrderBy{{Dimension: "words"}}
	requireAnswer(t, `
		k VARCHAR | words ARRAY<VARCHAR NOT NULL>
		c         | []
		b         | [four]
		a         | [one, two, three]`, q,
		"k VARCHAR | w VARCHAR\n a | one\n c | NULL\n a | two", "k VARCHAR | w VARCHAR\n b | four\n a | three")
}

func TestStateOfVaryingSizeCountsAgainstTheBuffer(t *testing.T) {
	config := engine.Config{MergeBufferBytes: 8 << 10, MaxDiskBytes: engine.NoSpill}
	q := wordsBy("k", Words{"words", "text"})
	q.VirtualColumns = []query.VirtualColumn{query.ExpressionColumn{Name: "text", Expression: "concat('w', v)"}}

	_, err := engineWith(t, config, counting(t, 5000, 2)).GroupBy(t.Context(), q)
	require.ErrorIs(t, err, engine.ErrResourceLimit)

	lone, err := engineWith(t, config, counting(t, 5000, 1)).GroupBy(t.Context(), q)
	require.NoError(t, err, "a lone group may exceed the buffer")
	require.Len(t, lone.Vector(1).Value(0), 5000)
}

func TestStateOfVaryingSizeSpillsFromAPlainArray(t *testing.T) {
	q, input := wordsBy("k", Words{"words", "text"}), counting(t, 5000, 3)
	q.Dimensions = sumByK().Dimensions
	q.VirtualColumns = []query.VirtualColumn{query.ExpressionColumn{Name: "text", Expression: "concat('w', v)"}}
	want, err := engine.GroupBy(t.Context(), q, input)
	require.NoError(t, err)

	var stats engine.Stats
	got, err := engineWith(t, engine.Config{MergeBufferBytes: 8 << 10}, input).GroupBy(t.Context(), q, engine.CollectStats(&stats))
	require.NoError(t, err)
	require.Positive(t, stats.Spills)
	compare.Require(t, want, got)
}

type notRunnable struct{}

func (notRunnable) Aggregator() (typ, name string) { return "odd", "n" }

func TestOwnAggregatorErrors(t *testing.T) {
	input := rowset.MustParse("w ARRAY<INT>\n [1, NULL]")
	_, err := engine.GroupBy(t.Context(), wordsBy("k", Words{"words", "w"}), input)
	require.EqualError(t, err, `engine: row 0: aggregator "words": [1 <nil>] is not a word`)

	_, err = engine.GroupBy(t.Context(), wordsBy("k", notRunnable{}), input)
	require.ErrorIs(t, err, query.ErrInvalid)
	require.ErrorContains(t, err, "does not implement engine.Aggregator")
}
