package query_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/query"
)

func TestRules(t *testing.T) {
	const (
		count  = `"aggregations": [{"type": "count", "name": "n"}]`
		forced = `"context": {"forceLimitPushDown": true}`
		fn     = "filter.extractionFn"
	)
	withFn := func(json string) string {
		return `"filter": {"type": "selector", "dimension": "k", "extractionFn": ` + json + `}`
	}
	for _, c := range [][3]string{
		{`"dataSource": ""`, "dataSource", "no name"},
		{`"dataSource": {"type": "query"}`, "dataSource.query", "is required"},
		{`"dataSource": {"type": "query", "query": {"queryType": "groupBy", "dimensions": [null]}}`, "dataSource.query.dimensions[0]", "got null"},
		{`"granularity": "fortnight"`, "granularity", "use one of: all, none, second"},
		{`"granularity": {"type": "duration"}`, "granularity.duration", "want 1 or more"},
		{`"dimensions": ["n"], ` + count, "aggregations[0]", `duplicate output name "n"`},
		{`"dimensions": ["__time"]`, "dimensions[0]", "cannot be used as an output name"},
		{`"dimensions": [{"dimension": "k", "outputType": "INT"}]`, "dimensions[0].outputType", "use one of: STRING, LONG"},
		{`"aggregations": [{"type": "count"}]`, "aggregations[0].name", "is required"},
		{`"aggregations": [{"type": "floatMax", "name": "n"}]`, "aggregations[0]", "either a fieldName or an expression"},
		{`"aggregations": [{"type": "stringLast", "name": "n", "fieldName": "x", "maxStringBytes": -1}]`, "aggregations[0].maxStringBytes", "0 or more"},
		{`"aggregations": [{"type": "grouping", "name": "n", "groupings": ["k", "k"]}]`, "aggregations[0].groupings", "more than once"},
		{`"postAggregations": [{"type": "arithmetic", "name": "p", "fn": "%", "fields": ["a", "b"]}]`, "postAggregations[0].fn", "quotient"},
		{`"postAggregations": [{"type": "arithmetic", "name": "p", "fn": "+", "fields": ["a"]}]`, "postAggregations[0].fields", "at least 2"},
		{`"virtualColumns": [{"type": "expression", "name": "__time", "expression": "1"}]`, "virtualColumns[0].name", "cannot be named"},
		{
			`"virtualColumns": [{"type": "expression", "name": "v", "expression": "1"}, {"type": "expression", "name": "v", "expression": "2"}]`,
			"virtualColumns[1].name", "duplicate",
		},
		{`"dimensions": ["k"], "subtotalsSpec": [[], ["k", "n"]], ` + count, "subtotalsSpec[1][1]", "subset of the dimensions"},
		{`"limitSpec": {"columns": ["k"]}`, "limitSpec.columns[0]", `unknown column "k"`},
		{`"limitSpec": {"offset": -1}`, "limitSpec.offset", "0 or more"},
		{`"limitSpec": {"columns": [{"dimension": "n", "direction": "up"}]}, ` + count, "limitSpec.columns[0].direction", "ascending, descending"},
		{forced, "context.forceLimitPushDown", "without a limit"},
		{`"limitSpec": {"limit": 1}, "having": {"type": "always"}, ` + forced, "context.forceLimitPushDown", "having"},
		{
			`"postAggregations": [{"type": "constant", "name": "p", "value": 1}], "limitSpec": {"limit": 1, "columns": ["p"]}, ` + forced,
			"context.forceLimitPushDown", "post aggregator",
		},
		{`"context": {"bufferGrouperMaxLoadFactor": 1}`, "context.bufferGrouperMaxLoadFactor", "below 1"},
		{`"filter": {"type": "or", "fields": []}`, "filter.fields", "is required"},
		{`"filter": {"type": "and", "fields": [{"type": "true"}, {"type": "not"}]}`, "filter.fields[1].field", "is required"},
		{`"filter": {"type": "bound", "dimension": "k"}`, "filter", "cannot both be null"},
		{`"filter": {"type": "bound", "dimension": "k", "lower": 1, "alphaNumeric": true, "ordering": "numeric"}`, "filter", "contradicts"},
		{`"filter": {"type": "range", "column": "k", "matchValueType": "LONG"}`, "filter", "cannot both be null"},
		{`"filter": {"type": "equals", "column": "k", "matchValueType": "LONG", "matchValue": null}`, "filter.matchValue", "is required"},
		{`"filter": {"type": "columnComparison", "dimensions": ["k"]}`, "filter.dimensions", "at least 2"},
		{withFn(`{"type": "substring", "index": -1}`), fn + ".index", "0 or more"},
		{withFn(`{"type": "stringFormat", "format": "%s", "nullHandling": "skip"}`), fn + ".nullHandling", "returnNull"},
		{withFn(`{"type": "timeFormat", "format": "d", "asMillis": true}`), fn, "asMillis"},
		{withFn(`{"type": "lookup", "lookup": {"type": "map"}, "retainMissingValue": true, "replaceMissingValueWith": "x"}`), fn, "cannot both"},
	} {
		e := refused(t, query.ErrInvalid, groupBy(c[0]))
		assert.Equal(t, c[1], e.Path, c[0])
		assert.ErrorContains(t, e, c[2])
	}
}

func TestMistakesThatOnlyGoAllows(t *testing.T) {
	require.ErrorIs(t, (*query.GroupBy)(nil).Validate(), query.ErrInvalid)

	q := &query.GroupBy{Filter: &query.Null{Column: "k"}}
	require.EqualError(t, q.Validate(), "query: filter: invalid query: got the pointer *query.Null: use the struct by value")
	_, err := q.MarshalJSON()
	require.ErrorIs(t, err, query.ErrInvalid)

	cycle := &query.GroupBy{}
	cycle.DataSource = query.Subquery{Query: cycle}
	require.ErrorIs(t, cycle.Validate(), query.ErrTooLarge)

	wide := query.Grouping{Name: "g"}
	for i := range 64 {
		wide.Groupings = append(wide.Groupings, fmt.Sprint("d", i))
	}
	require.ErrorContains(t, (&query.GroupBy{Aggregations: []query.Aggregator{wide}}).Validate(), "at most 63")
}
