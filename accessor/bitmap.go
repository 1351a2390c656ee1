package accessor

import "math/bits"

// Bitmap is a run of bits in Arrow's order, least significant first. It starts
// Offset bits into Bytes, so slicing one never copies.
//
// The zero Bitmap has every bit set. As a validity, it means "no nulls".
type Bitmap struct {
	Bytes  []byte
	Offset int
}

// NewBitmap packs values into bits.
func NewBitmap(values []bool) Bitmap {
	packed := make([]byte, (len(values)+7)/8)
	for i, set := range values {
		if set {
			packed[i>>3] |= 1 << (i & 7)
		}
	}
	return Bitmap{Bytes: packed}
}

// Get reports whether bit i is set.
func (b Bitmap) Get(i int) bool {
	i += b.Offset
	return b.Bytes == nil || b.Bytes[i>>3]>>(i&7)&1 != 0
}

// Count returns how many of the first n bits are set.
func (b Bitmap) Count(n int) int {
	if b.Bytes == nil {
		return n
	}
	count := 0
	for i, end := b.Offset, b.Offset+n; i < end; {
		take := min(8-i&7, end-i)
		count += bits.OnesCount8(b.Bytes[i>>3] >> (i & 7) << (8 - take))
		i += take
	}
	return count
}

func (b Bitmap) from(i int) Bitmap {
	if b.Bytes == nil {
		return b
	}
	i += b.Offset
	return Bitmap{Bytes: b.Bytes[i>>3:], Offset: i & 7}
}

func (b Bitmap) holds(n int) bool {
	return b.Bytes == nil || b.Offset >= 0 && b.Offset+n <= 8*len(b.Bytes)
}
