// Package sqlset_test checks sqlset against DuckDB, which has the nested types
// that SQLite lacks, and arrowset's Parquet against DuckDB's.
package sqlset_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/arrowset"
	"github.com/rowkit/rowkit/rowset/gen"
	"github.com/rowkit/rowkit/rowset/sqlset"
	"github.com/rowkit/rowkit/schema"
)

func open(t *testing.T) *sql.DB {
	db, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func query(t *testing.T, db *sql.DB, text string, args ...any) *rowset.RowSet {
	t.Helper()
	rs, err := sqlset.Query(t.Context(), db, text, args...)
	require.NoError(t, err)
	return rs
}

func TestTypesComeFromTheDriver(t *testing.T) {
	db := open(t)
	for _, c := range []struct{ expression, ddl, cell string }{
		{`7::TINYINT`, "TINYINT", `7`},
		{`7`, "INT", `7`},
		{`18446744073709551615::UBIGINT`, "UINT8", `18446744073709551615`},
		{`sum(7)`, "DECIMAL(38,0)", `7`},
		{`0.1::FLOAT`, "FLOAT", `0.1`},
		{`'nan'::DOUBLE`, "DOUBLE", `NaN`},
		{`-0.05::DECIMAL(30,4)`, "DECIMAL(30,4)", `-0.0500`},
		{`'b'::ENUM('a', 'b')`, "VARCHAR", `b`},
		{`'00010203-0405-0607-0809-0a0b0c0d0e0f'::UUID`, "VARBINARY", `0x000102030405060708090a0b0c0d0e0f`},
		{`['00010203-0405-0607-0809-0a0b0c0d0e0f'::UUID]`, "ARRAY<VARBINARY>", `[0x000102030405060708090a0b0c0d0e0f]`},
		{`TIME '09:00:00.5'`, "TIME", `09:00:00.5`},
		{`'2024-03-01 09:00:00.000000001'::TIMESTAMP_NS`, "TIMESTAMP(9)", `2024-03-01T09:00:00.000000001Z`},
		{`TIMESTAMPTZ '2024-03-01 10:00:00+01'`, "TIMESTAMP WITH TIME ZONE 'UTC'", `2024-03-01T09:00:00Z`},
		{`INTERVAL '1 month 2 days 3 seconds'`, "INTERVAL", `P1M2DT3S`},
		{`[[1, NULL], [], NULL]`, "ARRAY<ARRAY<INT>>", `[[1, NULL], [], NULL]`},
		{`[1, 2]::INT[2]`, "ARRAY<INT>", `[1, 2]`},
		{`{'z': 1.5, 'a "b"': [DATE '2024-03-01']}`, "STRUCT<z DECIMAL(2,1), `a \"b\"` ARRAY<DATE>>", `{1.5, [2024-03-01]}`},
		{`MAP {'z': {'n': 1}, 'a': NULL}`, "MAP<VARCHAR, STRUCT<n INT>>", `{"z": {n: 1}, "a": NULL}`},
		{`'x'::UNION(n INT, s VARCHAR)`, "UNION<n INT, s VARCHAR>", `s("x")`},
		{`NULL::STRUCT(n INT)[]`, "ARRAY<STRUCT<n INT>>", `NULL`},
	} {
		t.Run(c.expression, func(t *testing.T) {
			compare.Require(t, rowset.MustParse("c "+c.ddl+"\n"+c.cell), query(t, db, "SELECT "+c.expression+" AS c"))
		})
	}
}

func TestExtremesGoIn(t *testing.T) {
	db := open(t)
	want := rowset.MustParse(`
		u UINT8              | d DECIMAL(38,10)                         | f ARRAY<DOUBLE>       | s VARCHAR | b VARBINARY | at TIMESTAMP(9)                | span INTERVAL
		18446744073709551615 | -9999999999999999999999999999.9999999999 | [NaN, -0, -Inf, NULL] | "a\x00'b" | 0x          | 2262-01-01T00:00:00.000000001Z | P-1M2DT0.000003S
		1                    | 0.0000000001                             | []                    | ""        | 0x5c00      | NULL                           | NULL`)
	require.NoError(t, sqlset.CreateTable(t.Context(), db, "t", want))
	compare.Require(t, want, query(t, db, "FROM t"))
}

// randomRows leaves out what DuckDB's driver cannot return: a map keyed by bytes,
// and nanoseconds in a TIME, an INTERVAL or a zoned TIMESTAMP. Parquet has no seconds.
func randomRows(seed uint64, except ...schema.Kind) *rowset.RowSet {
	ddl := strings.NewReplacer(
		"MAP<VARBINARY", "MAP<VARCHAR", "TIME(9)", "TIME", "TIMESTAMP(9) WITH", "TIMESTAMP WITH",
		"TIME(0)", "TIME", "TIMESTAMP(0)", "TIMESTAMP",
	).Replace(gen.Schema(seed, gen.ExceptKinds(append(except, schema.KindInterval)...)).String())
	return gen.RowSet(schema.MustParse(ddl), 25, seed, gen.NoExtremes())
}

func TestRandomNestedRowsSurviveDuckDB(t *testing.T) {
	db := open(t)
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			want, table := randomRows(seed), fmt.Sprint("t", seed)
			require.NoError(t, sqlset.CreateTable(t.Context(), db, table, want), want.Schema())
			compare.Require(t, want, query(t, db, "FROM "+table, sqlset.Schema(want.Schema())))
		})
	}
}

func TestParquetAgreesWithDuckDB(t *testing.T) {
	db := open(t)
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			want := randomRows(seed, schema.KindUnion, schema.KindIntervalDays, schema.KindIntervalMonths)
			ours, theirs := filepath.Join(t.TempDir(), "ours.parquet"), filepath.Join(t.TempDir(), "theirs.parquet")
			file, err := os.Create(ours)
			require.NoError(t, err)
			require.NoError(t, arrowset.WriteParquet(file, rowset.Stream(want)))
			require.NoError(t, file.Close())
			compare.Require(t, want, query(t, db, "FROM read_parquet(?)", ours, sqlset.Schema(want.Schema())))

			_, err = db.ExecContext(t.Context(), fmt.Sprintf("COPY (FROM '%s') TO '%s'", ours, theirs))
			require.NoError(t, err)
			file, err = os.Open(theirs)
			require.NoError(t, err)
			got, err := rowset.Collect(arrowset.ReadParquet(file))
			require.NoError(t, err)
			require.NoError(t, file.Close())
			compare.Require(t, query(t, db, "FROM read_parquet(?)", theirs), got, compare.IgnoreNullability())
		})
	}
}
