package query

import "github.com/go-json-experiment/json"

// The sketch aggregators and post-aggregators that [Parse] knows.
var (
	sketchAggregators     = []Aggregator{}
	sketchPostAggregators = []PostAggregator{}
)

// sketchShortForms reads the spellings that only sketches allow.
func (p *parser) sketchShortForms() *json.Unmarshalers { return nil }
