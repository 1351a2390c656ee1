package engine_test

import (
	"fmt"
	"strings"
	"testing"
)

// each returns the aggregations of the given types over column x, named by type.
func each(types ...string) string {
	for i, typ := range types {
		types[i] = fmt.Sprintf(`{"type": %q, "name": %[1]q, "fieldName": "x"}`, typ)
	}
	return `"aggregations": [` + strings.Join(types, ", ") + `]`
}

func TestFoldsSkipNullsAndWorkInTheirOwnType(t *testing.T) {
	input := []string{
		"k VARCHAR | x DOUBLE\n a | 1.75\n a | NULL\n b | NULL\n c | 16777217",
		"k VARCHAR | x DOUBLE\n a | -2.5\n d | NaN\n d | 1",
	}
	requireAnswer(t, `
		k VARCHAR | longSum BIGINT | longMin BIGINT | longMax BIGINT
		a         | -1             | -2             | 1
		b         | NULL           | NULL           | NULL
		c         | 16777217       | 16777217       | 16777217
		d         | 1              | 0              | 1`,
		onT(`"dimensions": ["k"], `+each("longSum", "longMin", "longMax")), input...)
	requireAnswer(t, `
		k VARCHAR | floatSum FLOAT | floatMin FLOAT | floatMax FLOAT
		a         | -0.75          | -2.5           | 1.75
		b         | NULL           | NULL           | NULL
		c         | 16777216       | 16777216       | 16777216
		d         | NaN            | NaN            | NaN`,
		onT(`"dimensions": ["k"], `+each("floatSum", "floatMin", "floatMax")), input...)
	requireAnswer(t, `
		k VARCHAR | doubleSum DOUBLE | doubleMin DOUBLE | doubleMax DOUBLE | doubleMean DOUBLE
		a         | -0.75            | -2.5             | 1.75             | -0.375
		b         | NULL             | NULL             | NULL             | 0
		c         | 16777217         | 16777217         | 16777217         | 16777217
		d         | NaN              | NaN              | NaN              | NaN`,
		onT(`"dimensions": ["k"], `+each("doubleSum", "doubleMin", "doubleMax", "doubleMean")), input...)
}

func TestFoldsThatEndWhereTheyStartAreNotNull(t *testing.T) {
	requireAnswer(t, `
		k VARCHAR | longSum BIGINT       | longMin BIGINT       | longMax BIGINT       | doubleMin DOUBLE | doubleMax DOUBLE
		a         | 0                    | -1                   | 1                    | -1               | 1
		b         | 9223372036854775807  | 9223372036854775807  | 9223372036854775807  | +Inf             | +Inf
		c         | -9223372036854775808 | -9223372036854775808 | -9223372036854775808 | -Inf             | -Inf`,
		onT(`"dimensions": ["k"], `+each("longSum", "longMin", "longMax", "doubleMin", "doubleMax")),
		"k VARCHAR | x DOUBLE\n a | 1\n b | +Inf\n a | -1\n c | -Inf")
}

func TestFoldsTakeEveryValueOfAList(t *testing.T) {
	requireAnswer(t, "longSum BIGINT | doubleMean DOUBLE\n 9 | 3", onT(each("longSum", "doubleMean")),
		`x ARRAY<VARCHAR>
		["1", "3", NULL]
		NULL
		[word, "5"]`)
}

func TestFoldOfAnExpression(t *testing.T) {
	requireAnswer(t, "s BIGINT\n 14", onT(`"aggregations": [{"type": "longSum", "name": "s", "expression": "x * x"}]`),
		"x INT\n 1\n 2\n 3")
}

