package sketch_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/apache/datasketches-go/common"
	"github.com/apache/datasketches-go/kll"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

func TestExactKLLAgreesWithSorting(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 2))
		values := make([]float64, 1+r.IntN(100))
		s, other := sketch.MustNewKLL(100), sketch.MustNewKLL(100)
		for i := range values {
			values[i] = float64(r.IntN(30))
			[]*sketch.KLL{s, other}[r.IntN(2)].Add(values[i])
		}
		s.Add(math.NaN())
		require.NoError(t, s.Merge(decode[*sketch.KLL](t, marshal(t, other))))

		slices.Sort(values)
		n := float64(len(values))
		require.Equal(t, int64(n), s.Count())
		require.Zero(t, s.RankError())
		for i, v := range values {
			atOrBelow, _ := slices.BinarySearch(values, v+0.5)
			require.Equal(t, float64(atOrBelow)/n, s.Rank(v))
			require.Equal(t, v, s.Quantile((float64(i)+0.5)/n))
		}
	}
}

func TestEstimatingKLL(t *testing.T) {
	const n = 20_000
	for _, k := range []int{8, 200, 333} {
		s := kllOf(k, 0, n/2)
		require.NoError(t, s.Merge(kllOf(k, n/2, n)))
		s = decode[*sketch.KLL](t, marshal(t, s))
		assert.Equal(t, []float64{0, n - 1}, []float64{s.Quantile(0), s.Quantile(1)})
		// Three times the 99% bound, since the library's draws cannot be seeded.
		assert.InDelta(t, n/4, s.Quantile(0.25), 3*s.RankError()*n)
		assert.InDelta(t, 0.75, s.Rank(3*n/4), 3*s.RankError())
		assert.Greater(t, s.Size(), sketch.MustNewKLL(k).Size())

		require.NoError(t, s.Merge(s))
		assert.Equal(t, int64(2*n), decode[*sketch.KLL](t, marshal(t, s)).Count())
	}
}

func TestKLLRefusesMoreThanItCanCount(t *testing.T) {
	s := kllOf(32767, 0, 1)
	for range 55 {
		require.NoError(t, s.Merge(s))
	}
	assert.Equal(t, int64(1<<55), decode[*sketch.KLL](t, marshal(t, s)).Count())
	assert.ErrorContains(t, s.Merge(s), "the limit is 36028797018963968")
}

func TestExactKLLGrowsIntoTheLibrarysBytes(t *testing.T) {
	const k = 1000
	ours := sketch.MustNewKLL(k)
	assert.Less(t, ours.Size(), 300)
	theirs, err := kll.NewKllItemsSketch(k, 8, common.ItemSketchDoubleComparator(false), common.ItemSketchDoubleSerDe{})
	require.NoError(t, err)
	for i := range k {
		v := float64(i * 37 % 101)
		ours.Add(v)
		theirs.Update(v)
		want, err := theirs.ToSlice()
		require.NoError(t, err)
		require.Equal(t, want, marshal(t, ours))
	}

	coarse, fine := kllOf(8, 0, 100), kllOf(k, 0, 3)
	require.NoError(t, fine.Merge(coarse))
	fine = decode[*sketch.KLL](t, marshal(t, fine))
	assert.Equal(t, int64(103), fine.Count())
	assert.Equal(t, coarse.RankError(), fine.RankError())
}

func TestKLLBins(t *testing.T) {
	s := kllOf(200, 1, 11)
	assert.Equal(t, []float64{0, 0.3, 0.7, 1}, s.CDF(0, 3, 7.5))
	assert.Equal(t, []float64{0, 3, 4, 3}, s.Histogram(0, 3, 7.5))
	assert.Equal(t, "KLL(10 values, min 1, median 5, max 10)", s.String())

	empty := sketch.MustNewKLL(200)
	for _, v := range slices.Concat(empty.CDF(1), empty.Histogram(1), []float64{empty.Quantile(0), empty.Rank(1), s.Rank(math.NaN())}) {
		assert.True(t, math.IsNaN(v))
	}
}

func TestKLLMisuse(t *testing.T) {
	_, err := sketch.NewKLL(7)
	assert.EqualError(t, err, "sketch: KLL k 7: use 8 to 32767")
	assert.PanicsWithValue(t, "sketch: quantile at 1.5: use a fraction from 0 to 1", func() { kllOf(8, 0, 3).Quantile(1.5) })
}
