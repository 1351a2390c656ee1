package sketch_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/apache/datasketches-go/theta"
	"github.com/apache/datasketches-go/tuple"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

type (
	theirTuple   = tuple.ArrayOfNumbersCompactSketch[float64]
	theirSummary = *tuple.ArrayOfNumbersSummary[float64]
)

type adding struct{}

func (adding) Apply(into, from theirSummary) { into.Update(from.Values()) }

// theirs passes a sketch to the library as bytes, so each call gives a copy
// that the library is free to add into.
func theirs(t *testing.T, s *sketch.Tuple) *theirTuple {
	t.Helper()
	out, err := tuple.DecodeArrayOfNumbersCompactSketch[float64](marshal(t, s), theta.DefaultSeed)
	require.NoError(t, err)
	return out
}

func requireAgree(t *testing.T, want *theirTuple, got *sketch.Tuple) {
	t.Helper()
	wantEntries := map[sketch.Key][]float64{}
	for key, summary := range want.All() {
		wantEntries[sketch.Key(key)] = summary.Values()
	}
	require.Equal(t, wantEntries, entries(got))
	require.Equal(t, want.Theta(), got.Theta())
	require.Equal(t, want.IsEmpty(), got.IsEmpty())
	require.Equal(t, want.Estimate(), got.Estimate())
	for stdDevs := uint8(1); stdDevs <= 3; stdDevs++ {
		wantLower, _ := want.LowerBound(stdDevs)
		wantUpper, _ := want.UpperBound(stdDevs)
		lower, upper := got.Bounds(int(stdDevs))
		require.Equal(t, []float64{wantLower, wantUpper}, []float64{lower, upper})
	}
}

func TestTupleAgreesWithTheLibrary(t *testing.T) {
	for _, n := range []int{0, 1, 64, 65, 3000} {
		lib, err := tuple.NewArrayOfNumbersUpdateSketch[float64](2, tuple.WithUpdateSketchLgK(6))
		require.NoError(t, err)
		b := sketch.MustNewTupleBuilder(64, 2)
		for i := range 2 * n {
			key := fmt.Sprint("naïve user ", i%n)
			_ = lib.UpdateBytes([]byte(key), []float64{1, float64(i)}) // fails for keys outside the sample
			b.Add(sketch.StringKey(key), 1, float64(i))
		}
		lib.Trim()
		want, err := lib.Compact(false)
		require.NoError(t, err)
		requireAgree(t, want, b.Build())
		requireAgree(t, theirs(t, b.Build()), b.Build())

		var encoded bytes.Buffer
		encoder := tuple.NewArrayOfNumbersSketchEncoder[float64](&encoded)
		require.NoError(t, encoder.Encode(want))
		requireAgree(t, want, decode[*sketch.Tuple](t, encoded.Bytes()))
	}
}

func TestSetOperationsAgreeWithTheLibrary(t *testing.T) {
	operands := []*sketch.Tuple{
		tupleOf(64, 2, 0, 0), tupleOf(64, 2, 0, 40), tupleOf(64, 2, 20, 80), tupleOf(64, 2, 100, 110),
		tupleOf(64, 2, 0, 500), tupleOf(128, 2, 250, 900), tupleOf(64, 2, 0, 200).Filter(none),
	}
	for i, a := range operands {
		for j, b := range operands {
			t.Run(fmt.Sprint(i, "_", j), func(t *testing.T) {
				agree := func(want *theirTuple, err error) func(*sketch.Tuple, error) {
					require.NoError(t, err)
					return func(got *sketch.Tuple, err error) {
						require.NoError(t, err)
						requireAgree(t, want, got)
					}
				}
				union, err := tuple.NewArrayOfNumbersSketchUnion[float64](adding{}, 2, tuple.WithUnionLgK(6))
				require.NoError(t, err)
				intersection := tuple.NewArrayOfNumbersSketchIntersection[float64](adding{}, 2)
				for _, s := range []*sketch.Tuple{a, b} {
					require.NoError(t, union.Update(theirs(t, s)))
					require.NoError(t, intersection.Update(theirs(t, s)))
				}
				agree(union.OrderedResult())(sketch.Union(64, a, b))
				agree(intersection.OrderedResult())(sketch.Intersect(a, b))
				agree(tuple.ArrayOfNumbersSketchANotB[float64](theirs(t, a), theirs(t, b), theta.DefaultSeed, true))(sketch.Subtract(a, b))
			})
		}
	}
}

func theirThetaBytes(t testing.TB, n int, ordered, packed bool) []byte {
	t.Helper()
	lib, err := theta.NewQuickSelectUpdateSketch(theta.WithUpdateSketchLgK(6))
	require.NoError(t, err)
	for i := range n {
		_ = lib.UpdateInt64(int64(i)) // fails for keys outside the sample
	}
	lib.Trim()
	var encoded bytes.Buffer
	encoder := theta.NewEncoder(&encoded, packed)
	require.NoError(t, encoder.Encode(lib.Compact(ordered)))
	return encoded.Bytes()
}

func TestThetaAgreesWithTheLibrary(t *testing.T) {
	for _, n := range []int{0, 1, 2, 19, 64, 3000} {
		ours := tupleOf(64, 0, 0, n)
		for _, data := range [][]byte{theirThetaBytes(t, n, false, false), theirThetaBytes(t, n, true, false), theirThetaBytes(t, n, true, true)} {
			assert.Equal(t, marshal(t, ours), marshal(t, decode[*sketch.Tuple](t, data)), "%d keys", n)
		}

		read, err := theta.Decode(marshal(t, ours), theta.DefaultSeed)
		require.NoError(t, err)
		var keys []uint64
		for key := range ours.All() {
			keys = append(keys, uint64(key))
		}
		assert.Equal(t, keys, slices.Collect(read.All()))
		assert.Equal(t, ours.Estimate(), read.Estimate())
		assert.Equal(t, ours.IsEmpty(), read.IsEmpty())
	}
}
