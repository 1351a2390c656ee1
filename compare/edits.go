package compare

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rowkit/rowkit/compare/internal/align"
	"github.com/rowkit/rowkit/compare/internal/match"
)

// edit is a row that differs.
type edit struct {
	kind Kind
	rows [2]int32 // in job.want and job.got, or noRow
	// anchor is, for rows in order, the expected row at or before which the edit
	// stands. For a duplicate, it is the other row with the key.
	anchor int32
}

func newEdit[I int | int32](kind Kind, want, got I) edit {
	return edit{kind, [2]int32{int32(want), int32(got)}, int32(want)}
}

// side returns the side whose row number names the edit.
func (e edit) side() side {
	if e.rows[wantSide] == noRow {
		return gotSide
	}
	return wantSide
}

// hintEffort bounds a search that only improves a report.
func hintEffort(values int) int { return 10_000 + 16*values }

// editsInOrder explains why rows that had to come as written are not equal.
func (j *job) editsInOrder() []edit {
	anyOrder := sync.OnceValue(pairing{plan: j.plan, want: j.want, got: j.got, effort: hintEffort(j.want.n)}.maximum)
	if j.want.n == j.got.n && anyOrder().Saturated() {
		return reordering(anyOrder())
	}
	want, got := j.plan.hashes(j.want), j.plan.hashes(j.got)
	same := func(w, g int) bool { return want[w] == got[g] && j.plan.equal(j.want.at(w), j.got.at(g), 1) }
	gaps := align.Gaps(align.Gap{WantEnd: j.want.n, GotEnd: j.got.n}, same, func() []align.Pair { return j.anchors(anyOrder()) })

	var edits []edit
	pairUp := func(gap align.Gap) {
		w, g := gap.Want, gap.Got
		for ; w < gap.WantEnd && g < gap.GotEnd; w, g = w+1, g+1 {
			if !same(w, g) {
				edits = append(edits, newEdit(KindChanged, w, g))
			}
		}
		for ; w < gap.WantEnd; w++ {
			edits = append(edits, newEdit(KindMissing, w, noRow))
		}
		for ; g < gap.GotEnd; g++ {
			edits = append(edits, edit{KindExtra, [2]int32{noRow, int32(g)}, int32(w)})
		}
	}
	likeness := newLikeness(j.plan, j.want, j.got)
	for _, gap := range gaps {
		likeness.subdivide(gap, pairUp)
	}
	return edits
}

// anchors returns the pairs of rows of which neither has a twin on its own side.
func (j *job) anchors(m *match.Matching) []align.Pair {
	if m.Pairs == 0 {
		return nil
	}
	strict := j.plan.strict()
	want, got := soleHashes(strict.hashes(j.want)), soleHashes(strict.hashes(j.got))
	return slices.DeleteFunc(pairsOf(m), func(p align.Pair) bool { return !want[p.Want] || !got[p.Got] })
}

// soleHashes reports, for each hash, whether it occurs only once.
func soleHashes(hashes []uint64) []bool {
	sole := make([]bool, len(hashes))
	counts := make(map[uint64]int32, len(hashes))
	for _, hash := range hashes {
		counts[hash]++
	}
	for i, hash := range hashes {
		sole[i] = counts[hash] == 1
	}
	return sole
}

func pairsOf(m *match.Matching) []align.Pair {
	pairs := make([]align.Pair, 0, m.Pairs)
	for w, g := range m.OfWant {
		if g != match.None {
			pairs = append(pairs, align.Pair{Want: w, Got: int(g)})
		}
	}
	return pairs
}

// reordering explains a permutation by the fewest rows: those that were lifted
// out and put back elsewhere, or those that are not in their places.
func reordering(m *match.Matching) []edit {
	var displaced []edit
	for w, g := range m.OfWant {
		if int32(w) != g {
			displaced = append(displaced, newEdit(KindMoved, int32(w), g))
		}
	}
	if lifted := moves(m, func(row int32) int { return int(row) }); len(lifted) < len(displaced) {
		return lifted
	}
	return displaced
}

