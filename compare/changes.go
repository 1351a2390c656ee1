package compare

import (
	"iter"
	"slices"
	"strconv"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/rowkit/rowkit/compare/internal/match"
	"github.com/rowkit/rowkit/schema"
)

// change is a difference inside a pair of rows, as deep as it can be placed.
type change struct {
	kind Kind // KindChanged, or for an element KindMissing or KindExtra
	node *node
	path schema.Path
	// cells holds the two values. Opposite a missing or extra element, it holds
	// something nearby for a table to show.
	cells     [2]cell
	mapKey    cell // of the innermost map entry on the path, if its value changed
	reordered bool // the cells are lists of the same elements
}

func (c change) has(s side) bool { return c.kind != [...]Kind{KindExtra, KindMissing}[s] }

// changes yields the differences between two rows.
func (n *node) changes(want, got cell) iter.Seq[change] {
	return func(yield func(change) bool) {
		w := &walker{yield: yield}
		w.walk(n, nil, want, got)
	}
}

type walker struct {
	yield   func(change) bool
	stopped bool
	mapKey  cell
}

func (w *walker) found(c change) {
	c.path, c.mapKey = slices.Clone(c.path), w.mapKey
	w.stopped = w.stopped || !w.yield(c)
}

func (w *walker) walk(n *node, path schema.Path, want, got cell) {
	whole := change{kind: KindChanged, node: n, path: path, cells: [2]cell{want, got}}
	switch {
	case w.stopped || n.equal(want, got, 1):
	case n.isOpaque() || want.isNull() || got.isNull() || n.kind == schema.KindUnion && want.chosen() != got.chosen():
		w.found(whole)
	case n.kind == schema.KindUnion:
		w.walkMember(n, path, want, got, want.chosen())
	case n.kind == schema.KindTuple:
		for i := range n.children {
			w.walkMember(n, path, want, got, i)
		}
	default:
		l := lists{w, n, path, whole.cells, want.elements(), got.elements()}
		if n.unordered {
			l.walkInAnyOrder()
		} else if whole.reordered = l.isReordered(); whole.reordered {
			w.found(whole)
		} else {
			l.walkInOrder()
		}
	}
}

// isOpaque reports whether a report treats n's values as having no parts.
func (n *node) isOpaque() bool { return n.kind.IsScalar() || n.comparer != nil || n.formatter != nil }

func (w *walker) walkMember(n *node, path schema.Path, want, got cell, i int) {
	w.walk(n.children[i], append(path, schema.Step{Name: n.children[i].name}), want.member(i), got.member(i))
}

// lists walks two arrays or maps that are not equal.
type lists struct {
	*walker
	list      *node
	path      schema.Path
	whole     [2]cell
	want, got sequence
}

func (l lists) element() *node { return l.list.children[0] }

func (l lists) pathTo(i int) schema.Path { return append(l.path, schema.Step{Element: true, Index: i}) }

func (l lists) equal(w, g int) bool { return l.element().equal(l.want.at(w), l.got.at(g), 1) }

func (l lists) isReordered() bool {
	return pairing{plan: l.element(), want: l.want, got: l.got, effort: hintEffort(l.want.n)}.isPerfect()
}

func (l lists) pair(w, g int) {
	want, got, outer := l.want.at(w), l.got.at(g), l.mapKey
	if l.list.kind == schema.KindMap && l.element().children[0].equal(want.member(0), got.member(0), 1) {
		l.mapKey = want.member(0)
	}
	l.walk(l.element(), l.pathTo(w), want, got)
	l.mapKey = outer
}

// lone reports the element that only one side has. The position on the other
// side says where it would stand.
func (l lists) lone(kind Kind, w, g int) {
	c := change{kind: kind, node: l.element(), path: l.pathTo(w), cells: l.whole}
	if kind == KindExtra {
		c.path = l.pathTo(g)
	}
	if l.want.n > 0 {
		c.cells[wantSide] = l.want.at(min(w, l.want.n-1))
	}
	if l.got.n > 0 {
		c.cells[gotSide] = l.got.at(min(g, l.got.n-1))
	}
	l.found(c)
}

func (l lists) walkInAnyOrder() {
	m := pairing{plan: l.element(), want: l.want, got: l.got}.maximum()
	if e := l.element(); e.kind == schema.KindTuple && !e.isOpaque() {
		wants, gots := match.Free(m.OfWant), match.Free(m.OfGot)
		for _, p := range pairsOf(newLikeness(e, l.want.pick(wants), l.got.pick(gots)).pairs()) {
			m.Pair(wants[p.Want], gots[p.Got])
			l.pair(int(wants[p.Want]), int(gots[p.Got]))
		}
	}
	for _, w := range match.Free(m.OfWant) {
		l.lone(KindMissing, int(w), int(w))
	}
	for _, g := range match.Free(m.OfGot) {
		l.lone(KindExtra, int(g), int(g))
	}
}

// walkInOrder skips what is equal at both ends, and edits its way through the rest.
func (l lists) walkInOrder() {
	w, g, wants, gots := 0, 0, l.want.n, l.got.n
	for !l.stopped && (w < wants || g < gots) {
		for w < wants && g < gots && l.equal(w, g) {
			w, g = w+1, g+1
		}
		for w < wants && g < gots && l.equal(wants-1, gots-1) {
			wants, gots = wants-1, gots-1
		}
		wantCount, gotCount := l.firstEdit(l.want.slice(w, wants), l.got.slice(g, gots))
		wantEnd, gotEnd := w+wantCount, g+gotCount
		for ; w < wantEnd && g < gotEnd; w, g = w+1, g+1 {
			l.pair(w, g)
		}
		for ; w < wantEnd && !l.stopped; w++ {
			l.lone(KindMissing, w, g)
		}
		for ; g < gotEnd && !l.stopped; g++ {
			l.lone(KindExtra, w, g)
		}
	}
}

// difflibWindow is the most elements or lines that difflib, which is quadratic, sees at once.
const difflibWindow = 100

// firstEdit returns how many elements of each side the first edit takes, where
// the first elements differ.
func (l lists) firstEdit(want, got sequence) (wants, gots int) {
	if want.n == 0 || got.n == 0 {
		return want.n, got.n
	}
	wantKeys, gotKeys := l.keys(want), l.keys(got)
	ops := opcodes(wantKeys, gotKeys)
	// difflib seeks the longest run in common, which among repeated elements
	// turns one change into a shift. Lists of one length may do without a shift.
	if ops[0].Tag == 'e' || want.n == got.n && mismatchCount(wantKeys, gotKeys) <= editCount(ops) {
		return 1, 1
	}
	return ops[0].I2, ops[0].J2
}

func (l lists) keys(s sequence) []string {
	var keys []string
	for _, hash := range l.element().strict().hashes(s.slice(0, min(s.n, difflibWindow))) {
		keys = append(keys, strconv.FormatUint(hash, 36))
	}
	return keys
}

func mismatchCount(want, got []string) (n int) {
	for i := range want {
		if want[i] != got[i] {
			n++
		}
	}
	return n
}

func editCount(ops []difflib.OpCode) (n int) {
	for _, op := range ops {
		if op.Tag != 'e' {
			n += max(op.I2-op.I1, op.J2-op.J1)
		}
	}
	return n
}
