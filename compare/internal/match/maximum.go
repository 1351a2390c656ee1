package match

import (
	"cmp"
	"math"
	"slices"
)

// Graph says which items may pair. Edge alone defines that; the hashes and
// dimensions only spare calls to it, and must never rule out an edge.
type Graph struct {
	Edge       func(w, g int32) bool
	Want, Got  []uint64 // the two ends of an edge have the same hash
	Dimensions []Dimension
	// Effort is how many pairs may be tried before the search settles for
	// what it has. 0 means any number.
	Effort int
}

// Dimension gives each item a list of finite coordinates. The two ends of an
// edge have equally many, and at each position the larger is at most
// Reach(the smaller). Reach never decreases.
type Dimension struct {
	Want, Got [][]float64
	Reach     func(float64) float64
}

// Maximize grows m, whose pairs must be edges, into a maximum matching.
//
// Items are grouped by hash, and each group is split wherever a coordinate has
// a gap that no edge spans. The clusters that remain are solved one by one.
func (m *Matching) Maximize(graph Graph) {
	s := &search{Matching: m, Graph: graph}
	if s.Effort == 0 {
		s.Effort = math.MaxInt
	}
	for _, group := range s.groups() {
		if s.canGrow(group) {
			s.split(group, s.axes(group.want[0]), 0)
		}
	}
}

type search struct {
	*Matching
	Graph
}

// cluster is a set of items that no edge leaves.
type cluster struct{ want, got []int32 }

// groups returns a cluster for each hash that a free wanted item has.
func (s *search) groups() []cluster {
	positions := map[uint64]int{}
	for _, w := range Free(s.OfWant) {
		if _, seen := positions[s.Want[w]]; !seen {
			positions[s.Want[w]] = len(positions)
		}
	}
	groups := make([]cluster, len(positions))
	for w, hash := range s.Want {
		if at, ok := positions[hash]; ok {
			groups[at].want = append(groups[at].want, int32(w))
		}
	}
	for g, hash := range s.Got {
		if at, ok := positions[hash]; ok {
			groups[at].got = append(groups[at].got, int32(g))
		}
	}
	return groups
}

func (s *search) canGrow(c cluster) bool {
	return slices.ContainsFunc(c.want, func(w int32) bool { return s.OfWant[w] == None }) &&
		slices.ContainsFunc(c.got, func(g int32) bool { return s.OfGot[g] == None })
}

// axis is one position in a dimension's lists.
type axis struct {
	*Dimension
	position int
}

func (s *search) axes(sample int32) []axis {
	var axes []axis
	for d := range s.Dimensions {
		for position := range s.Dimensions[d].Want[sample] {
			axes = append(axes, axis{&s.Dimensions[d], position})
		}
	}
	return axes
}

func (a axis) want(w int32) float64 { return a.pick(a.Want[w]) }
func (a axis) got(g int32) float64  { return a.pick(a.Got[g]) }

func (a axis) pick(coordinates []float64) float64 {
	if a.position >= len(coordinates) { // in this group by a collision of hashes
		return 0
	}
	return coordinates[a.position]
}

func (a axis) sort(c cluster) {
	sortBy(c.want, a.want)
	sortBy(c.got, a.got)
}

// sortBy copies the coordinates out first, which saves most of the cache misses.
func sortBy(items []int32, coordinate func(int32) float64) {
	type point struct {
		at   float64
		item int32
	}
	points := make([]point, len(items))
	for i, item := range items {
		points[i] = point{coordinate(item), item}
	}
	slices.SortFunc(points, func(p, q point) int { return cmp.Or(cmp.Compare(p.at, q.at), cmp.Compare(p.item, q.item)) })
	for i, p := range points {
		items[i] = p.item
	}
}

// split cuts a cluster along axes[next] and those after it, and solves the parts.
func (s *search) split(c cluster, axes []axis, next int) {
	const fewPairs = 16 // quicker to try than to sort
	switch {
	case !s.canGrow(c):
	case len(c.want)*len(c.got) <= fewPairs:
		s.solve(c, nil)
	case next == len(axes):
		s.solve(c, axes)
	default:
		axes[next].sort(c)
		for len(c.want) > 0 && len(c.got) > 0 {
			var part cluster
			part, c = axes[next].cutAtGap(c)
			s.split(part, axes, next+1)
		}
	}
}

// cutAtGap cuts a sorted cluster before the first item that no earlier one reaches.
func (a axis) cutAtGap(c cluster) (before, after cluster) {
	w, g := 0, 0
	for reach := a.Reach(min(a.want(c.want[0]), a.got(c.got[0]))); ; {
		switch {
		case w < len(c.want) && a.want(c.want[w]) <= reach:
			reach = max(reach, a.Reach(a.want(c.want[w])))
			w++
		case g < len(c.got) && a.got(c.got[g]) <= reach:
			reach = max(reach, a.Reach(a.got(c.got[g])))
			g++
		default:
			return cluster{c.want[:w], c.got[:g]}, cluster{c.want[w:], c.got[g:]}
		}
	}
}
