package sqlset

import (
	"database/sql"
	"fmt"
	"reflect"
	"time"

	"github.com/shopspring/decimal"

	"github.com/rowkit/rowkit/schema"
)

// describe finds a result's schema. If that takes reading the values, it returns
// them to be read again.
func describe(described []*sql.ColumnType, values scanned) (*schema.Schema, scanned, error) {
	columns := make([]schema.Column, len(described))
	var held [][]any
	isHeld := false
	for i, column := range described {
		t, ok := driverType(column)
		if !ok {
			if !isHeld {
				held, values = hold(values)
				isHeld = true
			}
			var err error
			if t, err = inferType(t.Kind() == schema.KindDecimal, held, i); err != nil {
				return nil, nil, fmt.Errorf("column %q: %w; CAST it in the query, or give a Schema", column.Name(), err)
			}
		}
		columns[i] = schema.Column{Name: column.Name(), Type: schema.Nullable(t)}
	}
	s, err := schema.New(columns...)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (with AS or CAST in the query, or with a Schema)", err)
	}
	return s, values, nil
}

func hold(values scanned) (held [][]any, again scanned) {
	var failure error
	for row, err := range values {
		if failure = err; err == nil {
			held = append(held, row)
		}
	}
	return held, func(yield func([]any, error) bool) {
		for _, row := range held {
			if !yield(row, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}

var typeOfGoKind = map[reflect.Kind]schema.Type{
	reflect.Bool: schema.Bool, reflect.String: schema.String,
	reflect.Int8: schema.Int8, reflect.Int16: schema.Int16, reflect.Int32: schema.Int32,
	reflect.Int64: schema.Int64, reflect.Int: schema.Int64,
	reflect.Uint8: schema.Uint8, reflect.Uint16: schema.Uint16, reflect.Uint32: schema.Uint32, reflect.Uint64: schema.Uint64,
	reflect.Float32: schema.Float32, reflect.Float64: schema.Float64,
}

// driverType reports false for a name that it does not know, and for a DECIMAL
// of no stated size.
func driverType(column *sql.ColumnType) (schema.Type, bool) {
	t, ok := parseTypeName(column.DatabaseTypeName())
	var scans schema.Kind
	if goType := column.ScanType(); goType != nil {
		scans = typeOfGoKind[goType.Kind()].Kind()
	}
	// The same name means different widths: SQLite's INTEGER has 64 bits, DuckDB's 32.
	switch kind := t.Kind(); {
	case !ok:
		return schema.Type{}, false
	case kind == schema.KindDecimal && t.Precision() == 0:
		precision, scale, ok := column.DecimalSize()
		return schema.Decimal(int(precision), int(scale)), ok && 0 < precision && precision <= maxPrecision
	case kind.IsSigned() && (scans.IsSigned() || scans.IsUnsigned()):
		return typeOfGoKind[column.ScanType().Kind()], true
	case kind.IsSigned():
		return schema.Int64, true
	case kind.IsFloat() && scans == schema.KindFloat32:
		return schema.Float32, true
	case kind.IsFloat():
		return schema.Float64, true
	}
	return t, true
}

const maxPrecision = 38

func inferType(isDecimal bool, rows [][]any, column int) (schema.Type, error) {
	if isDecimal {
		return inferDecimal(rows, column), nil
	}
	var found schema.Type
	for i, row := range rows {
		if row[column] == nil {
			continue
		}
		switch t, ok := typeOfValue(row[column]); {
		case !ok:
			return t, fmt.Errorf("row %d holds a %T, for which there is no type", i, row[column])
		case found.Kind() == schema.KindInvalid || found.Kind() == t.Kind():
			found = t
		case found.Kind().IsNumeric() && t.Kind().IsNumeric():
			found = schema.Float64
		default:
			return t, fmt.Errorf("row %d holds a %v, but earlier ones a %v", i, t.Kind(), found.Kind())
		}
	}
	if found.Kind() == schema.KindInvalid {
		return schema.String, nil
	}
	return found, nil
}

func typeOfValue(value any) (schema.Type, bool) {
	switch value.(type) {
	case []byte:
		return schema.Binary, true
	case time.Time:
		return schema.Timestamp, true
	}
	t, ok := typeOfGoKind[reflect.TypeOf(value).Kind()]
	return t, ok
}

// inferDecimal makes room for every digit after the point. What is no number
// fails later, when it is written.
func inferDecimal(rows [][]any, column int) schema.Type {
	scale := 0
	for _, row := range rows {
		text := fmt.Sprint(row[column])
		if bytes, ok := row[column].([]byte); ok {
			text = string(bytes)
		}
		if d, err := decimal.NewFromString(text); err == nil {
			scale = max(scale, -int(d.Exponent()))
		}
	}
	return schema.Decimal(maxPrecision, scale)
}
