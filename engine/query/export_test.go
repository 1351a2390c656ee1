package query

import (
	"maps"
	"reflect"
	"slices"
)

// MemberTypes returns the Go type of every part that Parse reads, but for sketches.
func MemberTypes() []reflect.Type {
	var all []reflect.Type
	for _, members := range []map[string]reflect.Type{
		dataSources.members, granularities.members, virtualColumns.members, dimensions.members, extractions.members,
		searchSpecs.members, filters.members, havings.members, aggregators.members, postAggregators.members,
	} {
		all = slices.AppendSeq(all, maps.Values(members))
	}
	sketches := map[reflect.Type]bool{}
	for _, a := range sketchAggregators {
		sketches[reflect.TypeOf(a)] = true
	}
	for _, p := range sketchPostAggregators {
		sketches[reflect.TypeOf(p)] = true
	}
	return slices.DeleteFunc(all, func(t reflect.Type) bool { return sketches[t] })
}
