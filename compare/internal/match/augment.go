package match

import (
	"iter"
	"slices"
	"sort"
)

// solver runs Hopcroft and Karp's algorithm on one cluster without listing its
// edges, of which there may be billions. Within it, w and g are positions in the
// cluster, and the neighbours of w all lie in windows[w].
type solver struct {
	*search
	cluster
	local   *Matching
	windows []window
}

type window struct{ lo, hi int32 }

func (s *search) solve(c cluster, axes []axis) {
	v := solver{search: s, cluster: c, windows: narrowestWindows(c, axes), local: New(len(c.want), len(c.got))}
	positions := make(map[int32]int32, len(c.got))
	for g, item := range c.got {
		positions[item] = int32(g)
	}
	for w, item := range c.want {
		if partner := s.OfWant[item]; partner != None {
			v.local.Pair(int32(w), positions[partner])
			s.Unpair(item)
		}
	}
	v.pairByRank()
	for grew := true; grew && !v.local.Saturated(); {
		grew = v.augment(v.layers())
	}
	for w, g := range v.local.OfWant {
		if g != None {
			s.Pair(c.want[w], c.got[g])
		}
	}
}

// narrowestWindows sorts the cluster along the axis that leaves the fewest
// pairs to try, and returns the window of each wanted item.
func narrowestWindows(c cluster, axes []axis) []window {
	best := slices.Repeat([]window{{0, int32(len(c.got))}}, len(c.want))
	fewest := len(c.want) * len(c.got)
	for _, a := range axes {
		sorted := cluster{slices.Clone(c.want), slices.Clone(c.got)}
		a.sort(sorted)
		windows, pairs, lo, hi := make([]window, len(c.want)), 0, 0, 0
		for w, item := range sorted.want {
			at := a.want(item)
			for lo < len(c.got) && a.Reach(a.got(sorted.got[lo])) < at {
				lo++
			}
			for reach := a.Reach(at); hi < len(c.got) && a.got(sorted.got[hi]) <= reach; {
				hi++
			}
			windows[w] = window{int32(lo), int32(hi)}
			pairs += hi - lo
		}
		if pairs <= fewest {
			best, fewest = windows, pairs
			copy(c.want, sorted.want)
			copy(c.got, sorted.got)
		}
	}
	return best
}

func (v *solver) adjacent(w, g int32) bool {
	v.Effort--
	return v.Edge(v.want[w], v.got[g])
}

// pairByRank is only a head start: it settles whatever noise has not reordered.
func (v *solver) pairByRank() {
	want, got := Free(v.local.OfWant), Free(v.local.OfGot)
	for i := range min(len(want), len(got)) {
		if v.adjacent(want[i], got[i]) {
			v.local.Pair(want[i], got[i])
		}
	}
}

// layers sorts the actual items by their distance, along alternating paths,
// from the free wanted ones.
func (v *solver) layers() []*pool {
	all := make([]int32, len(v.got))
	for g := range all {
		all[g] = int32(g)
	}
	unseen := newPool(all)
	var layers []*pool
	for frontier := Free(v.local.OfWant); len(frontier) > 0; {
		var layer, next []int32
		for _, w := range frontier {
			for g := range v.takeNeighbours(w, unseen) {
				layer = append(layer, g)
				if partner := v.local.OfGot[g]; partner != None {
					next = append(next, partner)
				}
			}
		}
		slices.Sort(layer)
		layers, frontier = append(layers, newPool(layer)), next
	}
	return layers
}

// augment flips disjoint paths through the layers, and reports whether it found any.
func (v *solver) augment(layers []*pool) bool {
	before := v.local.Pairs
	for _, w := range Free(v.local.OfWant) {
		if v.repartner(w, layers) {
			v.local.Pairs++
		}
	}
	return v.local.Pairs > before
}

func (v *solver) repartner(w int32, layers []*pool) bool {
	if len(layers) == 0 {
		return false
	}
	for g := range v.takeNeighbours(w, layers[0]) {
		if rival := v.local.OfGot[g]; rival == None || v.repartner(rival, layers[1:]) {
			v.local.OfWant[w], v.local.OfGot[g] = g, w
			return true
		}
	}
	return false
}

// takeNeighbours removes from a pool each neighbour of w that it yields.
func (v *solver) takeNeighbours(w int32, p *pool) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		window := v.windows[w]
		at := int32(sort.Search(len(p.items), func(i int) bool { return p.items[i] >= window.lo }))
		for at = p.remaining(at); int(at) < len(p.items) && p.items[at] < window.hi && v.Effort > 0; at = p.remaining(at + 1) {
			if v.adjacent(w, p.items[at]) {
				p.skip[at] = 1
				if !yield(p.items[at]) {
					return
				}
			}
		}
	}
}

// pool is a sorted list whose scans leap over what has been removed.
type pool struct {
	items []int32
	skip  []int32 // how many items from here on are known to be gone
}

func newPool(items []int32) *pool { return &pool{items, make([]int32, len(items)+1)} }

// remaining returns the first position from at onwards that is not removed.
func (p *pool) remaining(at int32) int32 {
	for p.skip[at] != 0 {
		p.skip[at] += p.skip[at+p.skip[at]]
		at += p.skip[at]
	}
	return at
}
