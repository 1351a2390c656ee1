// Package align lines up two sequences at a cost close to linear in their length.
package align

import (
	"slices"
	"sort"
)

// Gap is a stretch of each sequence: wanted items from Want up to WantEnd, and
// actual ones from Got up to GotEnd.
type Gap struct{ Want, WantEnd, Got, GotEnd int }

// Lens returns the number of items on each side.
func (g Gap) Lens() (want, got int) { return g.WantEnd - g.Want, g.GotEnd - g.Got }

// Pair is the position of an item in each sequence.
type Pair struct{ Want, Got int }

// Gaps returns, in order, the parts of whole that are left when items that are
// the same have been lined up. Between two gaps, the items correspond one to one.
//
// The alignment is the cheapest there is if that has few edits. If not, anchors
// is asked for pairs that surely correspond, in order of Want, and the longest
// chain of them cuts the problem up. It may be nil.
func Gaps(whole Gap, same func(w, g int) bool, anchors func() []Pair) []Gap {
	a := &aligner{same: same}
	whole = a.trim(whole)
	if _, done := a.advance(whole, thoroughCost); done {
		return a.gaps
	}
	a.gaps = nil
	if anchors != nil {
		for _, p := range chain(whole, anchors()) {
			a.creep(Gap{whole.Want, p.Want, whole.Got, p.Got})
			whole.Want, whole.Got = p.Want+1, p.Got+1
		}
	}
	a.creep(whole)
	return a.gaps
}

// A search up to cost c keeps about c²/2 cells, and finds c/2 missing items or c/3 changed ones.
const (
	thoroughCost = 256
	hastyCost    = 64
)

type aligner struct {
	same  func(w, g int) bool
	gaps  []Gap
	waves [][]int32 // kept between searches for their memory
}

func (a *aligner) trim(g Gap) Gap {
	for g.Want < g.WantEnd && g.Got < g.GotEnd && a.same(g.Want, g.Got) {
		g.Want, g.Got = g.Want+1, g.Got+1
	}
	for g.Want < g.WantEnd && g.Got < g.GotEnd && a.same(g.WantEnd-1, g.GotEnd-1) {
		g.WantEnd, g.GotEnd = g.WantEnd-1, g.GotEnd-1
	}
	return g
}

// creep aligns a gap piece by piece, keeping the best of each short search.
// Where searches find nothing in common, it takes ever longer strides between them.
func (a *aligner) creep(g Gap) {
	g = a.trim(g)
	for stride := 0; ; {
		rest, done := a.advance(g, hastyCost)
		if done {
			return
		}
		if last := a.gaps[len(a.gaps)-1]; last.Want > g.Want || last.WantEnd < rest.Want {
			stride = 0
		} else {
			stride = 2*stride + 1
		}
		g = rest
		for range min(stride, g.WantEnd-g.Want, g.GotEnd-g.Got) {
			if !a.same(g.Want, g.Got) {
				a.add(Gap{g.Want, g.Want + 1, g.Got, g.Got + 1})
			}
			g.Want, g.Got = g.Want+1, g.Got+1
		}
	}
}

func (a *aligner) add(g Gap) {
	if last := len(a.gaps) - 1; last >= 0 && a.gaps[last].WantEnd == g.Want && a.gaps[last].GotEnd == g.Got {
		a.gaps[last].WantEnd, a.gaps[last].GotEnd = g.WantEnd, g.GotEnd
	} else if g.Want < g.WantEnd || g.Got < g.GotEnd {
		a.gaps = append(a.gaps, g)
	}
}

func chain(within Gap, pairs []Pair) []Pair {
	pairs = slices.DeleteFunc(pairs, func(p Pair) bool {
		return p.Want < within.Want || p.Want >= within.WantEnd || p.Got < within.Got || p.Got >= within.GotEnd
	})
	return Rising(pairs, func(p Pair) int { return p.Got })
}

// Rising returns a longest subsequence of items whose ranks never decrease.
func Rising[T any](items []T, rank func(T) int) []T {
	var ends []int // ends[k] is the lowest-ranked item that ends a subsequence of k+1
	previous := make([]int, len(items))
	for i, item := range items {
		r := rank(item)
		k := sort.Search(len(ends), func(k int) bool { return rank(items[ends[k]]) > r })
		if k > 0 {
			previous[i] = ends[k-1]
		}
		if k == len(ends) {
			ends = append(ends, i)
		}
		ends[k] = i
	}
	rising := make([]T, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		rising[k] = items[ends[k]]
		if k > 0 {
			ends[k-1] = previous[ends[k]]
		}
	}
	return rising
}
