package engine_test

import (
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
)

// streamOf gives batches and then err, if any. It counts the batches taken.
func streamOf(taken *int, err error, batches ...string) iter.Seq2[*rowset.RowSet, error] {
	return func(yield func(*rowset.RowSet, error) bool) {
		for _, text := range batches {
			if *taken++; !yield(rowset.MustParse(text), nil) {
				return
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func TestUnfinalisedResultsShowTheirState(t *testing.T) {
	got, err := engine.GroupBy(t.Context(),
		onT(each("longSum", "doubleMean", "stringFirst")+`, "context": {"finalize": false},
			"postAggregations": [{"type": "expression", "name": "twice", "expression": "2 * doubleMean"}]`),
		rowset.MustParse("__time BIGINT | x INT\n 7 | 1\n 5 | 3"))
	require.NoError(t, err)
	compare.Require(t, rowset.MustParse(`
		longSum BIGINT | doubleMean VARBINARY               | stringFirst STRUCT<lhs BIGINT, rhs VARCHAR> | twice DOUBLE
		4              | 0x40100000000000000000000000000002 | {lhs: 5, rhs: "3"}                          | 4`), got)
}

func TestMergeReadsNoMoreThanItMust(t *testing.T) {
	const header = "k BIGINT | v BIGINT\n"
	var taken int
	a := streamOf(&taken, errInjected, header+"1 | 1", header, header+"3 | 3", header+"5 | 5")
	b := streamOf(&taken, errInjected, header+"1 | 10\n 2 | 20", header+"4 | 40")
	q := sumByK()
	q.LimitSpec.Limit = 2
	compare.Require(t, rowset.MustParse(header+"1 | 11\n 2 | 20"), collect(t, q, engine.Merge(t.Context(), q, a, b)))
	require.Equal(t, 4, taken)
}

func TestMergeRefusesBadStreams(t *testing.T) {
	const header = "k BIGINT | v BIGINT\n"
	good := streamOf(new(int), nil, header+"1 | 1")
	for message, bad := range map[string]iter.Seq2[*rowset.RowSet, error]{
		"partial result 1, row 2: its key is out of order": streamOf(new(int), nil, header+"1 | 1\n 5 | 1", header+"4 | 1"),
		"partial result 1: its columns are (k VARCHAR":     streamOf(new(int), nil, "k VARCHAR | v BIGINT\n a | 1"),
		errInjected.Error(): streamOf(new(int), errInjected, header+"1 | 1"),
	} {
		require.ErrorContains(t, failure(engine.Merge(t.Context(), sumByK(), good, bad)), message)
	}
	short := streamOf(new(int), nil, "doubleMean VARBINARY\n 0x00")
	require.ErrorContains(t, failure(engine.Merge(t.Context(), onT(each("doubleMean")), short)), "has 1 bytes, want 16")
	require.ErrorIs(t, failure(engine.Merge(t.Context(), engine.Partial(nil))), query.ErrInvalid)
}

func TestResultRowReadsByPosition(t *testing.T) {
	result := rowset.MustParse(`
		__time TIMESTAMP     | k VARCHAR | n BIGINT | x FLOAT
		NULL                 | NULL      | NULL     | NULL
		2024-03-01T00:00:00Z | a         | 2        | 0.5`)
	rows := slices.Collect(engine.Rows(result.Select(1, 0)))
	typed := func(r engine.ResultRow) []any {
		return []any{r.Time(0), r.String(1), r.Int(2), r.Float(3), r.IsNull(1), r.Len()}
	}
	require.Equal(t, []any{time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), "a", int64(2), 0.5, false, 4}, typed(rows[0]))
	require.Equal(t, []any{time.Time{}, "", int64(0), 0.0, true, 4}, typed(rows[1]))
	require.Equal(t, float32(0.5), rows[0].Value(3))
	require.Panics(t, func() { rows[1].Int(1) })
}
