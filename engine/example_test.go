package engine_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

var orders = rowset.MustParse(`
	city VARCHAR | item VARCHAR | total DOUBLE
	Oslo         | tea          | 9.5
	Lima         | jam          | NULL
	Oslo         | bun          | 3
	Lima         | tea          | 4
`)

var totalByCity = &query.GroupBy{
	DataSource: query.Table("orders"),
	Dimensions: query.Dimensions("city"),
	Aggregations: []query.Aggregator{
		query.Count{Name: "n"},
		query.DoubleMean{Name: "mean", FieldName: "total"},
	},
}

func ExampleGroupBy() {
	result, err := engine.GroupBy(context.Background(), totalByCity, orders)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output:
	// city VARCHAR | n BIGINT | mean DOUBLE
	// "Lima"       | 2        | 4
	// "Oslo"       | 2        | 6.25
}

func ExampleEngine_Stream() {
	e := engine.New(engine.Config{MergeBufferBytes: 16 << 20})
	if err := e.Register("orders", orders); err != nil {
		log.Fatal(err)
	}
	var stats engine.Stats
	for batch, err := range e.Stream(context.Background(), totalByCity, engine.CollectStats(&stats)) {
		if err != nil {
			log.Fatal(err)
		}
		for row := range engine.Rows(batch) {
			fmt.Println(row.String(0), row.Int(1), row.Float(2))
		}
	}
	fmt.Println(stats.RowsScanned, "rows,", stats.Groups, "groups,", stats.Spills, "spills")
	// Output:
	// Lima 2 4
	// Oslo 2 6.25
	// 4 rows, 2 groups, 0 spills
}

func ExampleMerge() {
	east, west := engine.New(engine.Config{}), engine.New(engine.Config{})
	if err := errors.Join(east.Register("orders", orders.Slice(0, 1)), west.Register("orders", orders.Slice(1, 4))); err != nil {
		log.Fatal(err)
	}
	ctx, part := context.Background(), engine.Partial(totalByCity)
	for batch, err := range engine.Merge(ctx, totalByCity, east.Stream(ctx, part), west.Stream(ctx, part)) {
		if err != nil {
			log.Fatal(err)
		}
		for row := range engine.Rows(batch) {
			fmt.Println(row.Values()...)
		}
	}
	// Output:
	// Lima 2 4
	// Oslo 2 6.25
}

func ExampleResultSchema() {
	s, err := engine.ResultSchema(query.MustParse(`{
		"queryType": "groupBy", "dataSource": "orders", "granularity": "day", "dimensions": ["city"],
		"aggregations": [{"type": "floatMax", "name": "top", "fieldName": "total"}]
	}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s)
	// Output: __time TIMESTAMP, city VARCHAR, top FLOAT
}

// Words is an aggregator that lists the words in a column, in the order of the rows.
type Words struct {
	Name      string `json:"name"`
	FieldName string `json:"fieldName"`
}

func (w Words) Aggregator() (typ, name string)   { return "words", w.Name }
func (w Words) Inputs() []string                 { return []string{w.FieldName} }
func (Words) ResultType() schema.Type            { return schema.ArrayOf(schema.String) }
func (Words) NewAccumulator() engine.Accumulator { return &wordList{} }

type wordList struct{ text []byte }

func (l *wordList) Add(values []any) error {
	word, ok := values[0].(string)
	if !ok {
		return fmt.Errorf("%v is not a word", values[0])
	}
	return l.Merge([]byte(word + " "))
}

func (l *wordList) Merge(state []byte) error {
	l.text = append(l.text, state...)
	return nil
}

func (l *wordList) AppendBinary(dst []byte) ([]byte, error) { return append(dst, l.text...), nil }
func (l *wordList) Result() any                             { return strings.Fields(string(l.text)) }
func (l *wordList) Size() int                               { return 24 + cap(l.text) }

func ExampleAggregator() {
	q := query.MustParse(`{
		"queryType": "groupBy", "dataSource": "orders", "dimensions": ["city"],
		"aggregations": [{"type": "words", "name": "items", "fieldName": "item"}]
	}`, query.CustomAggregator[Words]())
	result, err := engine.GroupBy(context.Background(), q, orders)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output:
	// city VARCHAR | items ARRAY<VARCHAR NOT NULL>
	// "Lima"       | ["jam", "tea"]
	// "Oslo"       | ["tea", "bun"]
}
