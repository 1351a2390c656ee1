package sketch_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

func TestKeysAreJavas(t *testing.T) {
	assert.Equal(t, sketch.Key(8863373810831573271), sketch.StringKey("a"))
	assert.Equal(t, sketch.Key(8889431782211215713), sketch.BytesKey([]byte("key1")))
	assert.Equal(t, sketch.Key(8990173978249917664), sketch.IntKey(7))
	assert.Equal(t, sketch.Key(2054686958568101029), sketch.FloatKey(2.5))
	assert.Equal(t, sketch.IntKey(0), sketch.FloatKey(math.Copysign(0, -1)))
	assert.Equal(t, sketch.IntKey(0x7ff8000000000000), sketch.FloatKey(math.NaN()))
}

func TestEmptyKeysAreNotCounted(t *testing.T) {
	b := sketch.MustNewTupleBuilder(16, 1)
	b.Add(sketch.StringKey(""), 1)
	b.Add(sketch.BytesKey(nil), 1)
	assert.True(t, b.Build().IsEmpty())
}

// However the rows are ordered and split, a sketch is the k smallest keys of a
// plain map, with the next as theta.
func TestBuilderAgreesWithAMap(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		k, distinct := 16<<r.IntN(4), 1+r.IntN(1<<r.IntN(12))
		parts := make([]*sketch.TupleBuilder, 1+r.IntN(4))
		for i := range parts {
			parts[i] = sketch.MustNewTupleBuilder(k, 2)
		}
		want := map[sketch.Key][]float64{}
		for range 3 * distinct {
			key, v := sketch.IntKey(r.Int64N(int64(distinct))), float64(r.IntN(100))
			if seed%3 == 0 {
				key = sketch.Key(1 + r.IntN(distinct)) // crowded, as no hashes would be
			}
			parts[r.IntN(len(parts))].Add(key, 1, v)
			old := slices.Concat(want[key], []float64{0, 0})
			want[key] = []float64{old[0] + 1, old[1] + v}
		}
		theta := 1.0
		if keys := slices.Sorted(maps.Keys(want)); len(keys) > k {
			theta = float64(keys[k]) / math.MaxInt64
			maps.DeleteFunc(want, func(key sketch.Key, _ []float64) bool { return key >= keys[k] })
		}

		for _, part := range parts[1:] {
			require.NoError(t, parts[0].Merge(part.Build()))
		}
		got := parts[0].Build()
		require.Equal(t, want, entries(got), "seed %d", seed)
		require.Equal(t, theta, got.Theta(), "seed %d", seed)
	}
}

func TestBuildLeavesBothSidesAlone(t *testing.T) {
	b := sketch.MustNewTupleBuilder(16, 1)
	b.Add(5, 1)
	before := b.Build()
	b.Add(5, 2)
	assert.Equal(t, []float64{1}, before.Sums())
	assert.Equal(t, []float64{3}, b.Build().Sums())
}

func TestGrownBuilderNeitherAllocatesNorGrows(t *testing.T) {
	b := sketch.MustNewTupleBuilder(64, 2)
	empty, next := b.Size(), int64(0)
	addMore := func() {
		for range 2000 {
			b.Add(sketch.IntKey(next), 1, 2)
			next++
		}
	}
	assert.Zero(t, testing.AllocsPerRun(1, addMore))
	assert.LessOrEqual(t, empty, 100)
	assert.Equal(t, empty+96*3*8+256*4, b.Size())
}

func TestBuilderMisuse(t *testing.T) {
	for _, k := range []int{-16, 0, 8, 100, 1 << 27} {
		_, err := sketch.NewTupleBuilder(k, 1)
		assert.ErrorContains(t, err, "use a power of two from 16 to 67108864")
	}
	_, err := sketch.NewTupleBuilder(16, 128)
	assert.EqualError(t, err, "sketch: 128 values per key: use at most 127")
	assert.Panics(t, func() { sketch.MustNewTupleBuilder(16, -1) })

	b := sketch.MustNewTupleBuilder(16, 2)
	assert.PanicsWithValue(t, "sketch: Add got 1 values for a builder of width 2", func() { b.Add(1, 1) })
	assert.EqualError(t, b.Merge(tupleOf(16, 0, 0, 1)), "sketch: mismatched width: got a theta sketch, want a tuple sketch of width 2")
}

func TestAddEachIsAddForEachKey(t *testing.T) {
	for _, width := range []int{0, 3} {
		r := rand.New(rand.NewPCG(uint64(width), 4))
		var single, batched [5]*sketch.TupleBuilder
		for i := range single {
			single[i], batched[i] = sketch.MustNewTupleBuilder(32, width), sketch.MustNewTupleBuilder(32, width)
		}
		for _, n := range []int{0, 1, 64, 1000} {
			builders, keys, values := make([]*sketch.TupleBuilder, n), make([]sketch.Key, n), make([]float64, n*width)
			for i := range values {
				values[i] = r.Float64()
			}
			for i := range keys {
				group := r.IntN(len(single))
				if builders[i] = batched[group]; i%10 < 9 {
					keys[i] = sketch.IntKey(r.Int64N(150))
				}
				single[group].Add(keys[i], values[i*width:][:width]...)
			}
			sketch.AddEach(builders, keys, values)
		}
		for i := range single {
			assert.Equal(t, marshal(t, single[i].Build()), marshal(t, batched[i].Build()))
		}
	}
	assert.PanicsWithValue(t, "sketch: AddEach got 0 builders and 0 values for 1 keys", func() { sketch.AddEach(nil, []sketch.Key{1}, nil) })
}
