package sketch_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/apache/datasketches-go/hll"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

var hllTypes = map[sketch.HLLType]hll.TgtHllType{
	sketch.HLL4: hll.TgtHllTypeHll4, sketch.HLL6: hll.TgtHllTypeHll6, sketch.HLL8: hll.TgtHllTypeHll8,
}

// theirHLL returns the library's sketch of 0 to n-1, and its compact and updatable bytes.
func theirHLL(t testing.TB, lgK int, typ sketch.HLLType, n int) (hll.HllSketch, [][]byte) {
	t.Helper()
	lib, err := hll.NewHllSketch(lgK, hllTypes[typ])
	require.NoError(t, err)
	for i := range n {
		_ = lib.UpdateInt64(int64(i)) // fails only on a corrupt sketch
	}
	compact, err := lib.ToCompactSlice()
	require.NoError(t, err)
	updatable, err := lib.ToUpdatableSlice()
	require.NoError(t, err)
	return lib, [][]byte{compact, updatable}
}

func TestHLLAgreesWithTheLibrary(t *testing.T) {
	for typ := range hllTypes {
		for _, lgK := range []int{4, 8, 12} {
			for _, n := range []int{0, 1, 7, 8, 24, 25, 384, 385, 5000} {
				t.Run(fmt.Sprintf("HLL%d/lgK%d/%d", typ, lgK, n), func(t *testing.T) {
					lib, forms := theirHLL(t, lgK, typ, n)
					want, err := lib.GetCompositeEstimate()
					require.NoError(t, err)
					ours := hllOf(lgK, typ, 0, n)
					assert.InDelta(t, want, ours.Estimate(), 1e-9*want)
					for _, data := range forms {
						assert.Equal(t, marshal(t, ours), marshal(t, decode[*sketch.HLL](t, data)))
					}

					read, err := hll.NewHllSketchFromSlice(marshal(t, ours), true)
					require.NoError(t, err)
					got, err := read.GetEstimate()
					require.NoError(t, err)
					assert.InDelta(t, want, got, 1e-9*want)
					assert.Equal(t, hllTypes[typ], read.GetTgtHllType())
				})
			}
		}
	}
}

// A register 15 or more above the lowest is an exception in the 4-bit form.
func TestHLLExceptions(t *testing.T) {
	const n = 100_000
	_, forms := theirHLL(t, 12, sketch.HLL4, n)
	require.Positive(t, le.Uint32(forms[0][36:]))
	for _, data := range forms {
		assert.Equal(t, hllOf(12, sketch.HLL8, 0, n).Estimate(), decode[*sketch.HLL](t, data).Estimate())
	}

	spread := patched(marshal(t, hllOf(4, sketch.HLL8, 0, 100)), 40, 1, 40, 40, 40, 40, 40, 40, 40, 40, 40)
	h := sketch.MustNewHLL(4, sketch.HLL4)
	h.Merge(decode[*sketch.HLL](t, spread))
	assert.True(t, sketch.SameContent(spread, marshal(t, h)))
}

func TestHLLMergeIsTheSketchOfAllKeys(t *testing.T) {
	for _, c := range []struct{ lgK, n, otherLgK, otherN, wantLgK int }{
		{10, 5, 10, 5, 10},
		{10, 90, 10, 90, 10},
		{10, 3000, 10, 3000, 10},
		{10, 0, 12, 3000, 10},
		{10, 3000, 12, 3000, 10},
		{12, 0, 10, 3000, 10},
		{12, 300, 6, 3000, 6},
		{12, 3000, 10, 3000, 10},
		{12, 3000, 10, 50, 12},
		{5, 3, 14, 500, 5},
	} {
		h, other := hllOf(c.lgK, sketch.HLL6, 0, c.n), hllOf(c.otherLgK, sketch.HLL4, c.n/2, c.n/2+c.otherN)
		before := marshal(t, other)
		h.Merge(other)
		h.Merge(h)
		h.AddInt(-1)
		want := hllOf(c.wantLgK, sketch.HLL6, -1, max(c.n, c.n/2+c.otherN))
		assert.Equal(t, marshal(t, want), marshal(t, h), "%+v", c)
		assert.Equal(t, want.Estimate(), h.Estimate(), "%+v", c)
		assert.Equal(t, before, marshal(t, other))
	}
}

func TestHLLKeys(t *testing.T) {
	h := sketch.MustNewHLL(12, sketch.HLL4)
	empty := h.Size()
	h.AddString("")
	h.AddBytes(nil)
	assert.Zero(t, h.Estimate())
	h.AddString("a")
	h.AddBytes([]byte("a"))
	h.AddFloat(0)
	h.AddFloat(math.Copysign(0, -1))
	assert.Equal(t, "HLL(about 2 keys, lgK 12)", h.String())

	dense := hllOf(12, sketch.HLL4, 0, 20_000)
	lower, upper := dense.Bounds(3)
	assert.True(t, 18_000 < lower && lower < 20_000 && 20_000 < upper && upper < 22_000, "%v to %v", lower, upper)
	assert.Less(t, empty, 300)
	assert.Greater(t, dense.Size(), 4096)
}

func TestHLLDoesNotKeepTheCallersBytes(t *testing.T) {
	data := marshal(t, hllOf(6, sketch.HLL8, 0, 100))
	h := decode[*sketch.HLL](t, data)
	want := h.Estimate()
	clear(data)
	assert.Equal(t, want, h.Estimate())
}

func TestNewHLLRefusesBadSizes(t *testing.T) {
	_, err := sketch.NewHLL(22, sketch.HLL4)
	assert.EqualError(t, err, "sketch: lgK 22: use 4 to 21")
	_, err = sketch.NewHLL(12, 5)
	assert.EqualError(t, err, "sketch: HLL type 5: use HLL4, HLL6 or HLL8")
}
