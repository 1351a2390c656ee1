package rowset_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

func TestComputeStopsAtABadValue(t *testing.T) {
	s, calls := schema.MustParse("n TINYINT"), 0
	rs, err := rowset.Compute(s, 1000, func(row int) any { calls++; return row * 100 })
	require.ErrorIs(t, err, writer.ErrRange)
	require.ErrorContains(t, err, `row 2, column "n"`)
	require.Equal(t, 3, calls)
	compare.Require(t, rowset.MustParse("n TINYINT\n0\n100"), rs)
}

func TestComputeMisuse(t *testing.T) {
	s := schema.MustParse("n INT")
	require.PanicsWithValue(t, `rowset: 0 functions for the columns ["n"]; give one for each`, func() { rowset.MustCompute(s, 1) })
	require.Panics(t, func() { rowset.MustCompute(s, -1, func(int) any { return 0 }) })
}
