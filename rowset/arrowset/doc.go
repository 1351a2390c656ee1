// Package arrowset moves row sets to and from Apache Arrow: schemas, record
// batches, tables and record readers, and IPC and Parquet files.
//
//	in, err := arrowset.ToRecordBatch(fixture)
//	got, err := arrowset.FromRecordBatch(operator(in))
//
// Vectors have Arrow's layout, so most columns cross without a copy, in time
// that does not grow with the rows. Arrow's other encodings, such as
// dictionaries, runs and views, are decoded: a row set holds the logical values.
//
// # Who keeps memory alive
//
// What goes to Arrow lives in Go's memory, which the collector keeps for as
// long as either side uses it. Release it or not, but never change it.
//
// What comes from Arrow is borrowed. A row set never calls Retain or Release.
// Memory from Arrow's default allocator is Go's, and outlasts a Release. Any
// other memory (C's, a pool's, a mapped file's) must stay unreleased for as long
// as the row set, or anything made from it, is in use. [Copy] lifts that duty.
//
// Row sets read from files own their memory.
package arrowset
