package gen

import (
	"cmp"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// repeatRate is the share of values that copy an earlier one, so that even a
// few rows have groups to form and keys to match.
const repeatRate = 0.3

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

// draw returns size values: NULLs, and picks from a pool of the rest.
func (n *node) draw(r *rand.Rand, size int) *accessor.Vector {
	isNull, present := make([]bool, size), 0
	for i := range isNull {
		if isNull[i] = r.Float64() < n.nullRate; !isNull[i] {
			present++
		}
	}
	pool, picks := n.drawPresent(r, present)
	if present == size {
		return pool.Take(picks)
	}
	positions := make([]int32, size)
	for i := range positions {
		if isNull[i] {
			positions[i] = int32(pool.Len())
		} else {
			positions[i], picks = picks[0], picks[1:]
		}
	}
	return must(accessor.Concat(pool, must(vectorOf(n.typ, nil)))).Take(positions)
}

// drawPresent returns a pool with no NULLs, and size positions in it.
func (n *node) drawPresent(r *rand.Rand, size int) (pool *accessor.Vector, picks []int32) {
	picks = make([]int32, size)
	switch {
	case n.unique:
		pool = n.distinct(r, size)
		need(pool.Len() == size, "column %q: Unique needs %d values, but there are only %d; widen it, or ask for fewer rows", n.name, size, pool.Len())
		for i, position := range r.Perm(size) {
			picks[i] = int32(position)
		}
	case n.choices != nil:
		pool = n.distinct(r, min(len(n.choices), cmp.Or(n.cardinality, math.MaxInt)))
		for i, rank := range n.ranks(r, size, pool.Len()) {
			picks[i] = int32(rank)
		}
	case n.cardinality > 0 || n.skew > 0:
		ranks := n.ranks(r, size, cmp.Or(n.cardinality, size))
		used := slices.Compact(slices.Sorted(slices.Values(ranks)))
		pool = n.distinct(r, len(used))
		for i, rank := range ranks {
			position, _ := slices.BinarySearch(used, rank)
			picks[i] = int32(position % pool.Len())
		}
	default:
		fresh := 0
		for i := range picks {
			if i > 0 && r.Float64() < repeatRate {
				picks[i] = pick(r, picks[:i])
			} else {
				picks[i], fresh = int32(fresh), fresh+1
			}
		}
		pool = n.fresh(r, fresh)
	}
	return pool, picks
}

// ranks returns size numbers below limit, the lower the likelier if there is skew.
func (n *node) ranks(r *rand.Rand, size, limit int) []int {
	ranks := make([]int, size)
	for i := range ranks {
		if i < limit && n.cardinality > 0 && limit <= size {
			ranks[i] = i
		} else {
			ranks[i] = zipf(r, limit, n.skew)
		}
	}
	r.Shuffle(size, func(i, j int) { ranks[i], ranks[j] = ranks[j], ranks[i] })
	return ranks
}

// zipf inverts the integral of 1/x^exponent around 1 to limit. rand.Zipf
// refuses exponents up to 1, which are the usual ones.
func zipf(r *rand.Rand, limit int, exponent float64) int {
	lo, hi, u := 0.5, float64(limit)+0.5, r.Float64()
	var x float64
	switch power := 1 - exponent; power {
	case 1:
		return r.IntN(limit)
	case 0:
		x = lo * math.Pow(hi/lo, u)
	default:
		x = math.Pow(lerp(math.Pow(lo, power), math.Pow(hi, power), u), 1/power)
	}
	return min(int(min(max(x-lo, 0), math.MaxInt/2)), limit-1)
}

// distinct returns size different values, none of whose texts is barred, or as
// many as there seem to be.
func (n *node) distinct(r *rand.Rand, size int, barred ...string) *accessor.Vector {
	// The last of k values comes once in a few times k draws, so this many
	// misses for each value found mean that no other is left.
	const patience = 100
	seen := make(map[string]bool, size)
	for _, text := range barred {
		seen[text] = true
	}
	var parts []*accessor.Vector
	for found, misses := 0, 0; ; {
		var candidates *accessor.Vector
		if n.choices != nil {
			candidates = must(vectorOf(n.typ, n.choices...))
		} else {
			candidates = n.fresh(r, size+4*misses)
		}
		var kept []int32
		for i := 0; i < candidates.Len() && found < size; i++ {
			if text := candidates.Text(i); seen[text] {
				misses++
			} else {
				seen[text], kept, found, misses = true, append(kept, int32(i)), found+1, 0
			}
		}
		parts = append(parts, candidates.Take(kept))
		if found == size || n.choices != nil || misses > patience*(found+1) {
			return must(accessor.Concat(parts...))
		}
	}
}
