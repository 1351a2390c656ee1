package query_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine/query"
)

func parseSketchQuery(aggregator, post string) (*query.GroupBy, error) {
	return query.Parse([]byte(`{"queryType": "groupBy", "dataSource": "t",
		"aggregations": [`+aggregator+`], "postAggregations": [`+post+`]}`), query.Strict())
}

func TestSketchShortFormsRoundTrip(t *testing.T) {
	q, err := parseSketchQuery(`
		{"type": "arrayOfFilteredDoublesSketch", "name": "s", "fieldName": "user", "metricFilters": [
			{"type": "true"}, {"filter": {"type": "false"}, "metricColumn": "spent"}]},
		{"type": "HLLSketch", "name": "h", "fieldName": "stored", "stringEncoding": "UTF8"}`, `
		{"type": "arrayOfDoublesSketchToEstimate", "name": "n",
			"field": {"type": "arrayOfDoublesFilterExpression", "field": "s", "expression": "$0 > 1"}}`)
	require.NoError(t, err)
	assert.Equal(t, []query.Aggregator{
		query.FilteredTupleSketch{Name: "s", FieldName: "user", MetricFilters: []query.MetricFilter{
			{Filter: query.True{}}, {Filter: query.False{}, MetricColumn: "spent"},
		}},
		query.HLLSketchMerge{Name: "h", FieldName: "stored", StringEncoding: "UTF8"},
	}, q.Aggregations)
	assert.Equal(t, []query.PostAggregator{
		query.TupleEstimate{Name: "n", Field: query.TupleFilter{Field: query.FieldAccess{FieldName: "s"}, Expression: "$0 > 1"}},
	}, q.PostAggregations)

	data, err := q.MarshalJSON()
	require.NoError(t, err)
	again, err := query.Parse(data, query.Strict())
	require.NoError(t, err)
	assert.Equal(t, q, again)
}

func TestSketchAggregatorRules(t *testing.T) {
	for settings, want := range map[string]string{
		`"arrayOfDoublesSketch", "nominalEntries": 1000`:                                  "nominalEntries: invalid query: want a power of two from 16 to 67108864, got 1000",
		`"arrayOfDoublesSketch", "numberOfValues": 128`:                                   "want 1 to 127, got 128",
		`"arrayOfDoublesSketch", "metricColumns": ["a"], "numberOfValues": 2`:             "want the number of metricColumns, 1, got 2",
		`"arrayOfDoublesSketch", "metricColumns": [""]`:                                   "a column has no name",
		`"arrayOfFilteredDoublesSketch", "metricFilters": [{"metricColumn": "a"}]`:        "metricFilters[0].filter",
		`"arrayOfFilteredDoublesSketch", "metricFilters": [{"filter": {"type": "true"}}]`: `want a "metricColumn"`,
		`"thetaSketch", "size": 8`:                                                        "size",
		`"thetaSketch", "errorBoundsStdDev": 4`:                                           "want 1 to 3",
		`"HLLSketchBuild", "lgK": 22`:                                                     "want 4 to 21",
		`"HLLSketchBuild", "stringEncoding": "latin1"`:                                    "use one of: utf16le, utf8",
		`"HLLSketchMerge", "tgtHllType": "HLL_5"`:                                         "use one of: HLL_4, HLL_6, HLL_8",
		`"KllDoublesSketch", "k": 4`:                                                      "want 8 to 32767",
	} {
		_, err := parseSketchQuery(`{"name": "s", "fieldName": "f", "type": `+settings+`}`, "")
		assert.ErrorIs(t, err, query.ErrInvalid, settings)
		assert.ErrorContains(t, err, want, settings)
	}
}

func TestSketchPostAggregatorRules(t *testing.T) {
	for settings, want := range map[string]string{
		`"arrayOfDoublesSketchToMeans"`:                                                            "field: invalid query: is required",
		`"arrayOfDoublesSketchToEstimateAndBounds", "field": "s", "numStdDevs": 4`:                 "want 1 to 3",
		`"arrayOfDoublesCollapseExpression", "field": "s", "expression": "1", "nominalEntries": 3`: "power of two",
		`"arrayOfDoublesSketchSetOp", "operation": "XOR", "fields": ["s", "s"]`:                    "use one of: UNION, INTERSECT, NOT",
		`"arrayOfDoublesSketchSetOp", "operation": "NOT", "fields": ["s"]`:                         "at least 2 fields",
		`"arrayOfDoublesSketchTTest", "fields": ["s", "s", "s"]`:                                   "exactly 2 fields",
		`"arrayOfDoublesSketchToQuantilesSketch", "field": "s", "k": 100`:                          "power of two from 2 to 32768",
		`"thetaSketchEstimate", "field": "s", "errorBoundsStdDev": 9`:                              "want 1 to 3",
		`"thetaSketchSetOp", "func": "NOT", "fields": ["s", "s"], "size": 17`:                      "power of two",
		`"HLLSketchEstimateWithBounds", "field": "s", "numStdDev": 4`:                              "want 1 to 3",
		`"HLLSketchUnion", "fields": ["s"], "lgK": 3`:                                              "want 4 to 21",
		`"quantilesDoublesSketchToQuantile", "field": "s", "fraction": 50`:                         "want a fraction from 0 to 1, got 50",
		`"quantilesDoublesSketchToQuantiles", "field": "s", "fractions": [0, -1]`:                  "fractions[1]",
		`"quantilesDoublesSketchToCDF", "field": "s", "splitPoints": [2, 2]`:                       "splitPoints[1]",
		`"quantilesDoublesSketchToHistogram", "field": "s", "splitPoints": [1], "numBins": 2`:      "both splitPoints and numBins",
		`"KllDoublesSketchToHistogram", "field": "s", "splitPoints": []`:                           "want at least 1",
		`"KllDoublesSketchToHistogram", "field": "s", "numBins": 1`:                                "want 2 to 65536",
	} {
		_, err := parseSketchQuery("", `{"name": "p", "type": `+settings+`}`)
		assert.ErrorIs(t, err, query.ErrInvalid, settings)
		assert.ErrorContains(t, err, want, settings)
	}
}
