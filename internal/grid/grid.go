// Package grid aligns rows of text cells by the width that they take on a terminal.
package grid

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Separator stands between two cells.
const Separator = " | "

// A cell wider than this sticks out of its column. Padding every other row to
// match would make a table's size the product of its length and its worst cell.
const widestAligned = 120

// Width returns how many terminal columns text takes.
func Width(text string) int {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return uniseg.StringWidth(text)
		}
	}
	return len(text)
}

// Widths returns the width to which each column of rows is padded.
func Widths(rows [][]string) []int {
	var widths []int
	for _, cells := range rows {
		widths = append(widths, make([]int, max(len(cells)-len(widths), 0))...)
		for i, cell := range cells {
			if width := Width(cell); width <= widestAligned {
				widths[i] = max(widths[i], width)
			}
		}
	}
	return widths
}

// Line joins cells, padding all but the last.
func Line(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		line.WriteString(cell)
		if i < len(cells)-1 {
			line.WriteString(strings.Repeat(" ", max(widths[i]-Width(cell), 0)))
			line.WriteString(Separator)
		}
	}
	return line.String()
}
