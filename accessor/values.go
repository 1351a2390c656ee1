package accessor

import (
	"math/big"
	"time"

	"github.com/rowkit/rowkit/internal/isotime"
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
