package writer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// column returns a writer with the one column "c", of the given type.
func column(typ string, options ...rowset.Option) (*rowset.Writer, *writer.Column) {
	w := rowset.NewWriter(schema.MustParse("c "+typ), options...)
	return w, w.Column("c")
}

func finish(t *testing.T, w *rowset.Writer) *rowset.RowSet {
	t.Helper()
	rs, err := w.Finish()
	require.NoError(t, err)
	require.NoError(t, rs.Validate())
	return rs
}

// requireCells checks the first column without the parser or the comparison,
// both of which are built on the writers.
func requireCells(t *testing.T, w *rowset.Writer, want ...string) {
	t.Helper()
	v := finish(t, w).Vector(0)
	got := make([]string, v.Len())
	for i := range got {
		got[i] = v.Text(i)
	}
	require.Equal(t, want, got)
}
