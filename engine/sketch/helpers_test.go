package sketch_test

import (
	"encoding/binary"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

var le = binary.LittleEndian

// tupleOf sketches the keys from to to-1. Key i has the value i in each column.
func tupleOf(k, width, from, to int) *sketch.Tuple {
	b := sketch.MustNewTupleBuilder(k, width)
	for i := from; i < to; i++ {
		b.Add(sketch.IntKey(int64(i)), slices.Repeat([]float64{float64(i)}, width)...)
	}
	return b.Build()
}

// column returns an exact sketch of width 1 with one key for each value.
func column(values ...float64) *sketch.Tuple {
	b := sketch.MustNewTupleBuilder(1024, 1)
	for i, v := range values {
		b.Add(sketch.IntKey(int64(i)), v)
	}
	return b.Build()
}

func hllOf(lgK int, typ sketch.HLLType, from, to int) *sketch.HLL {
	h := sketch.MustNewHLL(lgK, typ)
	for i := from; i < to; i++ {
		h.AddInt(int64(i))
	}
	return h
}

func kllOf(k, from, to int) *sketch.KLL {
	s := sketch.MustNewKLL(k)
	for i := from; i < to; i++ {
		s.Add(float64(i))
	}
	return s
}

func entries(t *sketch.Tuple) map[sketch.Key][]float64 { return maps.Collect(t.All()) }

func marshal(t testing.TB, s sketch.Sketch) []byte {
	t.Helper()
	data, err := s.MarshalBinary()
	require.NoError(t, err)
	return data
}

func decode[S sketch.Sketch](t testing.TB, data []byte) S {
	t.Helper()
	s, err := sketch.Decode[S](data)
	require.NoError(t, err)
	return s
}

// patched returns a copy of data with bytes overwritten from an offset.
func patched(data []byte, offset int, bytes ...byte) []byte {
	data = slices.Clone(data)
	copy(data[offset:], bytes)
	return data
}

// updatable lays a sketch out as Java's hash table does, after the given header.
func updatable(header []byte, s *sketch.Tuple, slots int) []byte {
	keys, values := make([]uint64, slots), make([]float64, slots*s.Width())
	for key, sums := range s.All() {
		slot := int(key % sketch.Key(slots))
		for keys[slot] != 0 {
			slot = (slot + 1) % slots
		}
		keys[slot] = uint64(key)
		copy(values[slot*s.Width():], sums)
	}
	data, _ := binary.Append(header, le, keys)
	data, _ = binary.Append(data, le, values)
	return data
}
