package sketch

import (
	"encoding/binary"
	"math"

	"github.com/twmb/murmur3"
)

const (
	seed     = 9001   // DataSketches' default, and the only one Druid uses
	seedHash = 0x93cc // how a serialised sketch names that seed
)

// A Key is the 63-bit hash by which tuple and theta sketches know a value, the
// same as Java's. The zero Key stands for no value, and is never counted.
type Key uint64

// StringKey hashes the UTF-8 bytes of s. The empty string gives the zero Key.
func StringKey(s string) Key {
	if s == "" {
		return 0
	}
	h, _ := murmur3.SeedStringSum128(seed, seed, s)
	return Key(h >> 1)
}

// BytesKey hashes b. No bytes give the zero Key.
func BytesKey(b []byte) Key {
	if len(b) == 0 {
		return 0
	}
	h, _ := murmur3.SeedSum128(seed, seed, b)
	return Key(h >> 1)
}

// IntKey hashes v as Java hashes a long. Druid's theta aggregator does this,
// whereas its tuple aggregators hash a number's decimal text.
func IntKey(v int64) Key {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], uint64(v))
	h, _ := murmur3.SeedSum128(seed, seed, b[:])
	return Key(h >> 1)
}

// FloatKey hashes v as Java hashes a double: -0 is 0, and all NaNs are one.
func FloatKey(v float64) Key { return IntKey(canonicalBits(v)) }

func canonicalBits(v float64) int64 {
	const javaNaN = 0x7ff8 << 48
	switch {
	case v == 0:
		return 0
	case math.IsNaN(v):
		return javaNaN
	}
	return int64(math.Float64bits(v))
}
