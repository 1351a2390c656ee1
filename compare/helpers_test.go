package compare_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// table parses the text form, with semicolons for line breaks.
func table(text string) *rowset.RowSet { return rowset.MustParse(strings.ReplaceAll(text, ";", "\n")) }

func build(ddl string, n int, row func(i int) []any) *rowset.RowSet {
	b := rowset.NewBuilder(schema.MustParse(ddl))
	for i := range n {
		b.AddRow(row(i)...)
	}
	return b.MustBuild()
}

func single(ddl string, values ...any) *rowset.RowSet {
	return build(ddl, 1, func(int) []any { return values })
}

// without returns rs less its rows from lo up to hi.
func without(rs *rowset.RowSet, lo, hi int) *rowset.RowSet {
	return rs.Select(slices.Delete(upTo(rs.Len()), lo, hi)...)
}

func upTo(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func pick[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}

func opts(options ...compare.Option) []compare.Option { return options }

func report(t testing.TB, want, got *rowset.RowSet, options ...compare.Option) *compare.Report {
	t.Helper()
	r, err := compare.New(want, options...).Report(got)
	require.NoError(t, err)
	return r
}

// places lists the differences as "kind wantRow/gotRow path".
func places(r *compare.Report) []string {
	var list []string
	for d := range r.Differences() {
		list = append(list, strings.TrimSpace(fmt.Sprintf("%v %d/%d %v", d.Kind, d.WantRow, d.GotRow, d.Path)))
	}
	return list
}

func countKinds(r *compare.Report) map[compare.Kind]int {
	counts := map[compare.Kind]int{}
	for d := range r.Differences() {
		counts[d.Kind]++
	}
	return counts
}
