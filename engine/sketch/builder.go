package sketch

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"unsafe"
)

// The limits are Java's, which stores a width in a signed byte.
const (
	minNominalEntries = 1 << 4
	maxNominalEntries = 1 << 26
	maxWidth          = 127
)

// firstSlots is small because most groups of a large groupBy hold a key or two.
const firstSlots = 4

// spread picks a key's slot. It is random so that no stored sketch can be made
// to collide; results never depend on it, since they leave in key order.
var spread = rand.Uint64() | 1

// A TupleBuilder collects keys and their sums, and other sketches, into a
// [Tuple]. The keys and theta of the result do not depend on the order of
// adding and merging. It allocates only to grow, up to twice its nominal
// entries.
type TupleBuilder struct {
	// The table is open-addressed with linear probing, and at most 3/4 full.
	// Slot i holds keys[i], zero if free, and values[i*width:][:width], zero if
	// free. Keys at or above theta are dead, and stay until room is needed.
	keys   []Key
	values []float64
	theta  Key
	used   int32 // slots, dead ones included
	k      int32
	width  int32
	shift  uint8 // 64 - log2(len(keys))
}

// NewTupleBuilder returns a builder that keeps width sums, from 0 to 127, for
// each of at most nominalEntries keys, a power of two from 16 to 2^26. Width 0
// builds a theta sketch. Counts up to nominalEntries are exact; beyond, the
// relative standard error is 1/√nominalEntries.
func NewTupleBuilder(nominalEntries, width int) (*TupleBuilder, error) {
	if err := checkNominalEntries(nominalEntries); err != nil {
		return nil, err
	}
	if width < 0 || width > maxWidth {
		return nil, fmt.Errorf("sketch: %d values per key: use at most %d", width, maxWidth)
	}
	return &TupleBuilder{theta: maxTheta, k: int32(nominalEntries), width: int32(width)}, nil
}

// MustNewTupleBuilder is [NewTupleBuilder], but panics on an error.
func MustNewTupleBuilder(nominalEntries, width int) *TupleBuilder {
	return must(NewTupleBuilder(nominalEntries, width))
}

func checkNominalEntries(k int) error {
	if k < minNominalEntries || k > maxNominalEntries || k&(k-1) != 0 {
		return fmt.Errorf("sketch: %d nominal entries: use a power of two from %d to %d", k, minNominalEntries, maxNominalEntries)
	}
	return nil
}

// Keeps reports whether key is within the sample, which only ever shrinks. If
// not, [TupleBuilder.Add] would ignore it, so its values need not be computed.
func (b *TupleBuilder) Keeps(key Key) bool {
	return key-1 < b.theta-1 // the zero Key wraps around
}

// Add counts key, and adds values to its sums. It panics if it keeps the key
// and the number of values is not the builder's width.
func (b *TupleBuilder) Add(key Key, values ...float64) {
	if b.Keeps(key) {
		b.add(key, values)
	}
}

func (b *TupleBuilder) add(key Key, values []float64) {
	if len(values) != int(b.width) {
		panic(fmt.Sprintf("sketch: Add got %d values for a builder of width %d", len(values), b.width))
	}
	if b.keys == nil {
		b.resize(firstSlots)
	}
	slot := b.find(key)
	if b.keys[slot] == 0 {
		if int(b.used) == len(b.keys)/4*3 {
			b.makeRoom()
			b.Add(key, values...)
			return
		}
		b.keys[slot] = key
		b.used++
	}
	addTo(b.sums(slot), values)
}

// Merge adds the keys and sums of t, as a union does. It fails with [ErrWidth]
// if t has another width.
func (b *TupleBuilder) Merge(t *Tuple) error {
	if err := checkWidth(t.width, int(b.width)); err != nil {
		return err
	}
	b.theta = min(b.theta, t.theta)
	for i, key := range t.keys {
		if key >= b.theta {
			break
		}
		b.add(key, t.sums(i))
	}
	return nil
}

