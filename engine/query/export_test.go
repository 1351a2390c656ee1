package query

import (
	"iter"
	"reflect"
)

// Members yields the "type" and Go type of every part that Parse reads, but for sketches.
func Members() iter.Seq2[string, reflect.Type] {
	sketches := map[reflect.Type]bool{}
	for _, a := range sketchAggregators {
		sketches[reflect.TypeOf(a)] = true
	}
	for _, p := range sketchPostAggregators {
		sketches[reflect.TypeOf(p)] = true
	}
	return func(yield func(string, reflect.Type) bool) {
		for _, members := range []map[string]reflect.Type{
			dataSources.members, granularities.members, virtualColumns.members, dimensions.members, extractions.members,
			searchSpecs.members, filters.members, havings.members, aggregators.members, postAggregators.members,
		} {
			for name, t := range members {
				if !sketches[t] && !yield(name, t) {
					return
				}
			}
		}
	}
}
