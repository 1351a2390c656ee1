// Package writer writes values into vectors, a column at a time. Most programs
// get their writers from rowset.NewWriter or rowset.NewLoader.
//
// Fetch each [Column] once; it stays valid for every later row and batch. Then
// write in any of three ways, which drive one mechanism:
//
//	c.Set(v)                   // any Go value, nested ones too
//	c.Scalar().SetInt(n)       // few methods for all types, named as in reflect
//	writer.Bind[int32](c)      // a typed handle, for hot loops
//
// Within a row the last write wins. A value that is skipped is NULL if its type
// allows, and otherwise its default or zero. A row exists only once it is saved.
//
// Nothing is lost silently: 300 into a TINYINT, or 2.5 into an INT, is an
// [Error]. Setters return nothing; the first error drops its row, stops further
// writes and is reported with the rows saved before it. Asking for a column that
// does not exist, or for the wrong kind of writer, panics.
//
// A set of writers belongs to one goroutine.
package writer
