package compare

import (
	"strconv"
)

// contextRows is how many equal rows a table shows on each side of a difference.
const contextRows = 2

// table shows the differing rows of a report.
type table struct {
	*job
	body []tableRow
}

type tableRow struct {
	sign    byte // '-' for want, '+' for got, '~' for a move, ' ' for context
	numbers [2]string
	cells   []markedText // nil for a break between stretches of rows
	carets  bool         // a line beneath it points at the changes
}

// markedText is a printed cell, with the parts to point at.
type markedText struct {
	text    string
	changed bool
	focus   int // what to keep in sight if the text is cut
	marks   []span
}

// newTable lays out the first n edits.
func newTable(j *job, edits []edit, n int) *table {
	t := &table{job: j}
	if !j.inOrder() || edits[0].kind == KindMoved {
		for _, e := range edits[:n] {
			t.addEdit(e)
		}
		return t
	}
	next, shift := int32(0), int32(0) // the first expected row not yet passed, and got's lead over it
	for i, e := range edits[:n] {
		if from := e.anchor - contextRows; from > next+1 || i == 0 && from > 0 {
			if next = from; i > 0 {
				t.body = append(t.body, tableRow{sign: ' '})
			}
		}
		t.addContext(next, e.anchor, shift)
		t.addEdit(e)
		switch next = e.anchor + 1; e.kind {
		case KindMissing:
			shift--
		case KindExtra:
			next, shift = e.anchor, shift+1
		}
		end := min(next+contextRows, int32(j.want.n))
		if i+1 < len(edits) {
			end = min(end, edits[i+1].anchor)
		}
		t.addContext(next, end, shift)
		next = end
	}
	return t
}

func (t *table) addContext(from, to, shift int32) {
	for w := from; w < to; w++ {
		t.add(' ', t.want.at(int(w)), w, w+shift)
	}
}

func (t *table) addEdit(e edit) {
	switch w, g := e.rows[wantSide], e.rows[gotSide]; e.kind {
	case KindChanged:
		t.addChanged(e)
	case KindMoved:
		t.add('~', t.row(e, wantSide), w, g)
	default:
		t.add("-+"[e.side()], t.row(e, e.side()), w, g)
	}
}

func (t *table) add(sign byte, row cell, want, got int32) *tableRow {
	r := tableRow{sign: sign, cells: make([]markedText, len(t.plan.children))}
	for s, number := range []int32{want, got} {
		if number != noRow {
			r.numbers[s] = strconv.Itoa(t.number(number))
		}
	}
	for i, column := range t.plan.children {
		r.cells[i].text = column.text(row.member(i))
	}
	t.body = append(t.body, r)
	return &t.body[len(t.body)-1]
}

func (t *table) addChanged(e edit) {
	want, got := t.row(e, wantSide), t.row(e, gotSide)
	wantCells := t.add('-', want, e.rows[wantSide], noRow).cells
	added := t.add('+', got, noRow, e.rows[gotSide])
	added.carets = true
	for i, column := range t.plan.children {
		if !column.equal(want.member(i), got.member(i), 1) {
			wantCells[i], added.cells[i] = markChanges(column, want.member(i), got.member(i))
		}
	}
}

// markChanges prints two unequal cells, and finds their changes in the texts.
func markChanges(n *node, want, got cell) (wantText, gotText markedText) {
	const mostMarks = 20
	var changes []change
	printers := [2]printer{{spans: map[cell]span{}}, {spans: map[cell]span{}}}
	for c := range n.changes(want, got) {
		printers[wantSide].spans[c.cells[wantSide]], printers[gotSide].spans[c.cells[gotSide]] = span{}, span{}
		if changes = append(changes, c); len(changes) == mostMarks {
			break
		}
	}
	printers[wantSide].print(n, want)
	printers[gotSide].print(n, got)
	wantText = markedText{text: string(printers[wantSide].text), changed: true}
	gotText = markedText{text: string(printers[gotSide].text), changed: true}

	for i, c := range changes {
		w, g := printers[wantSide].spans[c.cells[wantSide]], printers[gotSide].spans[c.cells[gotSide]]
		if c.kind == KindChanged {
			w, g = narrow(wantText.text, gotText.text, w, g)
		}
		if i == 0 {
			wantText.focus, gotText.focus = w.lo, g.lo
		}
		if c.kind == KindMissing {
			wantText.marks = append(wantText.marks, w)
		} else {
			gotText.marks = append(gotText.marks, g)
		}
	}
	return wantText, gotText
}

// narrow shrinks the spans of two long values to the part in which they differ.
func narrow(want, got string, w, g span) (span, span) {
	const longestWhole = 12 // bytes; a shorter value is easier to see marked whole
	prefix, suffix := commonEnds(want[w.lo:w.hi], got[g.lo:g.hi])
	if max(w.hi-w.lo, g.hi-g.lo) <= longestWhole || want[w.lo:w.hi] == got[g.lo:g.hi] {
		return w, g
	}
	return span{w.lo + prefix, w.hi - suffix}, span{g.lo + prefix, g.hi - suffix}
}
