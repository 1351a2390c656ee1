package writer

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// setReflected is Set for the values that are not of a type it knows.
func (c *Column) setReflected(v any) {
	rv := reflect.ValueOf(v)
	shape := shapeOf(v)
	valuer, isValuer := v.(driver.Valuer)
	switch {
	case rv.Kind() == reflect.Pointer && rv.IsNil():
		c.SetNull()
	case isValuer && shape != schema.KindDecimal && !isPointerTo[decimal.Decimal](v):
		if inner, err := valuer.Value(); err != nil {
			c.Fail(err)
		} else {
			c.Set(inner)
		}
	case rv.Kind() == reflect.Pointer:
		c.Set(rv.Elem().Interface())
	case c.kind == schema.KindUnion && c.setInferredMember(v, shape):
	case c.kind.IsScalar() && Scalar{c}.setByKind(rv):
	case !c.kind.IsScalar() && c.setNestedByKind(rv, shape):
	default:
		c.rejectType(fmt.Sprintf("a value of type %T", v))
	}
}

func isPointerTo[T any](v any) bool {
	_, ok := v.(*T)
	return ok
}

func (s Scalar) setByKind(rv reflect.Value) bool {
	switch kind := rv.Kind(); {
	case rv.CanInt():
		s.SetInt(rv.Int())
	case rv.CanUint():
		s.SetUint(rv.Uint())
	case rv.CanFloat():
		s.SetFloat(rv.Float())
	case kind == reflect.Bool:
		s.SetBool(rv.Bool())
	case kind == reflect.String:
		s.SetString(rv.String())
	case (kind == reflect.Slice || kind == reflect.Array) && rv.Type().Elem() == reflect.TypeFor[byte]():
		bytes := make([]byte, rv.Len())
		reflect.Copy(reflect.ValueOf(bytes), rv)
		s.SetBytes(bytes)
	default:
		return false
	}
	return true
}

func (c *Column) setNestedByKind(rv reflect.Value, shape schema.Kind) bool {
	positional, isPositional := rv.Interface().([]any)
	switch {
	case c.kind == schema.KindArray && (shape == schema.KindArray || shape == schema.KindBinary):
		c.setElements(rv.Len(), func(elem *Column, i int) { elem.Set(rv.Index(i).Interface()) })
	case c.kind == schema.KindMap && rv.Kind() == reflect.Map:
		c.setEntries(sortedEntries(rv))
	case c.kind != schema.KindTuple:
		return false
	case isPositional:
		c.setTuple(positional)
	case rv.Kind() == reflect.Map && rv.Type().Key().Kind() == reflect.String:
		c.replace()
		for _, entry := range sortedEntries(rv) {
			c.setMember(reflect.ValueOf(entry.Key).String(), entry.Value)
		}
	case rv.Kind() == reflect.Struct && shape == schema.KindTuple:
		c.setFields(rv)
	default:
		return false
	}
	return true
}

// setFields matches a field by its rowkit tag, or else by its name in any case.
func (c *Column) setFields(rv reflect.Value) {
	c.replace()
	members := c.def.Type.Members()
	for _, field := range reflect.VisibleFields(rv.Type()) {
		tag, _, _ := strings.Cut(field.Tag.Get("rowkit"), ",")
		value, err := rv.FieldByIndexErr(field.Index)
		if !field.IsExported() || field.Anonymous || tag == "-" || err != nil {
			continue
		}
		name := cmp.Or(tag, field.Name)
		if members.Index(name) < 0 {
			names := members.Names()
			if i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
				name = names[i]
			}
		}
		c.setMember(name, value.Interface())
	}
}

func sortedEntries(goMap reflect.Value) accessor.Map {
	entries := make(accessor.Map, 0, goMap.Len())
	for key, value := range goMap.Seq2() {
		entries = append(entries, accessor.Entry{Key: key.Interface(), Value: value.Interface()})
	}
	slices.SortFunc(entries, func(a, b accessor.Entry) int {
		switch x, y := reflect.ValueOf(a.Key), reflect.ValueOf(b.Key); {
		case x.CanInt() && y.CanInt():
			return cmp.Compare(x.Int(), y.Int())
		case x.CanUint() && y.CanUint():
			return cmp.Compare(x.Uint(), y.Uint())
		case x.CanFloat() && y.CanFloat():
			return cmp.Compare(x.Float(), y.Float())
		}
		return cmp.Compare(fmt.Sprint(a.Key), fmt.Sprint(b.Key))
	})
	return entries
}

// setInferredMember picks the member of the value's own kind, or else the first
// of a kind related to it.
func (c *Column) setInferredMember(v any, shape schema.Kind) bool {
	isInteger := func(k schema.Kind) bool { return k.IsSigned() || k.IsUnsigned() }
	for _, suits := range []func(schema.Kind) bool{
		func(k schema.Kind) bool { return k == shape },
		func(k schema.Kind) bool {
			return isInteger(k) && isInteger(shape) || k.IsFloat() && shape.IsFloat() || k.IsInterval() && shape.IsInterval() ||
				k == schema.KindDate && shape == schema.KindTimestamp
		},
		func(k schema.Kind) bool { return k.IsNumeric() && shape.IsNumeric() },
	} {
		if i := slices.IndexFunc(c.children, func(m *Column) bool { return suits(m.kind) }); i >= 0 {
			c.children[i].Set(v)
			return true
		}
	}
	return false
}

// shapeOf returns the kind of column that is most natural for a Go value.
func shapeOf(v any) schema.Kind {
	t := reflect.TypeOf(v)
	if kind, ok := shapeOfType[t]; ok {
		return kind
	}
	return shapeOfKind[t.Kind()]
}

var shapeOfType = map[reflect.Type]schema.Kind{
	reflect.TypeFor[[]byte]():            schema.KindBinary,
	reflect.TypeFor[decimal.Decimal]():   schema.KindDecimal,
	reflect.TypeFor[time.Time]():         schema.KindTimestamp,
	reflect.TypeFor[time.Duration]():     schema.KindTime,
	reflect.TypeFor[accessor.Interval](): schema.KindInterval,
	reflect.TypeFor[accessor.Tuple]():    schema.KindTuple,
	reflect.TypeFor[accessor.Map]():      schema.KindMap,
	reflect.TypeFor[accessor.Union]():    schema.KindUnion,
}

var shapeOfKind = map[reflect.Kind]schema.Kind{
	reflect.Bool: schema.KindBool, reflect.String: schema.KindString,
	reflect.Int8: schema.KindInt8, reflect.Int16: schema.KindInt16, reflect.Int32: schema.KindInt32,
	reflect.Int64: schema.KindInt64, reflect.Int: schema.KindInt64,
	reflect.Uint8: schema.KindUint8, reflect.Uint16: schema.KindUint16, reflect.Uint32: schema.KindUint32,
	reflect.Uint64: schema.KindUint64, reflect.Uint: schema.KindUint64,
	reflect.Float32: schema.KindFloat32, reflect.Float64: schema.KindFloat64,
	reflect.Slice: schema.KindArray, reflect.Array: schema.KindArray,
	reflect.Map: schema.KindMap, reflect.Struct: schema.KindTuple,
}
