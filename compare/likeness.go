package compare

import (
	"cmp"
	"slices"

	"github.com/rowkit/rowkit/compare/internal/align"
	"github.com/rowkit/rowkit/compare/internal/match"
)

// likeness guesses which unequal tuples are versions of each other, from the
// members that they share. It shapes reports, and has no say in a verdict.
type likeness struct {
	plan      *node
	members   []int // those that are compared
	want, got sequence
	searches  int // how many more gaps subdivide may search
}

func newLikeness(plan *node, want, got sequence) *likeness {
	const searches = 500 // more gaps than anyone reads about
	return &likeness{plan, plan.compared(), want, got, searches}
}

func (l *likeness) shared(w, g int) (members int) {
	want, got := l.want.at(w), l.got.at(g)
	if want.isNull() || got.isNull() {
		return 0
	}
	for _, i := range l.members {
		if l.plan.children[i].equal(want.member(i), got.member(i), 1) {
			members++
		}
	}
	return members
}

func (l *likeness) half() int { return max(1, (len(l.members)+1)/2) }

// subdivide cuts a gap into parts in which tuples are best paired by position.
// It lines up the most alike first. A gap with equal sides pairs up as it is,
// unless most members say otherwise.
func (l *likeness) subdivide(gap align.Gap, part func(align.Gap)) {
	wants, gots := gap.Lens()
	thresholds := slices.Compact([]int{len(l.members) - 1, l.half(), 1})
	thresholds = slices.DeleteFunc(thresholds, func(shared int) bool {
		return shared < 1 || shared >= len(l.members) || wants == gots && 2*shared <= len(l.members)
	})
	l.cut(gap, thresholds, part)
}

func (l *likeness) cut(gap align.Gap, thresholds []int, part func(align.Gap)) {
	if wants, gots := gap.Lens(); wants*gots <= 1 || len(thresholds) == 0 || l.searches == 0 {
		part(gap)
		return
	}
	l.searches--
	alike := func(w, g int) bool { return l.shared(w, g) >= thresholds[0] }
	for _, inner := range align.Gaps(gap, alike, func() []align.Pair { return l.anchors(gap) }) {
		part(align.Gap{Want: gap.Want, WantEnd: inner.Want, Got: gap.Got, GotEnd: inner.Got})
		l.cut(inner, thresholds[1:], part)
		gap.Want, gap.Got = inner.WantEnd, inner.GotEnd
	}
	part(gap)
}

func (l *likeness) anchors(gap align.Gap) []align.Pair {
	pairs := pairsOf(newLikeness(l.plan, l.want.slice(gap.Want, gap.WantEnd), l.got.slice(gap.Got, gap.GotEnd)).pairs())
	for i, p := range pairs {
		pairs[i] = align.Pair{Want: gap.Want + p.Want, Got: gap.Got + p.Got}
	}
	return pairs
}

// mostCandidates is the number of pairs up to which each is scored.
const mostCandidates = 10_000

// pairs matches tuples, in any order, that share at least half their members.
func (l *likeness) pairs() *match.Matching {
	m := match.New(l.want.n, l.got.n)
	isFew := func() bool { return (l.want.n-m.Pairs)*(l.got.n-m.Pairs) <= mostCandidates }
	if !isFew() {
		l.pairByLikelyKeys(m)
	}
	if isFew() {
		l.pairBestFirst(m)
	}
	return m
}

func (l *likeness) pairBestFirst(m *match.Matching) {
	type candidate struct {
		w, g   int32
		shared int
	}
	var candidates []candidate
	gots := match.Free(m.OfGot)
	for _, w := range match.Free(m.OfWant) {
		for _, g := range gots {
			if shared := l.shared(int(w), int(g)); shared >= l.half() {
				candidates = append(candidates, candidate{w, g, shared})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.shared, a.shared) })
	for _, c := range candidates {
		if m.OfWant[c.w] == match.None && m.OfGot[c.g] == match.None {
			m.Pair(c.w, c.g)
		}
	}
}

// pairByLikelyKeys tries as a key each member, and each run of leading members.
func (l *likeness) pairByLikelyKeys(m *match.Matching) {
	const mostTried = 8
	leading := l.keyOf(nil)
	for tried, i := range l.members[:min(len(l.members), mostTried)] {
		if l.pairByKey(m, l.keyOf(l.plan.children[i])); tried > 0 && tried < len(l.members)-1 {
			leading.children[l.members[0]], leading.children[i] = l.plan.children[l.members[0]], l.plan.children[i]
			l.pairByKey(m, leading)
		}
	}
}

// keyOf returns the plan that looks at one member, or at none.
func (l *likeness) keyOf(member *node) *node {
	key := *l.plan
	key.children = slices.Repeat([]*node{{ignored: true}}, len(key.children))
	if i := slices.Index(l.plan.children, member); i >= 0 {
		key.children[i] = member
	}
	return &key
}

func (l *likeness) pairByKey(m *match.Matching, key *node) {
	if m.Saturated() {
		return
	}
	want, got := key.hashes(l.want), key.hashes(l.got)
	byKey := match.New(len(want), len(got))
	byKey.PairByHash(want, got)
	candidates := slices.DeleteFunc(pairsOf(byKey), func(p align.Pair) bool {
		return m.OfWant[p.Want] != match.None || m.OfGot[p.Got] != match.None || l.shared(p.Want, p.Got) < l.half()
	})
	if len(candidates) == 0 {
		return
	}
	soleWant, soleGot := soleHashes(want), soleHashes(got)
	for _, p := range candidates {
		if soleWant[p.Want] && soleGot[p.Got] {
			m.Pair(int32(p.Want), int32(p.Got))
		}
	}
}
