package rowset_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/rowset"
)

func text(bytes int) string { return strings.Repeat("x", bytes) }

func TestOverflowRowOpensTheNextBatch(t *testing.T) {
	l := loader("s VARCHAR NOT NULL", rowset.MaxRows(65_536))
	s, value := l.Column("s").Scalar(), text(512)
	for s.SetString(value); !l.Full(); s.SetString(value) {
		l.Save()
	}
	assert.Equal(t, 32_768, l.Total(), "it is full in mid-row")
	l.Save()
	assert.Equal(t, []int{32_768, 32_769}, []int{l.Len(), l.Total()})
	assert.Len(t, harvest(t, l).Vector(0).Data(), 16<<20)
	assert.Equal(t, 1, l.Len())
	assert.False(t, l.Full())
	requireRows(t, "s VARCHAR NOT NULL\n"+value, harvest(t, l))
}

func TestEveryBufferHasTheLimit(t *testing.T) {
	for ddl, want := range map[string]int{
		"v BIGINT": 8, "v VARCHAR": 15, "v ARRAY<INT>": 15, "v BOOLEAN": 512, "v STRUCT<>": 512, "v UNION<s STRUCT<>>": 64,
		"v VARCHAR NOT NULL DEFAULT '12345678'": 8,
	} {
		l := loader(ddl, rowset.MaxVectorBytes(64))
		l.SkipRows(1000)
		assert.Equal(t, want, harvest(t, l).Len(), ddl)
		assert.Equal(t, 1, l.Len(), ddl)
	}
}

func TestBatchLimitCountsTheBytesHeld(t *testing.T) {
	l := loader("s VARCHAR NOT NULL", rowset.MaxRows(65_536), rowset.MaxBatchBytes(8_912_896))
	assert.Equal(t, 17_274, fill(l, text(512)))
	assert.Equal(t, 17_273, harvest(t, l).Len())
}

func TestOverflowCarriesTheWholeRow(t *testing.T) {
	const ddl = "before INT, s VARCHAR, after INT, never INT, dflt VARCHAR NOT NULL DEFAULT 'd', null INT\n"
	l := loader(ddl, rowset.MaxVectorBytes(20))
	for n := range 2 {
		l.Column("before").Set(n)
		l.Column("null").SetNull()
		l.Column("s").Set("elevenbytes")
		l.Column("after").Set(n)
		l.Save()
	}
	requireRows(t, ddl+"0 | elevenbytes | 0 | NULL | d | NULL", harvest(t, l))
	requireRows(t, ddl+"1 | elevenbytes | 1 | NULL | d | NULL", harvest(t, l))
}

func TestArraysAreNeverSplit(t *testing.T) {
	l := loader("l ARRAY<VARCHAR>")
	fill(l, slices.Repeat([]string{text(480)}, 13))
	first := harvest(t, l)
	assert.Equal(t, (16<<20)/(13*480), first.Len())
	assert.Equal(t, 13*first.Len(), first.Vector(0).Elems().Len())
	assert.Equal(t, []int32{0, 13}, harvest(t, l).Vector(0).Offsets())

	l = loader("l ARRAY<MAP<INT, VARCHAR>>")
	entries := rowset.Map(1, text(523), 2, text(523), 3, text(523), 4, text(523))
	fill(l, rowset.Array(entries, entries))
	assert.Equal(t, 4009, harvest(t, l).Len())
}

func TestOverflowDeepInARow(t *testing.T) {
	const ddl = "l ARRAY<STRUCT<n INT, t ARRAY<VARCHAR>>>"
	l, s := loader(ddl, rowset.MaxVectorBytes(64)), text(20)
	l.Row().Set(rowset.Array(rowset.Tuple(10, []string{s, s})))
	l.Save()
	l.Row().Set(rowset.Array(rowset.Tuple(20, []string{s}), rowset.Tuple(21, []string{s, s})))
	l.Save()

	first := harvest(t, l).Vector(0)
	assert.Equal(t, 1, first.Elems().Len())
	assert.Len(t, first.Elems().Member(1).Elems().Data(), 40)

	second := harvest(t, l)
	requireRows(t, ddl+strings.ReplaceAll("\n[{20, [s]}, {21, [s, s]}]", "s", s), second)
	outer := second.Vector(0)
	inner := outer.Elems().Member(1)
	assert.Equal(t, [][]int32{{0, 2}, {0, 1, 3}, {0, 20, 40, 60}}, [][]int32{outer.Offsets(), inner.Offsets(), inner.Elems().Offsets()})
}

func TestRowTooLargeForAnyBatch(t *testing.T) {
	for typ, element := range map[string]any{"VARCHAR": text(473), "INT": 1} {
		for _, saved := range []int{0, 2} {
			l := loader("n INT, l ARRAY<"+typ+">", rowset.MaxVectorBytes(1000))
			l.SkipRows(saved)
			for elem := l.Column("l").Array().Elem(); l.Err() == nil; {
				elem.Set(element)
			}
			l.Save()
			require.True(t, l.Full())
			batch, err := l.Harvest()
			assert.ErrorIs(t, err, rowset.ErrOverflow)
			assert.Regexp(t, `column "l\[\d+\]": .* limit of 1000 bytes`, err.Error())
			assert.Equal(t, saved, batch.Len())

			l.Row().Set(7, nil)
			l.Save()
			requireRows(t, "n INT | l ARRAY<"+typ+">\n7 | NULL", harvest(t, l))
		}
	}
}

func TestColumnsAddedInTheOverflowRowJoinTheNextBatch(t *testing.T) {
	l := loader("a VARCHAR", rowset.MaxVectorBytes(20))
	l.Row().Set("elevenbytes")
	l.Save()
	addColumn(t, l.Row(), "b INT").Set(1)
	l.Column("a").Set("elevenbytes")
	addColumn(t, l.Row(), "c INT").Set(2)
	addColumn(t, l.Row(), "d INT")
	l.Save()
	assert.Equal(t, 4, l.Version())
	requireRows(t, "a VARCHAR\nelevenbytes", harvest(t, l))
	assert.Equal(t, 1, l.Version())

	addColumn(t, l.Row(), "e INT")
	requireRows(t, "a VARCHAR | b INT | c INT | d INT | e INT\nelevenbytes | 1 | 2 | NULL | NULL", harvest(t, l))
	assert.Equal(t, 5, l.Version())
}
