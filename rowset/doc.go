// Package rowset holds tables of typed, nested values: the fixtures that a test
// feeds to an operator, and the results that it expects back.
//
// There are four ways to make a [RowSet]:
//
//   - [Parse] reads the text form, which [RowSet.String] prints;
//   - a [Builder] takes a row of Go values at a time;
//   - a [Writer] fills one batch column by column, and a [Loader] cuts a run of
//     rows into batches within limits on rows and bytes;
//   - [Attach] wraps vectors that already exist.
//
// [RowSet.Select] and [Hyper] present the same vectors in the layouts that
// engines meet after a filter or a sort, and [RowSet.Reader] reads all of them
// alike. A stream of batches is an iter.Seq2[*RowSet, error]; see [Stream],
// [Collect], [Rebatch] and [BatchReader].
package rowset
