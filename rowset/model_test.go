package rowset_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/gen"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// The model is a plain slice of rows. A loader gets the same rows by random
// means, and gains columns on the way, under limits so tight that most batches
// end in an overflow.
func TestLoaderAgreesWithAModel(t *testing.T) {
	overflows, refusals := 0, 0
	for seed := range uint64(300) {
		s := gen.Schema(seed)
		m := &model{t: t, Rand: rand.New(rand.NewPCG(seed, 0)), source: gen.RowSet(s, 30, seed)}
		m.vectorLimit, m.batchLimit = 16<<m.IntN(7), []int{0, 0, 300, 3000}[m.IntN(4)]
		m.loader = rowset.NewLoader(schema.MustNew(s.Columns()[:min(s.Len(), m.IntN(2*s.Len()+1))]...), rowset.MaxRows(1+m.IntN(40)),
			rowset.MaxVectorBytes(m.vectorLimit), rowset.MaxBatchBytes(m.batchLimit))
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m.t = t
			for range 60 {
				m.step()
			}
			m.harvest()
			m.check()
		})
		overflows, refusals = overflows+m.overflows, refusals+m.refusals
	}
	require.Greater(t, overflows, 1000)
	require.Greater(t, refusals, 100)
}

type model struct {
	*rand.Rand
	t                       *testing.T
	source                  *rowset.RowSet // of values to write
	loader                  *rowset.Loader
	vectorLimit, batchLimit int

	rows                []accessor.Tuple
	batches             []*rowset.RowSet
	overflows, refusals int
}

func (m *model) step() {
	all, defined := m.source.Schema(), m.loader.Row().Schema().Len()
	values, rewritten := m.source.Row(m.IntN(m.source.Len())), m.IntN(8) == 0
	if rewritten {
		m.loader.Row().Set(m.source.Row(m.IntN(m.source.Len()))[:defined]...)
	}
	row := m.writeMembers(m.loader.Row(), values[:defined], !rewritten)
	if defined < all.Len() && m.IntN(8) == 0 {
		added, err := m.loader.AddColumn(all.At(defined))
		require.NoError(m.t, err)
		row = append(row, m.write(added, values[defined]))
	}
	if m.IntN(6) == 0 {
		m.loader.Discard()
	} else if m.loader.Save(); m.loader.Err() == nil {
		m.rows = append(m.rows, row)
	} else if !rewritten {
		alone := rowset.NewBuilder(m.loader.Schema()).AddRow(row...).MustBuild()
		require.False(m.t, m.fits(alone), "a row that fits was refused: %v", m.loader.Err())
	}
	if m.loader.Full() {
		m.harvest()
	}
}

// writeMembers writes in any order, skips some, and returns what should be stored.
func (m *model) writeMembers(to writer.Tuple, values accessor.Tuple, maySkip bool) accessor.Tuple {
	stored := make(accessor.Tuple, len(values))
	for _, i := range m.Perm(len(values)) {
		if def := to.Schema().At(i); maySkip && def.Default == "" && m.IntN(5) == 0 {
			stored[i] = skipped(def.Type)
		} else {
			stored[i] = m.write(to.ColumnAt(i), values[i])
		}
	}
	return stored
}

func (m *model) write(to *writer.Column, value any) any {
	if m.IntN(4) > 0 {
		switch value := value.(type) {
		case accessor.Tuple:
			to.Tuple().Start()
			return m.writeMembers(to.Tuple(), value, true)
		case accessor.Union:
			return rowset.Union(value.Member, m.write(to.Union().Member(value.Member), value.Value))
		case accessor.Array:
			stored := rowset.Array()
			to.Array().Start()
			for _, element := range value {
				if n, ok := element.(int32); ok {
					writer.BindArray[int32](to).Append(n, n)
					stored = append(stored, n, n)
				}
				stored = append(stored, m.write(to.Array().Elem(), element))
				to.Array().Save()
			}
			return stored
		case string:
			to.Scalar().SetString(value[:0])
			to.Scalar().AppendString(value)
			return value
		case int32:
			writer.Bind[int32](to).Set(value)
			return value
		}
	}
	to.Set(value)
	return value
}

