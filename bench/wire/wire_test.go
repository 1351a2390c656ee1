// Package wire measures a groupBy answer on the wire: as array rows, under the name
// rowkit, against the same answer as map rows.
package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/druidhttp"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

const (
	hours         = 100
	groupsPerHour = 2000
)

// edits returns an engine whose table has one row for each group of hourly.
func edits(b *testing.B) *engine.Engine {
	r := rand.New(rand.NewPCG(1, 2))
	rows := rowset.NewBuilder(schema.MustParse("__time TIMESTAMP, channel VARCHAR, page VARCHAR, added BIGINT, delta DOUBLE"))
	start := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	for i := range hours * groupsPerHour {
		at := start.Add(time.Duration(i/groupsPerHour) * time.Hour)
		rows.AddRow(at, fmt.Sprint("channel", r.IntN(50)), fmt.Sprint("page", i%groupsPerHour), r.IntN(5000), float64(r.IntN(100_000))/100)
	}
	e := engine.New(engine.Config{})
	require.NoError(b, e.Register("edits", rows.MustBuild()))
	return e
}

func hourly(asArray bool) *query.GroupBy {
	return query.MustParse(fmt.Sprintf(`{
		"queryType": "groupBy", "dataSource": "edits", "granularity": "hour", "dimensions": ["channel", "page"],
		"aggregations": [
			{"type": "count", "name": "count"},
			{"type": "longSum", "name": "added", "fieldName": "added"},
			{"type": "doubleSum", "name": "delta", "fieldName": "delta"}],
		"context": {"resultAsArray": %t}}`, asArray))
}

func BenchmarkWire(b *testing.B) {
	e := edits(b)
	result, err := e.GroupBy(b.Context(), hourly(true))
	require.NoError(b, err)
	server := httptest.NewServer(druidhttp.NewHandler(e))
	defer server.Close()

	for _, form := range []struct {
		name string
		q    *query.GroupBy
	}{{"rowkit", hourly(true)}, {"maprows", hourly(false)}} {
		var answer bytes.Buffer
		require.NoError(b, druidhttp.WriteResults(&answer, form.q, rowset.Stream(result)))
		got, err := rowset.Collect(druidhttp.ReadResults(bytes.NewReader(answer.Bytes()), form.q))
		require.NoError(b, err)
		compare.Require(b, result, got)
		request, err := form.q.MarshalJSON()
		require.NoError(b, err)

		measure := func(name string, once func() error) {
			b.Run(name+"/"+form.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					require.NoError(b, once())
				}
				b.ReportMetric(float64(answer.Len())/float64(result.Len()), "wire-B/row")
			})
		}
		measure("write", func() error { return druidhttp.WriteResults(io.Discard, form.q, rowset.Stream(result)) })
		measure("read", func() error { return read(bytes.NewReader(answer.Bytes()), form.q) })
		measure("query-over-http", func() error {
			response, err := server.Client().Post(server.URL+"/druid/v2", "application/json", bytes.NewReader(request))
			if err != nil {
				return err
			}
			return errors.Join(read(response.Body, form.q), response.Body.Close())
		})
	}
}

func read(r io.Reader, q *query.GroupBy) error {
	for _, err := range druidhttp.ReadResults(r, q) {
		if err != nil {
			return err
		}
	}
	return nil
}
