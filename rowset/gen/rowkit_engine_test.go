package gen_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/gen"
	"github.com/rowkit/rowkit/schema"
)

// spilling runs a query on each batch as a segment, with room for two groups.
func spilling(t *testing.T, q query.GroupBy, spills *int64) func(stream) (*rowset.RowSet, error) {
	q.Context.BufferGrouperMaxSize = 2
	e := engine.New(engine.Config{Threads: 2, SpillDir: t.TempDir()})
	return func(in stream) (*rowset.RowSet, error) {
		var segments []*rowset.RowSet
		for batch, err := range in {
			if err != nil {
				return nil, err
			}
			segments = append(segments, batch)
		}
		if err := e.Register("sales", segments...); err != nil {
			return nil, err
		}
		var stats engine.Stats
		defer func() { *spills += stats.Spills }()
		return e.GroupBy(t.Context(), &q, engine.CollectStats(&stats))
	}
}

func TestTheSpillingEngineAgreesWithTheOperator(t *testing.T) {
	var spills int64
	gen.Check(t, sales, spilling(t, *totalsQuery(), &spills), sumBy(noBug), anyOrder, gen.Runs(int(*schemas)), gen.MaxRows(40))
	require.Positive(t, spills)
}

func TestNeitherSpillsNorLayoutsChangeAnAnswer(t *testing.T) {
	var spills int64
	readable := []gen.Option{
		gen.ExceptKinds(schema.KindTuple, schema.KindMap, schema.KindUnion, schema.KindBinary),
		gen.MaxDepth(1), gen.MaxColumns(3), gen.InvalidUTF8(), gen.Elements(0, 2),
	}
	eachSchema(t, readable, func(t *testing.T, s *schema.Schema, options ...gen.Option) {
		q := queryOn(t, s)
		inMemory := func(in *rowset.RowSet) (*rowset.RowSet, error) { return engine.GroupBy(t.Context(), q, in) }
		gen.Check(t, s, spilling(t, *q, &spills), inMemory, append(options, gen.MaxRows(20))...)
	})
	require.Positive(t, spills)
}

// queryOn groups by the first two columns, and aggregates the last in each way
// that the order of the rows cannot change.
func queryOn(t *testing.T, s *schema.Schema) *query.GroupBy {
	type object = map[string]any
	var dimensions []object
	for i, column := range s.Columns()[:min(2, s.Len())] {
		outputType := "STRING"
		if kind := column.Type.Kind(); kind.IsFloat() {
			outputType = "DOUBLE"
		} else if kind.IsSigned() {
			outputType = "LONG"
		}
		dimensions = append(dimensions, object{"type": "default", "dimension": column.Name, "outputName": fmt.Sprint("d", i), "outputType": outputType})
	}
	last := s.At(s.Len() - 1)
	aggregations := []object{{"type": "count", "name": "n"}}
	if last.Type.Kind().IsScalar() {
		for _, kind := range []string{"longSum", "longMin", "doubleMax", "floatMin", "longFirst", "stringLast", "thetaSketch"} {
			aggregations = append(aggregations, object{"type": kind, "name": kind, "fieldName": last.Name})
		}
	}
	text, err := json.Marshal(object{
		"queryType": "groupBy", "dataSource": "sales", "granularity": "all", "dimensions": dimensions, "aggregations": aggregations,
	})
	require.NoError(t, err)
	q, err := query.Parse(text)
	require.NoError(t, err)
	return q
}
