package compare

import (
	"slices"
	"sync"

	"github.com/rowkit/rowkit/compare/internal/match"
	"github.com/rowkit/rowkit/schema"
)

// unpairUnequal checks each pair, and reports whether all were right.
func (p pairing) unpairUnequal(m *match.Matching) bool {
	parts := p.byColumn()
	doubts := make([][]int, len(parts))
	var work sync.WaitGroup
	for i, part := range parts {
		if check := func() { doubts[i] = part.doubtfulBlocks(m) }; part.plan.isLoose() || p.ties != nil && p.ties.loose {
			check() // a user's comparer stays on the user's goroutine
		} else {
			p.start(&work, check)
		}
	}
	work.Wait()

	before, blocks := m.Pairs, slices.Concat(doubts...)
	slices.Sort(blocks)
	for _, lo := range slices.Compact(blocks) {
		for w := int32(lo); w < int32(min(lo+scatterBlock, p.want.n)); w++ {
			if g := m.OfWant[w]; g != match.None && !p.mayPair(w, g) {
				m.Unpair(w)
			}
		}
	}
	return m.Pairs == before
}

// doubtfulBlocks returns the first value of each block that holds a wrong pair.
func (p pairing) doubtfulBlocks(m *match.Matching) (starts []int) {
	var block scattered
	for lo := 0; lo < p.want.n; lo += scatterBlock {
		if !p.allMayPair(&block, lo, m.OfWant[lo:min(lo+scatterBlock, p.want.n)]) {
			starts = append(starts, lo)
		}
	}
	return starts
}

// allMayPair is mayPair for the values from lo on and their partners.
func (p pairing) allMayPair(block *scattered, lo int, partners []int32) bool {
	block.stack = block.stack[:0]
	for i, g := range partners {
		if g == match.None {
			continue
		}
		if p.ties != nil && !p.ties.allows(lo+i, int(g)) {
			return false
		}
		block.stack = append(block.stack, [2]cell{p.want.at(lo + i), p.got.at(int(g))})
	}
	return block.equal(p.plan, 0)
}

// byColumn splits a pairing of many rows into one for each column. Read in no
// order, one column may stay in the cache where all together would not.
func (p pairing) byColumn() []pairing {
	n := p.plan
	if p.want.n <= scatterBlock || n.kind != schema.KindTuple || len(n.children) == 0 ||
		n.ignored || n.comparer != nil || p.want.hasValidity() || p.got.hasValidity() {
		return []pairing{p}
	}
	parts := make([]pairing, len(n.children))
	for i, child := range n.children {
		parts[i] = pairing{plan: child, want: p.want.member(i), got: p.got.member(i)}
	}
	parts[0].ties = p.ties
	return parts
}
