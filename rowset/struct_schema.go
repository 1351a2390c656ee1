package rowset

import (
	"cmp"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// SchemaOf returns a column for each exported field of the struct T, those of
// embedded structs included. T may also be a pointer to a struct.
//
//	bool, numbers, string     the type of that width; int is BIGINT
//	[]byte, [N]byte           VARBINARY
//	time.Time                 TIMESTAMP
//	time.Duration             INTERVAL, as is accessor.Interval
//	struct, slice, map        STRUCT, ARRAY, MAP
//	*T, sql.Null[T]           T's type, nullable; so too sql.NullString and its kin
//
// Nothing else is nullable: a nil slice or map is empty. A tag renames a field,
// leaves it out, or gives its type in DDL, as a decimal.Decimal or an interface
// must. The Go type still decides whether the column is nullable.
//
//	ID    int64           `rowkit:"id"`
//	Price decimal.Decimal `rowkit:"price,DECIMAL(9,2)"`
//	Born  *time.Time      `rowkit:",DATE"`
//	Notes string          `rowkit:"-"`
func SchemaOf[T any]() (*schema.Schema, error) {
	t, err := rowType[T]()
	if err != nil {
		return nil, err
	}
	columns, err := columnsOf(t, nil)
	if err != nil {
		return nil, fmt.Errorf("rowset: %v: %w", t, err)
	}
	s, err := schema.New(columns...)
	if err != nil {
		return nil, fmt.Errorf("rowset: %v: %w", t, err)
	}
	return s, nil
}

func rowType[T any]() (reflect.Type, error) {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !isRecord(t) {
		return nil, fmt.Errorf("rowset: a row must be a struct of columns, not %v", t)
	}
	return t, nil
}

var (
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	decimalType  = reflect.TypeFor[decimal.Decimal]()
	intervalType = reflect.TypeFor[accessor.Interval]()
)

// isCellValue reports whether t is a type that a writer knows by name.
func isCellValue(t reflect.Type) bool {
	return t == timeType || t == durationType || t == decimalType || t == intervalType
}

// isRecord reports whether t is a struct whose fields are members.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isCellValue(t) && !isSQLNull(t)
}

// isSQLNull recognises sql.Null[T] and its kin: a value, then Valid.
func isSQLNull(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(0).IsExported() &&
		t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool &&
		t.Implements(reflect.TypeFor[driver.Valuer]())
}

func isBytes(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem() == reflect.TypeFor[byte]()
}

// structField is a field that stands for a column or member.
type structField struct {
	reflect.StructField
	column, ddl string
	optional    bool // it lies behind an embedded pointer
}

func fieldsOf(t reflect.Type) []structField {
	var fields []structField
	var closed []int // the latest field that keeps its own fields to itself
	for _, f := range reflect.VisibleFields(t) {
		if closed != nil && len(f.Index) > len(closed) && slices.Equal(f.Index[:len(closed)], closed) {
			continue
		}
		tag := f.Tag.Get("rowkit")
		if f.Anonymous && tag == "" && (isRecord(f.Type) || f.Type.Kind() == reflect.Pointer && isRecord(f.Type.Elem())) {
			continue // its fields follow
		}
		if closed = f.Index; tag == "-" || !f.IsExported() {
			continue
		}
		name, ddl, _ := strings.Cut(tag, ",")
		field := structField{StructField: f, column: cmp.Or(name, f.Name), ddl: ddl}
		for depth := 1; depth < len(f.Index); depth++ {
			field.optional = field.optional || t.FieldByIndex(f.Index[:depth]).Type.Kind() == reflect.Pointer
		}
		fields = append(fields, field)
	}
	return fields
}

// columnsOf is given the types around t, to notice one that contains itself.
func columnsOf(t reflect.Type, around []reflect.Type) ([]schema.Column, error) {
	fields := fieldsOf(t)
	if len(fields) == 0 && t.NumField() > 0 {
		return nil, fmt.Errorf("%v has no exported field to make a column of", t)
	}
	columns := make([]schema.Column, len(fields))
	for i, f := range fields {
		typ, err := typeOf(f.Type, f.ddl, around)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		if f.optional {
			typ = schema.Nullable(typ)
		}
		columns[i] = schema.Column{Name: f.column, Type: typ}
	}
	return columns, nil
}

