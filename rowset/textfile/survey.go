package textfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rowkit/rowkit/schema"
)

// A survey is what a first pass learns of one or more files.
type survey struct {
	row    shape
	rows   int
	keys   int  // distinct JSON keys, at all depths
	headed bool // a header named the columns, so one that it lacks does not exist
}

// evidence returns what the values prove about the file's locale.
func (s *survey) evidence(o *options) (l locale) {
	gather := func(part *shape) {
		found := part.evidence()
		l.mark, l.order = l.mark|found.mark, l.order|found.order
	}
	for _, column := range s.row.members {
		// Text that happens to look like numbers proves nothing.
		if given, ok := o.column(column.name); !ok || given.Type.Kind() != schema.KindString {
			column.walk(gather)
		}
	}
	return l
}

// endFile forgets the locale of the file so far, since the next may have another.
func (s *survey) endFile(o *options) {
	known := cmp.Or(o.locale.mark, s.evidence(o).mark)
	s.row.walk(func(part *shape) {
		numbers, ok := part.numbersUnder(known)
		if !ok {
			part.seen |= classText
		}
		part.numbers, part.badMarks, part.badOrders = [2]numberRange{numbers, numbers}, 0, 0
	})
}

// column returns the named column of the given schema, if there is one.
func (o *options) column(name string) (schema.Column, bool) {
	if o.schema == nil || o.schema.Index(name) < 0 {
		return schema.Column{}, false
	}
	return o.schema.At(o.schema.Index(name)), true
}

// schema returns the columns that are given, then those that are inferred.
func (s *survey) schema(o *options, warn func(*Error)) (*schema.Schema, error) {
	var columns []schema.Column
	if o.schema != nil {
		columns = slices.DeleteFunc(o.schema.Columns(), func(c schema.Column) bool {
			_, found := s.row.byName[c.Name]
			return s.headed && !found
		})
	} else if s.rows == 0 && !s.headed {
		return nil, errNoRows
	}
	in := inference{mark: cmp.Or(o.locale.mark, s.evidence(o).mark), warn: warn}
	for _, column := range s.row.members {
		if _, given := o.column(column.name); !given && (o.schema == nil || !o.ignoreUnknown) {
			columns = append(columns, schema.Column{Name: column.name, Type: in.typeOf(column, schema.Path{{Name: column.name}})})
		}
	}
	return schema.New(columns...)
}

// An inference turns shapes into types.
type inference struct {
	mark mark
	warn func(*Error)
}

func (in inference) typeOf(s *shape, path schema.Path) schema.Type {
	switch {
	case s.elem != nil:
		return schema.Nullable(schema.ArrayOf(in.typeOf(s.elem, append(path, schema.Step{Element: true, Index: -1}))))
	case s.byName != nil:
		members := make([]schema.Column, len(s.members))
		for i, m := range s.members {
			members[i] = schema.Column{Name: m.name, Type: in.typeOf(m, append(path, schema.Step{Name: m.name}))}
		}
		return schema.Nullable(schema.TupleOf(members...))
	}
	if err := s.surprise(); err != nil {
		in.warn(&Error{Line: s.oddLine, Path: slices.Clone(path), Err: err})
	}
	return schema.Nullable(s.scalarType(in.mark))
}

// surprise explains a column of text that was probably meant as something else.
func (s *shape) surprise() error {
	if s.odd == 0 {
		return nil
	}
	n, withComma := parseNumeral(s.firstOdd, decimalComma)
	switch {
	case withComma && n.isPadded():
		return nil // a code, which was meant as text
	case s.amounts == s.odd, !s.isSettled() && s.fits >= s.odd:
		return fmt.Errorf("read as text because of %.40q", s.firstOdd)
	}
	return nil
}
