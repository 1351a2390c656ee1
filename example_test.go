package rowkit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
)

// The main job: write a fixture, run an operator over it (here, groupBy), and
// see which cell is not as expected. In a test, use compare.Assert for the last step.
func Example() {
	orders := rowset.MustParse(`
		city VARCHAR | qty INT
		Oslo         | 2
		Lima         | NULL
		Oslo         | 5`)

	got, err := engine.GroupBy(context.Background(), query.MustParse(`{
		"queryType": "groupBy", "dataSource": "orders", "granularity": "all",
		"dimensions": ["city"],
		"aggregations": [{"type": "longSum", "name": "qty", "fieldName": "qty"}]
	}`), orders)
	if err != nil {
		log.Fatal(err)
	}

	want := rowset.MustParse(`
		city VARCHAR | qty BIGINT
		Lima         | 0
		Oslo         | 7`)
	report, err := compare.New(want).Report(got)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// rows differ: 1 changed (want 2 rows, got 2)
	// row 0: qty: want 0, got NULL
	//
	//   row | city   | qty
	// - 0   | "Lima" | 0
	// + 0   | "Lima" | NULL
	//                  ^^^^
	//   1   | "Oslo" | 7
}

// In each week, how many users saw four pages or more and bought something? The
// sketch keeps two sums for each user: $0 counts views, and $1 adds up purchases.
// It is exact up to 16,384 users a week, and samples beyond.
func Example_cohort() {
	events := rowset.MustParse(`
		__time DATE | user VARCHAR | event VARCHAR | price DOUBLE
		2024-03-04  | ann          | view          | 0
		2024-03-04  | ann          | view          | 0
		2024-03-05  | ann          | view          | 0
		2024-03-06  | ann          | view          | 0
		2024-03-06  | ann          | buy           | 12.5
		2024-03-07  | bo           | view          | 0
		2024-03-07  | bo           | buy           | 3
		2024-03-12  | ann          | view          | 0`)

	cohort := query.MustParse(`{
		"queryType": "groupBy",
		"dataSource": "events",
		"granularity": "week",
		"aggregations": [{
			"type": "arrayOfFilteredDoublesSketch", "name": "users", "fieldName": "user",
			"metricFilters": [
				{"type": "selector", "dimension": "event", "value": "view"},
				{"filter": {"type": "selector", "dimension": "event", "value": "buy"}, "metricColumn": "price"}
			]
		}],
		"postAggregations": [{
			"type": "arrayOfDoublesSketchToEstimate", "name": "cohort",
			"field": {"type": "arrayOfDoublesFilterExpression", "field": "users", "expression": "$0 >= 4 && $1 > 0"}
		}]
	}`)

	weeks, err := engine.GroupBy(context.Background(), cohort, events)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(weeks)
	// Output:
	// __time TIMESTAMP     | users DOUBLE | cohort DOUBLE
	// 2024-03-04T00:00:00Z | 2            | 1
	// 2024-03-11T00:00:00Z | 1            | 0
}
