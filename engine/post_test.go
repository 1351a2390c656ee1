package engine_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
)

// pairs has a row for each case of two operands, which pairsWith passes through.
const pairs = "a DOUBLE | b BIGINT\n NULL | NULL\n NULL | 1\n -1.5 | 0\n 3 | 2\n NaN | 4"

func pairsWith(posts ...query.PostAggregator) *query.GroupBy {
	return &query.GroupBy{
		DataSource: query.Table("t"), Dimensions: []query.Dimension{as("a", query.Double), as("b", query.Long)}, PostAggregations: posts,
	}
}

func fields(names ...string) (fields []query.PostAggregator) {
	for _, name := range names {
		fields = append(fields, query.FieldAccess{FieldName: name})
	}
	return fields
}

func TestArithmetic(t *testing.T) {
	var posts []query.PostAggregator
	for _, fn := range []string{"+", "-", "*", "/", "quotient", "pow"} {
		posts = append(posts, query.Arithmetic{Name: fn, Fn: fn, Fields: fields("a", "b")})
	}
	requireAnswer(t, `
		a DOUBLE | b BIGINT | "+" DOUBLE | "-" DOUBLE | "*" DOUBLE | "/" DOUBLE | quotient DOUBLE | pow DOUBLE
		NULL     | NULL     | NULL       | NULL       | NULL       | NULL       | NULL            | NULL
		NULL     | 1        | NULL       | NULL       | NULL       | NULL       | NULL            | NULL
		-1.5     | 0        | -1.5       | -1.5       | -0         | 0          | -Inf            | 1
		3        | 2        | 5          | 1          | 6          | 1.5        | 1.5             | 9
		NaN      | 4        | NaN        | NaN        | NaN        | NaN        | NaN             | NaN`, pairsWith(posts...), pairs)
}

func TestGreatestAndLeastSkipNulls(t *testing.T) {
	both := fields("a", "b", "absent")
	requireAnswer(t, `
		a DOUBLE | b BIGINT | dg DOUBLE | dl DOUBLE | lg BIGINT | ll BIGINT
		NULL     | NULL     | NULL      | NULL      | NULL      | NULL
		NULL     | 1        | 1         | 1         | 1         | 1
		-1.5     | 0        | 0         | -1.5      | 0         | -1
		3        | 2        | 3         | 2         | 3         | 2
		NaN      | 4        | NaN       | 4         | 4         | 0`,
		pairsWith(query.DoubleGreatest{Name: "dg", Fields: both}, query.DoubleLeast{Name: "dl", Fields: both},
			query.LongGreatest{Name: "lg", Fields: both}, query.LongLeast{Name: "ll", Fields: both}), pairs)
}

func TestPostAggregatorsReadTheRowAndEachOther(t *testing.T) {
	requireAnswer(t, `
		__time TIMESTAMP     | k VARCHAR | n BIGINT | same VARCHAR | at BIGINT | two BIGINT | sum DOUBLE | text VARCHAR | list ARRAY<BIGINT>
		1970-01-01T00:00:01Z | 7         | 1        | 7            | 1000      | 2          | 5.5        | "7/5.5"      | [1, 2]`,
		onT(`"granularity": "second", "dimensions": ["k"], `+count+`, "postAggregations": [
			{"type": "finalizingFieldAccess", "name": "same", "fieldName": "k"},
			{"type": "fieldAccess", "name": "at", "fieldName": "__time"},
			{"type": "constant", "name": "two", "value": 2},
			{"type": "arithmetic", "name": "sum", "fn": "-", "fields": ["k", "two", {"type": "constant", "value": -0.5}]},
			{"type": "expression", "name": "text", "expression": "concat(same, '/', sum)"},
			{"type": "expression", "name": "list", "expression": "array(n, two)"}]`),
		"__time BIGINT | k INT\n 1500 | 7")
}

// function is a post-aggregator of the user's own, over a and b.
type function struct {
	result  query.Type
	compute func(inputs []any) (any, error)
}

func (function) PostAggregator() (typ, name string)            { return "function", "f" }
func (function) Inputs() []query.PostAggregator                { return fields("a", "b") }
func (f function) ResultType([]query.Type) (query.Type, error) { return f.result, nil }
func (f function) Compute(inputs []any) (any, error)           { return f.compute(inputs) }

func TestOwnPostAggregator(t *testing.T) {
	list := function{query.DoubleArray, func(inputs []any) (any, error) { return inputs, nil }}
	requireAnswer(t, "a DOUBLE | b BIGINT | f ARRAY<DOUBLE>\n NULL | 1 | [NULL, 1]\n 0.5 | 2 | [0.5, 2]",
		pairsWith(list), "a DOUBLE | b BIGINT\n 0.5 | 2\n NULL | 1")
}

type bare struct{}

func (bare) PostAggregator() (typ, name string) { return "bare", "b2" }

func TestPostAggregatorErrors(t *testing.T) {
	list := query.ExpressionPostAggregator{Expression: "array(a)"}
	for message, post := range map[string]query.PostAggregator{
		`post-aggregator "f": no luck`:                                function{query.Long, func([]any) (any, error) { return nil, errors.New("no luck") }},
		"its result 2.5 (float64) is not of its result type, LONG":    function{query.Long, func([]any) (any, error) { return 2.5, nil }},
		`has the result type "INT"`:                                   function{result: "INT"},
		"postAggregations[0]: engine_test.bare does not implement":    bare{},
		"postAggregations[0]: fields[2]: want a number, got ARRAY<DO": query.LongLeast{Name: "p", Fields: append(fields("a", "b"), list)},
	} {
		_, err := engine.GroupBy(t.Context(), pairsWith(post), rowset.MustParse(pairs))
		require.ErrorContains(t, err, message)
	}
}
