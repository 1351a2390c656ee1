package query_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/query"
)

func TestOtherSpellingsMeanTheSame(t *testing.T) {
	for _, c := range [][2]string{
		{`"dataSource": {"name": "t", "type": "table"}`, `"dataSource": "t"`},
		{`"intervals": "2024/2025,2026/2027"`, `"intervals": ["2024/2025", "2026/2027"]`},
		{`"intervals": {"type": "intervals", "intervals": ["2024/2025"]}`, `"intervals": ["2024/2025"]`},
		{`"granularity": "FIVE_MINUTE"`, `"granularity": "five_minute"`},
		{`"granularity": {"type": "all"}`, `"granularity": "all"`},
		{`"granularity": {"type": "duration", "duration": "60"}`, `"granularity": {"type": "duration", "duration": 6e1}`},
		{`"dimensions": ["a", {"dimension": 1}]`, `"dimensions": [{"type": "default", "dimension": "a"}, "1"]`},
		{`"dimensions": [{"dimension": "a", "outputType": "long_array"}]`, `"dimensions": [{"dimension": "a", "outputType": "ARRAY<LONG>"}]`},
		{
			`"dimensions": ["a"], "limitSpec": {"columns": [{"dimension": "a", "direction": "DESC", "dimensionOrder": {"type": "Numeric"}}, "a"]}`,
			`"dimensions": ["a"], "limitSpec": {"type": "default", "columns": [{"dimension": "a", "direction": "descending", "dimensionOrder": "numeric"}, {"dimension": "a"}]}`,
		},
		{`"limitSpec": {"type": "NoopLimitSpec"}, "filter": null, "having": null, "descending": false`, `"dataSource": null`},
		{`"filter": {"type": "true", "filterTuning": {"useBitmapIndex": false}}`, `"filter": {"type": "true"}`},
		{`"context": {"resultAsArray": "TRUE", "maxOnDiskStorage": "2KiB"}`, `"context": {"resultAsArray": true, "maxOnDiskStorage": 2048}`},
		{
			`"dimensions": [{"type": "extraction", "dimension": "a", "extractionFn": {"type": "lookup", "lookup": {"type": "map", "map": {"x": 1, "y": null}, "isOneToOne": true}}}]`,
			`"dimensions": [{"type": "extraction", "dimension": "a", "extractionFn": {"type": "lookup", "lookup": {"type": "map", "map": {"x": "1"}}}}]`,
		},
	} {
		got, err := query.Parse([]byte(groupBy(c[0])), query.Strict())
		if assert.NoError(t, err, c[0]) {
			assert.Equal(t, query.MustParse(groupBy(c[1])), got, c[0])
		}
	}
}

func TestFileAsAnEditorSavesIt(t *testing.T) {
	got := query.MustParse("\ufeff\r\n{\r\n\t\"filter\": {\"column\": \"type\", \"type\" : \"null\"},\r\n\t\"queryType\": \"groupBy\"\r\n}\r\n")
	assert.Equal(t, &query.GroupBy{Filter: query.Null{Column: "type"}}, got)
}

// refused returns the error of a text that Parse must refuse as that kind.
func refused(t *testing.T, kind error, text string, opts ...query.Option) *query.Error {
	t.Helper()
	_, err := query.Parse([]byte(text), opts...)
	require.ErrorIs(t, err, kind, "%.200s", text)
	var e *query.Error
	require.ErrorAs(t, err, &e)
	return e
}

func TestMalformedJSONGivesTheLine(t *testing.T) {
	for text, line := range map[string]int{
		"":                                        0,
		"{\n\"queryType\": \"groupBy\",\n}":       2,
		"{\n\"queryType\": 'groupBy'}":            2,
		"{\"queryType\": \"groupBy\"}\n\n{}":      3,
		"{\"filter\": null,\n\"filter\": null}":   2,
		"{\n\n\"dataSource\": \"t":                3,
		"{\"dataSource\": \"caf\xe9\"}":           1,
		"\xff\xfe{\x00}\x00":                      1,
		"{\n// a comment\n\"dataSource\": \"t\"}": 2,
	} {
		assert.Equal(t, line, refused(t, query.ErrSyntax, text).Line, text)
	}
}

