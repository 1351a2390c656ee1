package compare

import (
	"iter"
	"strconv"

	"github.com/rowkit/rowkit/schema"
)

// Kind is a sort of [Difference].
type Kind uint8

// The kinds of difference.
const (
	// KindChanged is a value that differs.
	KindChanged Kind = iota + 1
	// KindMissing is a row that only want has or, with a path, an element.
	KindMissing
	// KindExtra is a row that only got has or, with a path, an element.
	KindExtra
	// KindMoved is a row that both have, out of its order.
	KindMoved
	// KindDuplicate is a row whose [Key] another row of its set has too.
	KindDuplicate
	// KindSchema is a column or member that differs. Want and Got hold its
	// [schema.Type], or its name as a string, or the order of its members as a
	// []string. The side that lacks it holds nil.
	KindSchema
	// KindTooFewRows is a row set that ends before [Offset] and [Span] do. Want
	// and Got hold the two lengths, as ints.
	KindTooFewRows
)

var kindNames = [...]string{
	KindChanged: "changed", KindMissing: "missing", KindExtra: "extra", KindMoved: "moved",
	KindDuplicate: "duplicate key", KindSchema: "schema", KindTooFewRows: "too few rows",
}

// String returns the words that a report uses for the kind.
func (k Kind) String() string {
	if k == 0 || int(k) >= len(kindNames) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return kindNames[k]
}

const noRow = -1

// Difference is one way in which two row sets differ.
type Difference struct {
	Kind Kind
	// WantRow and GotRow count from 0. A side that has no such row holds -1.
	WantRow, GotRow int
	// Path leads from the row to the value, and is empty for a whole row. It
	// counts elements in want, except for one that is extra.
	Path schema.Path
	// Want and Got are the Go values that package accessor lists, with a Tuple
	// for a whole row. They are nil for NULL, and on a side that has no value.
	Want, Got any
}

// Report is the outcome of a comparison. It keeps both row sets in memory.
type Report struct {
	job   *job
	equal bool
	edits []edit
}

func (j *job) report() *Report {
	r := &Report{job: j, equal: j.isEqual()}
	switch {
	case r.equal || j.mismatches != nil || j.lacksRows():
	case j.inOrder():
		r.edits = j.editsInOrder()
	default:
		r.edits = j.editsInAnyOrder()
	}
	return r
}

// Equal reports whether the row sets were equal, which is when there are no differences.
func (r *Report) Equal() bool { return r.equal }

// Differences yields every difference, in the order in which [Report.String]
// prints the first few. If the schemas differ, it yields only how.
func (r *Report) Differences() iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		j := r.job
		for _, m := range j.mismatches {
			if !yield(m.Difference) {
				return
			}
		}
		if j.mismatches == nil && j.lacksRows() {
			yield(Difference{Kind: KindTooFewRows, WantRow: noRow, GotRow: noRow, Want: j.lengths[wantSide], Got: j.lengths[gotSide]})
		}
		for _, e := range r.edits {
			if !j.yieldEdit(e, yield) {
				return
			}
		}
	}
}

func (j *job) yieldEdit(e edit, yield func(Difference) bool) bool {
	d := Difference{Kind: e.kind, WantRow: j.number(e.rows[wantSide]), GotRow: j.number(e.rows[gotSide])}
	if e.kind != KindChanged {
		d.Want, d.Got = j.rowValue(e, wantSide), j.rowValue(e, gotSide)
		return yield(d)
	}
	for c := range j.changes(e) {
		d.Kind, d.Path, d.Want, d.Got = c.kind, c.path, c.value(wantSide), c.value(gotSide)
		if !yield(d) {
			return false
		}
	}
	return true
}

// number returns what a report calls a row.
func (j *job) number(row int32) int {
	if row == noRow {
		return noRow
	}
	return j.firstRow + int(row)
}

func (j *job) row(e edit, s side) cell { return j.rows(s).at(int(e.rows[s])) }

func (j *job) rowValue(e edit, s side) any {
	if e.rows[s] == noRow {
		return nil
	}
	return j.row(e, s).value()
}

func (j *job) changes(e edit) iter.Seq[change] {
	return j.plan.changes(j.row(e, wantSide), j.row(e, gotSide))
}

func (c change) value(s side) any {
	if !c.has(s) {
		return nil
	}
	return c.cells[s].value()
}
