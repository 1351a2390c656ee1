package rowset

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// FromStructs returns a row for each struct, with the columns that [SchemaOf]
// gives. A map's entries are sorted by key. After a value that its column cannot
// hold, it returns the rows before it together with the error.
func FromStructs[T any](rows []T) (*RowSet, error) {
	s, err := SchemaOf[T]()
	if err != nil {
		return nil, err
	}
	w, matches := NewWriter(s, Reserve(len(rows))), fieldMatches{}
	all := reflect.ValueOf(rows)
	for i := 0; i < len(rows) && w.Err() == nil; i++ {
		row := reflect.Indirect(all.Index(i))
		if !row.IsValid() {
			err = fmt.Errorf("rowset: row %d is a nil pointer; a row cannot be NULL", i)
		} else {
			err = matches.writeFields(w.Row(), row)
		}
		if err != nil {
			break
		}
		w.Save()
	}
	rs, writeErr := w.Finish()
	return rs, cmp.Or(writeErr, err)
}

// MustFromStructs is like [FromStructs], but panics on an error.
func MustFromStructs[T any](rows []T) *RowSet { return must(FromStructs(rows)) }

func (m fieldMatches) writeFields(tuple writer.Tuple, v reflect.Value) error {
	fields, err := m.of(v.Type(), tuple.Schema())
	for _, f := range fields {
		// A field behind a nil embedded pointer is skipped, and so NULL.
		if field, err := v.FieldByIndexErr(f.index); err == nil {
			m.write(tuple.ColumnAt(f.member), field)
		}
	}
	return err
}

// write goes by a value's kind, as SchemaOf does. Column.Set would ask a named
// type for its driver.Value, which need not be of the column's type.
func (m fieldMatches) write(c *writer.Column, v reflect.Value) {
	t, into := v.Type(), c.Type().Kind()
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && v.IsNil(), isSQLNull(t) && !v.Field(1).Bool():
		c.SetNull()
	case kind == reflect.Pointer:
		m.write(c, v.Elem())
	case isSQLNull(t):
		m.write(c, v.Field(0))
	case into == schema.KindTuple && isRecord(t):
		c.Tuple().Start()
		if err := m.writeFields(c.Tuple(), v); err != nil {
			c.Fail(err)
		}
	case into == schema.KindArray && (kind == reflect.Slice || kind == reflect.Array):
		elements := c.Array()
		elements.Start()
		for i := range v.Len() {
			m.write(elements.Elem(), v.Index(i))
			elements.Save()
		}
	case into == schema.KindMap && kind == reflect.Map:
		m.writeEntries(c.Map(), v)
	case !into.IsScalar() || isCellValue(t) || !writeByKind(c.Scalar(), v):
		c.Set(v.Interface())
	}
}

func writeByKind(s writer.Scalar, v reflect.Value) bool {
	switch {
	case v.CanInt():
		s.SetInt(v.Int())
	case v.CanUint():
		s.SetUint(v.Uint())
	case v.CanFloat():
		s.SetFloat(v.Float())
	case v.Kind() == reflect.Bool:
		s.SetBool(v.Bool())
	case v.Kind() == reflect.String:
		s.SetString(v.String())
	case isBytes(v.Type()):
		bytes := make([]byte, v.Len()) // an array in a map has no address to take Bytes from
		reflect.Copy(reflect.ValueOf(bytes), v)
		s.SetBytes(bytes)
	default:
		return false
	}
	return true
}

func (m fieldMatches) writeEntries(entries writer.Map, goMap reflect.Value) {
	type entry struct{ key, value reflect.Value }
	sorted := make([]entry, 0, goMap.Len())
	for key, value := range goMap.Seq2() {
		sorted = append(sorted, entry{key, value})
	}
	slices.SortFunc(sorted, func(a, b entry) int { return compareMapKeys(a.key, b.key) })
	entries.Start()
	for _, e := range sorted {
		m.write(entries.Key(), e.key)
		m.write(entries.Value(), e.value)
		entries.Save()
	}
}

func compareMapKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.Type() == timeType:
		return a.Interface().(time.Time).Compare(b.Interface().(time.Time))
	}
	return cmp.Compare(fmt.Sprintf("%x", a), fmt.Sprintf("%x", b))
}
