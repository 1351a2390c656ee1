package recipes

import (
	"context"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/compute"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/arrowset"
	"github.com/rowkit/rowkit/rowset/gen"
)

// keepPaid is the operator under test: it keeps the rows whose last column is true.
func keepPaid(ctx context.Context, in arrow.RecordBatch) (arrow.RecordBatch, error) {
	paid := in.Column(int(in.NumCols()) - 1)
	return compute.FilterRecordBatch(ctx, in, paid, compute.DefaultFilterOptions())
}

func TestArrowOperator(t *testing.T) {
	input := rowset.MustParse(`
		id INT NOT NULL | tags ARRAY<VARCHAR> | paid BOOLEAN
		1               | [new, NULL]         | true
		2               | []                  | false
		3               | [sale]              | NULL
		4               | NULL                | true`)
	want := input.Select(0, 3)

	mem := memory.NewCheckedAllocator(memory.DefaultAllocator)
	defer mem.AssertSize(t, 0)
	ctx := compute.WithAllocator(t.Context(), mem)

	gen.Replay(t, input, want, func(rows *rowset.RowSet) (*rowset.RowSet, error) {
		in, err := arrowset.ToRecordBatch(rows)
		if err != nil {
			return nil, err
		}
		out, err := keepPaid(ctx, in)
		if err != nil {
			return nil, err
		}
		defer out.Release()
		return arrowset.FromRecordBatch(out, arrowset.Copy())
	})
}
