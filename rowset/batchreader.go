package rowset

import (
	"iter"

	"github.com/rowkit/rowkit/reader"
	"github.com/rowkit/rowkit/schema"
)

// BatchReader walks a stream of batches, of any layout, with one set of column
// readers for as long as the schema stays the same. It is Drill's
// PullResultSetReader. It belongs to one goroutine.
type BatchReader struct {
	pull func() (*RowSet, error, bool)
	stop func()

	batch   *RowSet
	ahead   *RowSet // pulled for its schema, and not yet reached
	rows    *reader.Reader
	version int
	err     error
}

// NewBatchReader returns a reader before the first batch. Close it, unless
// [BatchReader.Next] has reported false.
func NewBatchReader(stream iter.Seq2[*RowSet, error]) *BatchReader {
	r := &BatchReader{}
	r.pull, r.stop = iter.Pull2(stream)
	return r
}

// Next moves to the next batch. It reports false at the end, or at an error.
func (r *BatchReader) Next() bool {
	r.batch, r.ahead = r.peek(), nil
	switch {
	case r.batch == nil:
		return false
	case r.rows != nil && r.rows.Schema().Equal(r.batch.Schema()):
		r.rows.Reset(r.batch.batches, r.batch.index)
	default:
		r.rows = r.batch.Reader()
		r.version++
	}
	return true
}

func (r *BatchReader) peek() *RowSet {
	if r.ahead == nil {
		if batch, err, _ := r.pull(); err != nil {
			r.err = err
			r.stop()
		} else {
			r.ahead = batch
		}
	}
	return r.ahead
}

// Schema returns the columns of the latest batch. Before the first it looks
// ahead, and returns nil if there is none.
func (r *BatchReader) Schema() *schema.Schema {
	if r.rows != nil {
		return r.rows.Schema()
	}
	if first := r.peek(); first != nil {
		return first.Schema()
	}
	return nil
}

// Version is 1 from the first batch on, and goes up by 1 with each change of schema.
func (r *BatchReader) Version() int { return r.version }

// Batch returns the current batch. It panics if there is none.
func (r *BatchReader) Batch() *RowSet {
	if r.batch == nil {
		panic("rowset: not on a batch; call Next, and read only while it reports true")
	}
	return r.batch
}

// Rows returns the reader of the current batch's rows. It, its columns and their
// handles serve every batch until the version changes. It panics if there is no batch.
func (r *BatchReader) Rows() *reader.Reader {
	r.Batch()
	return r.rows
}

// Err returns the error that ended the stream, or nil.
func (r *BatchReader) Err() error { return r.err }

// Close ends the stream early. It is harmless at any time, and twice.
func (r *BatchReader) Close() {
	r.stop()
	r.batch, r.ahead = nil, nil
}