var typeOfKind = map[reflect.Kind]schema.Type{
	reflect.Bool: schema.Bool, reflect.String: schema.String,
	reflect.Int8: schema.Int8, reflect.Int16: schema.Int16, reflect.Int32: schema.Int32,
	reflect.Int64: schema.Int64, reflect.Int: schema.Int64,
	reflect.Uint8: schema.Uint8, reflect.Uint16: schema.Uint16, reflect.Uint32: schema.Uint32,
	reflect.Uint64: schema.Uint64, reflect.Uint: schema.Uint64,
	reflect.Float32: schema.Float32, reflect.Float64: schema.Float64,
}

func typeOf(t reflect.Type, ddl string, around []reflect.Type) (schema.Type, error) {
	if slices.Contains(around, t) {
		return schema.Type{}, fmt.Errorf("%v contains itself, which no schema can; leave the field out with `rowkit:\"-\"`", t)
	}
	around = append(around, t)
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		typ, err := typeOf(t.Elem(), ddl, around)
		return schema.Nullable(typ), err
	case isSQLNull(t):
		typ, err := typeOf(t.Field(0).Type, ddl, around)
		return schema.Nullable(typ), err
	case ddl != "":
		return taggedType(ddl, kind == reflect.Interface)
	case t == timeType:
		return schema.Timestamp, nil
	case t == durationType, t == intervalType:
		return schema.Interval, nil
	case t == decimalType:
		return schema.Type{}, errors.New("a decimal needs its size; add a tag such as `rowkit:\",DECIMAL(18,2)\"`")
	case isBytes(t):
		return schema.Binary, nil
	case kind == reflect.Struct:
		members, err := columnsOf(t, around)
		return schema.TupleOf(members...), err
	case kind == reflect.Slice, kind == reflect.Array:
		elem, err := typeOf(t.Elem(), "", around)
		return schema.ArrayOf(elem), err
	case kind == reflect.Map:
		key, keyErr := typeOf(t.Key(), "", around)
		value, valueErr := typeOf(t.Elem(), "", around)
		return schema.MapOf(key, value), cmp.Or(keyErr, valueErr)
	}
	if typ, ok := typeOfKind[t.Kind()]; ok {
		return typ, nil
	}
	return schema.Type{}, fmt.Errorf("%v suggests no type; give one, as in `rowkit:\",VARCHAR\"`, or leave the field out with `rowkit:\"-\"`", t)
}

func taggedType(ddl string, nullable bool) (schema.Type, error) {
	s, err := schema.Parse("c " + ddl)
	if err != nil || s.Len() != 1 {
		return schema.Type{}, fmt.Errorf("%q in the tag is not one type in DDL, as DECIMAL(9,2) is", ddl)
	}
	if nullable {
		return s.At(0).Type, nil
	}
	return schema.NotNull(s.At(0).Type), nil
}

// fieldMatches remembers which member each field of a struct type stands for.
type fieldMatches map[fieldMatchKey][]matchedField

type fieldMatchKey struct {
	goType  reflect.Type
	members *schema.Schema
}

type matchedField struct {
	index  []int
	member int
}

// of matches by name: exactly, or else the only one that differs in case.
func (m fieldMatches) of(t reflect.Type, members *schema.Schema) ([]matchedField, error) {
	key := fieldMatchKey{t, members}
	if matched, ok := m[key]; ok {
		return matched, nil
	}
	var matched []matchedField
	for _, f := range fieldsOf(t) {
		member := members.Index(f.column)
		if member < 0 {
			alike := slices.DeleteFunc(members.Names(), func(name string) bool { return !strings.EqualFold(name, f.column) })
			if len(alike) != 1 {
				return nil, fmt.Errorf("field %s of %v matches no single column among %.200q; name one in a rowkit tag, or \"-\" for none",
					f.Name, t, members.Names())
			}
			member = members.Index(alike[0])
		}
		matched = append(matched, matchedField{f.Index, member})
	}
	if len(matched) == 0 && members.Len() > 0 {
		return nil, fmt.Errorf("%v has no exported field for the columns %.200q", t, members.Names())
	}
	m[key] = matched
	return matched, nil
}
