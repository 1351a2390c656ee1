package compare

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rowkit/rowkit/internal/grid"
	"github.com/rowkit/rowkit/rowset"
)

// bytesPerRow is roughly what one differing row adds to a report: a line or
// two, and its part of the table. By default that makes 20 rows.
const bytesPerRow = 800

// String returns "" if the row sets were equal. Otherwise it returns a summary,
// a line for each of the first differences, and a table of their rows, in at
// most [MaxBytes] and with no final newline.
func (r *Report) String() string { return r.render(r.job.maxBytes) }

func (r *Report) render(maxBytes int) string {
	if r.equal {
		return ""
	}
	for shown := max(1, maxBytes/bytesPerRow); ; shown /= 2 {
		text := strings.Join(r.lines(shown), "\n")
		if len(text) <= maxBytes {
			return text
		}
		if shown == 0 {
			return strings.ToValidUTF8(text[:maxBytes-len(ellipsis)], "") + ellipsis
		}
	}
}

// lines prints so many differing rows. With 0, it prints one, tersely and without a table.
func (r *Report) lines(shown int) []string {
	j := r.job
	switch {
	case j.mismatches != nil:
		return schemaLines(j.mismatches, max(1, 2*shown))
	case j.lacksRows():
		return []string{fmt.Sprintf("too few rows: Offset and Span need %d, but want has %d and got has %d",
			uint(j.offset)+uint(max(j.span, 0)), j.lengths[wantSide], j.lengths[gotSide])}
	}
	edits := r.edits[:min(len(r.edits), max(1, shown))]
	linesPerRow := max(1, min(shown, 3), 2*shown/len(edits))
	lines := []string{r.summary()}
	for _, e := range edits {
		lines = append(lines, j.editLines(e, linesPerRow)...)
	}
	if rest := r.edits[len(edits):]; len(rest) > 0 {
		lines = append(lines, fmt.Sprintf("%s and %s: %s%s", ellipsis, plural(len(rest), "more row"), tally(rest), j.changedColumns(rest)))
	}
	if shown > 0 {
		lines = append(append(lines, ""), newTable(j, r.edits, len(edits)).lines()...)
	}
	return lines
}

func schemaLines(mismatches []mismatch, shown int) []string {
	lines := []string{"schemas differ in " + plural(len(mismatches), "place")}
	var remedies []string
	for i, m := range mismatches {
		if i < shown && len(m.Path) == 0 {
			lines = append(lines, "columns: "+m.text)
		} else if i < shown {
			lines = append(lines, fmt.Sprintf("column %s: %s", pathText(m.Path), m.text))
		}
		for _, option := range m.remedies {
			if remedy := "compare." + option + "()"; !slices.Contains(remedies, remedy) {
				remedies = append(remedies, remedy)
			}
		}
	}
	if len(mismatches) > shown {
		lines = append(lines, fmt.Sprintf("%s and %d more", ellipsis, len(mismatches)-shown))
	}
	if !slices.ContainsFunc(mismatches, func(m mismatch) bool { return m.remedies == nil }) {
		lines[0] += "; to accept that, use " + strings.Join(remedies, " and ")
	}
	return lines
}

func (r *Report) summary() string {
	j := r.job
	if slices.ContainsFunc(r.edits, func(e edit) bool { return e.kind != KindMoved }) {
		return fmt.Sprintf("rows differ: %s (want %s, got %d)", tally(r.edits), plural(j.skipped+j.expected, "row"), j.skipped+j.got.n)
	}
	moved := fmt.Sprintf("only the order differs: %d of %d rows moved", len(r.edits), j.skipped+j.got.n)
	if j.orderedBy != nil {
		moved += " further than ties on " + clip(printable(strings.Join(j.orderedBy, ", ")), longestValue) + " allow"
	}
	return moved + "; to accept any order, use compare.Unordered()"
}

