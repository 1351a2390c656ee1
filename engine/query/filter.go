package query

// A Filter is true, false or unknown for a row, as in SQL, and only true keeps
// it. Testing null is unknown unless a filter says otherwise. A row with
// several values matches if any does, and one with none counts as null.
type Filter interface{ filterType() string }

// And is true if all its filters are.
type And []Filter

// Or is true if any of its filters is.
type Or []Filter

// Not swaps true and false, and leaves unknown.
type Not struct {
	Field Filter `json:"field" query:"required"`
}

// IsTrue is true where Field is true, and otherwise false.
type IsTrue struct {
	Field Filter `json:"field" query:"required"`
}

// IsFalse is true where Field is false, and otherwise false.
type IsFalse struct {
	Field Filter `json:"field" query:"required"`
}

// True keeps every row.
type True struct{}

// False keeps no row.
type False struct{}

// Null is true for null and false for any other value.
type Null struct {
	Column string `json:"column" query:"required"`
}

// Selector matches one value, which it converts to the column's type. A nil
// Value makes it [Null].
type Selector struct {
	Dimension    string     `json:"dimension" query:"required"`
	Value        any        `json:"value"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
}

// ExtractionFilter is Druid's older spelling of a [Selector] with a function.
type ExtractionFilter struct {
	Dimension    string     `json:"dimension" query:"required"`
	Value        any        `json:"value"`
	ExtractionFn Extraction `json:"extractionFn" query:"required"`
}

// Equals matches one value, which may be an array and may not be nil. With a
// numeric type it parses a string column.
type Equals struct {
	Column         string `json:"column"         query:"required"`
	MatchValueType Type   `json:"matchValueType" query:"required"`
	MatchValue     any    `json:"matchValue"     query:"required"`
}

// In matches any of Values, as [Selector] does. Listing nil matches null.
type In struct {
	Dimension    string     `json:"dimension" query:"required"`
	Values       []any      `json:"values"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
}

// InType matches any of Values, as [Equals] does. Listing nil matches null.
type InType struct {
	Column         string `json:"column"         query:"required"`
	MatchValueType Type   `json:"matchValueType" query:"required"`
	Values         []any  `json:"values,omitzero"`
	// SortedValues stands in for Values in the queries that Druid writes.
	SortedValues []any `json:"sortedValues,omitzero"`
}

// Range matches values between two ends, which it includes unless they are
// open. A nil end is unbounded.
type Range struct {
	Column         string `json:"column"         query:"required"`
	MatchValueType Type   `json:"matchValueType" query:"required"`
	Lower          any    `json:"lower,omitzero"`
	Upper          any    `json:"upper,omitzero"`
	LowerOpen      bool   `json:"lowerOpen,omitzero"`
	UpperOpen      bool   `json:"upperOpen,omitzero"`
}

// Bound is the older [Range], which compares text by an ordering. A null
// string is below every other, so it passes a Bound with no lower end.
type Bound struct {
	Dimension    string     `json:"dimension" query:"required"`
	Lower        any        `json:"lower,omitzero"`
	Upper        any        `json:"upper,omitzero"`
	LowerStrict  bool       `json:"lowerStrict,omitzero"`
	UpperStrict  bool       `json:"upperStrict,omitzero"`
	Ordering     Ordering   `json:"ordering,omitzero"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
	// AlphaNumeric is Druid's older spelling of the [Alphanumeric] ordering.
	AlphaNumeric bool `json:"alphaNumeric,omitzero"`
}

// IntervalFilter matches epoch milliseconds in one of Intervals.
type IntervalFilter struct {
	Dimension    string     `json:"dimension" query:"required"`
	Intervals    Intervals  `json:"intervals"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
}

// Like matches the whole of a value against an SQL pattern of % and _.
type Like struct {
	Dimension    string     `json:"dimension" query:"required"`
	Pattern      string     `json:"pattern"`
	Escape       string     `json:"escape,omitzero"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
}

// Regex matches a value in which Pattern finds a match.
type Regex struct {
	Dimension    string     `json:"dimension" query:"required"`
	Pattern      string     `json:"pattern"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
}

// Search matches a value that Query accepts.
type Search struct {
	Dimension    string     `json:"dimension" query:"required"`
	Query        SearchSpec `json:"query"     query:"required"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
}

// ColumnComparison matches a row in which every two of its dimensions share a
// value, as text. Null equals null, and it is never unknown.
type ColumnComparison []Dimension

// ArrayContainsElement matches an array that holds a value, which may be nil.
// A scalar column counts as an array of one.
type ArrayContainsElement struct {
	Column                string `json:"column"                query:"required"`
	ElementMatchValueType Type   `json:"elementMatchValueType" query:"required"`
	ElementMatchValue     any    `json:"elementMatchValue"`
}

// ExpressionFilter matches where an expression gives a number above 0 or the
// text "true".
type ExpressionFilter struct {
	Expression string `json:"expression" query:"required"`
}

func (And) filterType() string                  { return "and" }
func (Or) filterType() string                   { return "or" }
func (Not) filterType() string                  { return "not" }
func (IsTrue) filterType() string               { return "istrue" }
func (IsFalse) filterType() string              { return "isfalse" }
func (True) filterType() string                 { return "true" }
func (False) filterType() string                { return "false" }
func (Null) filterType() string                 { return "null" }
func (Selector) filterType() string             { return "selector" }
func (ExtractionFilter) filterType() string     { return "extraction" }
func (Equals) filterType() string               { return "equals" }
func (In) filterType() string                   { return "in" }
func (InType) filterType() string               { return "inType" }
func (Range) filterType() string                { return "range" }
func (Bound) filterType() string                { return "bound" }
func (IntervalFilter) filterType() string       { return "interval" }
func (Like) filterType() string                 { return "like" }
func (Regex) filterType() string                { return "regex" }
func (Search) filterType() string               { return "search" }
func (ColumnComparison) filterType() string     { return "columnComparison" }
func (ArrayContainsElement) filterType() string { return "arrayContainsElement" }
func (ExpressionFilter) filterType() string     { return "expression" }
