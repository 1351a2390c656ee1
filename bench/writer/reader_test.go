package writer_test

import (
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/reader"
	"github.com/rowkit/rowkit/rowset"
)

// BenchmarkRead sums a nullable INT column. A reader also serves selections,
// hyper sets and nested columns, which the loops over one array do not.
func BenchmarkRead(b *testing.B) {
	rs, built := writeInts("v INT"), buildInts()
	for _, way := range []struct {
		name string
		sum  func(*rowset.RowSet) int
	}{{"handle", sumByHandle}, {"Int", sumByGetter}, {"vector", sumByVector}} {
		run(b, way.name+"/rowkit", 1234*rows, func() int { return way.sum(rs) })
		run(b, way.name+"/arrow", 1234*rows, func() int { return sumArrow(built) })
	}
}

func sumByHandle(rs *rowset.RowSet) (sum int) {
	r := rs.Reader()
	for v := reader.Bind[int32](r.Column("v")); r.Next(); {
		sum += int(v.Get())
	}
	return sum
}

func sumByGetter(rs *rowset.RowSet) (sum int) {
	r := rs.Reader()
	for v := r.Column("v").Scalar(); r.Next(); {
		sum += int(v.Int())
	}
	return sum
}

func sumByVector(rs *rowset.RowSet) (sum int) {
	v := rs.Vector(0)
	validity := v.Validity()
	for i, value := range accessor.Values[int32](v) {
		if validity.Get(i) {
			sum += int(value)
		}
	}
	return sum
}

func sumArrow(v *array.Int32) (sum int) {
	for i := range v.Len() {
		if v.IsValid(i) {
			sum += int(v.Value(i))
		}
	}
	return sum
}
