// Package sketch_test measures the tuple sketch beside datasketches-go, and a
// cohort query beside DuckDB.
package sketch_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/apache/datasketches-go/tuple"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

const (
	lgNominal = 14
	nominal   = 1 << lgNominal
	width     = 2
)

type peerSketch = tuple.ArrayOfNumbersUpdateSketch[float64]

func newPeer(b *testing.B) *peerSketch {
	s, err := tuple.NewArrayOfNumbersUpdateSketch[float64](width, tuple.WithUpdateSketchLgK(lgNominal))
	if err != nil {
		b.Fatal(err)
	}
	return s
}

func userNames(n int) [][]byte {
	names := make([][]byte, n)
	for i := range names {
		names[i] = fmt.Appendf(nil, "user-%07d", i)
	}
	return names
}

// BenchmarkTupleUpdate hashes a key and adds two values to it, for each of a
// list of keys. The peer's error only says that a key is outside the sample.
func BenchmarkTupleUpdate(b *testing.B) {
	values := []float64{1, 2}
	for _, c := range []struct {
		name  string
		keys  int
		fresh bool // start from an empty sketch each time
	}{
		{"new", nominal, true},
		{"new-sampled", 64 * nominal, true},
		{"existing", nominal, false},
	} {
		names := userNames(c.keys)
		perUpdate := func(b *testing.B) {
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*c.keys), "ns/update")
		}
		b.Run(c.name+"/rowkit", func(b *testing.B) {
			b.ReportAllocs()
			var s *sketch.TupleBuilder
			update := func() {
				if c.fresh || s == nil {
					s = sketch.MustNewTupleBuilder(nominal, width)
				}
				for _, name := range names {
					s.Add(sketch.BytesKey(name), values...)
				}
			}
			update()
			for b.Loop() {
				update()
			}
			perUpdate(b)
			require.InEpsilon(b, c.keys, s.Build().Estimate(), 0.03)
		})
		b.Run(c.name+"/datasketches-go", func(b *testing.B) {
			b.ReportAllocs()
			var s *peerSketch
			update := func() {
				if c.fresh || s == nil {
					s = newPeer(b)
				}
				for _, name := range names {
					_ = s.UpdateBytes(name, values)
				}
			}
			update()
			for b.Loop() {
				update()
			}
			perUpdate(b)
			require.InEpsilon(b, c.keys, s.Estimate(), 0.03)
		})
	}
}

// BenchmarkEmptyTuple shows, as B/op, what each group of a query starts at.
func BenchmarkEmptyTuple(b *testing.B) {
	var kept any
	b.Run("create/rowkit", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			kept = sketch.MustNewTupleBuilder(nominal, width)
		}
	})
	b.Run("create/datasketches-go", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			kept = newPeer(b)
		}
	})
	runtime.KeepAlive(kept)
}
