package query

// A Having keeps or drops each row of the result. Unlike a [Filter] it is
// two-valued: a comparison with null is false, so its negation is true.
type Having interface{ havingType() string }

// HavingAnd keeps a row that all its members keep.
type HavingAnd []Having

// HavingOr keeps a row that any of its members keeps.
type HavingOr []Having

// HavingNot keeps the rows that HavingSpec drops.
type HavingNot struct {
	HavingSpec Having `json:"havingSpec" query:"required"`
}

// HavingGreaterThan keeps a row whose column is above the number Value.
type HavingGreaterThan struct {
	Aggregation string `json:"aggregation" query:"required"`
	Value       any    `json:"value"`
}

// HavingLessThan keeps a row whose column is below the number Value.
type HavingLessThan struct {
	Aggregation string `json:"aggregation" query:"required"`
	Value       any    `json:"value"`
}

// HavingEqualTo keeps a row whose column is the number Value, or is null if
// Value is nil.
type HavingEqualTo struct {
	Aggregation string `json:"aggregation" query:"required"`
	Value       any    `json:"value"`
}

// HavingDimSelector keeps a row whose dimension has the text of Value. It
// treats null and "" alike.
type HavingDimSelector struct {
	Dimension    string     `json:"dimension" query:"required"`
	Value        any        `json:"value"`
	ExtractionFn Extraction `json:"extractionFn,omitzero"`
}

// HavingFilter keeps a row for which Filter is true.
type HavingFilter struct {
	Filter Filter `json:"filter" query:"required"`
	// Finalize is passed on to Druid. Our filter always sees finalised values.
	Finalize *bool `json:"finalize,omitzero"`
}

// HavingAlways keeps every row.
type HavingAlways struct{}

// HavingNever keeps no row.
type HavingNever struct{}

func (HavingAnd) havingType() string         { return "and" }
func (HavingOr) havingType() string          { return "or" }
func (HavingNot) havingType() string         { return "not" }
func (HavingGreaterThan) havingType() string { return "greaterThan" }
func (HavingLessThan) havingType() string    { return "lessThan" }
func (HavingEqualTo) havingType() string     { return "equalTo" }
func (HavingDimSelector) havingType() string { return "dimSelector" }
func (HavingFilter) havingType() string      { return "filter" }
func (HavingAlways) havingType() string      { return "always" }
func (HavingNever) havingType() string       { return "never" }
