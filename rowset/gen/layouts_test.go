package gen_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/gen"
)

// This also tests compare, which must see through every disguise. The text
// keeps the two from agreeing on a mistake.
func TestEveryDisguiseHoldsTheSameRows(t *testing.T) {
	for seed := range uint64(30) {
		want := gen.RowSet(gen.Schema(seed), int(seed%17), seed, gen.InvalidUTF8(), gen.RepeatedMapKeys())
		require.NoError(t, want.Validate())
		text, previous := want.String(), want
		for name, got := range gen.Layouts(want, gen.Seed(seed)) {
			require.NoError(t, got.Validate(), "seed %d, %s", seed, name)
			require.Equal(t, text, got.String(), "seed %d, %s", seed, name)
			require.Empty(t, compare.Diff(previous, got), "seed %d, %s", seed, name)
			previous = got
		}
		for name, stream := range gen.Streams(previous, gen.Seed(seed)) {
			got, err := rowset.Collect(stream)
			require.NoError(t, err)
			require.Empty(t, compare.Diff(want, got), "seed %d, %s", seed, name)
		}
	}
}

var fixture = rowset.MustParse(`
	id INT NOT NULL | full INT | f DOUBLE | s VARCHAR | t STRUCT<b BOOLEAN> | a ARRAY<INT> | u UNION<i INT, s VARCHAR>
	1               | 1        | NULL     | NULL      | NULL                | NULL         | i(1)
	2               | 2        | NaN      | "x"       | {b: false}          | [NULL]       | s("y")
	2               | 2        | NaN      | "x"       | {b: false}          | [NULL]       | s("y")
`)

func positions(rs *rowset.RowSet) (rows []int) {
	for i := range rs.Len() {
		_, row := rs.Locate(i)
		rows = append(rows, row)
	}
	return rows
}

func TestEachLayoutIsWhatItsNameSays(t *testing.T) {
	for seed := range uint64(5) {
		layouts := maps.Collect(gen.Layouts(fixture, gen.Seed(seed)))
		stored := func(layout, name string) *accessor.Vector {
			return layouts[layout].Batches()[0].Member(fixture.Schema().MustIndex(name))
		}
		hasBitmap := func(layout string) (has []bool) {
			for _, name := range []string{"id", "full", "f"} {
				has = append(has, stored(layout, name).Validity().Bytes != nil)
			}
			return has
		}
		require.Equal(t, []bool{false, true, true}, hasBitmap("direct"))
		require.Equal(t, []bool{false, false, true}, hasBitmap("no-bitmaps"))
		require.Equal(t, []bool{true, true, true}, hasBitmap("all-bitmaps"))

		for layout, junk := range map[string]bool{"direct": false, "junk-under-nulls": true} {
			lo, hi := stored(layout, "a").Span(0)
			require.Equal(t, junk, hi > lo)
			require.Equal(t, junk, stored(layout, "a").Elems().Int(hi) != 0)
			require.Equal(t, junk, stored(layout, "f").Float(0) != 0)
			require.Equal(t, junk, len(stored(layout, "s").Bytes(0)) > 0)
			require.Equal(t, junk, stored(layout, "t").Member(0).Bool(0))
			require.Equal(t, junk, !stored(layout, "u").Member(1).IsNull(0))
		}

		nans := stored("nan-payloads", "f")
		require.NotEqual(t, math.Float64bits(nans.Float(1)), math.Float64bits(nans.Float(2)))
		require.Equal(t, 1, stored("sliced", "f").Validity().Offset%2)

		require.Greater(t, stored("filtered", "id").Len(), fixture.Len())
		require.IsIncreasing(t, append([]int{0}, positions(layouts["filtered"])...))
		require.False(t, slices.IsSorted(positions(layouts["shuffled"])))
		require.Equal(t, []int{0, 1, 1}, positions(layouts["shared-rows"]))

		for _, name := range []string{"hyper", "hyper-shuffled", "everything"} {
			var lengths []int
			for _, batch := range layouts[name].Batches() {
				lengths = append(lengths, batch.Len())
			}
			require.Equal(t, name != "hyper", layouts[name].Index().IsSelection())
			require.Equal(t, []int{0, 0}, []int{lengths[0], lengths[len(lengths)-1]})
			require.Contains(t, lengths[1:len(lengths)-1], 0)
			require.GreaterOrEqual(t, len(lengths), 5)
		}
	}
}

func TestAnOperatorThatWritesToItsInputSpoilsNoOtherLayout(t *testing.T) {
	for name, rs := range gen.Layouts(fixture) {
		require.Equal(t, int32(1), rs.Row(0)[0], name)
		for _, batch := range rs.Batches() {
			clear(batch.Member(0).Data())
		}
	}
	require.Equal(t, int32(1), fixture.Row(0)[0])
}

func TestStreamsCutAsTheirNamesSay(t *testing.T) {
	lengths := func(rs *rowset.RowSet) map[string][]int {
		all := map[string][]int{}
		for name, stream := range gen.Streams(rs) {
			for batch, err := range stream {
				require.NoError(t, err)
				all[name] = append(all[name], batch.Len())
			}
		}
		return all
	}
	cuts := lengths(fixture)
	require.Equal(t, []int{3}, cuts["one-batch"])
	require.Equal(t, []int{1, 1, 1}, cuts["batches-of-1"])
	require.Equal(t, []int{2, 1}, cuts["batches-of-2"])
	require.Contains(t, cuts["uneven-batches"], 0)
	require.Len(t, lengths(fixture.Select()), len(cuts), "every stream has a batch to carry the schema")
}