// Build returns the sketch of everything added so far: the smallest keys, up to
// the nominal entries, with the next key as theta. The builder can go on.
func (b *TupleBuilder) Build() *Tuple {
	theta, n := b.cutoff()
	t := &Tuple{theta: theta, width: int(b.width), keys: make([]Key, 0, n), values: make([]float64, 0, n*int(b.width))}
	for _, key := range b.keys {
		if key != 0 && key < theta {
			t.keys = append(t.keys, key)
		}
	}
	slices.Sort(t.keys)
	if b.width > 0 {
		for _, key := range t.keys {
			t.values = append(t.values, b.sums(b.find(key))...)
		}
	}
	return t
}

// Size returns the bytes of memory that the builder holds.
func (b *TupleBuilder) Size() int {
	return int(unsafe.Sizeof(*b)) + 8*(len(b.keys)+len(b.values))
}

// find returns the slot that holds key, or else the free slot where it belongs.
func (b *TupleBuilder) find(key Key) int {
	slot := int(uint64(key) * spread >> (b.shift & 63))
	for b.keys[slot] != key && b.keys[slot] != 0 {
		slot = (slot + 1) & (len(b.keys) - 1)
	}
	return slot
}

func (b *TupleBuilder) sums(slot int) []float64 {
	return b.values[slot*int(b.width):][:b.width]
}

func (b *TupleBuilder) makeRoom() {
	if full := 2 * int(b.k); len(b.keys) < full {
		b.resize(2 * len(b.keys))
		return
	}
	b.theta, _ = b.cutoff()
	b.sweep()
}

// resize moves the live entries to a new table.
func (b *TupleBuilder) resize(slots int) {
	old := *b
	b.keys, b.values = make([]Key, slots), make([]float64, slots*int(b.width))
	b.shift = uint8(64 - bits.TrailingZeros(uint(slots)))
	b.used = 0
	for from, key := range old.keys {
		if b.Keeps(key) {
			to := b.find(key)
			b.keys[to] = key
			copy(b.sums(to), old.sums(from))
			b.used++
		}
	}
}

// sweep frees the dead entries' slots in place. It starts at a free slot, so it
// meets each run of entries from its head, and an entry only ever moves back
// into slots that are already settled.
func (b *TupleBuilder) sweep() {
	start := slices.Index(b.keys, 0)
	for i := range b.keys {
		from := (start + i) & (len(b.keys) - 1)
		key := b.keys[from]
		if key == 0 {
			continue
		}
		b.keys[from] = 0
		if key >= b.theta {
			b.used--
			clear(b.sums(from))
			continue
		}
		to := b.find(key)
		b.keys[to] = key
		if to != from {
			copy(b.sums(to), b.sums(from))
			clear(b.sums(from))
		}
	}
}

// cutoff returns the theta that leaves at most k live keys, and how many it leaves.
func (b *TupleBuilder) cutoff() (theta Key, live int) {
	for _, key := range b.keys {
		if b.Keeps(key) {
			live++
		}
	}
	if live <= int(b.k) {
		return b.theta, live
	}
	return nthKey(b.keys, b.theta, int(b.k)), int(b.k)
}

// nthKey returns the nth smallest, from 0, of the distinct non-zero keys below
// limit. Unlike a quickselect it needs no copy to shuffle: each pass counts the
// keys into buckets and narrows the range to one bucket, and keys that are
// hashes are down to one after two passes.
func nthKey(keys []Key, limit Key, n int) Key {
	const bucketBits = 10
	low, span := Key(1), limit-1
	for {
		shift := max(bits.Len64(uint64(span))-bucketBits, 0)
		var counts [1 << bucketBits]int32
		var last Key
		for _, key := range keys {
			if key-low < span {
				counts[(key-low)>>shift]++
				last = key
			}
		}
		bucket := 0
		for ; n >= int(counts[bucket]); bucket++ {
			n -= int(counts[bucket])
		}
		if counts[bucket] == 1 && int((last-low)>>shift) == bucket {
			return last
		}
		skipped := Key(bucket) << shift
		low, span = low+skipped, min(1<<shift, span-skipped)
	}
}

func addTo(sums, values []float64) {
	for i, v := range values {
		sums[i] += v
	}
}
