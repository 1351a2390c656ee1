package sketch_test

import (
	"encoding/base64"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/sketch"
)

const noTheta = math.MaxInt64

// tupleForms returns one sketch in each form that Java has for it, compact first.
func tupleForms(t testing.TB) [][]byte {
	s := tupleOf(16, 2, 0, 5)
	header := le.AppendUint64([]byte{1, 1, 9, 2, 8, 2, 0xcc, 0x93}, noTheta)
	header = le.AppendUint64(append(header, 4, 3, 3, 0, 0, 0, 0x80, 0x3f), 5)
	return [][]byte{marshal(t, s), updatable(header, s, 8)}
}

func thetaForms(t testing.TB) [][]byte {
	s := tupleOf(16, 0, 0, 5)
	compact := marshal(t, s)
	long := func(header ...byte) []byte { return le.AppendUint64(le.AppendUint64(header, 5), noTheta) }
	return [][]byte{
		compact,
		append(long(3, 1, 3, 0, 0, 0, 0, 0), compact[16:]...),
		append(long(3, 2, 3, 0, 0, 0x1a, 0xcc, 0x93), compact[16:]...),
		patched(compact, 1, 2),
		updatable(long(0xc3, 3, 2, 4, 3, 0, 0xcc, 0x93), s, 8),
		theirThetaBytes(t, 5, true, true),
	}
}

func hllForms(t testing.TB) (forms [][]byte) {
	for _, typ := range []sketch.HLLType{sketch.HLL4, sketch.HLL6, sketch.HLL8} {
		_, dense := theirHLL(t, 4, typ, 100)
		forms = append(forms, dense...)
	}
	for _, n := range []int{0, 3, 10} {
		_, sparse := theirHLL(t, 8, sketch.HLL4, n)
		forms = append(forms, sparse...)
	}
	return append(forms, hllWithException(t))
}

func hllWithException(t testing.TB) []byte {
	h := sketch.MustNewHLL(4, sketch.HLL4)
	h.Merge(decode[*sketch.HLL](t, patched(marshal(t, hllOf(4, sketch.HLL8, 0, 100)), 40, 40)))
	return marshal(t, h)
}

func kllForms(t testing.TB) (forms [][]byte) {
	for _, n := range []int{0, 1, 5, 40} {
		forms = append(forms, marshal(t, kllOf(8, 0, n)))
	}
	return forms
}

func TestEveryFormDecodesAlike(t *testing.T) {
	for _, forms := range [][][]byte{tupleForms(t), thetaForms(t)} {
		for i, data := range forms {
			assert.Equal(t, forms[0], marshal(t, decode[*sketch.Tuple](t, data)), "form %d", i)
		}
	}
	for _, empty := range [][]byte{
		{1, 3, 3, 0, 0, 0x1e, 0xcc, 0x93},
		{1, 2, 3, 0, 0, 0x1e, 0xcc, 0x93},
		le.AppendUint64([]byte{1, 1, 9, 3, 4, 1, 0xcc, 0x93}, 1<<60), // a sampling rate, never used
	} {
		assert.True(t, decode[*sketch.Tuple](t, empty).IsEmpty())
	}
}

func TestParse(t *testing.T) {
	data := marshal(t, tupleOf(16, 0, 0, 2))
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding} {
		s, err := sketch.Parse[sketch.Sketch](encoding.EncodeToString(data) + "\r\n")
		require.NoError(t, err)
		assert.Equal(t, "theta(2 keys)", s.String())
	}
	_, err := sketch.Parse[sketch.Sketch]("no sketch")
	assert.EqualError(t, err, "sketch: corrupt sketch: illegal base64 data at input byte 2")
}

func TestWrongKindAndSeed(t *testing.T) {
	_, err := sketch.Decode[*sketch.HLL](tupleForms(t)[0])
	assert.EqualError(t, err, "sketch: wrong sketch kind: got a tuple or theta sketch, want an HLL sketch")
	_, err = sketch.Decode[*sketch.Tuple](kllForms(t)[0])
	assert.ErrorIs(t, err, sketch.ErrKind)
	for _, data := range slices.Concat(tupleForms(t), thetaForms(t)[2:]) {
		_, err = sketch.Decode[sketch.Sketch](patched(data, 6, 1, 2))
		assert.ErrorIs(t, err, sketch.ErrSeed)
	}
}

