package writer

import (
	"slices"

	"github.com/rowkit/rowkit/accessor"
)

// nullBits has a bit set for each null slot. It records only the gaps: writing
// a value leaves it alone, and the bits past its end are clear.
type nullBits []byte

func (b nullBits) get(i int) bool { return i>>3 < len(b) && b[i>>3]>>(i&7)&1 != 0 }

func (b *nullBits) setRange(from, to int) {
	*b = append(*b, make([]byte, max((to+7)/8-len(*b), 0))...)
	for i := from; i < to; {
		count := min(8-i&7, to-i)
		(*b)[i>>3] |= byte(1<<count-1) << (i & 7)
		i += count
	}
}

func (b *nullBits) truncate(n int) {
	if n>>3 < len(*b) {
		*b = (*b)[:n>>3+1]
		(*b)[n>>3] &= 1<<(n&7) - 1
	}
}

// split returns the validity of the first n slots, and keeps the rest.
func (b *nullBits) split(n int) accessor.Bitmap {
	head := *b
	*b = nil
	for i := n; i < 8*len(head); i++ {
		if head.get(i) {
			b.setRange(i-n, i-n+1)
		}
	}
	head.truncate(n)
	if !slices.ContainsFunc(head, func(bits byte) bool { return bits != 0 }) {
		return accessor.Bitmap{}
	}
	validity := make([]byte, (n+7)/8)
	copy(validity, head)
	for i := range validity {
		validity[i] = ^validity[i]
	}
	return accessor.Bitmap{Bytes: validity}
}
