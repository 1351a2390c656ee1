package query

import "cmp"

// A Dimension is a grouping key. A row with several values joins one group
// for each, unless the output type is an array.
type Dimension interface {
	// Input returns the name of the column that the dimension reads.
	Input() string
	// Output returns the name and type of its column in the result.
	Output() (string, Type)
	dimensionType() string
}

// Dimensions returns a [DefaultDimension] for each of the named columns.
func Dimensions(columns ...string) []Dimension {
	dims := make([]Dimension, len(columns))
	for i, column := range columns {
		dims[i] = DefaultDimension{Dimension: column}
	}
	return dims
}

// DefaultDimension groups by a column. JSON may give it as a bare name.
type DefaultDimension struct {
	Dimension string `json:"dimension" query:"required"`
	// OutputName is Dimension by default.
	OutputName string `json:"outputName,omitzero"`
	// OutputType is [String] by default, even for a numeric column.
	OutputType Type `json:"outputType,omitzero"`
}

// ExtractionDimension groups by a function of a column's text.
type ExtractionDimension struct {
	Dimension    string     `json:"dimension" query:"required"`
	OutputName   string     `json:"outputName,omitzero"`
	OutputType   Type       `json:"outputType,omitzero"`
	ExtractionFn Extraction `json:"extractionFn" query:"required"`
}

// ListFiltered keeps those of a dimension's values that are listed. As with
// the other filtered dimensions, a row left with none groups as null.
type ListFiltered struct {
	Delegate Dimension `json:"delegate" query:"required"`
	Values   []any     `json:"values"`
	// IsWhitelist is true by default. When false, listed values are dropped.
	IsWhitelist *bool `json:"isWhitelist,omitzero"`
}

// RegexFiltered keeps those of a dimension's values that Pattern matches whole.
type RegexFiltered struct {
	Delegate Dimension `json:"delegate" query:"required"`
	Pattern  string    `json:"pattern"`
}

// PrefixFiltered keeps those of a dimension's values that start with Prefix.
type PrefixFiltered struct {
	Delegate Dimension `json:"delegate" query:"required"`
	Prefix   string    `json:"prefix"`
}

// Input implements [Dimension].
func (d DefaultDimension) Input() string { return d.Dimension }

// Output implements [Dimension].
func (d DefaultDimension) Output() (string, Type) {
	return cmp.Or(d.OutputName, d.Dimension), cmp.Or(d.OutputType, String)
}

// Input implements [Dimension].
func (d ExtractionDimension) Input() string { return d.Dimension }

// Output implements [Dimension].
func (d ExtractionDimension) Output() (string, Type) {
	return cmp.Or(d.OutputName, d.Dimension), cmp.Or(d.OutputType, String)
}

// Input implements [Dimension].
func (d ListFiltered) Input() string { return d.Delegate.Input() }

// Output implements [Dimension].
func (d ListFiltered) Output() (string, Type) { return d.Delegate.Output() }

// Input implements [Dimension].
func (d RegexFiltered) Input() string { return d.Delegate.Input() }

// Output implements [Dimension].
func (d RegexFiltered) Output() (string, Type) { return d.Delegate.Output() }

// Input implements [Dimension].
func (d PrefixFiltered) Input() string { return d.Delegate.Input() }

// Output implements [Dimension].
func (d PrefixFiltered) Output() (string, Type) { return d.Delegate.Output() }

func (DefaultDimension) dimensionType() string    { return "default" }
func (ExtractionDimension) dimensionType() string { return "extraction" }
func (ListFiltered) dimensionType() string        { return "listFiltered" }
func (RegexFiltered) dimensionType() string       { return "regexFiltered" }
func (PrefixFiltered) dimensionType() string      { return "prefixFiltered" }
