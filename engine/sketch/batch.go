package sketch

import (
	"fmt"
	"math"
	"runtime"
)

// warmKeys is enough keys for their cache misses to overlap, and few enough for
// what they load to stay in the nearest cache.
const warmKeys = 64

// AddEach adds keys[i] to builders[i] for each i in turn, as [TupleBuilder.Add]
// does, with values holding a row of sums for each key. It is much faster than
// Add when the builders together outgrow the processor's cache, as those of a
// groupBy do. It panics if the lengths disagree, or the builders' widths.
func AddEach(builders []*TupleBuilder, keys []Key, values []float64) {
	width := len(values) / max(len(keys), 1)
	if len(builders) != len(keys) || len(values) != width*len(keys) {
		panic(fmt.Sprintf("sketch: AddEach got %d builders and %d values for %d keys", len(builders), len(values), len(keys)))
	}
	for from := 0; from < len(keys); from += warmKeys {
		to := min(from+warmKeys, len(keys))
		warm(builders[from:to], keys[from:to])
		for i := from; i < to; i++ {
			builders[i].Add(keys[i], values[i*width:][:width]...)
		}
	}
}

// warm loads what adding the keys will most likely touch. No branch depends on
// what it loads, so the processor waits for many loads at once.
func warm(builders []*TupleBuilder, keys []Key) {
	var slots [warmKeys]uint32
	for i, b := range builders {
		if b.index != nil {
			slots[i] = b.index[b.home(keys[i])]
		}
	}
	var loaded uint64
	for i, b := range builders {
		if len(b.keys) > 0 {
			// A new key gives the last entry, beside which it will go.
			entry := int(min(b.entry(slots[i], keys[i]), uint32(len(b.keys)-1)))
			loaded += uint64(b.keys[entry])
			if b.width > 0 {
				loaded += math.Float64bits(b.values[entry*int(b.width)])
			}
		}
	}
	runtime.KeepAlive(loaded)
}
