// Package query describes a groupBy query as plain Go structs, and reads and
// writes it as Apache Druid's JSON. Start with [Parse], or write a [GroupBy]
// literal; package engine runs either.
//
// A struct is named for its "type" in Druid's JSON and its fields for the
// JSON properties, so Druid's manual documents both. Parts are used by value:
// Selector{...}, not &Selector{...}. A zero field takes Druid's default, and
// a field is a pointer only where its default is not its zero value. A field
// of type any holds a cell's value: nil, a string, a number, a bool, a
// time.Time (which stands for its epoch milliseconds), or a slice of these.
//
// Nothing here or in the engine changes a query, so goroutines may share one.
package query
