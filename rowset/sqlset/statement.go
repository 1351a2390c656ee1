package sqlset

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// statement is SQL being written. It only appends, so a copy marks a place to
// go back to.
type statement struct {
	config
	text       []byte
	parameters []any
}

func (s *statement) add(parts ...string) {
	for _, part := range parts {
		s.text = append(s.text, part...)
	}
}

// comma returns what goes before item i of a list.
func comma(i int) string {
	if i == 0 {
		return ""
	}
	return ", "
}

func (c config) name(name string) string {
	return c.quote + strings.ReplaceAll(name, c.quote, c.quote+c.quote) + c.quote
}

var nameOfKind = map[schema.Kind]string{
	schema.KindBool: "BOOLEAN", schema.KindString: "TEXT", schema.KindBinary: "BLOB", schema.KindDate: "DATE",
	schema.KindInt8: "TINYINT", schema.KindInt16: "SMALLINT", schema.KindInt32: "INTEGER", schema.KindInt64: "BIGINT",
	schema.KindUint8: "UTINYINT", schema.KindUint16: "USMALLINT", schema.KindUint32: "UINTEGER", schema.KindUint64: "UBIGINT",
	schema.KindFloat32: "FLOAT4", schema.KindFloat64: "DOUBLE PRECISION",
	schema.KindTime: "TIME", schema.KindTimestamp: "TIMESTAMP",
	schema.KindIntervalMonths: "INTERVAL", schema.KindIntervalDays: "INTERVAL", schema.KindInterval: "INTERVAL",
}

func (c config) typeName(t schema.Type) string {
	switch kind := t.Kind(); {
	case kind == schema.KindDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision(), t.Scale())
	case t.Unit() == schema.Nanosecond: // without its zone, for which DuckDB would round
		return nameOfKind[kind] + "(9)"
	case t.Zone() != "":
		return "TIMESTAMP WITH TIME ZONE"
	case kind == schema.KindTimestamp && t.Unit() != schema.Microsecond:
		return fmt.Sprintf("TIMESTAMP(%d)", t.Unit())
	case kind == schema.KindArray:
		return c.typeName(t.Elem()) + "[]"
	case kind == schema.KindMap:
		return "MAP(" + c.typeName(t.Key()) + ", " + c.typeName(t.Value()) + ")"
	case kind == schema.KindTuple, kind == schema.KindUnion:
		members := make([]string, t.Members().Len())
		for i, member := range t.Members().Columns() {
			members[i] = c.name(member.Name) + " " + c.typeName(member.Type)
		}
		return kind.String() + "(" + strings.Join(members, ", ") + ")"
	}
	return nameOfKind[t.Kind()]
}

// addValue adds value i of v, for a place in the statement that gives its type.
func (s *statement) addValue(v *accessor.Vector, i int) error {
	switch t := v.Type(); {
	case v.IsNull(i):
		s.add("NULL")
		return nil
	case t.Kind() == schema.KindArray:
		return s.addList(v.Elems(), v, i)
	case t.Kind() == schema.KindMap:
		s.add("MAP(")
		keyErr := s.addList(v.Elems().Member(0), v, i)
		s.add(", ")
		valueErr := s.addList(v.Elems().Member(1), v, i)
		s.add(")")
		return cmp.Or(keyErr, valueErr)
	case t.Kind() == schema.KindTuple:
		return s.addMembers("struct_pack", v, i, 0, t.Members().Len())
	case t.Kind() == schema.KindUnion:
		tag := int(v.Tags()[i])
		return s.addMembers("union_value", v, i, tag, tag+1)
	}
	parameter, err := parameterOf(v, i)
	if s.parameters = append(s.parameters, parameter); s.numbered {
		s.add("$", strconv.Itoa(len(s.parameters)))
	} else {
		s.add("?")
	}
	return err
}

// addCast adds a value within another, where nothing else gives its type.
func (s *statement) addCast(v *accessor.Vector, i int) error {
	s.add("CAST(")
	err := s.addValue(v, i)
	s.add(" AS ", s.typeName(v.Type()), ")")
	return err
}

// addList adds the elements that value i of list spans.
func (s *statement) addList(elements, list *accessor.Vector, i int) error {
	lo, hi := list.Span(i)
	s.add("[")
	for e := lo; e < hi; e++ {
		s.add(comma(e - lo))
		if err := s.addCast(elements, e); err != nil {
			return err
		}
	}
	s.add("]")
	return nil
}

func (s *statement) addMembers(function string, v *accessor.Vector, i, lo, hi int) error {
	s.add(function, "(")
	for m := lo; m < hi; m++ {
		s.add(comma(m-lo), s.name(v.Type().Members().At(m).Name), " := ")
		if err := s.addCast(v.Member(m), i); err != nil {
			return err
		}
	}
	s.add(")")
	return nil
}

// intervalFormat is a spelling that DuckDB and PostgreSQL share.
const intervalFormat = "%d months %d days %d microseconds"

// parameterOf gives times as text, since drivers differ in how they store a
// time.Time, and SQLite's own functions cannot read what its drivers write.
func parameterOf(v *accessor.Vector, i int) (any, error) {
	switch t := v.Type(); {
	case t.Kind() == schema.KindUint64 && v.Uint(i) > math.MaxInt64, t.Kind() == schema.KindDecimal, t.Kind() == schema.KindTime:
		return v.Text(i), nil
	case t.Kind() == schema.KindDate:
		return v.Time(i).Format(time.DateOnly), nil
	case t.Zone() != "":
		return v.Time(i).UTC().Format(time.DateTime + ".999999999-07:00"), nil
	case t.Kind() == schema.KindTimestamp:
		return v.Time(i).Format(time.DateTime + ".999999999"), nil
	case t.Kind().IsInterval():
		interval := v.Interval(i)
		if interval.Time%time.Microsecond != 0 {
			return nil, fmt.Errorf("%v is finer than the microseconds of SQL's intervals; truncate it", interval)
		}
		return fmt.Sprintf(intervalFormat, interval.Months, interval.Days, interval.Time.Microseconds()), nil
	}
	return v.Value(i), nil
}
