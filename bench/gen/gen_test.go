package gen_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/gen"
	"github.com/rowkit/rowkit/schema"
)

const rows = 5000

var (
	flat   = schema.MustParse("id BIGINT NOT NULL, name VARCHAR, score DOUBLE, qty INT")
	nested = schema.MustParse("id BIGINT NOT NULL, items ARRAY<STRUCT<sku VARCHAR, qty INT>>")
)

type flatRow struct {
	ID    int64
	Name  *string
	Score *float64
	Qty   *int32
}

type nestedRow struct {
	ID    int64
	Items []struct {
		Sku *string
		Qty *int32
	}
}

// BenchmarkGenerate sets gen beside rapid, which fills Go structs of the same
// shape and is spared making vectors of them.
func BenchmarkGenerate(b *testing.B) {
	generate[flatRow](b, "flat", flat)
	generate[nestedRow](b, "nested", nested)
}

func generate[Row any](b *testing.B, name string, s *schema.Schema) {
	run := func(side string, generate func(seed int) int) {
		b.Run(name+"/"+side, func(b *testing.B) {
			made := 0
			for seed := 0; b.Loop(); seed++ {
				made += generate(seed)
			}
			b.ReportMetric(float64(made)/b.Elapsed().Seconds(), "rows/s")
		})
	}
	run("rowkit", func(seed int) int { return gen.RowSet(s, rows, uint64(seed)).Len() })
	structs := rapid.SliceOfN(rapid.Make[Row](), rows, rows)
	run("rapid", func(seed int) int { return len(structs.Example(seed)) })
}

// BenchmarkLayouts makes every layout of one row set.
func BenchmarkLayouts(b *testing.B) {
	rs, made := gen.RowSet(flat, rows, 1), 0
	for b.Loop() {
		for _, layout := range gen.Layouts(rs) {
			made += layout.Len()
		}
	}
	b.ReportMetric(float64(made)/b.Elapsed().Seconds(), "rows/s")
}

// BenchmarkShrink shrinks 5,000 rows to the two that matter, wherever they lie,
// and reports the calls that it takes. In "exact" the failure needs two given
// ids, and in "threshold" their values too have to be searched for.
func BenchmarkShrink(b *testing.B) {
	const far = 1 << 40
	shrink(b, "exact", func(ids []int64) bool { return slices.Contains(ids, 3*far) && slices.Contains(ids, -3*far) }, 3*far)
	shrink(b, "threshold", func(ids []int64) bool { return len(ids) > 0 && slices.Max(ids) > far && slices.Min(ids) < -far }, 3*far)
}

func shrink(b *testing.B, name string, fails func(ids []int64) bool, culprit int64) {
	const target = 500
	b.Run(name, func(b *testing.B) {
		var total, most, runs int
		for ; b.Loop(); runs++ {
			calls := 0
			shrunk := gen.Shrink(planted(b, runs, culprit), func(rs *rowset.RowSet) bool {
				calls++
				return fails(accessor.Values[int64](rs.Vector(0)))
			})
			if shrunk.Len() != 2 || calls > target {
				b.Fatalf("%d rows after %d calls; want 2 rows in at most %d", shrunk.Len(), calls, target)
			}
			total, most = total+calls, max(most, calls)
		}
		b.ReportMetric(float64(total)/float64(runs), "calls")
		b.ReportMetric(float64(most), "most-calls")
	})
}

// planted returns random rows with small ids, but for culprit and its negative.
func planted(b *testing.B, seed int, culprit int64) *rowset.RowSet {
	rs := gen.RowSet(flat, rows, uint64(seed), gen.Column("id", gen.Range(0, rows-1), gen.Unique()))
	ids := slices.Clone(accessor.Values[int64](rs.Vector(0)))
	ids[slices.Index(ids, 1)], ids[slices.Index(ids, 2)] = culprit, -culprit
	id, err := accessor.NewFixed(schema.Int64, ids, accessor.Bitmap{})
	if err != nil {
		b.Fatal(err)
	}
	if rs, err = rowset.Attach(flat, id, rs.Vector(1), rs.Vector(2), rs.Vector(3)); err != nil {
		b.Fatal(err)
	}
	return rs
}