// moves returns the fewest paired rows without which the ranks of the expected
// rows would never decrease in the actual order.
func moves(m *match.Matching, rank func(wantRow int32) int) []edit {
	arrivals := slices.DeleteFunc(slices.Clone(m.OfGot), func(w int32) bool { return w == match.None })
	var edits []edit
	stays := make([]bool, len(m.OfWant))
	for _, w := range align.Rising(arrivals, rank) {
		stays[w] = true
	}
	for w, g := range m.OfWant {
		if g != match.None && !stays[w] {
			edits = append(edits, newEdit(KindMoved, int32(w), g))
		}
	}
	return edits
}

// editsInAnyOrder explains a failure under Unordered, Key or OrderedBy.
func (j *job) editsInAnyOrder() []edit {
	m := pairing{plan: j.plan, want: j.want, got: j.got}.maximum()
	var edits []edit
	if j.ties != nil {
		edits = moves(m, func(row int32) int { return int(j.ties.run[row]) })
	}
	edits = append(edits, j.pairChanged(m)...)
	var repeated [2]map[int32]bool
	if j.key != nil {
		for s := range repeated {
			repeated[s] = map[int32]bool{}
			for _, e := range j.duplicates(side(s), m) {
				edits, repeated[s][e.rows[s]] = append(edits, e), true
			}
		}
	}
	edits = append(edits, slices.DeleteFunc(j.unpaired(m), func(e edit) bool { return repeated[e.side()][e.rows[e.side()]] })...)
	if len(edits) == 0 {
		edits = j.drifts(m)
	}
	return sortEdits(edits)
}

// pairChanged adds to m the free rows that seem to be versions of each other.
func (j *job) pairChanged(m *match.Matching) []edit {
	wants, gots := match.Free(m.OfWant), match.Free(m.OfGot)
	want, got := j.want.pick(wants), j.got.pick(gots)
	var versions *match.Matching
	if j.key != nil {
		versions = pairing{plan: j.keys, want: want, got: got}.maximum()
	} else {
		versions = newLikeness(j.plan, want, got).pairs()
	}
	var edits []edit
	for _, p := range pairsOf(versions) {
		m.Pair(wants[p.Want], gots[p.Got])
		edits = append(edits, newEdit(KindChanged, wants[p.Want], gots[p.Got]))
	}
	return edits
}

// duplicates returns all but one row of each repeated key. The one spared has a
// partner, if any has.
func (j *job) duplicates(s side, m *match.Matching) []edit {
	partners := [...][]int32{m.OfWant, m.OfGot}[s]
	var edits []edit
	for _, rows := range j.repeatedKeys(j.rows(s)) {
		spared := rows[max(0, slices.IndexFunc(rows, func(row int32) bool { return partners[row] != match.None }))]
		for _, row := range rows {
			if row != spared {
				e := edit{KindDuplicate, [2]int32{noRow, noRow}, spared}
				e.rows[s] = row
				edits = append(edits, e)
			}
		}
	}
	return edits
}

func (j *job) rows(s side) sequence { return [...]sequence{j.want, j.got}[s] }

// unpaired returns the missing and extra rows. Of the rows that a Limit may
// leave out, only as many are wanted as it has room for.
func (j *job) unpaired(m *match.Matching) []edit {
	var edits []edit
	room := j.expected - j.required
	for _, g := range m.OfWant[j.required:] {
		if g == match.None {
			continue
		}
		if room--; room < 0 {
			edits = append(edits, newEdit(KindExtra, noRow, g))
		}
	}
	for _, w := range match.Free(m.OfWant) {
		if int(w) >= j.required {
			if room--; room < 0 {
				break
			}
		}
		edits = append(edits, newEdit(KindMissing, w, noRow))
	}
	for _, g := range match.Free(m.OfGot) {
		edits = append(edits, newEdit(KindExtra, noRow, g))
	}
	return edits
}

// drifts returns the rows that stayed within their run of ties, yet went further
// than the tolerance allows. m pairs all the rows, regardless of their places.
func (j *job) drifts(m *match.Matching) []edit {
	var edits []edit
	for _, p := range pairsOf(m) {
		if !j.ties.allows(p.Want, p.Got) {
			edits = append(edits, newEdit(KindMoved, p.Want, p.Got))
		}
	}
	return edits
}

// sortEdits puts the expected rows first, then those that only got has.
func sortEdits(edits []edit) []edit {
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.side(), b.side()), cmp.Compare(a.rows[a.side()], b.rows[b.side()]))
	})
	return edits
}