func TestFirstAndLastGoByTimeThenByRow(t *testing.T) {
	input := []string{
		"__time BIGINT | k VARCHAR | x DOUBLE\n 5 | a | 1.5\n 2 | a | 2.5\n 1 | b | NULL\n 2 | b | 8",
		"__time BIGINT | k VARCHAR | x DOUBLE\n 2 | a | 3.5\n 5 | a | 4.5\n 3 | b | NULL",
	}
	for kind, want := range map[string]string{
		"long":   "longFirst BIGINT | longLast BIGINT | longAny BIGINT\n a | 2 | 4 | 1\n b | NULL | NULL | 8",
		"float":  "floatFirst FLOAT | floatLast FLOAT | floatAny FLOAT\n a | 2.5 | 4.5 | 1.5\n b | NULL | NULL | 8",
		"double": "doubleFirst DOUBLE | doubleLast DOUBLE | doubleAny DOUBLE\n a | 2.5 | 4.5 | 1.5\n b | NULL | NULL | 8",
		"string": "stringFirst VARCHAR | stringLast VARCHAR | stringAny VARCHAR\n a | 2.5 | 4.5 | 1.5\n b | NULL | NULL | 8.0",
	} {
		requireAnswer(t, "k VARCHAR | "+want, onT(`"dimensions": ["k"], `+each(kind+"First", kind+"Last", kind+"Any")), input...)
	}
}

func TestLastByAnotherTimeColumn(t *testing.T) {
	requireAnswer(t, "x BIGINT\n 1",
		onT(`"aggregations": [{"type": "longLast", "name": "x", "fieldName": "x", "timeColumn": "version"}]`),
		"version INT | x INT\n 9 | 1\n 3 | 2\n NULL | 3")
}

func TestStringAggregatorsCutAndSpellLists(t *testing.T) {
	requireAnswer(t, `
		cut VARCHAR | list VARCHAR | head VARCHAR | number BIGINT
		"aé"        | "[7, null]"  | "7"          | NULL`,
		onT(`"aggregations": [
			{"type": "stringFirst", "name": "cut", "fieldName": "s", "maxStringBytes": 4},
			{"type": "stringAny", "name": "list", "fieldName": "l"},
			{"type": "stringAny", "name": "head", "fieldName": "l", "aggregateMultipleValues": false},
			{"type": "longFirst", "name": "number", "fieldName": "l"}]`),
		`s VARCHAR | l ARRAY<VARCHAR>
		"aéé"      | ["7", NULL]`)
}

func TestGroupingMarksWhatASubtotalLeavesOut(t *testing.T) {
	requireAnswer(t, `
		x VARCHAR | y VARCHAR | g BIGINT | n BIGINT
		p         | u         | 0        | 1
		p         | w         | 0        | 0
		p         | NULL      | 1        | 1
		NULL      | NULL      | 3        | 1`,
		onT(`"dimensions": [{"type": "default", "dimension": "a", "outputName": "x"}, {"type": "default", "dimension": "b", "outputName": "y"}],
			"subtotalsSpec": [["y", "x"], ["x"], []],
			"aggregations": [
				{"type": "grouping", "name": "g", "groupings": ["a", "b"]},
				{"type": "filtered", "filter": {"type": "selector", "dimension": "b", "value": "u"}, "aggregator": {"type": "count", "name": "n"}}]`),
		"a VARCHAR | b VARCHAR\n p | u\n p | w")
}

func TestNoRowsStillGiveASummary(t *testing.T) {
	q := onT(`"filter": {"type": "false"}, ` + each("count", "longSum", "doubleMean", "stringLast"))
	requireAnswer(t, "count BIGINT | longSum BIGINT | doubleMean DOUBLE | stringLast VARCHAR\n 0 | NULL | 0 | NULL", q, "x INT\n 1", "x INT")
	requireAnswer(t, "n BIGINT\n 0\n 0", onT(`"subtotalsSpec": [[], []], `+count), "x INT")
	requireAnswer(t, "x VARCHAR | n BIGINT", onT(`"dimensions": ["x"], `+count), "x INT")
}

func TestNumericFirstRanksFiniteNumbersHighest(t *testing.T) {
	requireAnswer(t, `
		k VARCHAR | doubleMax DOUBLE | p DOUBLE
		d         | -5               | -5
		b         | NaN              | NaN
		a         | +Inf             | +Inf
		c         | -Inf             | -Inf`,
		onT(`"dimensions": ["k"], `+each("doubleMax")+`,
			"postAggregations": [{"type": "expression", "name": "p", "expression": "doubleMax", "ordering": "numericFirst"}],
			"limitSpec": {"type": "default", "columns": [{"dimension": "p", "direction": "descending"}]}`),
		"k VARCHAR | x DOUBLE\n a | +Inf\n b | NaN\n c | -Inf\n d | -5")
}
