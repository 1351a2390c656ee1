package accessor

import (
	"time"

	"github.com/shopspring/decimal"

	"github.com/rowkit/rowkit/schema"
)

const secondsPerDay = 24 * 60 * 60

// IsNull reports whether value i is NULL. The typed getters do not ask: they
// return whatever lies beneath a null.
func (v *Vector) IsNull(i int) bool {
	if v.tags != nil {
		v = v.children[v.tags[i]]
	}
	return !v.validity.Get(i)
}

// Bool returns value i of a BOOLEAN vector.
func (v *Vector) Bool(i int) bool { return v.Bits().Get(i) }

// Int returns value i of any integer vector that int64 can hold, or the stored
// count of a DATE, TIME or TIMESTAMP.
func (v *Vector) Int(i int) int64 {
	switch v.typ.Kind() {
	case schema.KindInt8:
		return int64(int8(v.data[i]))
	case schema.KindInt16:
		return int64(view[int16](v.data)[i])
	case schema.KindInt32, schema.KindInt64, schema.KindDate, schema.KindTime, schema.KindTimestamp:
		if v.width == 4 {
			return int64(view[int32](v.data)[i])
		}
		return view[int64](v.data)[i]
	case schema.KindUint8, schema.KindUint16, schema.KindUint32:
		return int64(v.Uint(i))
	}
	v.misuse("Int")
	return 0
}

// Uint returns value i of an unsigned integer vector.
func (v *Vector) Uint(i int) uint64 {
	v.need(v.typ.Kind().IsUnsigned(), "Uint")
	switch v.width {
	case 1:
		return uint64(v.data[i])
	case 2:
		return uint64(view[uint16](v.data)[i])
	case 4:
		return uint64(view[uint32](v.data)[i])
	}
	return view[uint64](v.data)[i]
}

// Float returns value i of a FLOAT or DOUBLE vector.
func (v *Vector) Float(i int) float64 {
	v.need(v.typ.Kind().IsFloat(), "Float")
	if v.width == 4 {
		return float64(view[float32](v.data)[i])
	}
	return view[float64](v.data)[i]
}

// Decimal returns value i of a DECIMAL vector, at the vector's scale.
func (v *Vector) Decimal(i int) decimal.Decimal {
	v.need(v.typ.Kind() == schema.KindDecimal, "Decimal")
	return decimal.NewFromBigInt(view[Int128](v.data)[i].Big(), -int32(v.typ.Scale()))
}

// Bytes returns value i of a VARCHAR or VARBINARY vector, without a copy.
func (v *Vector) Bytes(i int) []byte {
	v.need(v.isBytes(), "Bytes")
	lo, hi := v.offsets[i], v.offsets[i+1]
	return v.data[lo:hi:hi]
}

// Time returns value i of a DATE vector as midnight UTC, or of a TIMESTAMP
// vector in the type's zone.
func (v *Vector) Time(i int) time.Time {
	if v.typ.Kind() == schema.KindDate {
		return time.Unix(v.Int(i)*secondsPerDay, 0).UTC()
	}
	v.need(v.typ.Kind() == schema.KindTimestamp, "Time")
	return time.Unix(v.instant(i)).In(v.typ.Location())
}

// instant returns a timestamp as seconds, and nanoseconds that are not negative.
func (v *Vector) instant(i int) (seconds, nanos int64) {
	unit := v.typ.Unit().Duration()
	count, perSecond := v.Int(i), int64(time.Second/unit)
	seconds, rest := count/perSecond, count%perSecond
	if rest < 0 {
		seconds, rest = seconds-1, rest+perSecond
	}
	return seconds, rest * int64(unit)
}

// Duration returns value i of a TIME vector, as the time since midnight.
func (v *Vector) Duration(i int) time.Duration {
	v.need(v.typ.Kind() == schema.KindTime, "Duration")
	return time.Duration(v.Int(i)) * v.typ.Unit().Duration()
}

// Interval returns value i of a vector of any kind of interval.
func (v *Vector) Interval(i int) Interval {
	v.need(v.typ.Kind().IsInterval(), "Interval")
	switch v.typ.Kind() {
	case schema.KindIntervalMonths:
		return Interval{Months: view[int32](v.data)[i]}
	case schema.KindIntervalDays:
		stored := view[DayTime](v.data)[i]
		return Interval{Days: stored.Days, Time: time.Duration(stored.Millis) * time.Millisecond}
	}
	return view[Interval](v.data)[i]
}

// Span returns where value i starts and ends in [Vector.Elems] or [Vector.Data].
func (v *Vector) Span(i int) (lo, hi int) {
	offsets := v.Offsets()
	return int(offsets[i]), int(offsets[i+1])
}

// Value returns value i as the Go value that the package comment gives for its
// type. It shares no memory with the vector.
func (v *Vector) Value(i int) any {
	if v.IsNull(i) {
		return nil
	}
	switch v.typ.Kind() {
	case schema.KindTuple:
		tuple := make(Tuple, len(v.children))
		for m, member := range v.children {
			tuple[m] = member.Value(i)
		}
		return tuple
	case schema.KindArray:
		return collect[Array](v, i, v.Elems().Value)
	case schema.KindMap:
		keys, values := v.Elems().Member(0), v.Elems().Member(1)
		return collect[Map](v, i, func(e int) Entry { return Entry{keys.Value(e), values.Value(e)} })
	case schema.KindUnion:
		tag := int(v.tags[i])
		return Union{v.typ.Members().At(tag).Name, v.children[tag].Value(i)}
	}
	return v.scalar(i)
}

func collect[S ~[]E, E any](v *Vector, i int, element func(int) E) S {
	lo, hi := v.Span(i)
	elements := make(S, hi-lo)
	for e := range elements {
		elements[e] = element(lo + e)
	}
	return elements
}

func (v *Vector) scalar(i int) any {
	switch v.typ.Kind() {
	case schema.KindBool:
		return v.Bool(i)
	case schema.KindInt8:
		return int8(v.Int(i))
	case schema.KindInt16:
		return int16(v.Int(i))
	case schema.KindInt32:
		return int32(v.Int(i))
	case schema.KindInt64:
		return v.Int(i)
	case schema.KindUint8:
		return uint8(v.Uint(i))
	case schema.KindUint16:
		return uint16(v.Uint(i))
	case schema.KindUint32:
		return uint32(v.Uint(i))
	case schema.KindUint64:
		return v.Uint(i)
	case schema.KindFloat32:
		return view[float32](v.data)[i]
	case schema.KindFloat64:
		return v.Float(i)
	case schema.KindDecimal:
		return v.Decimal(i)
	case schema.KindString:
		return string(v.Bytes(i))
	case schema.KindBinary:
		return append([]byte{}, v.Bytes(i)...)
	case schema.KindDate, schema.KindTimestamp:
		return v.Time(i)
	case schema.KindTime:
		return v.Duration(i)
	}
	return v.Interval(i)
}