func TestErrorsSayWhereWhatAndWhatWouldWork(t *testing.T) {
	e := refused(t, query.ErrInvalid, groupBy(`"granularity": "all",
		"having": {"type": "or", "havingSpecs": [
			{"type": "always"},
			{"type": "greater"}]}`))
	assert.EqualError(t, e, `query: line 4, having.havingSpecs[1].type: invalid query: unknown having spec type "greater"; `+
		`use one of: always, and, dimSelector, equalTo, filter, greaterThan, lessThan, never, not, or`)

	for _, c := range [][3]string{
		{`"filter": {"column": "k"}`, "filter.type", `the filter has no "type"`},
		{`"filter": "k"`, "filter", "want an object for the filter, got a string"},
		{`"filter": {"type": "and", "fields": {}}`, "filter.fields", "want an array, got an object"},
		{`"dimensions": [7]`, "dimensions[0]", "got a number"},
		{`"dimensions": [{"dimension": []}]`, "dimensions[0].dimension", "want a string, got an array"},
		{`"limitSpec": {"limit": 0}`, "limitSpec.limit", "want 1 or more, got 0"},
		{`"limitSpec": {"limit": 1.5}`, "limitSpec.limit", "want a whole number"},
		{`"limitSpec": {"type": "top"}`, "limitSpec.type", `unknown limit spec type "top"`},
		{`"limitSpec": true`, "limitSpec", "want an object, got a boolean"},
		{`"context": {"finalize": "yes"}`, "context.finalize", "want true or false"},
		{`"context": {"timeout": {}}`, "context.timeout", "want a number, got an object"},
		{`"context": {"maxOnDiskStorage": "lots"}`, "context.maxOnDiskStorage", "64MiB"},
		{`"context": {"a\u001b.b": 1e999}`, `context["a\x1b.b"]`, "want a finite number"},
	} {
		e := refused(t, query.ErrInvalid, groupBy(c[0]))
		assert.Equal(t, c[1], e.Path, c[0])
		assert.ErrorContains(t, e, c[2])
	}
	assert.ErrorContains(t, refused(t, query.ErrInvalid, `[]`), "want an object for the query, got an array")
	assert.ErrorContains(t, refused(t, query.ErrInvalid, `{}`), `the query has no "queryType"; use one of: groupBy`)
	assert.Panics(t, func() { query.MustParse(`{}`) })
}

func TestWhatOnlyDruidHasIsRefusedByName(t *testing.T) {
	const extraction = `"dimensions": [{"type": "extraction", "dimension": "k", "extractionFn": `
	for _, c := range [][2]string{
		{`"dataSource": {"type": "join"}`, `data source type "join"`},
		{`"dataSource": {"type": "query", "query": {"queryType": "topN"}}`, `query type "topN"`},
		{`"intervals": {"type": "segments"}`, `interval list type "segments"`},
		{`"virtualColumns": [{"type": "nested-field"}]`, `virtual column type "nested-field"`},
		{`"filter": {"type": "javascript"}`, `filter type "javascript"`},
		{`"aggregations": [{"type": "javascript"}]`, `aggregator type "javascript"`},
		{`"postAggregations": [{"type": "javascript"}]`, `post-aggregator type "javascript"`},
		{extraction + `{"type": "javascript"}}]`, `extraction function type "javascript"`},
		{extraction + `{"type": "lookup", "lookup": {"type": "namespace"}}}]`, `lookup type "namespace"`},
	} {
		assert.ErrorContains(t, refused(t, query.ErrUnsupported, groupBy(c[0])), c[1]+" is not supported")
	}
}

func TestOnlyStrictRefusesUnknownProperties(t *testing.T) {
	for properties, path := range map[string]string{
		`"dimension": ["k"]`: "dimension",
		`"filter": {"type": "selector", "dimension": "k", "valeu": "a"}`:                    "filter.valeu",
		`"dimensions": ["k"], "limitSpec": {"columns": [{"dimension": "k", "dir": "asc"}]}`: "limitSpec.columns[0].dir",
		`"dataSource": {"type": "query", "query": {"queryType": "groupBy", "limit": 1}}`:    "dataSource.query.limit",
		`"context": {"useCache": false, "finalise": false}`:                                 "context.finalise",
	} {
		_, err := query.Parse([]byte(groupBy(properties)))
		require.NoError(t, err)
		assert.Equal(t, path, refused(t, query.ErrInvalid, groupBy(properties), query.Strict()).Path)
	}
}

func TestLimits(t *testing.T) {
	nested := func(levels int) string { // the query and the innermost filter are a level each
		return groupBy(`"filter": ` + strings.Repeat(`{"type": "not", "field": `, levels-2) + `{"type": "true"}` + strings.Repeat("}", levels-2))
	}
	deepest := query.MustParse(nested(query.MaxDepth))
	written, err := deepest.MarshalJSON()
	require.NoError(t, err)
	assert.Equal(t, deepest, query.MustParse(string(written)))
	assert.ErrorContains(t, refused(t, query.ErrTooLarge, nested(query.MaxDepth+1)), "more than 100 levels")
	assert.ErrorContains(t, refused(t, query.ErrTooLarge, strings.Repeat("[", 1<<20)), "more than 100 levels")

	text := groupBy(`"dataSource": "t"`)
	text += strings.Repeat(" ", query.MaxBytes-len(text))
	assert.Equal(t, query.Table("t"), query.MustParse(text).DataSource)
	assert.ErrorContains(t, refused(t, query.ErrTooLarge, text+" "), "more than 16 MiB")
}

func FuzzParse(f *testing.F) {
	for _, s := range spellings {
		_, text := s.inQuery()
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		q, err := query.Parse(data)
		if err != nil {
			require.IsType(t, &query.Error{}, err)
			return
		}
		written, err := q.MarshalJSON()
		require.NoError(t, err)
		again, err := query.Parse(written)
		require.NoError(t, err, string(written))
		rewritten, err := again.MarshalJSON()
		require.NoError(t, err)
		require.Equal(t, string(written), string(rewritten))
	})
}
