package writer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
)

func TestEachScalarWriteAddsAnElement(t *testing.T) {
	w, c := column("ARRAY<INT NOT NULL> NOT NULL")
	elem := c.Array().Elem().Scalar()
	elem.SetInt(10)
	elem.SetInt(11)
	w.Save()
	elem.SetInt(30)
	w.Save()
	w.Save()
	v := finish(t, w).Vector(0)
	assert.Equal(t, []int32{0, 2, 3, 3}, v.Offsets())
	assert.Equal(t, []int32{10, 11, 30}, accessor.Values[int32](v.Elems()))
}

func TestOtherElementsNeedSaving(t *testing.T) {
	w, c := column("ARRAY<STRUCT<a INT, b VARCHAR> NOT NULL>")
	array, elem := c.Array(), c.Array().Elem().Tuple()
	array.Save()
	elem.Column("b").Set("x")
	array.Save()
	elem.ColumnAt(0).Set(99)
	w.Save()
	array.Save()
	w.Save()
	requireCells(t, w, `[{a: NULL, b: NULL}, {a: NULL, b: "x"}]`, "[{a: NULL, b: NULL}]")
}

func TestNullAndEmptyArraysDiffer(t *testing.T) {
	w, c := column("ARRAY<VARCHAR>")
	w.Save()
	c.Array().Start()
	w.Save()
	for _, name := range []any{"fred", nil, "wilma"} {
		c.Array().Elem().Set(name)
	}
	w.Save()
	requireCells(t, w, "NULL", "[]", `["fred", NULL, "wilma"]`)
}

func TestRaggedArrays(t *testing.T) {
	w, c := column("ARRAY<ARRAY<ARRAY<VARCHAR>>>")
	for _, value := range [][][][]string{{{{"e"}, {}, {"f", "g"}}}, {}, {{}}, {{{}}, {}}} {
		c.Set(value)
		w.Save()
	}
	requireCells(t, w, `[[["e"], [], ["f", "g"]]]`, "[]", "[[]]", "[[[]], []]")
}

func TestStructWithNoMembers(t *testing.T) {
	w, c := column("STRUCT<>")
	w.Save()
	c.Tuple().Start()
	w.Save()
	requireCells(t, w, "NULL", "{}")
}

func TestMapKeepsOrderAndRepeatedKeys(t *testing.T) {
	w, c := column("ARRAY<MAP<INT, ARRAY<INT>> NOT NULL>")
	entries := c.Array().Elem().Map()
	for _, key := range []int{2, 1, 2} {
		entries.Key().Set(key)
		entries.Value().Array().Elem().Set(10 * key)
		entries.Save()
	}
	c.Array().Save()
	c.Array().Save()
	w.Save()
	requireCells(t, w, "[{2: [20], 1: [10], 2: [20]}, {}]")
}

func TestWritingAMemberPicksIt(t *testing.T) {
	w, c := column("UNION<n INT, s VARCHAR, l ARRAY<DOUBLE>>")
	n, s, elem := c.Union().Member("n"), c.Union().MemberAt(1), c.Union().Member("l").Array().Elem()
	n.Set(10)
	w.Save()
	n.Set(10)
	s.Set("fred")
	w.Save()
	s.Set("dropped")
	n.SetNull()
	w.Save()
	elem.Set(1.5)
	elem.Set(2)
	w.Save()
	c.Set(rowset.Union("n", nil))
	w.Save()

	v := finish(t, w).Vector(0)
	for i, want := range []any{rowset.Union("n", int32(10)), rowset.Union("s", "fred"), nil, rowset.Union("l", rowset.Array(1.5, 2.0)), nil} {
		assert.Equal(t, want, v.Value(i))
	}
	assert.True(t, v.Member(0).IsNull(1))
	assert.Equal(t, "fred", string(v.Member(1).Data()))
}
