package query_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/rowkit/rowkit/engine/query"
)

func Example() {
	literal := &query.GroupBy{
		DataSource:   query.Table("orders"),
		Filter:       query.Not{Field: query.Null{Column: "qty"}},
		Dimensions:   query.Dimensions("city"),
		Aggregations: []query.Aggregator{query.LongSum{Name: "total", FieldName: "qty"}},
	}

	parsed := query.MustParse(`{
		"queryType": "groupBy",
		"dataSource": "orders",
		"filter": {"type": "not", "field": {"type": "null", "column": "qty"}},
		"dimensions": [{"type": "default", "dimension": "city"}],
		"aggregations": [{"type": "longSum", "name": "total", "fieldName": "qty"}]
	}`)
	fmt.Println(reflect.DeepEqual(literal, parsed))
	// Output: true
}

func ExampleGroupBy() {
	q := &query.GroupBy{
		DataSource:  query.Table("orders"),
		Granularity: query.Day,
		Filter: query.And{
			query.Like{Dimension: "city", Pattern: "O%"},
			query.Not{Field: query.Null{Column: "qty"}},
		},
		Dimensions:   query.Dimensions("city"),
		Aggregations: []query.Aggregator{query.LongSum{Name: "total", FieldName: "qty"}},
		Having:       query.HavingGreaterThan{Aggregation: "total", Value: 10},
	}
	data, err := json.Marshal(q)
	if err != nil {
		panic(err)
	}
	again := query.MustParse(string(data))
	fmt.Printf("%#v\n", again.Aggregations[0])
	// Output: query.LongSum{Name:"total", FieldName:"qty", Expression:""}
}

func ExampleParse() {
	q, err := query.Parse([]byte(`{
		"queryType": "groupBy",
		"dataSource": "orders",
		"dimensions": ["city"],
		"filter": {"type": "in", "dimension": "sku", "values": ["tea", "jam"]}
	}`))
	if err != nil {
		panic(err)
	}
	fmt.Println(q.Dimensions[0].Output())
	fmt.Println(q.Filter.(query.In).Values)
	// Output:
	// city STRING
	// [tea jam]
}

func ExampleStrict() {
	_, err := query.Parse([]byte(`{
		"queryType": "groupBy",
		"filter": {"type": "selector", "dimension": "sku", "valeu": "tea"}
	}`), query.Strict())
	fmt.Println(err)
	fmt.Println(errors.Is(err, query.ErrInvalid))
	// Output:
	// query: line 3, filter.valeu: invalid query: unknown property "valeu"
	// true
}

// Percent is a post-aggregator that prints a fraction as a percentage.
type Percent struct {
	Name string               `json:"name"`
	Of   query.PostAggregator `json:"of"`
}

func (p Percent) PostAggregator() (typ, name string)        { return "percent", p.Name }
func (p Percent) Inputs() []query.PostAggregator            { return []query.PostAggregator{p.Of} }
func (Percent) ResultType([]query.Type) (query.Type, error) { return query.String, nil }

func (Percent) Compute(inputs []any) (any, error) {
	if fraction, ok := inputs[0].(float64); ok {
		return fmt.Sprintf("%.0f%%", 100*fraction), nil
	}
	return nil, nil
}

func ExampleCustomPostAggregator() {
	q := query.MustParse(`{
		"queryType": "groupBy",
		"aggregations": [{"type": "doubleMean", "name": "rate", "fieldName": "returned"}],
		"postAggregations": [{"type": "percent", "name": "shown", "of": "rate"}]
	}`, query.CustomPostAggregator[Percent]())
	fmt.Printf("%+v\n", q.PostAggregations[0])
	// Output: {Name:shown Of:{Name: FieldName:rate}}
}
