package compare

import (
	"bytes"
	"encoding/binary"

	"github.com/rowkit/rowkit/schema"
)

// scatterBlock is how many pairs of scattered values are compared together.
const scatterBlock = 256

// scattered compares pairs of values that lie anywhere, a column at a time. Its
// short loops wait for many cache misses at once, where a comparison row by row
// waits for each in turn.
type scattered struct {
	stack [][2]cell // the pairs of each level of nesting in turn
}

// equal is node.equal for every pair on the stack from position from on.
func (s *scattered) equal(n *node, from int) bool {
	pairs := s.stack[from:]
	switch {
	case n.ignored || len(pairs) == 0:
		return true
	case n.comparer != nil || n.mixed || n.unordered || n.kind == schema.KindUnion || n.kind == schema.KindBool:
		return n.equalEach(pairs)
	case pairs[0][wantSide].width > 0:
		return sameWords(pairs) || n.equalEach(pairs)
	}
	top := len(s.stack)
	defer func() { s.stack = s.stack[:top] }()
	for _, pair := range pairs {
		valid := pair[wantSide].validity.Get(pair[wantSide].at)
		if valid != pair[gotSide].validity.Get(pair[gotSide].at) {
			return false
		}
		if valid {
			s.stack = append(s.stack, pair)
		}
	}
	return s.equalValid(n, top)
}

func (s *scattered) equalValid(n *node, from int) bool {
	pairs, top := s.stack[from:], len(s.stack)
	if n.kind == schema.KindTuple {
		for i, member := range n.children {
			s.stack = s.stack[:top]
			for _, pair := range pairs {
				s.stack = append(s.stack, [2]cell{pair[wantSide].member(i), pair[gotSide].member(i)})
			}
			if !s.equal(member, top) {
				return false
			}
		}
		return true
	}
	for _, pair := range pairs {
		if pair[wantSide].length() != pair[gotSide].length() {
			return false
		}
	}
	if !n.isList() {
		for _, pair := range pairs {
			if !bytes.Equal(pair[wantSide].bytes(), pair[gotSide].bytes()) {
				return false
			}
		}
		return true
	}
	const longestUnrolled = 8 // elements; more lie close enough together as they are
	for _, pair := range pairs {
		want, got, length := pair[wantSide].firstElement(), pair[gotSide].firstElement(), pair[wantSide].length()
		if length > longestUnrolled {
			if !n.children[0].equal(want, got, length) {
				return false
			}
			continue
		}
		for e := range length {
			s.stack = append(s.stack, [2]cell{want.plus(e), got.plus(e)})
		}
	}
	return s.equal(n.children[0], top)
}

func (n *node) equalEach(pairs [][2]cell) bool {
	for _, pair := range pairs {
		if !n.equal(pair[wantSide], pair[gotSide], 1) {
			return false
		}
	}
	return true
}

// sameWords reports whether the pairs are of four or eight bytes, and the same
// bit for bit. If it reports false, it has at least brought them into the cache.
func sameWords(pairs [][2]cell) bool {
	var differences uint64
	for _, pair := range pairs {
		want, got := pair[wantSide], pair[gotSide]
		switch want.width {
		case 8:
			differences |= binary.NativeEndian.Uint64(want.data[8*want.at:]) ^ binary.NativeEndian.Uint64(got.data[8*got.at:])
		case 4:
			differences |= uint64(binary.NativeEndian.Uint32(want.data[4*want.at:]) ^ binary.NativeEndian.Uint32(got.data[4*got.at:]))
		default:
			return false
		}
		if want.validity.Get(want.at) != got.validity.Get(got.at) {
			return false
		}
	}
	return differences == 0
}
