package compare

import (
	"bytes"

	"github.com/rowkit/rowkit/schema"
)

// equal reports whether count values from want on equal those from got on.
// Every verdict comes from here; hashes only suggest what to compare.
func (n *node) equal(want, got cell, count int) bool {
	switch {
	case n.ignored || count == 0:
		return true
	case n.kind == schema.KindUnion || n.anyType: // the validity may not tell the nulls
		return every(want, got, count, n.equalCell)
	case want.validity.Bytes == nil && got.validity.Bytes == nil:
		return n.equalValid(want, got, count)
	case count == 1:
		valid := want.validity.Get(want.at)
		return valid == got.validity.Get(got.at) && (!valid || n.equalValid(want, got, 1))
	case !sameBits(want.validity, want.at, got.validity, got.at, count):
		return false
	case n.kind.IsScalar() && n.comparer == nil && n.equalValid(want, got, count):
		return true // even what lies beneath the nulls agrees
	}
	for start, length := range want.validRuns(count) {
		if !n.equalValid(want.plus(start), got.plus(start), length) {
			return false
		}
	}
	return true
}

// equalValid is equal for values that are not null.
func (n *node) equalValid(want, got cell, count int) bool {
	switch {
	case n.comparer != nil:
		return every(want, got, count, n.askComparer)
	case n.mixed:
		return every(want, got, count, n.equalNumber)
	case want.width > 0:
		size := count * want.width
		return bytes.Equal(want.data[want.at*want.width:][:size], got.data[got.at*want.width:][:size]) ||
			n.kind.IsFloat() && every(want, got, count, n.equalNumber)
	case want.offsets != nil:
		return n.equalSpans(want, got, count)
	case n.kind == schema.KindBool:
		return sameBits(want.vector.Bits(), want.at, got.vector.Bits(), got.at, count)
	}
	for i, member := range n.children {
		if !member.equal(want.member(i), got.member(i), count) {
			return false
		}
	}
	return true
}

func every(want, got cell, count int, equal func(want, got cell) bool) bool {
	for k := range count {
		if !equal(want.plus(k), got.plus(k)) {
			return false
		}
	}
	return true
}

func (n *node) askComparer(want, got cell) bool { return n.comparer(want.value(), got.value()) }

func (n *node) equalNumber(want, got cell) bool {
	switch {
	case n.kind.IsFloat():
		return n.tolerance.accepts(want.float(n), got.float(n))
	case n.kind == schema.KindDecimal:
		return want.vector.Decimal(want.at).Equal(got.vector.Decimal(got.at))
	}
	wantBits, wantNegative := want.integer()
	gotBits, gotNegative := got.integer()
	return wantBits == gotBits && wantNegative == gotNegative
}

// equalCell compares two values by the comparer or, without one, as unions.
func (n *node) equalCell(want, got cell) bool {
	switch {
	case want.isNull() || got.isNull():
		return want.isNull() == got.isNull()
	case n.comparer != nil:
		return n.askComparer(want, got)
	}
	i := want.chosen()
	return i == got.chosen() && n.children[i].equal(want.member(i), got.member(i), 1)
}

// equalSpans compares strings, arrays or maps: their lengths, then all their contents at once.
func (n *node) equalSpans(want, got cell, count int) bool {
	w, g := want.offsets[want.at:][:count+1], got.offsets[got.at:][:count+1]
	switch {
	case !sameLengths(w, g):
		return false
	case !n.isList():
		return bytes.Equal(want.data[w[0]:w[count]], got.data[g[0]:g[count]])
	case n.unordered:
		return every(want, got, count, n.equalInAnyOrder)
	}
	return n.children[0].equal(want.firstElement(), got.firstElement(), int(w[count]-w[0]))
}

func sameLengths(want, got []int32) bool {
	// Arrays compare as memory, several times faster than a loop.
	type block = [256]int32
	shift := got[0] - want[0]
	for shift == 0 && len(want) >= len(block{}) && *(*block)(want) == *(*block)(got) {
		want, got = want[len(block{}):], got[len(block{}):]
	}
	for i, offset := range want {
		if got[i]-offset != shift {
			return false
		}
	}
	return true
}

func (n *node) equalInAnyOrder(want, got cell) bool {
	return pairing{plan: n.children[0], want: want.elements(), got: got.elements()}.isPerfect()
}

// equalInOrder compares two sequences position by position.
func (n *node) equalInOrder(want, got sequence) bool {
	if want.n != got.n {
		return false
	}
	const longestRun = 1 << 15 // bounds what is read in vain, before a difference or of a selection
	var w, g cell
	for i, wants, gots := 0, 0, 0; i < want.n; {
		if wants == 0 {
			w, wants = want.run(i, longestRun)
		}
		if gots == 0 {
			g, gots = got.run(i, longestRun)
		}
		count := min(wants, gots)
		if !n.equal(w, g, count) {
			return false
		}
		i, w, g, wants, gots = i+count, w.plus(count), g.plus(count), wants-count, gots-count
	}
	return true
}