func TestCorruptSketches(t *testing.T) {
	tuple, table := tupleForms(t)[0], tupleForms(t)[1]
	theta, packed := thetaForms(t)[0], thetaForms(t)[5]
	set, dense, exception := marshal(t, hllOf(8, sketch.HLL4, 0, 10)), marshal(t, hllOf(4, sketch.HLL8, 0, 99)), hllWithException(t)
	single, kll := kllForms(t)[1], kllForms(t)[2]
	huge := []byte{0xff, 0xff, 0xff, 0xff}

	for _, c := range []struct {
		data []byte
		want string
	}{
		{patched(tuple, 2, 16), "family 16"},
		{patched(tuple, 1, 2), "serial version 2"},
		{patched(tuple, 3, 1), "not an array of doubles"},
		{patched(tuple, 4, 9), "big-endian"},
		{patched(tuple, 4, 12), "flagged empty, with 5 entries"},
		{patched(tuple, 5, 0), "width 0"},
		{patched(tuple, 15, 0xff), "theta"},
		{patched(tuple, 15, 0), "not below theta"},
		{patched(tuple, 16, huge...), "truncated"},
		{patched(tuple, 16, 4), "144 bytes where the header describes 120"},
		{patched(tuple, 24, tuple[32:40]...), "repeated"},
		{patched(table, 17, 200), "truncated"},
		{patched(table, 24, huge...), "entries in 8 slots"},
		{patched(table, 24, 4), "5 entries where the header counts 4"},
		{patched(theta, 0, 5), "header of 5 words"},
		{patched(theta, 1, 5), "serial version 5"},
		{patched(theta, 5, 1), "big-endian"},
		{patched(theta, 8, huge...), "truncated"},
		{patched(packed, 3, 0, 4), "packed keys of 0 bits"},
		{patched(packed, 8, 0xff), "bytes expected"},
		{patched(set, 1, 2), "serial version 2"},
		{patched(set, 3, 40), "lgK 40"},
		{patched(set, 7, 3), "HLL mode 3"},
		{patched(set, 8, huge...), "where lgK 8 allows 24"},
		{patched(set, 4, 30, 0), "truncated"},
		{patched(set, 12, set[16:20]...), "9 coupons where the header counts 10"},
		{patched(dense, 3, 21), "truncated"},
		{patched(dense, 40, 64), "a register of 64"},
		{patched(exception, 41, 0xff), "1 exceptions for 3 marked registers"},
		{patched(exception, 48, 5), "an exception for register 5"},
		{patched(exception, 36, huge...), "truncated"},
		{patched(single, 8, 1, 0, 0, 0, 0, 0, 0xf8, 0x7f), "NaN"},
		{patched(kll, 1, 3), "not a compact form"},
		{patched(kll, 4, 0xff, 0xff), "k 65535"},
		{patched(kll, 8, 6), "hold 5 values where the header counts 6"},
		{patched(kll, 18, 200), "200 levels"},
		{patched(kll, 20, huge...), "KLL level 0 has"},
		{patched(kll, 3, 2), "out of order"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := sketch.Decode[sketch.Sketch](c.data)
		runtime.ReadMemStats(&after)
		assert.ErrorIs(t, err, sketch.ErrCorrupt, c.want)
		assert.ErrorContains(t, err, c.want)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<16), c.want)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	compactHLLs := [][]byte{hllWithException(t)}
	for _, n := range []int{0, 3, 10, 100} {
		compactHLLs = append(compactHLLs, marshal(t, hllOf(8, sketch.HLL6, 0, n)))
	}
	for i, data := range slices.Concat(tupleForms(t), thetaForms(t), compactHLLs, kllForms(t)) {
		for n := range data {
			_, err := sketch.Decode[sketch.Sketch](data[:n])
			require.ErrorIs(t, err, sketch.ErrCorrupt, "form %d cut to %d bytes", i, n)
		}
	}
}

func TestNoFlippedBitPanics(t *testing.T) {
	for _, data := range slices.Concat(tupleForms(t), thetaForms(t), hllForms(t), kllForms(t)) {
		for bit := range 8 * min(len(data), 48) {
			exercise(t, patched(data, bit/8, data[bit/8]^1<<(bit%8)))
		}
	}
}

func FuzzTuple(f *testing.F) { fuzz(f, tupleForms(f)) }
func FuzzTheta(f *testing.F) { fuzz(f, thetaForms(f)) }
func FuzzHLL(f *testing.F)   { fuzz(f, hllForms(f)) }
func FuzzKLL(f *testing.F)   { fuzz(f, kllForms(f)) }

func fuzz(f *testing.F, seeds [][]byte) {
	for _, data := range seeds {
		f.Add(data)
	}
	f.Fuzz(exercise)
}

// exercise checks that whatever decodes can be used, merged and written back.
func exercise(t *testing.T, data []byte) {
	s, err := sketch.Decode[sketch.Sketch](data)
	if err != nil {
		return
	}
	require.NotEmpty(t, s.String())
	require.True(t, sketch.SameContent(data, marshal(t, s)))
	switch s := s.(type) {
	case *sketch.Tuple:
		s.Bounds(2)
		union, err := sketch.Union(16, s, s)
		require.NoError(t, err)
		require.Equal(t, min(s.Len(), 16), union.Len())
	case *sketch.HLL:
		s.Bounds(2)
		s.Merge(hllOf(5, sketch.HLL4, 0, 20))
		require.Equal(t, s.Estimate(), decode[*sketch.HLL](t, marshal(t, s)).Estimate())
	case *sketch.KLL:
		other := kllOf(8, 0, 20)
		if other.Merge(s) == nil && s.Merge(other) == nil {
			require.Equal(t, s.Count(), decode[*sketch.KLL](t, marshal(t, s)).Count())
		}
	}
}
