package sketch

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// A serialised tuple sketch, little-endian like all the others:
//
//	byte   0   1        2       3     4      5      6-7        8-15
//	       1   version  family  form  flags  width  seed hash  theta
//
//	compact, with entries:  16-19 count; from 24, the keys and then their sums
//	updatable:              17 log2 of the slots; 24-27 count; from 32, a key
//	                        for each slot, zero if free, and then their sums
const (
	tupleVersion = 1

	tupleUpdatable = 2
	tupleCompact   = 3

	tupleFlagEmpty   = 4
	tupleFlagEntries = 8

	flagBigEndian = 1 // in tuple and theta sketches alike
	maxLgSlots    = 27
)

var le = binary.LittleEndian

// MarshalBinary returns Java's compact form, that of a theta sketch if the
// width is 0. Equal sketches give equal bytes. It never fails.
func (t *Tuple) MarshalBinary() ([]byte, error) { return t.AppendBinary(nil) }

// AppendBinary appends what [Tuple.MarshalBinary] returns.
func (t *Tuple) AppendBinary(dst []byte) ([]byte, error) {
	dst = slices.Grow(dst, 24+8*(len(t.keys)+len(t.values)))
	if t.width == 0 {
		return t.appendTheta(dst), nil
	}
	var flags byte
	if t.IsEmpty() {
		flags = tupleFlagEmpty
	} else if len(t.keys) > 0 {
		flags = tupleFlagEntries
	}
	dst = append(dst, 1, tupleVersion, familyTuple, tupleCompact, flags, byte(t.width))
	dst = le.AppendUint16(dst, seedHash)
	dst = le.AppendUint64(dst, uint64(t.theta))
	if len(t.keys) == 0 {
		return dst, nil
	}
	dst = t.appendKeys(le.AppendUint64(dst, uint64(len(t.keys))))
	for _, v := range t.values {
		dst = le.AppendUint64(dst, math.Float64bits(v))
	}
	return dst, nil
}

func (t *Tuple) appendKeys(dst []byte) []byte {
	for _, key := range t.keys {
		dst = le.AppendUint64(dst, uint64(key))
	}
	return dst
}

func decodeTuple(data []byte) (*Tuple, error) {
	if err := checkHolds(data, 16); err != nil {
		return nil, err
	}
	version, form, flags, width := data[1], data[3], data[4], int(data[5])
	switch {
	case version != tupleVersion:
		return nil, corrupt("tuple serial version %d: only %d is known", version, tupleVersion)
	case form != tupleCompact && form != tupleUpdatable:
		return nil, corrupt("tuple type %d is not an array of doubles (2 or 3)", form)
	case flags&flagBigEndian != 0:
		return nil, corrupt("big-endian")
	case width < 1 || width > maxWidth:
		return nil, corrupt("width %d is not from 1 to %d", width, maxWidth)
	}
	if err := checkSeed(data); err != nil {
		return nil, err
	}
	table := storedTable{start: 16, width: width, theta: Key(le.Uint64(data[8:])), empty: flags&tupleFlagEmpty != 0}
	switch {
	case form == tupleUpdatable:
		if err := checkHolds(data, 32); err != nil {
			return nil, err
		}
		table.start, table.count, table.slots = 32, le.Uint32(data[24:]), slotsOf(data[17])
	case flags&tupleFlagEntries != 0:
		if err := checkHolds(data, 24); err != nil {
			return nil, err
		}
		table.start, table.count = 24, le.Uint32(data[16:])
		table.slots = table.count
	}
	return table.read(data)
}

func checkSeed(data []byte) error {
	if got := le.Uint16(data[6:]); got != seedHash {
		return fmt.Errorf("sketch: %w: seed hash %#04x, want %#04x, that of seed %d", ErrSeed, got, seedHash, seed)
	}
	return nil
}

// slotsOf caps an absurd table size at one that is merely too large to be there.
func slotsOf(lg byte) uint32 { return 1 << min(lg, maxLgSlots+1) }

// A storedTable is what a header claims about the entries that follow it.
type storedTable struct {
	start        int    // offset of the first key
	slots, count uint32 // equal in compact forms
	width        int
	theta        Key
	empty        bool
}

// read checks the claims, and returns the entries in key order.
func (s storedTable) read(data []byte) (*Tuple, error) {
	if err := checkSize(data, int64(s.start)+8*int64(s.slots)*int64(1+s.width)); err != nil {
		return nil, err
	}
	if s.count > s.slots {
		return nil, corrupt("%d entries in %d slots", s.count, s.slots)
	}
	if s.empty {
		if s.count > 0 {
			return nil, corrupt("flagged empty, with %d entries", s.count)
		}
		s.theta = maxTheta // Java leaves a sampling rate here, which has screened nothing
	}
	t := &Tuple{theta: s.theta, width: s.width, keys: make([]Key, 0, s.count), values: make([]float64, 0, int(s.count)*s.width)}
	keys, values := data[s.start:], data[s.start+8*int(s.slots):]
	for slot := range int(s.slots) {
		if key := Key(le.Uint64(keys[8*slot:])); key != 0 {
			t.keys = append(t.keys, key)
			for c := range s.width {
				t.values = append(t.values, floatAt(values, slot*s.width+c))
			}
		}
	}
	if len(t.keys) != int(s.count) {
		return nil, corrupt("%d entries where the header counts %d", len(t.keys), s.count)
	}
	return t.checked()
}

func floatAt(data []byte, i int) float64 { return math.Float64frombits(le.Uint64(data[8*i:])) }

// checked returns stored entries as a Tuple, with its invariants. Java writes
// them in the order of its hash table.
func (t *Tuple) checked() (*Tuple, error) {
	if t.theta == 0 || t.theta > maxTheta {
		return nil, corrupt("theta %d is not from 1 to 2^63-1", t.theta)
	}
	if len(t.keys) > 0 && slices.Max(t.keys) >= t.theta {
		return nil, corrupt("key %d is not below theta %d", slices.Max(t.keys), t.theta)
	}
	if !slices.IsSorted(t.keys) {
		t = t.sorted()
	}
	var previous Key
	for _, key := range t.keys {
		if key == previous {
			return nil, corrupt("key %d is repeated or zero", key)
		}
		previous = key
	}
	return t, nil
}
