package sketch_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

func none([]float64) bool { return false }

func TestFilterAndCollapseKeepTheta(t *testing.T) {
	s := tupleOf(64, 2, 0, 1000)
	require.Less(t, s.Theta(), 1.0)

	nothing := s.Filter(none)
	assert.Equal(t, s.Theta(), nothing.Theta())
	assert.Equal(t, 2, nothing.Width())
	assert.Zero(t, nothing.Estimate())
	assert.False(t, nothing.IsEmpty())
	_, upper := nothing.Bounds(2)
	assert.Positive(t, upper)

	collapsed := s.Collapse(func(v []float64) float64 { return v[0] + 2*v[1] })
	assert.Equal(t, s.Theta(), collapsed.Theta())
	assert.Equal(t, 1, collapsed.Width())
	for key, sums := range s.All() {
		assert.Equal(t, []float64{3 * sums[0]}, entries(collapsed)[key])
	}
}

func TestFilteredEstimatesAreUnbiasedAndBounded(t *testing.T) {
	const trials, users, k = 300, 4000, 512
	var relativeError float64
	held := 0
	for seed := range uint64(trials) {
		r := rand.New(rand.NewPCG(seed, 1))
		b := sketch.MustNewTupleBuilder(k, 2)
		truth := 0.0
		for range users {
			key, views, buys := sketch.IntKey(r.Int64()), float64(r.IntN(8)), float64(r.IntN(2))
			b.Add(key, views, 0)
			b.Add(key, 0, buys)
			if views >= 4 && buys > 0 {
				truth++
			}
		}
		cohort := b.Build().Filter(func(v []float64) bool { return v[0] >= 4 && v[1] > 0 })
		require.Less(t, cohort.Theta(), 0.2)
		relativeError += cohort.Estimate()/truth - 1
		if lower, upper := cohort.Bounds(2); lower <= truth && truth <= upper {
			held++
		}
	}
	bias, coverage := relativeError/trials, float64(held)/trials
	t.Logf("bias %.2f%%, coverage %.1f%%", 100*bias, 100*coverage)
	assert.Less(t, math.Abs(bias), 0.01)
	assert.GreaterOrEqual(t, coverage, 0.9)
}

func TestUnionOfASampleWithNoEntries(t *testing.T) {
	data := le.AppendUint64([]byte{1, 1, 9, 3, 0, 1, 0xcc, 0x93}, 1<<61)
	union, err := sketch.Union(16, decode[*sketch.Tuple](t, data))
	require.NoError(t, err)
	assert.Zero(t, union.Len())
	assert.Equal(t, 0.25, union.Theta())
	assert.False(t, union.IsEmpty())
	assert.Equal(t, data, marshal(t, union))
}

func TestSetOperations(t *testing.T) {
	a, b, c := tupleOf(16, 1, 1, 6), tupleOf(16, 1, 3, 8), tupleOf(16, 1, 1, 4)
	before := marshal(t, a)
	summary := func(s *sketch.Tuple, err error) string {
		require.NoError(t, err)
		return s.String()
	}
	assert.Equal(t, "tuple(7 keys, sums [46])", summary(sketch.Union(16, a, b, c)))
	assert.Equal(t, "tuple(1 keys, sums [9])", summary(sketch.Intersect(a, b, c)))
	assert.Equal(t, "tuple(2 keys, sums [3])", summary(sketch.Subtract(a, b)))
	assert.Equal(t, "tuple(0 keys, sums [0])", summary(sketch.Subtract(a, b, c)))
	assert.Equal(t, before, marshal(t, a))
}

func TestWidthsMustAgree(t *testing.T) {
	a, b := tupleOf(16, 1, 0, 0), tupleOf(16, 2, 0, 5)
	_, err := sketch.Union(16, a, b)
	assert.ErrorIs(t, err, sketch.ErrWidth)
	_, err = sketch.Intersect(a, b)
	assert.ErrorIs(t, err, sketch.ErrWidth)
	_, err = sketch.Subtract(a, b)
	assert.ErrorIs(t, err, sketch.ErrWidth)
	_, err = sketch.TTest(a, b)
	assert.ErrorIs(t, err, sketch.ErrWidth)
	_, err = sketch.Union(17, a, a)
	assert.ErrorContains(t, err, "power of two")
}

func TestStatistics(t *testing.T) {
	s := column(2, 4, 4, 4, 5, 5, 7, 9)
	assert.Equal(t, []float64{40}, s.Sums())
	assert.Equal(t, []float64{5}, s.Means())
	assert.Equal(t, []float64{32.0 / 7}, s.Variances())
	assert.Equal(t, []float64{0}, column(3).Variances())
	assert.Equal(t, []float64{1}, column(1e9+1, 1e9+2, 1e9+3).Variances())
	assert.True(t, math.IsNaN(column().Means()[0]))
	assert.True(t, math.IsNaN(column().Variances()[0]))
	assert.Equal(t, []float64{0}, column().Sums())

	ones := tupleOf(64, 1, 0, 1000).Collapse(func([]float64) float64 { return 1 })
	assert.Equal(t, []float64{ones.Estimate()}, ones.Sums())
	assert.PanicsWithValue(t, "sketch: bounds at 4 standard deviations: use 1, 2 or 3", func() { s.Bounds(4) })
}

// Student's distribution has closed forms at 1 and 2 degrees of freedom, and
// tends to the normal.
func TestTTest(t *testing.T) {
	p := func(a, b *sketch.Tuple) float64 {
		values, err := sketch.TTest(a, b)
		require.NoError(t, err)
		return values[0]
	}
	for _, gap := range []float64{0, 0.1, 1, 3, 50} {
		assert.InEpsilon(t, 1-2*math.Atan(gap)/math.Pi, p(column(-1, 1), column(gap, gap)), 1e-10)
		assert.InEpsilon(t, 1-gap/math.Sqrt(4+gap*gap), p(column(-1, 1), column(gap-1, gap+1)), 1e-10)
	}

	const n = 20_000
	wide := tupleOf(1<<15, 1, 0, n)
	standardError := math.Sqrt(2 * wide.Variances()[0] / n)
	shifted := wide.Collapse(func(v []float64) float64 { return v[0] + 2*standardError })
	assert.InEpsilon(t, math.Erfc(2/math.Sqrt2), p(wide, shifted), 1e-3)

	assert.True(t, math.IsNaN(p(column(1), column(1, 2))))
	assert.True(t, math.IsNaN(p(column(), column(1, 2))))
	assert.True(t, math.IsNaN(p(column(1, 1), column(2, 2))))
}

// The library picks among several approximations by the count and theta, some of
// which can fail.
func TestBoundsHoldTheEstimateAtAnyTheta(t *testing.T) {
	for _, theta := range []uint64{200, 1 << 20, 1 << 50, 1 << 56, 1 << 60, 1 << 62, noTheta - 1<<40, noTheta - 1} {
		for _, n := range []uint64{0, 1, 2, 10, 120, 121} {
			data := le.AppendUint64(le.AppendUint64([]byte{3, 3, 3, 0, 0, 0x1a, 0xcc, 0x93}, n), theta)
			for key := range n {
				data = le.AppendUint64(data, key+1)
			}
			s := decode[*sketch.Tuple](t, data)
			for stdDevs := 1; stdDevs <= 3; stdDevs++ {
				lower, upper := s.Bounds(stdDevs)
				assert.True(t, float64(n) <= lower && lower <= s.Estimate() && s.Estimate() <= upper, "%v: %v to %v", s, lower, upper)
			}
		}
	}
}
