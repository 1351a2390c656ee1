// Package sketch summarises streams in bounded space, in the byte formats of
// Apache DataSketches for Java, so that sketches pass to and from Apache Druid.
//
// Start with [TupleBuilder]. It counts distinct keys and keeps an array of sums
// for a uniform sample of them; with no sums it builds a theta sketch. The
// resulting [Tuple] can be combined with [Union], [Intersect] and [Subtract],
// and narrowed to a cohort with [Tuple.Filter]. [HLL] counts distinct keys in
// less space but has unions only, and [KLL] estimates quantiles.
//
// [Decode] and [Parse] read any of them, and are safe on untrusted input.
// [SameContent], [WithinBounds] and [Describe] fit the column hooks of package
// compare.
//
// A Tuple is immutable and may be shared. A TupleBuilder, HLL or KLL belongs to
// one goroutine. No operation changes its arguments or keeps the caller's bytes.
package sketch
