package query

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The sketch aggregators and post-aggregators that [Parse] knows.
var (
	sketchAggregators = []Aggregator{
		TupleSketch{}, FilteredTupleSketch{}, ThetaSketch{}, HLLSketchBuild{}, HLLSketchMerge{}, KLLSketch{},
	}
	sketchPostAggregators = []PostAggregator{
		TupleEstimate{},
		TupleNumEntries{},
		TupleMeans{},
		TupleVariances{},
		TupleSums{},
		TupleBase64{},
		TupleString{},
		TupleBounds{},
		TupleFilter{},
		TupleCollapse{},
		TupleSetOp{},
		TupleTTest{},
		TupleConstant{},
		TupleQuantiles{},
		ThetaEstimate{},
		ThetaSetOp{},
		ThetaConstant{},
		ThetaString{},
		HLLEstimate{},
		HLLBounds{},
		HLLUnion{},
		HLLString{},
		KLLQuantile{},
		KLLQuantiles{},
		KLLRank{},
		KLLCDF{},
		KLLHistogram{},
		KLLString{},
		ClassicQuantile{},
		ClassicQuantiles{},
		ClassicRank{},
		ClassicCDF{},
		ClassicHistogram{},
		ClassicString{},
	}
)

// plainMetricFilter sheds the functions that read and write a [MetricFilter].
type plainMetricFilter MetricFilter

// sketchShortForms reads a metric filter, which may be a bare filter.
func (p *parser) sketchShortForms() *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(dec *jsontext.Decoder, out *MetricFilter) error {
		if p.typeAhead(dec) != "" {
			return json.UnmarshalDecode(dec, &out.Filter)
		}
		err := json.UnmarshalDecode(dec, (*plainMetricFilter)(out))
		if err == nil && out.Filter != nil && out.MetricColumn == "" {
			return errors.New(`want a "metricColumn" beside the "filter", or the bare filter to count rows`)
		}
		return err
	})
}

func writeMetricFilter(enc *jsontext.Encoder, m MetricFilter) error {
	if m.MetricColumn == "" {
		return json.MarshalEncode(enc, &m.Filter)
	}
	return json.MarshalEncode(enc, (*plainMetricFilter)(&m))
}

// PostAggregator implements [PostAggregator].
func (p TupleEstimate) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToEstimate", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleNumEntries) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToNumEntries", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleMeans) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToMeans", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleVariances) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToVariances", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleSums) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToMetricsSumEstimate", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleBase64) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToBase64String", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleString) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToString", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleBounds) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToEstimateAndBounds", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleFilter) PostAggregator() (typ, name string) {
	return "arrayOfDoublesFilterExpression", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleCollapse) PostAggregator() (typ, name string) {
	return "arrayOfDoublesCollapseExpression", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleSetOp) PostAggregator() (typ, name string) { return "arrayOfDoublesSketchSetOp", p.Name }

// PostAggregator implements [PostAggregator].
func (p TupleTTest) PostAggregator() (typ, name string) { return "arrayOfDoublesSketchTTest", p.Name }

// PostAggregator implements [PostAggregator].
func (p TupleConstant) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchConstant", p.Name
}

// PostAggregator implements [PostAggregator].
func (p TupleQuantiles) PostAggregator() (typ, name string) {
	return "arrayOfDoublesSketchToQuantilesSketch", p.Name
}

// PostAggregator implements [PostAggregator].
func (p ThetaEstimate) PostAggregator() (typ, name string) { return "thetaSketchEstimate", p.Name }

// PostAggregator implements [PostAggregator].
func (p ThetaSetOp) PostAggregator() (typ, name string) { return "thetaSketchSetOp", p.Name }

// PostAggregator implements [PostAggregator].
func (p ThetaConstant) PostAggregator() (typ, name string) { return "thetaSketchConstant", p.Name }

// PostAggregator implements [PostAggregator].
func (p ThetaString) PostAggregator() (typ, name string) { return "thetaSketchToString", p.Name }

// PostAggregator implements [PostAggregator].
func (p HLLEstimate) PostAggregator() (typ, name string) { return "HLLSketchEstimate", p.Name }

// PostAggregator implements [PostAggregator].
func (p HLLBounds) PostAggregator() (typ, name string) {
	return "HLLSketchEstimateWithBounds", p.Name
}

// PostAggregator implements [PostAggregator].
func (p HLLUnion) PostAggregator() (typ, name string) { return "HLLSketchUnion", p.Name }

// PostAggregator implements [PostAggregator].
func (p HLLString) PostAggregator() (typ, name string) { return "HLLSketchToString", p.Name }

// PostAggregator implements [PostAggregator].
func (p KLLQuantile) PostAggregator() (typ, name string) {
	return "KllDoublesSketchToQuantile", p.Name
}

// PostAggregator implements [PostAggregator].
func (p KLLQuantiles) PostAggregator() (typ, name string) {
	return "KllDoublesSketchToQuantiles", p.Name
}

// PostAggregator implements [PostAggregator].
func (p KLLRank) PostAggregator() (typ, name string) { return "KllDoublesSketchToRank", p.Name }

// PostAggregator implements [PostAggregator].
func (p KLLCDF) PostAggregator() (typ, name string) { return "KllDoublesSketchToCDF", p.Name }

// PostAggregator implements [PostAggregator].
func (p KLLHistogram) PostAggregator() (typ, name string) {
	return "KllDoublesSketchToHistogram", p.Name
}

// PostAggregator implements [PostAggregator].
func (p KLLString) PostAggregator() (typ, name string) { return "KllDoublesSketchToString", p.Name }

// PostAggregator implements [PostAggregator].
func (p ClassicQuantile) PostAggregator() (typ, name string) {
	return "quantilesDoublesSketchToQuantile", p.Name
}

// PostAggregator implements [PostAggregator].
func (p ClassicQuantiles) PostAggregator() (typ, name string) {
	return "quantilesDoublesSketchToQuantiles", p.Name
}

// PostAggregator implements [PostAggregator].
func (p ClassicRank) PostAggregator() (typ, name string) {
	return "quantilesDoublesSketchToRank", p.Name
}

// PostAggregator implements [PostAggregator].
func (p ClassicCDF) PostAggregator() (typ, name string) {
	return "quantilesDoublesSketchToCDF", p.Name
}

// PostAggregator implements [PostAggregator].
func (p ClassicHistogram) PostAggregator() (typ, name string) {
	return "quantilesDoublesSketchToHistogram", p.Name
}

// PostAggregator implements [PostAggregator].
func (p ClassicString) PostAggregator() (typ, name string) {
	return "quantilesDoublesSketchToString", p.Name
}
