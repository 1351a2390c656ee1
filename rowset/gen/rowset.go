package gen

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// RowSet returns random rows of any schema, in a direct row set. They lean to
// the values that break engines: NULL at every level, empty strings and arrays,
// the ends of each range, NaN, -0, multi-byte text and repeats.
//
// Each column is drawn from the seed and its own name, so adding a column
// leaves the others as they were.
func RowSet(s *schema.Schema, rows int, seed uint64, options ...Option) *rowset.RowSet {
	need(rows >= 0, "cannot make %d rows; ask for 0 or more", rows)
	p := newPlan(s, newConfig(options))
	return p.sort(p.draw(rows, seed))
}

// source returns the random numbers that a seed gives for one purpose.
func source(seed uint64, purpose string) *rand.Rand {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(purpose))
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (p *plan) draw(rows int, seed uint64) *rowset.RowSet {
	vectors := make([]*accessor.Vector, len(p.columns))
	for i, column := range p.columns {
		vectors[i] = column.draw(source(seed, "column "+column.name), rows)
	}
	return p.attach(rows, vectors)
}

func (p *plan) attach(rows int, vectors []*accessor.Vector) *rowset.RowSet {
	return rowset.FromBatch(must(accessor.NewTuple(p.schema.Tuple(), rows, vectors, accessor.Bitmap{})))
}

func (p *plan) sort(rs *rowset.RowSet) *rowset.RowSet {
	if len(p.sortKeys) == 0 {
		return rs
	}
	order := count(rs.Len())
	slices.SortStableFunc(order, p.rowOrder(rs))
	return rs.Select(order...).Compact()
}

// rowOrder compares rows of a direct row set by the sorted columns.
func (p *plan) rowOrder(rs *rowset.RowSet) func(a, b int) int {
	keys := make([][]any, len(p.sortKeys))
	for k, column := range p.sortKeys {
		keys[k] = valuesOf(rs.Vector(column))
	}
	return func(a, b int) int {
		for k, column := range p.sortKeys {
			if order := compareValues(keys[k][a], keys[k][b]); order != 0 {
				return order * p.columns[column].direction
			}
		}
		return 0
	}
}

// count returns the numbers from 0 up to n.
func count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
