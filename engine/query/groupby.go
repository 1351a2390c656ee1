package query

import "time"

// TimeColumn is the name under which a query sees each row's time.
const TimeColumn = "__time"

// GroupBy is a groupBy query. Its steps run in this order: intervals and
// filter, grouping, post-aggregators, subtotals, having, sort, offset, limit.
type GroupBy struct {
	DataSource DataSource `json:"dataSource,omitzero"`
	// Intervals keeps the rows whose time is in one of them. Nil keeps all.
	Intervals Intervals `json:"intervals,omitzero"`
	// Granularity buckets the rows by time. Nil is [All].
	Granularity      Granularity      `json:"granularity,omitzero"`
	VirtualColumns   []VirtualColumn  `json:"virtualColumns,omitzero"`
	Filter           Filter           `json:"filter,omitzero"`
	Dimensions       []Dimension      `json:"dimensions,omitzero"`
	Aggregations     []Aggregator     `json:"aggregations,omitzero"`
	PostAggregations []PostAggregator `json:"postAggregations,omitzero"`
	// SubtotalsSpec groups the result again by each list of dimension output
	// names in turn.
	SubtotalsSpec [][]string `json:"subtotalsSpec,omitzero"`
	Having        Having     `json:"having,omitzero"`
	LimitSpec     LimitSpec  `json:"limitSpec,omitzero"`
	Context       Context    `json:"context,omitzero"`
}

// A DataSource is what a query reads: a [Table] or a [Subquery].
type DataSource interface{ dataSourceType() string }

// Table names a table.
type Table string

// Subquery reads the result of another query.
type Subquery struct {
	Query *GroupBy `json:"query" query:"required"`
}

func (Table) dataSourceType() string    { return "table" }
func (Subquery) dataSourceType() string { return "query" }

// Intervals lists ISO-8601 intervals, such as "2024-03-01/2024-04" or
// "2024-03-01T09:00Z/PT1H". Each includes its start and excludes its end.
type Intervals []string

// Between returns the one interval from start to end, in whole milliseconds.
func Between(start, end time.Time) Intervals {
	const layout = "2006-01-02T15:04:05.000Z"
	return Intervals{start.UTC().Format(layout) + "/" + end.UTC().Format(layout)}
}

// A VirtualColumn is a column computed from others: an [ExpressionColumn].
// It hides an input column of the same name.
type VirtualColumn interface {
	virtualColumnType() string
	columnName() string
}

// ExpressionColumn is the value of an expression, which may read other
// virtual columns.
type ExpressionColumn struct {
	Name       string `json:"name"       query:"required"`
	Expression string `json:"expression" query:"required"`
	// OutputType matters only where the expression's own type is unknown.
	OutputType Type `json:"outputType,omitzero"`
}

func (ExpressionColumn) virtualColumnType() string { return "expression" }
func (c ExpressionColumn) columnName() string      { return c.Name }

// LimitSpec sorts and cuts the result. Its zero value does neither.
type LimitSpec struct {
	// Columns sort the rows within each time bucket.
	Columns []OrderBy `json:"columns,omitzero"`
	Offset  int       `json:"offset,omitzero"`
	Limit   Positive  `json:"limit,omitzero"`
}

// OrderBy is one sort key.
type OrderBy struct {
	// Dimension names any output column, not only a dimension.
	Dimension string    `json:"dimension" query:"required"`
	Direction Direction `json:"direction,omitzero"`
	// DimensionOrder applies to dimensions only. It is [Lexicographic] by
	// default, even for numbers.
	DimensionOrder Ordering `json:"dimensionOrder,omitzero"`
}

// Positive is a count that is at least 1 when given. Zero means not given,
// and is an error only when JSON spells it out.
type Positive int
