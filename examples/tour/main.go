// Tour builds a nested fixture, prints it, groups it, and shows how a wrong
// expectation is reported.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

const byCity = `{
	"queryType": "groupBy", "dataSource": "orders", "granularity": "all",
	"dimensions": ["city"],
	"aggregations": [
		{"type": "count", "name": "orders"},
		{"type": "doubleSum", "name": "total", "fieldName": "total"}
	]
}`

func main() {
	item := schema.NewBuilder().AddNullable("sku", schema.String).AddNullable("qty", schema.Int32).Tuple()
	s := schema.NewBuilder().
		Add("city", schema.String).
		AddNullable("total", schema.Float64).
		AddArray("items", item).
		MustBuild()
	orders := rowset.NewBuilder(s).
		AddRow("Oslo", 9.5, rowset.Array(rowset.Tuple("tea", 2), rowset.Tuple("jam", 1))).
		AddRow("Lima", nil, rowset.Array()).
		AddRow("Oslo", 3, rowset.Array(rowset.Tuple("tea", 1))).
		MustBuild()
	fmt.Printf("A fixture:\n\n%v\n\n", orders)

	q, err := query.Parse([]byte(byCity))
	if err != nil {
		log.Fatal(err)
	}
	got, err := engine.GroupBy(context.Background(), q, orders)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Grouped by city:\n\n%v\n\n", got)

	// The sum of nothing but nulls is NULL, not 0.
	want := rowset.MustParse(`
		city VARCHAR | orders BIGINT | total DOUBLE
		Lima         | 1             | 0
		Oslo         | 2             | 12.5
	`)
	fmt.Printf("Against an expectation that is wrong on purpose:\n\n%s\n", compare.Diff(want, got))
}
