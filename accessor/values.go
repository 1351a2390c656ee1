package accessor

import (
	"math/big"
	"time"

	"github.com/shopspring/decimal"

	"github.com/rowkit/rowkit/internal/isotime"
	"github.com/rowkit/rowkit/schema"
)

// Tuple is the Go value of a STRUCT: one value for each member, in order.
type Tuple []any

// Array is the Go value of an ARRAY.
type Array []any

// Map is the Go value of a MAP. Unlike a Go map it keeps its order, and its
// keys may repeat.
type Map []Entry

// Entry is one key of a [Map], with its value.
type Entry struct {
	Key, Value any
}

// Union is the Go value of a UNION: the name of a member, and its value.
type Union struct {
	Member string
	Value  any
}

// Interval is the Go value of every kind of interval, and what a vector of
// [schema.Interval] stores. Its parts are independent, since neither months nor
// days have a fixed length.
type Interval struct {
	Months, Days int32
	Time         time.Duration
}

// String returns the interval in ISO-8601, as in P1M2DT3S.
func (iv Interval) String() string {
	return string(isotime.AppendPeriod(nil, isotime.Period(iv)))
}

// DayTime is what a vector of [schema.IntervalDays] stores.
type DayTime struct {
	Days, Millis int32
}

// Int128 is what a DECIMAL vector stores: the digits without their point, in
// two's complement.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Big returns n as a big integer.
func (n Int128) Big() *big.Int {
	b := big.NewInt(n.Hi)
	return b.Lsh(b, 64).Add(b, new(big.Int).SetUint64(n.Lo))
}

// Scalar is the set of Go types that typed column handles read and write.
type Scalar interface {
	bool | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64 |
		string | []byte | decimal.Decimal | time.Time | time.Duration | Interval
}

// Binds reports whether a typed handle of T fits a column of type t. T must be
// the Go value of t, or the integer that stores a DATE, TIME or TIMESTAMP; both
// string and []byte fit VARCHAR and VARBINARY.
func Binds[T Scalar](t schema.Type) bool {
	kind := t.Kind()
	switch any(*new(T)).(type) {
	case bool:
		return kind == schema.KindBool
	case string, []byte:
		return kind == schema.KindString || kind == schema.KindBinary
	case decimal.Decimal:
		return kind == schema.KindDecimal
	case time.Time:
		return kind == schema.KindDate || kind == schema.KindTimestamp
	case time.Duration:
		return kind == schema.KindTime
	case Interval:
		return kind.IsInterval()
	}
	return Stores[T](t) && !kind.IsInterval()
}
