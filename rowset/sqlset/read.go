package sqlset

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// Query runs a query and returns its result, as [FromRows] does. Each of args is
// either an [Option] or a parameter of the query.
func Query(ctx context.Context, db DB, query string, args ...any) (*rowset.RowSet, error) {
	var opts []Option
	var parameters []any
	for _, arg := range args {
		if option, ok := arg.(Option); ok {
			opts = append(opts, option)
		} else {
			parameters = append(parameters, arg)
		}
	}
	rows, err := db.QueryContext(ctx, query, parameters...)
	if err != nil {
		return nil, fmt.Errorf("sqlset: %w", err)
	}
	rs, err := FromRows(rows, opts...)
	if closeErr := rows.Close(); err == nil && closeErr != nil {
		err = fmt.Errorf("sqlset: %w", closeErr)
	}
	return rs, err
}

// FromRows reads the rest of the current result set. The caller closes rows, or
// goes on to the next result set. If a row fails, it returns those before it
// together with the error.
//
// Without [Schema], every column is nullable and has the type that the driver
// names. An integer is a BIGINT and a float a DOUBLE, unless the driver scans
// into a narrower Go type. Where the driver names no type that we know, as SQLite
// does for an expression, the values decide; with none, it is a VARCHAR.
func FromRows(rows *sql.Rows, opts ...Option) (*rowset.RowSet, error) {
	rs, err := newConfig(opts).read(rows)
	if err != nil {
		err = fmt.Errorf("sqlset: %w", err)
	}
	return rs, err
}

func (c config) read(rows *sql.Rows) (*rowset.RowSet, error) {
	described, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	values := scan(rows, len(described))
	s := c.schema
	if s != nil {
		err = checkColumns(s, described)
	} else {
		s, values, err = describe(described, values)
	}
	if err != nil {
		return nil, err
	}
	w := rowset.NewWriter(s)
	for row, scanErr := range values {
		if scanErr != nil {
			err = fmt.Errorf("row %d: %w", w.Len(), scanErr)
			break
		}
		for i, value := range row {
			write(w.ColumnAt(i), value)
		}
		if w.Save(); w.Err() != nil {
			break
		}
	}
	rs, writeErr := w.Finish()
	return rs, cmp.Or(writeErr, err)
}

// scanned is rows of a driver's values. An error comes last.
type scanned = iter.Seq2[[]any, error]

func scan(rows *sql.Rows, width int) scanned {
	return func(yield func([]any, error) bool) {
		targets := make([]any, width)
		for rows.Next() {
			row := make([]any, width)
			for i := range row {
				targets[i] = &row[i] // into an any, Scan copies the driver's bytes
			}
			if err := rows.Scan(targets...); !yield(row, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}
}

func checkColumns(s *schema.Schema, described []*sql.ColumnType) error {
	names := make([]string, len(described))
	for i, column := range described {
		names[i] = column.Name()
	}
	given := s.Names()
	if len(given) != len(names) {
		return fmt.Errorf("the result has the %d columns %q, but the schema has the %d columns %q", len(names), names, len(given), given)
	}
	for i, name := range given {
		sameName := func(other string) bool { return strings.EqualFold(name, other) }
		if at := slices.IndexFunc(names, sameName); at >= 0 && !sameName(names[i]) {
			return fmt.Errorf("column %q is at position %d in the result, but %d in the schema; list them in the same order", name, at, i)
		}
	}
	return nil
}
