// Package duck runs DuckDB, in memory, as the peer of rowkit's engine.
package duck

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// Threads is how many threads each side of a comparison gets.
const Threads = 2

// A DB is an empty database of its own. Its methods fail the test on an error.
type DB struct {
	db *sql.DB
}

// Open returns a new database. It fetches no extensions.
func Open(tb testing.TB) *DB {
	tb.Helper()
	db, err := sql.Open("duckdb", fmt.Sprintf("?threads=%d&autoinstall_known_extensions=false", Threads))
	require.NoError(tb, err)
	return &DB{db}
}

// Close frees the database.
func (d *DB) Close() { _ = d.db.Close() }

// Exec runs a statement.
func (d *DB) Exec(tb testing.TB, statement string) {
	tb.Helper()
	_, err := d.db.ExecContext(tb.Context(), statement)
	require.NoError(tb, err, statement)
}

// Materialise runs a query into the table "answer", so that DuckDB does all the
// work of producing rows and none of handing them to Go.
func (d *DB) Materialise(tb testing.TB, query string) {
	tb.Helper()
	d.Exec(tb, "CREATE OR REPLACE TABLE answer AS "+query)
}

// Query returns the rows of a query as a row set of schema s.
func (d *DB) Query(tb testing.TB, s *schema.Schema, query string) *rowset.RowSet {
	tb.Helper()
	rows, err := d.db.QueryContext(tb.Context(), query)
	require.NoError(tb, err, query)
	defer rows.Close() //nolint:errcheck // Err reports it

	values, targets := make([]any, s.Len()), make([]any, s.Len())
	for i := range values {
		targets[i] = &values[i]
	}
	builder := rowset.NewBuilder(s)
	for rows.Next() {
		require.NoError(tb, rows.Scan(targets...))
		builder.AddRow(values...)
	}
	require.NoError(tb, rows.Err(), query)
	result, err := builder.Build()
	require.NoError(tb, err, query)
	return result
}

// Load makes or replaces a table with the rows of rs, whose columns are scalars or
// arrays of them. It goes a value at a time, so make a large table in SQL.
func (d *DB) Load(tb testing.TB, table string, rs *rowset.RowSet) {
	tb.Helper()
	var columns []string
	for _, c := range rs.Schema().Columns() {
		columns = append(columns, fmt.Sprintf("%q %s", c.Name, sqlType(c.Type)))
	}
	d.Exec(tb, fmt.Sprintf("CREATE OR REPLACE TABLE %s (%s)", table, strings.Join(columns, ", ")))

	conn, err := d.db.Conn(tb.Context())
	require.NoError(tb, err)
	defer conn.Close() //nolint:errcheck // it only returns to the pool
	require.NoError(tb, conn.Raw(func(raw any) error {
		appender, err := duckdb.NewAppenderFromConn(raw.(driver.Conn), "", table)
		if err != nil {
			return err
		}
		return errors.Join(appendRows(appender, rs.Compact()), appender.Close())
	}))
}

func appendRows(appender *duckdb.Appender, rs *rowset.RowSet) error {
	values := make([]driver.Value, rs.Schema().Len())
	for row := range rs.Len() {
		for c := range values {
			values[c] = rs.Vector(c).Value(row)
			if array, ok := values[c].(accessor.Array); ok {
				values[c] = []any(array)
			}
		}
		if err := appender.AppendRow(values...); err != nil {
			return err
		}
	}
	return nil
}

func sqlType(t schema.Type) string {
	if t.Kind() == schema.KindArray {
		return sqlType(t.Elem()) + "[]"
	}
	return schema.Nullable(t).String()
}
