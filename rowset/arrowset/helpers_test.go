package arrowset_test

import (
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/arrowset"
)

var (
	int8s   = arrow.PrimitiveTypes.Int8
	int32s  = arrow.PrimitiveTypes.Int32
	utf8s   = arrow.BinaryTypes.String
	seconds = arrow.FixedWidthTypes.Duration_s
)

func field(name string, dt arrow.DataType) arrow.Field {
	return arrow.Field{Name: name, Type: dt, Nullable: true}
}

func fromJSON(t testing.TB, dt arrow.DataType, values string) arrow.Array {
	t.Helper()
	column, _, err := array.FromJSON(memory.DefaultAllocator, dt, strings.NewReader(values))
	require.NoError(t, err)
	return column
}

// assemble makes an array of raw buffers, which need not be sound.
func assemble(dt arrow.DataType, n int, buffers [][]byte, children ...arrow.Array) arrow.Array {
	wrapped := make([]*memory.Buffer, len(buffers))
	for i, buffer := range buffers {
		if buffer != nil {
			wrapped[i] = memory.NewBufferBytes(buffer)
		}
	}
	data := make([]arrow.ArrayData, len(children))
	for i, child := range children {
		data[i] = child.Data()
	}
	return array.MakeFromData(array.NewData(dt, n, wrapped, data, array.UnknownNullCount, 0))
}

// batchOf returns a batch of one nullable column, c.
func batchOf(column arrow.Array) arrow.RecordBatch {
	s := arrow.NewSchema([]arrow.Field{field("c", column.DataType())}, nil)
	return array.NewRecordBatch(s, []arrow.Array{column}, int64(column.Len()))
}

func rowsOf(t testing.TB, column arrow.Array) *rowset.RowSet {
	t.Helper()
	rs, err := arrowset.FromRecordBatch(batchOf(column))
	require.NoError(t, err)
	require.NoError(t, rs.Validate())
	return rs
}

// columnOf returns the row set of one column, c, with the given cells.
func columnOf(ddl string, cells ...string) *rowset.RowSet {
	return rowset.MustParse("c " + ddl + "\n" + strings.Join(cells, "\n"))
}

func toBatch(t testing.TB, rs *rowset.RowSet) arrow.RecordBatch {
	t.Helper()
	batch, err := arrowset.ToRecordBatch(rs)
	require.NoError(t, err)
	return batch
}
