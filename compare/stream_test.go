package compare_test

import (
	"errors"
	"iter"
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/gen"
)

type stream = iter.Seq2[*rowset.RowSet, error]

func TestStreamsReportAsRowSetsDoWhereverCut(t *testing.T) {
	want := orders(70, func(_, item int) int { return item })
	changed := orders(70, func(row, item int) int { return pick(row == 66 && item == 1, 99, item) })
	for _, got := range []*rowset.RowSet{want, changed, without(changed, 40, 42), want.Slice(0, 69), without(want, 0, 1)} {
		for _, options := range [][]compare.Option{nil, opts(compare.Unordered()), opts(compare.Offset(30))} {
			whole := report(t, want, got, options...)
			for wantCut, wants := range gen.Streams(want) {
				for gotCut, gots := range gen.Streams(got, gen.Seed(2)) {
					r, err := compare.Streams(wants, gots, options...)
					require.NoError(t, err)
					require.Equal(t, got == want, r.Equal(), "%s against %s", wantCut, gotCut)
					require.Equal(t, whole.String(), r.String(), "%s against %s", wantCut, gotCut)
				}
			}
		}
	}
}

func TestStreamsWithoutBatches(t *testing.T) {
	rows := table("n INT; 1")
	for _, c := range []struct {
		want, got stream
		places    []string
	}{
		{rowset.Stream(), rowset.Stream(), nil},
		{rowset.Stream(rows.Slice(0, 0)), rowset.Stream(), nil},
		{rowset.Stream(rows), rowset.Stream(), []string{"missing 0/-1"}},
		{rowset.Stream(), rowset.Stream(rows), []string{"extra -1/0"}},
		{rowset.Stream(table("n INT")), rowset.Stream(table("n BIGINT")), []string{"schema -1/-1 n"}},
	} {
		r, err := compare.Streams(c.want, c.got)
		require.NoError(t, err)
		require.Equal(t, c.places, places(r))
		require.Equal(t, c.places == nil, r.Equal())
	}
}

func TestStreamsErrors(t *testing.T) {
	rows, broken := table("n INT; 1"), errors.New("disk full")
	failing := func(yield func(*rowset.RowSet, error) bool) { _ = yield(rows, nil) && yield(nil, broken) }

	_, err := compare.Streams(rowset.Stream(rows), failing)
	require.ErrorIs(t, err, broken)
	require.EqualError(t, err, "compare: got, batch 1: disk full")

	_, err = compare.Streams(rowset.Stream(rows, table("m INT; 1")), rowset.Stream(rows))
	require.ErrorContains(t, err, "want, batch 1: the schema changes from (n INT) to (m INT)")

	_, err = compare.Streams(rowset.Stream(rows), rowset.Stream(nil))
	require.ErrorContains(t, err, "got, batch 0: a nil row set")

	for _, bad := range opts(compare.Ignore("m"), compare.Limit(-1)) {
		_, err = compare.Streams(rowset.Stream(rows), rowset.Stream(rows), bad)
		require.ErrorIs(t, err, compare.ErrOption)
	}
}

func TestStreamsLetGoOfEqualBatches(t *testing.T) {
	watched := func(yield func(*rowset.RowSet, error) bool) {
		var first weak.Pointer[int32]
		for i := range 10 {
			batch := build("n INT", 100, func(int) []any { return []any{i} })
			if i == 0 {
				first = weak.Make(&accessor.Values[int32](batch.Vector(0))[0])
			}
			if !yield(batch, nil) {
				return
			}
		}
		runtime.GC()
		if first.Value() != nil {
			yield(nil, errors.New("the first batch is still held"))
		}
	}
	r, err := compare.Streams(watched, watched)
	require.NoError(t, err)
	require.True(t, r.Equal())
}
