package rowset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

func TestBuilderTakesNestedValues(t *testing.T) {
	s := schema.MustParse("l ARRAY<STRUCT<a INT>>, m MAP<VARCHAR, INT>, u UNION<n INT>")
	compare.Require(t, rowset.MustParse(s.String()), rowset.NewBuilder(s).MustBuild())
	requireRows(t, s.String()+`
		[{a: 1}, NULL] | {z: 1, a: NULL} | n(2)
		[]             | {}              | NULL
	`, rowset.NewBuilder(s).
		AddRow(rowset.Array(rowset.Tuple(1), nil), rowset.Map("z", 1, "a", nil), rowset.Union("n", 2)).
		AddRow(rowset.Array(), rowset.Map(), nil).
		MustBuild())
	assert.Panics(t, func() { rowset.Map("key") }) //nolint:staticcheck // the odd argument is the point
}

func TestBuilderKeepsTheRowsBeforeABadOne(t *testing.T) {
	b := rowset.NewBuilder(numbers().Schema()).AddRow(1).AddRow(2, 3).AddRow(4)
	for range 2 {
		rs, err := b.Build()
		assert.EqualError(t, err, `writer: row 1: wrong type: want 1 values, for ["n"], got 2`)
		compare.Require(t, numbers(1), rs)
		b.AddRow(5)
	}
	assert.Panics(t, func() { b.MustBuild() })
}

func TestBuilderGoesOnAfterBuild(t *testing.T) {
	b := rowset.NewBuilder(numbers().Schema()).AddRow(1)
	first := b.MustBuild()
	second := b.AddUnselectedRow(2).AddRow(3).MustBuild()
	compare.Require(t, numbers(1), first)
	compare.Require(t, numbers(1, 3), second)
	assert.Equal(t, rowset.LayoutIndirect, second.Layout())
	compare.Require(t, numbers(1, 2, 3), rowset.FromBatch(second.Batches()[0]))
}