// skipped returns what a column holds if it is not written.
func skipped(t schema.Type) any {
	if t.IsNullable() {
		return nil
	}
	switch kind := t.Kind(); {
	case kind == schema.KindTuple:
		var members accessor.Tuple
		for _, member := range t.Members().Columns() {
			members = append(members, skipped(member.Type))
		}
		return members
	case kind == schema.KindUnion:
		first := t.Members().At(0)
		return rowset.Union(first.Name, skipped(schema.NotNull(first.Type)))
	case kind == schema.KindArray:
		return rowset.Array()
	case kind == schema.KindMap:
		return rowset.Map()
	case kind == schema.KindString, kind == schema.KindBinary:
		return ""
	case kind.IsInterval():
		return accessor.Interval{}
	}
	return 0
}

func (m *model) harvest() {
	batch, err := m.loader.Harvest()
	if errors.Is(err, rowset.ErrOverflow) {
		m.refusals++
	} else {
		require.NoError(m.t, err)
	}
	m.overflows += m.loader.Len()
	require.NoError(m.t, batch.Validate())
	require.True(m.t, batch.Len() == 0 || m.fits(batch), "a batch exceeds its limits")
	m.batches = append(m.batches, batch)
}

func (m *model) fits(batch *rowset.RowSet) bool {
	sizes, total := bufferSizes(batch.Batches()[0]), 0
	for _, size := range sizes {
		total += size
	}
	return slices.Max(sizes) <= m.vectorLimit && (m.batchLimit == 0 || total <= m.batchLimit)
}

// bufferSizes counts a validity bitmap wherever the type allows one.
func bufferSizes(v *accessor.Vector) []int {
	kind, bitmap, sizes := v.Type().Kind(), (v.Len()+7)/8, []int{0}
	if v.Type().IsNullable() && kind != schema.KindUnion {
		sizes[0] = bitmap
	}
	switch kind {
	case schema.KindBool:
		return append(sizes, bitmap)
	case schema.KindString, schema.KindBinary:
		return append(sizes, 4*len(v.Offsets()), len(v.Data()))
	case schema.KindArray, schema.KindMap:
		return append(append(sizes, 4*len(v.Offsets())), bufferSizes(v.Elems())...)
	case schema.KindUnion:
		sizes = append(sizes, len(v.Tags()))
	case schema.KindTuple:
	default:
		return append(sizes, len(v.Data()))
	}
	for i := range v.Type().Members().Len() {
		sizes = append(sizes, bufferSizes(v.Member(i))...)
	}
	return sizes
}

func (m *model) check() {
	rows := m.rows
	for _, batch := range m.batches {
		want := rowset.NewBuilder(batch.Schema())
		for i, row := range rows[:batch.Len()] {
			for _, added := range batch.Schema().Columns()[len(row):] {
				row = append(row, skipped(added.Type))
			}
			want.AddRow(row...)
			// The builder shares the loader's writers, so check the values themselves too.
			requireSameValue(m.t, row, batch.Row(i))
		}
		compare.Require(m.t, want.MustBuild(), batch)
		rows = rows[batch.Len():]
	}
	require.Empty(m.t, rows)
}

// requireSameValue passes over the untyped zeros that stand for skipped scalars.
func requireSameValue(t *testing.T, want, got any) {
	var wants, gots []any
	switch want := want.(type) {
	case accessor.Tuple:
		wants, gots = want, got.(accessor.Tuple)
	case accessor.Array:
		wants, gots = want, got.(accessor.Array)
	case accessor.Union:
		wants, gots = []any{want.Member, want.Value}, []any{got.(accessor.Union).Member, got.(accessor.Union).Value}
	default:
		if printed := fmt.Sprint(want); printed != fmt.Sprint(got) && printed != "" && want != any(0) {
			t.Fatalf("want %v, got %v", want, got)
		}
	}
	require.Len(t, gots, len(wants))
	for i := range wants {
		requireSameValue(t, wants[i], gots[i])
	}
}