func tally(edits []edit) string {
	var counts [KindDuplicate + 1]int
	for _, e := range edits {
		counts[e.kind]++
	}
	var parts []string
	for kind, count := range counts {
		if count > 0 && Kind(kind) == KindDuplicate {
			parts = append(parts, plural(count, KindDuplicate.String()))
		} else if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %v", count, Kind(kind)))
		}
	}
	return strings.Join(parts, ", ")
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// changedColumns counts the changed cells of each column, which tells one wrong
// column from wrong rows.
func (j *job) changedColumns(edits []edit) string {
	counts := make([]int, len(j.plan.children))
	for _, e := range edits {
		if e.kind != KindChanged {
			continue
		}
		want, got := j.row(e, wantSide), j.row(e, gotSide)
		for i, column := range j.plan.children {
			if !column.equal(want.member(i), got.member(i), 1) {
				counts[i]++
			}
		}
	}
	var parts []string
	for i, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%s in %d", nameText(j.plan.children[i].name), count))
		}
	}
	if parts == nil {
		return ""
	}
	return " (" + clip(strings.Join(parts, ", "), longestRow) + ")"
}

func (j *job) editLines(e edit, most int) []string {
	s := e.side()
	head := fmt.Sprintf("row %d: ", j.number(e.rows[s]))
	switch e.kind {
	case KindChanged:
		return j.changeLines(e, head, most)
	case KindDuplicate:
		return []string{fmt.Sprintf("%sduplicate key %s in %v, also in row %d", head, j.keyText(j.row(e, s)), s, j.number(e.anchor))}
	case KindMoved:
		if e.rows[wantSide] == e.rows[gotSide] { // the rows around it moved
			head += "out of order"
		} else {
			head += fmt.Sprintf("moved to row %d", j.number(e.rows[gotSide]))
		}
	default:
		head += e.kind.String()
	}
	return []string{head + ": " + clip(j.plan.text(j.row(e, s)), longestRow)}
}

func (j *job) changeLines(e edit, head string, most int) []string {
	const mostCounted = 1000
	var about []string
	if j.key != nil {
		about = append(about, "key "+j.keyText(j.row(e, wantSide)))
	}
	if e.rows[wantSide] != e.rows[gotSide] {
		about = append(about, fmt.Sprintf("row %d in got", j.number(e.rows[gotSide])))
	}
	var lines []string
	count := 0
	for c := range j.changes(e) {
		if count++; count <= most {
			lines = append(lines, c.lines(head, about)...)
		} else if count-most > mostCounted {
			return append(lines, fmt.Sprintf("%s%s and over %d more differences", head, ellipsis, mostCounted))
		}
	}
	if count > most {
		lines = append(lines, fmt.Sprintf("%s%s and %s", head, ellipsis, plural(count-most, "more difference")))
	}
	return lines
}

func (j *job) keyText(row cell) string {
	p := printer{hideIgnored: true}
	p.print(j.keys, row)
	return clip(string(p.text), longestValue)
}

// withPaste returns the report and, if it is small, got as a Go expression.
func (r *Report) withPaste(got *rowset.RowSet) string {
	const mostRows, mostBytes, widestLine = 20, 3000, 200
	j, text := r.job, r.String()
	if r.equal || j.isPartial() || got.Len() > mostRows {
		return text
	}
	table := got.String()
	header, _, _ := strings.Cut(table, "\n")
	table = strings.NewReplacer("\n", "\n\t", "`", "` + \"`\" + `").Replace(table)
	paste := "\n\ngot, ready to paste:\nrowset.MustParse(`\n\t" + table + "\n`)"
	if len(paste) > min(mostBytes, j.maxBytes-len(text)) || grid.Width(header) > widestLine {
		return text
	}
	return text + paste
}

// The terminal's codes for colours.
const (
	red    = "31"
	green  = "32"
	yellow = "33"
)

func (c *config) paint(color, line string) string {
	if !c.color || color == "" || os.Getenv("NO_COLOR") != "" {
		return line
	}
	return "\x1b[" + color + "m" + line + "\x1b[0m"
}
