// Package reader walks the rows of a row set, and hides whether it is direct,
// indirect or hyper. Get a [Reader] from RowSet.Reader, fetch each [Column]
// once, then call [Reader.Next] until it reports false. Read in any of three ways:
//
//	c.Value()              // any Go value, nested ones too
//	c.Scalar().Int()       // few methods for all types, named as in reflect
//	reader.Bind[int32](c)  // a typed handle, for hot loops
//
// A typed getter gives zero for NULL, and all that lies within a NULL is NULL.
// Asking for a column that does not exist, a getter of the wrong type or a
// position out of range panics.
//
// Slices read from a column alias the row set: copy them before changing them.
// Readers may share a row set, but each belongs to one goroutine.
package reader
