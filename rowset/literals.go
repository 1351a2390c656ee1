package rowset

import (
	"fmt"

	"github.com/rowkit/rowkit/accessor"
)

// Array returns the value of an ARRAY. With no elements it is empty, not NULL.
func Array(elements ...any) accessor.Array { return append(accessor.Array{}, elements...) }

// Tuple returns the value of a STRUCT, from one value for each member.
func Tuple(values ...any) accessor.Tuple { return append(accessor.Tuple{}, values...) }

// Map returns the value of a MAP, from keys and values in turn. It panics if the
// last key has no value.
func Map(keysAndValues ...any) accessor.Map {
	if len(keysAndValues)%2 != 0 {
		panic(fmt.Sprintf("rowset: Map got %d arguments; give a value after each key", len(keysAndValues)))
	}
	entries := make(accessor.Map, len(keysAndValues)/2)
	for i := range entries {
		entries[i] = accessor.Entry{Key: keysAndValues[2*i], Value: keysAndValues[2*i+1]}
	}
	return entries
}

// Union returns the value of a UNION that picks the named member.
func Union(member string, value any) accessor.Union {
	return accessor.Union{Member: member, Value: value}
}
