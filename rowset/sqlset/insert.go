package sqlset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// A statement ends before the row that would take it past either limit: the
// lowest that SQLite has had, on parameters and on the rows of a VALUES.
const (
	maxParameters    = 999
	maxStatementRows = 500
)

// CreateTable creates a table with the columns of rs, and then does as [Insert].
// It spells each type as standard SQL does, or else as DuckDB does. For a
// database that knows other names, create the table yourself.
func CreateTable(ctx context.Context, db DB, table string, rs *rowset.RowSet, opts ...Option) error {
	if err := checkNames(table, rs.Schema()); err != nil {
		return err
	}
	s := statement{config: newConfig(opts)}
	s.add("CREATE TABLE ", s.name(table), " (")
	for i, column := range rs.Schema().Columns() {
		s.add(comma(i), s.name(column.Name), " ", s.typeName(column.Type))
		if !column.Type.IsNullable() {
			s.add(" NOT NULL")
		}
	}
	s.add(")")
	if _, err := db.ExecContext(ctx, string(s.text)); err != nil {
		return fmt.Errorf("sqlset: creating table %q: %w%s", table, err, nestedHint(rs.Schema()))
	}
	return Insert(ctx, db, table, rs, opts...)
}

// Insert adds the rows of rs to a table, matching columns by name. The table's
// name is one identifier, even if it has a dot. Rows go some hundreds to a
// statement, and those before an error stay; for all or none, pass a [sql.Tx].
//
// Decimals, dates, times, intervals and integers past int64 are bound as text
// that SQL reads, timestamps in UTC. Nested values are built from their bound
// scalars in DuckDB's syntax.
func Insert(ctx context.Context, db DB, table string, rs *rowset.RowSet, opts ...Option) error {
	if err := checkNames(table, rs.Schema()); err != nil {
		return err
	}
	c := newConfig(opts)
	for first := 0; first < rs.Len(); {
		s, end, err := c.insert(table, rs, first)
		if err != nil {
			return fmt.Errorf("sqlset: inserting into %q: row %d, %w", table, first, err)
		}
		if _, err := db.ExecContext(ctx, string(s.text), s.parameters...); err != nil {
			return fmt.Errorf("sqlset: inserting rows %d to %d into %q: %w%s", first, end-1, table, err, nestedHint(rs.Schema()))
		}
		first = end
	}
	return nil
}

// insert returns the statement for the rows from first up to end. It stops short
// of a bad row, so it fails only if that is the first.
func (c config) insert(table string, rs *rowset.RowSet, first int) (s statement, end int, err error) {
	s.config = c
	s.add("INSERT INTO ", s.name(table), " (")
	for i, name := range rs.Schema().Names() {
		s.add(comma(i), s.name(name))
	}
	s.add(") VALUES ")
	for end = first; end < min(first+maxStatementRows, rs.Len()); end++ {
		before := s
		s.add(comma(end - first))
		err := s.addRow(rs, end)
		if end > first && (err != nil || len(s.parameters) > maxParameters) {
			return before, end, nil //nolint:nilerr // the bad row starts the next statement, which reports it
		} else if err != nil {
			return s, end, err
		}
	}
	return s, end, nil
}

func (s *statement) addRow(rs *rowset.RowSet, i int) error {
	batch, row := rs.Locate(i)
	s.add("(")
	for column := range rs.Schema().Len() {
		s.add(comma(column))
		if err := s.addValue(rs.Batches()[batch].Member(column), row); err != nil {
			return fmt.Errorf("column %q: %w", rs.Schema().At(column).Name, err)
		}
	}
	s.add(")")
	return nil
}

func checkNames(table string, s *schema.Schema) error {
	if s.Len() == 0 {
		return errors.New("sqlset: the row set has no columns; a table needs at least one")
	}
	// A database written in C would take a NUL for the statement's end.
	for _, name := range append(allNames(s.Tuple()), table) {
		if strings.ContainsRune(name, 0) {
			return fmt.Errorf("sqlset: the name %q has a NUL, which SQL cannot quote; rename it", name)
		}
	}
	return nil
}

func allNames(t schema.Type) (names []string) {
	switch t.Kind() {
	case schema.KindArray, schema.KindMap:
		return allNames(t.Elem())
	case schema.KindTuple, schema.KindUnion:
		for _, member := range t.Members().Columns() {
			names = append(append(names, member.Name), allNames(member.Type)...)
		}
	}
	return names
}

func nestedHint(s *schema.Schema) string {
	i := slices.IndexFunc(s.Columns(), func(c schema.Column) bool { return !c.Type.Kind().IsScalar() })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf(" (column %q is nested, which needs a database with DuckDB's syntax)", s.At(i).Name)
}
