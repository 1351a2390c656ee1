package compare

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rowkit/rowkit/schema"
)

// lines words a change: one line that starts with head and ends with notes and,
// for a text of several lines, those that differ.
func (c change) lines(head string, notes []string) []string {
	what, note, below := c.describe()
	if c.mapKey.column != nil {
		notes = append([]string{"map key " + clip(c.mapKey.vector.Text(c.mapKey.at), longestValue)}, notes...)
	}
	if note != "" {
		notes = append([]string{note}, notes...)
	}
	if len(notes) > 0 {
		what += " (" + strings.Join(notes, "; ") + ")"
	}
	return append([]string{head + pathText(c.path) + ": " + what}, below...)
}

func (c change) describe() (what, note string, below []string) {
	n, want, got := c.node, c.cells[wantSide], c.cells[gotSide]
	switch c.kind {
	case KindMissing:
		return "missing: " + clip(n.text(want), longestRow), "", nil
	case KindExtra:
		return "extra: " + clip(n.text(got), longestRow), "", nil
	}
	wantText, gotText := n.text(want), n.text(got)
	isLong := max(utf8.RuneCountInString(wantText), utf8.RuneCountInString(gotText)) > longestValue
	switch {
	case want.isNull() || got.isNull():
	case c.reordered:
		note = "only the order differs; see compare.IgnoreElementOrder"
	case n.formatter != nil && wantText == gotText:
		wantText, gotText, note = want.vector.Text(want.at), got.vector.Text(got.at), "both format as "+clip(wantText, longestValue)
	case n.formatter != nil:
	case n.comparer != nil:
		note = "by the column's comparer"
	case n.kind.IsFloat():
		note = floatGap(want.float(n), got.float(n))
	case n.kind == schema.KindString && isLong && bytes.Contains(want.bytes(), newline) && bytes.Contains(got.bytes(), newline):
		return describeLines(string(want.bytes()), string(got.bytes()))
	case want.offsets != nil && n.kind.IsScalar() && isLong:
		what, note = describeBytes(n.kind, want.bytes(), got.bytes())
		return what, note, nil
	case n.kind == schema.KindString:
		note = lookalikes(wantText, gotText)
	}
	wantText, gotText = clipPair(wantText, gotText, longestValue)
	return fmt.Sprintf("want %s, got %s", wantText, gotText), note, nil
}

var newline = []byte("\n")

// floatGap gives the distance between floats that are too close to subtract by eye.
func floatGap(want, got float64) string {
	if gap := math.Abs(want - got); gap < 1e-4*math.Abs(want) {
		return fmt.Sprintf("off by %.2g", gap)
	}
	return ""
}

// lookalikes spells out a short difference beyond ASCII, where different
// characters are often drawn alike.
func lookalikes(want, got string) string {
	const mostRunes = 3
	prefix, suffix := commonEnds(want, got)
	want, got = want[prefix:len(want)-suffix], got[prefix:len(got)-suffix]
	wants, gots := utf8.RuneCountInString(want), utf8.RuneCountInString(got)
	if wants+gots == len(want)+len(got) || max(wants, gots) > mostRunes {
		return ""
	}
	return fmt.Sprintf("%+q against %+q", want, got)
}

// describeBytes shows two long values around the first byte that differs.
func describeBytes(kind schema.Kind, want, got []byte) (what, note string) {
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	note = fmt.Sprintf("from byte %d of %d", at, len(want))
	if len(want) != len(got) {
		note += fmt.Sprintf(" and %d", len(got))
	}
	return fmt.Sprintf("want %s, got %s", bytesAround(kind, want, at), bytesAround(kind, got, at)), note
}

func bytesAround(kind schema.Kind, data []byte, at int) string {
	radius := 16
	if kind == schema.KindBinary {
		radius = 8
	}
	lo, hi := max(0, at-radius), min(len(data), at+radius)
	text := "0x" + hex.EncodeToString(data[lo:hi])
	if kind == schema.KindString {
		for i := 1; i < utf8.UTFMax; i++ { // widen to whole characters
			if lo > 0 && !utf8.RuneStart(data[lo]) {
				lo--
			}
			if hi < len(data) && !utf8.RuneStart(data[hi]) {
				hi++
			}
		}
		text = strconv.Quote(string(data[lo:hi]))
	}
	if lo > 0 {
		text = ellipsis + text
	}
	if hi < len(data) {
		text += ellipsis
	}
	return text
}

// describeLines shows the first lines that differ between two texts, each with
// the line before it.
func describeLines(wantText, gotText string) (what, note string, below []string) {
	const mostLines = 12
	want, got := strings.Split(wantText, "\n"), strings.Split(gotText, "\n")
	first := 0
	for first < min(len(want), len(got)) && want[first] == got[first] {
		first++
	}
	offset, _ := commonEnds(wantText, gotText)
	what, note = fmt.Sprintf("differs from line %d", first+1), fmt.Sprintf("byte %d", offset)

	start := max(0, first-1)
	for len(want) > first && len(got) > first && want[len(want)-1] == got[len(got)-1] {
		want, got = want[:len(want)-1], got[:len(got)-1]
	}
	isCut := max(len(want), len(got)) > start+difflibWindow
	want, got = quoteLines(want[start:]), quoteLines(got[start:])
	add := func(sign string, line int, text string) {
		below = append(below, fmt.Sprintf("  %s %4d  %s", sign, start+line+1, text))
	}
	ops := opcodes(want, got)
	for i, op := range ops {
		removed, added := slices.Clone(want[op.I1:op.I2]), slices.Clone(got[op.J1:op.J2])
		if isLast := i == len(ops)-1; isLast && isCut && i > 1 {
			break // the window's edge, not a difference
		} else if op.Tag == 'e' {
			if !isLast {
				add(" ", op.I2-1, clip(want[op.I2-1], longestRow))
			}
			continue
		}
		for k := range min(len(removed), len(added)) {
			removed[k], added[k] = clipPair(removed[k], added[k], longestRow)
		}
		for k, line := range removed[:min(len(removed), mostLines/2)] {
			add("-", op.I1+k, clip(line, longestRow))
		}
		for k, line := range added[:min(len(added), mostLines/2)] {
			add("+", op.J1+k, clip(line, longestRow))
		}
		if max(len(removed), len(added)) > mostLines/2 || len(below) >= mostLines && i < len(ops)-1 {
			isCut = true
			break
		}
	}
	if isCut {
		below = append(below, "    "+ellipsis+" and more lines")
	}
	return what, note, below
}

func quoteLines(lines []string) []string {
	quoted := make([]string, min(len(lines), difflibWindow))
	for i := range quoted {
		quoted[i] = strconv.Quote(lines[i])
	}
	return quoted
}
