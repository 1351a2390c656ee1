package textfile_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/textfile"
	"github.com/rowkit/rowkit/schema"
)

var everyKind = schema.MustParse(`a BIGINT, b DOUBLE, c DECIMAL(9,2), d DATE, e TIMESTAMP(3), f TIME, g BOOLEAN, h VARBINARY,
	i INTERVAL, j VARCHAR(3), k ARRAY<STRUCT<a INT NOT NULL>>, l MAP<DATE, FLOAT>, m UNION<a INT, b VARCHAR>`)

func FuzzCSV(f *testing.F) {
	for _, seed := range []string{
		cleanSales,
		"Title\n\na;b;d\r\n1.234;0,5;25/03/2024 5:30 PM\r\n18446744073709551615;NaN;1.3.2024",
		"sep=|\n|f|g\n007|09:00:00|yes\n\"\"|NULL|no\nTotal||",
		"k,l,m,h,i\n\"[{\"\"a\"\":1}]\",\"{\"\"2024-03-01\"\":1}\",\"{\"\"b\"\":\"\"x\"\"}\",0x00,P1D",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkTyping(t, textfile.CSV, text) })
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a": 1, "b": 2.5e3, "d": "2024-03-01", "j": "\u00e9"}` + "\n" + `{"a": 18446744073709551615, "b": "NaN", "d": "25/03/2024 09:00"}`,
		`[{"k": [{"a": 1}], "l": {"2024-03-01": 1}, "m": {"b": "x"}}, {"g": true, "h": "AP8="}]`,
		`{"x": 1} {"x": [2, [3]]} {"x": null, "y": {}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkTyping(t, textfile.JSONLines, text) })
}

// checkTyping requires that inferred types hold every value, and that whatever is
// read, with them or with given ones, survives being written.
func checkTyping(t *testing.T, format textfile.Format, text string) {
	inferred, err := read(format, text)
	if inferred != nil && err != nil { // so the types were inferred, and the fault came after
		require.True(t, errors.Is(err, textfile.ErrAmbiguous) || errors.Is(err, textfile.ErrColumns), "%v", err)
	}
	given, _ := read(format, text, textfile.PartialSchema(everyKind))
	for _, want := range []*rowset.RowSet{inferred, given} {
		if want == nil || want.Schema().Len() == 0 {
			continue
		}
		require.NoError(t, want.Validate())
		got, err := read(format, write(t, format, want), textfile.Schema(want.Schema()))
		require.NoError(t, err)
		compare.Require(t, want, got)
	}
}
