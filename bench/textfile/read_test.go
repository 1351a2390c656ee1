// Package textfile_test times rowkit's CSV and JSON Lines readers beside arrow-go's.
package textfile_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/csv"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/arrowset"
	"github.com/rowkit/rowkit/rowset/textfile"
	"github.com/rowkit/rowkit/schema"
)

const (
	tableRows = 100_000
	batchRows = 4096 // for both readers
)

var orders = schema.MustParse("id BIGINT, placed TIMESTAMP WITH TIME ZONE, city VARCHAR, note VARCHAR, qty BIGINT, price DOUBLE, paid BOOLEAN")

// table returns orders in which a tenth of the notes are NULL and a tenth need quotes.
func table(rows int) *rowset.RowSet {
	random := rand.New(rand.NewPCG(1, 2))
	start := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	b := rowset.NewBuilder(orders)
	for i := range rows {
		var note any = fmt.Sprintf("order %x for shelf %d", random.Uint32(), random.IntN(500))
		switch i % 10 {
		case 3:
			note = nil
		case 7:
			note = `fragile, marked "this way up"`
		}
		b.AddRow(1_000_000+i, start.Add(time.Duration(random.Int64N(3e10))*time.Millisecond), fmt.Sprint("city", random.IntN(1000)),
			note, random.IntN(100), float64(random.IntN(1e6))/100, random.IntN(2) == 0)
	}
	return b.MustBuild()
}

var fixture = sync.OnceValue(func() *rowset.RowSet { return table(tableRows) })

func text(tb testing.TB, format textfile.Format, rs *rowset.RowSet) []byte {
	var out bytes.Buffer
	require.NoError(tb, textfile.Write(&out, format, rs))
	return out.Bytes()
}

type readCase struct {
	name   string
	format textfile.Format
	schema *schema.Schema // nil to infer
	peer   func(io.Reader) array.RecordReader
}

var csvOptions = []csv.Option{csv.WithHeader(true), csv.WithChunk(batchRows), csv.WithNullReader(true, "")}

func arrowJSON(r io.Reader) array.RecordReader {
	return array.NewJSONReader(r, arrowset.ToSchema(orders), array.WithChunk(batchRows))
}

// To infer types, arrow-go looks at the first row of CSV and rowkit at all of
// them. It cannot infer those of JSON, so there it is given them.
var readCases = []readCase{
	{"csv-typed", textfile.CSV, orders, func(r io.Reader) array.RecordReader {
		return csv.NewReader(r, arrowset.ToSchema(orders), csvOptions...)
	}},
	{"csv-inferred", textfile.CSV, nil, func(r io.Reader) array.RecordReader { return csv.NewInferringReader(r, csvOptions...) }},
	{"jsonl-typed", textfile.JSONLines, orders, arrowJSON},
	{"jsonl-inferred", textfile.JSONLines, nil, arrowJSON},
}

func (c readCase) stream(data []byte, each func(*rowset.RowSet)) error {
	for rs, err := range textfile.Stream(bytes.NewReader(data), c.format, textfile.Schema(c.schema), textfile.MaxRows(batchRows)) {
		if err != nil {
			return err
		}
		each(rs)
	}
	return nil
}

func (c readCase) streamPeer(data []byte, each func(arrow.RecordBatch)) error {
	records := c.peer(bytes.NewReader(data))
	defer records.Release()
	for records.Next() {
		each(records.RecordBatch())
	}
	return records.Err()
}

func TestReadersAgree(t *testing.T) {
	want := table(1000)
	for _, c := range readCases {
		t.Run(c.name, func(t *testing.T) {
			data := text(t, c.format, want)
			var ours, theirs *rowset.RowSet
			require.NoError(t, c.stream(data, func(rs *rowset.RowSet) { ours = rs }))
			require.NoError(t, c.streamPeer(data, func(batch arrow.RecordBatch) {
				var err error
				theirs, err = arrowset.FromRecordBatch(batch, arrowset.Copy())
				require.NoError(t, err)
			}))
			require.Equal(t, data, text(t, c.format, ours))
			require.Equal(t, data, text(t, c.format, theirs))
		})
	}
}

func BenchmarkReadText(b *testing.B) {
	for _, c := range readCases {
		data := text(b, c.format, fixture())
		run := func(reader string, read func(rows *int) error) {
			b.Run(c.name+"/"+reader, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					rows := 0
					require.NoError(b, read(&rows))
					require.Equal(b, tableRows, rows)
				}
			})
		}
		run("rowkit", func(rows *int) error { return c.stream(data, func(rs *rowset.RowSet) { *rows += rs.Len() }) })
		run("arrow-go", func(rows *int) error {
			return c.streamPeer(data, func(batch arrow.RecordBatch) { *rows += int(batch.NumRows()) })
		})
	}
}

// BenchmarkReadTenTimes reads a whole file beside ten files of a tenth the size, so
// a ratio of 1, in time or bytes, is linear. It also reports the most heap that
// streaming either holds.
func BenchmarkReadTenTimes(b *testing.B) {
	large := table(5 * tableRows)
	for _, c := range readCases {
		run := func(name string, files int) {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				data := text(b, c.format, large.Slice(0, large.Len()/files))
				b.ReportAllocs()
				for b.Loop() {
					for range files {
						rs, err := textfile.Read(bytes.NewReader(data), c.format, textfile.Schema(c.schema))
						require.NoError(b, err)
						require.Equal(b, large.Len()/files, rs.Len())
					}
				}
				b.ReportMetric(float64(streamingHeap(b, c, data)), "stream-heap-B")
			})
		}
		run("rowkit", 1)
		run("ten-tenths", 10)
	}
}

func streamingHeap(b *testing.B, c readCase, data []byte) (most int64) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	require.NoError(b, c.stream(data, func(rs *rowset.RowSet) {
		most = max(most, live()-before)
		runtime.KeepAlive(rs)
	}))
	return most
}
