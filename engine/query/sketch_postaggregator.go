package query

// SketchField holds the fields of a post-aggregator that reads one sketch.
// Field is a [FieldAccess] to a sketch aggregator, or a post-aggregator that
// gives a sketch.
type SketchField struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
}

// Post-aggregators that read one sketch and have no settings.
type (
	// TupleEstimate is a tuple sketch's estimate of its distinct keys.
	TupleEstimate SketchField
	// TupleNumEntries is the number of keys that a tuple sketch retains.
	TupleNumEntries SketchField
	// TupleMeans is the mean of each column over the retained keys.
	TupleMeans SketchField
	// TupleVariances is the sample variance of each column over the retained keys.
	TupleVariances SketchField
	// TupleSums is the estimated sum of each column over all keys.
	TupleSums SketchField
	// TupleBase64 is a serialised tuple sketch as text.
	TupleBase64 SketchField
	// TupleString is a summary of a tuple sketch.
	TupleString SketchField
	// ThetaString is a summary of a theta sketch.
	ThetaString SketchField
	// HLLString is a summary of an HLL sketch.
	HLLString SketchField
	// KLLString is a summary of a KLL sketch.
	KLLString SketchField
)

// TupleBounds is [estimate, lower, upper] for a tuple sketch's distinct keys.
type TupleBounds struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	// NumStdDevs is 1, the default, 2 or 3.
	NumStdDevs Positive `json:"numStdDevs,omitzero"`
}

// TupleFilter is the tuple sketch of the keys for which Expression is true.
// It keeps theta, so its estimate is an unbiased count of all such keys.
type TupleFilter struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	// Expression reads a key's sums as $0, $1 and so on, and the other columns
	// of the result row by name.
	Expression string `json:"expression" query:"required"`
	// NominalEntries must be a power of two, and has no effect.
	NominalEntries Positive `json:"nominalEntries,omitzero"`
}

// TupleCollapse is the tuple sketch of width 1 in which each key has the value
// of Expression, or 0 if that is null.
type TupleCollapse TupleFilter

// SetOp is an operation on sets of keys.
type SetOp string

// The set operations.
const (
	SetUnion     SetOp = "UNION"
	SetIntersect SetOp = "INTERSECT"
	SetNot       SetOp = "NOT" // the first without the others
)

// TupleSetOp combines two or more tuple sketches. A union or intersection adds
// the sums of shared keys.
type TupleSetOp struct {
	Name      string           `json:"name,omitzero"`
	Operation SetOp            `json:"operation" query:"required"`
	Fields    []PostAggregator `json:"fields"    query:"required"`
	// NominalEntries is the most keys that a union retains, by default 4096.
	NominalEntries Positive `json:"nominalEntries,omitzero"`
	// NumberOfValues is the width that a union demands, by default 1.
	NumberOfValues Positive `json:"numberOfValues,omitzero"`
}

// TupleTTest is, for each column, the two-sided p-value of Welch's test that
// two tuple sketches have the same mean.
type TupleTTest struct {
	Name   string           `json:"name,omitzero"`
	Fields []PostAggregator `json:"fields" query:"required"`
}

// TupleConstant is a stored tuple sketch.
type TupleConstant struct {
	Name string `json:"name,omitzero"`
	// Value is base64.
	Value string `json:"value" query:"required"`
}

// TupleQuantiles is a quantiles sketch of one column of a tuple sketch. Here
// that is a KLL sketch; Druid's is a classic one, which only [ClassicQuantiles]
// and its like can read.
type TupleQuantiles struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	// Column counts from 1, the default.
	Column Positive `json:"column,omitzero"`
	// K sets the size and accuracy: a power of two from 2 to 32768, by default 128.
	K Positive `json:"k,omitzero"`
}

// ThetaEstimate is a theta sketch's estimate of its distinct keys.
type ThetaEstimate struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	// ErrorBoundsStdDev is as in [ThetaSketch].
	ErrorBoundsStdDev Positive `json:"errorBoundsStdDev,omitzero"`
}

// ThetaSetOp combines two or more theta sketches.
type ThetaSetOp struct {
	Name   string           `json:"name,omitzero"`
	Func   SetOp            `json:"func"   query:"required"`
	Fields []PostAggregator `json:"fields" query:"required"`
	// Size is the most keys that a union retains, by default 16384.
	Size Positive `json:"size,omitzero"`
}

// ThetaConstant is a stored theta sketch.
type ThetaConstant TupleConstant

// HLLEstimate is an HLL sketch's estimate of its distinct keys.
type HLLEstimate struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	// Round makes the estimate a whole number.
	Round bool `json:"round,omitzero"`
}

// HLLBounds is [estimate, lower, upper] for an HLL sketch's distinct keys.
type HLLBounds struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	// NumStdDev is 1, the default, 2 or 3.
	NumStdDev Positive `json:"numStdDev,omitzero"`
}

// HLLUnion is the union of HLL sketches.
type HLLUnion struct {
	Name   string           `json:"name,omitzero"`
	Fields []PostAggregator `json:"fields" query:"required"`
	// LgK and TgtHLLType are as in [HLLSketchBuild].
	LgK        Positive `json:"lgK,omitzero"`
	TgtHLLType string   `json:"tgtHllType,omitzero"`
}

// KLLQuantile is the value at a Fraction, from 0 to 1, of a KLL sketch's sorted
// stream. An empty sketch gives NaN, here and in the other KLL post-aggregators.
type KLLQuantile struct {
	Name     string         `json:"name,omitzero"`
	Field    PostAggregator `json:"field" query:"required"`
	Fraction float64        `json:"fraction"`
}

// KLLQuantiles is a [KLLQuantile] for each of Fractions.
type KLLQuantiles struct {
	Name      string         `json:"name,omitzero"`
	Field     PostAggregator `json:"field"     query:"required"`
	Fractions []float64      `json:"fractions" query:"required"`
}

// KLLRank is the fraction of a KLL sketch's stream that is at or below Value.
type KLLRank struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	Value float64        `json:"value"`
}

// KLLCDF is a [KLLRank] for each of the ascending SplitPoints, and then 1.
type KLLCDF struct {
	Name        string         `json:"name,omitzero"`
	Field       PostAggregator `json:"field"       query:"required"`
	SplitPoints []float64      `json:"splitPoints" query:"required"`
}

// KLLHistogram is how many of a KLL sketch's values fall in each bin.
type KLLHistogram struct {
	Name  string         `json:"name,omitzero"`
	Field PostAggregator `json:"field" query:"required"`
	// SplitPoints ascend, and divide the bins. Without them, there are NumBins
	// of equal width from the minimum to the maximum, by default 10.
	SplitPoints []float64 `json:"splitPoints,omitzero"`
	NumBins     Positive  `json:"numBins,omitzero"`
}

// Druid's post-aggregators for the classic sketch of a [TupleQuantiles].
type (
	// ClassicQuantile is as [KLLQuantile].
	ClassicQuantile KLLQuantile
	// ClassicQuantiles is as [KLLQuantiles].
	ClassicQuantiles KLLQuantiles
	// ClassicRank is as [KLLRank].
	ClassicRank KLLRank
	// ClassicCDF is as [KLLCDF].
	ClassicCDF KLLCDF
	// ClassicHistogram is as [KLLHistogram].
	ClassicHistogram KLLHistogram
	// ClassicString is as [KLLString].
	ClassicString SketchField
)
