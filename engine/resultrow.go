package engine

import (
	"iter"
	"time"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
)

// A ResultRow is one row of a result, read by position: the time (unless the
// granularity is "all"), the dimensions, the aggregators, the post-aggregators.
// [ResultSchema] gives the position of a name.
//
// It is a view, which copies nothing and stays valid. A typed getter returns the
// zero value for null, and panics on a column of another type.
type ResultRow struct {
	batch *accessor.Vector
	row   int
}

// Rows returns the rows of a result, or of one batch of a stream.
func Rows(result *rowset.RowSet) iter.Seq[ResultRow] {
	return func(yield func(ResultRow) bool) {
		batches := result.Batches()
		for i := range result.Len() {
			if batch, row := result.Locate(i); !yield(ResultRow{batches[batch], row}) {
				return
			}
		}
	}
}

// Len returns the number of columns.
func (r ResultRow) Len() int { return r.batch.Type().Members().Len() }

// IsNull reports whether column i is null.
func (r ResultRow) IsNull(i int) bool { return r.batch.Member(i).IsNull(r.row) }

// Value returns column i as a Go value, which is nil for null.
func (r ResultRow) Value(i int) any { return r.batch.Member(i).Value(r.row) }

// Values returns all the columns as Go values.
func (r ResultRow) Values() []any { return r.batch.Value(r.row).(accessor.Tuple) }

// Int returns a BIGINT column.
func (r ResultRow) Int(i int) int64 { return cell(r, i, (*accessor.Vector).Int) }

// Float returns a FLOAT or DOUBLE column.
func (r ResultRow) Float(i int) float64 { return cell(r, i, (*accessor.Vector).Float) }

// String returns a VARCHAR column.
func (r ResultRow) String(i int) string { return string(cell(r, i, (*accessor.Vector).Bytes)) }

// Time returns a TIMESTAMP column, such as the start of the row's time bucket.
func (r ResultRow) Time(i int) time.Time { return cell(r, i, (*accessor.Vector).Time) }

func cell[T any](r ResultRow, i int, get func(*accessor.Vector, int) T) (zero T) {
	if value := get(r.batch.Member(i), r.row); !r.IsNull(i) {
		return value
	}
	return zero
}
