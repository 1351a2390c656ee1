package reader

import (
	"fmt"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// Reader is a position among rows, which its column readers follow. It starts
// before the first row.
type Reader struct {
	root  *Column
	index *accessor.Index
	pos   int

	batch, row int // where pos lies; row is -1 if it is on no row
	runEnd     int // up to here, positions follow one another in the batch
	moves      int // so that arrays can tell that their row has changed
}

// New returns a reader of the rows that index picks from batches, each a tuple
// vector of the columns of s.
func New(s *schema.Schema, batches []*accessor.Vector, index *accessor.Index) *Reader {
	r := &Reader{}
	r.root = newColumn(r, nil, 0, schema.Column{Type: s.Tuple()})
	r.Reset(batches, index)
	return r
}

// Reset moves the reader, with all its columns and handles, to before the first
// row of other batches. It panics unless they have the reader's schema.
func (r *Reader) Reset(batches []*accessor.Vector, index *accessor.Index) {
	for _, batch := range batches {
		if !batch.Type().Equal(r.root.def.Type) {
			panic(fmt.Sprintf("reader: a batch is %v, not %v; make a new reader for a new schema", batch.Type(), r.root.def.Type))
		}
	}
	r.root.attach(batches)
	r.index = index
	r.Seek(-1)
}

// Schema returns the columns.
func (r *Reader) Schema() *schema.Schema { return r.root.def.Type.Members() }

// Column returns the reader of the named column. It panics if there is none.
func (r *Reader) Column(name string) *Column { return Tuple{r.root}.Column(name) }

// ColumnAt returns the reader of the column at position i. It panics if there is none.
func (r *Reader) ColumnAt(i int) *Column { return Tuple{r.root}.ColumnAt(i) }

// Values returns the Go values of the current row.
func (r *Reader) Values() []any { return r.root.Value().(accessor.Tuple) }

// Len returns the number of rows.
func (r *Reader) Len() int { return r.index.Len() }

// Next moves to the next row, and reports whether there is one.
func (r *Reader) Next() bool {
	r.moves++
	switch r.pos++; {
	case r.pos < r.runEnd:
		r.row++
	case r.pos < r.index.Len():
		r.Seek(r.pos)
	default:
		r.pos, r.row = r.index.Len(), -1
	}
	return r.row >= 0
}

// Seek moves to row i, or with -1 to before the first.
func (r *Reader) Seek(i int) {
	r.batch, r.row, r.runEnd = 0, -1, 0
	if i != -1 {
		r.batch, r.row = r.index.Locate(i)
	}
	if i != -1 && !r.index.IsSelection() {
		r.runEnd = i + r.root.vectors[r.batch].Len() - r.row
	}
	r.pos = i
	r.moves++
}

// Pos returns the logical number of the current row.
func (r *Reader) Pos() int { return r.pos }

// Location returns the batch that holds the current row, and its row there.
func (r *Reader) Location() (batch, row int) { return r.batch, r.current() }

func (r *Reader) current() int {
	if r.row < 0 {
		panic("reader: not on a row; call Next, and read only while it reports true")
	}
	return r.row
}
