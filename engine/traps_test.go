package engine_test

import "testing"

const (
	count = `"aggregations": [{"type": "count", "name": "n"}]`
	sumV  = `"aggregations": [{"type": "longSum", "name": "v", "fieldName": "v"}]`
)

func TestNullAndEmptyKeysStayApart(t *testing.T) {
	requireAnswer(t, `
		k VARCHAR | n BIGINT
		NULL      | 2
		""        | 1
		a         | 1
		b         | 1`,
		onT(`"dimensions": ["k"], `+count),
		"k VARCHAR\n a\n NULL\n b\n NULL\n \"\"")
}

func TestStringsGroupedAsLongs(t *testing.T) {
	requireAnswer(t, `
		k BIGINT | n BIGINT
		7        | 2
		10       | 1`,
		onT(`"dimensions": [{"type": "default", "dimension": "k", "outputType": "LONG"}], `+count),
		"k VARCHAR\n 7\n 10", "k VARCHAR\n 07")
}

func TestPushedDownLimitKeepsTimeFirst(t *testing.T) {
	requireAnswer(t, `
		__time TIMESTAMP     | k VARCHAR | v BIGINT
		1970-01-01T00:00:00Z | b         | 5
		1970-01-01T01:00:00Z | a         | 2`,
		onT(`"granularity": "hour", "dimensions": ["k"], "limitSpec": {"type": "default", "columns": ["k"], "limit": 2}, `+sumV),
		"__time BIGINT | k VARCHAR | v INT\n 0 | b | 1\n 3600000 | a | 2",
		"__time BIGINT | k VARCHAR | v INT\n 0 | b | 4")
}

func TestPushedDownLimitSortsOtherKeysByType(t *testing.T) {
	requireAnswer(t, `
		k VARCHAR | n BIGINT | v BIGINT
		a         | 9        | 1
		a         | 10       | 6`,
		onT(`"dimensions": ["k", {"type": "default", "dimension": "n", "outputType": "LONG"}],
			"limitSpec": {"type": "default", "columns": ["k"], "limit": 10}, `+sumV),
		"k VARCHAR | n INT | v INT\n a | 9 | 1\n a | 10 | 2",
		"k VARCHAR | n INT | v INT\n a | 10 | 4")
}

func TestLimitIsNotPushedBelowHaving(t *testing.T) {
	requireAnswer(t, "k VARCHAR | v BIGINT\n c | 9",
		onT(`"dimensions": ["k"], "having": {"type": "greaterThan", "aggregation": "v", "value": 5},
			"limitSpec": {"type": "default", "columns": ["k"], "limit": 1}, `+sumV),
		"k VARCHAR | v INT\n a | 1\n b | 1\n c | 9")
}

func TestEmptyMultiValueCellGroupsAsNull(t *testing.T) {
	requireAnswer(t, "tag VARCHAR | v BIGINT\n NULL | 2\n x | 1",
		onT(`"dimensions": ["tag"], `+sumV),
		"tag ARRAY<VARCHAR> | v INT\n [x] | 1\n [] | 2")
}

func TestSubtotalOnALaterDimension(t *testing.T) {
	requireAnswer(t, `
		a VARCHAR | b VARCHAR | n BIGINT
		NULL      | u         | 2
		NULL      | w         | 2`,
		onT(`"dimensions": ["a", "b"], "subtotalsSpec": [["b"]], `+count),
		"a VARCHAR | b VARCHAR\n p | u\n p | w\n q | u\n q | w")
}
