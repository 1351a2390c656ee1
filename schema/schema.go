package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Column is a named member of a row, a tuple or a union.
type Column struct {
	Name string
	Type Type
	// Default is the text, unquoted, of the value that a writer gives a non-null
	// scalar in the rows that skip it. Empty means zero, false or "". A skipped
	// nullable column is NULL whatever its default.
	Default string
}

// Schema is an ordered list of columns with distinct names.
type Schema struct {
	columns   []Column
	positions map[string]int // nil while a scan is faster
}

// New returns a schema of the given columns, or an error that names the first
// column that is not valid.
func New(columns ...Column) (*Schema, error) {
	s := assemble(slices.Clone(columns))
	if err := s.check(0); err != nil {
		return nil, err
	}
	return s, nil
}

// MustNew is like [New], but panics on an error.
func MustNew(columns ...Column) *Schema { return must(New(columns...)) }

func must(s *Schema, err error) *Schema {
	if err != nil {
		panic(err)
	}
	return s
}

func assemble(columns []Column) *Schema {
	const longestScan = 8
	s := &Schema{columns: columns}
	if len(columns) > longestScan {
		s.positions = make(map[string]int, len(columns))
		for i, c := range slices.Backward(columns) { // so that the first of a name wins
			s.positions[c.Name] = i
		}
	}
	return s
}

// Len returns the number of columns.
func (s *Schema) Len() int { return len(s.columns) }

// At returns the column at position i. It panics if there is none.
func (s *Schema) At(i int) Column {
	if i < 0 || i >= len(s.columns) {
		panic(fmt.Sprintf("schema: no column %d among %d; positions count from 0", i, len(s.columns)))
	}
	return s.columns[i]
}

// Columns returns a copy of the columns, in order.
func (s *Schema) Columns() []Column { return slices.Clone(s.columns) }

// Names returns the names of the columns, in order.
func (s *Schema) Names() []string {
	names := make([]string, len(s.columns))
	for i, c := range s.columns {
		names[i] = c.Name
	}
	return names
}

// Index returns the position of the named column, or -1.
func (s *Schema) Index(name string) int {
	if s.positions == nil {
		return slices.IndexFunc(s.columns, func(c Column) bool { return c.Name == name })
	}
	if i, ok := s.positions[name]; ok {
		return i
	}
	return -1
}

// MustIndex is like [Schema.Index], but panics if there is no such column,
// listing those that there are.
func (s *Schema) MustIndex(name string) int {
	i := s.Index(name)
	if i < 0 {
		panic(fmt.Sprintf("schema: %v", s.noColumn(name)))
	}
	return i
}

func (s *Schema) noColumn(name string) error {
	const mostListed = 20
	var names []string
	for _, c := range s.columns {
		switch {
		case strings.EqualFold(c.Name, name):
			return fmt.Errorf("no column %q; names are case-sensitive, so use %q", name, c.Name)
		case len(names) < mostListed:
			names = append(names, strconv.Quote(c.Name))
		case len(names) == mostListed:
			names = append(names, "...")
		}
	}
	return fmt.Errorf("no column %q among [%s]", name, strings.Join(names, ", "))
}

// Tuple returns the type of one row: a non-null tuple of the columns.
func (s *Schema) Tuple() Type { return Type{kind: KindTuple, members: s} }

// Equal reports whether the schemas have the same names, in the same order,
// with equal types. Defaults do not count.
func (s *Schema) Equal(other *Schema) bool {
	if s == other || s == nil || other == nil {
		return s == other
	}
	return slices.EqualFunc(s.columns, other.columns, func(a, b Column) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type)
	})
}
