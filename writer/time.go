package writer

import (
	"fmt"
	"math"
	"time"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/internal/isotime"
	"github.com/rowkit/rowkit/schema"
)

const day = 24 * time.Hour

// SetTime writes an instant to a TIMESTAMP, a midnight in any zone to a DATE,
// or the clock of a time with no date (year 0, 1 or 1970) to a TIME.
func (s Scalar) SetTime(v time.Time) {
	year, month, date := v.Date()
	hour, minute, second := v.Clock()
	clock := time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(v.Nanosecond())
	switch c := s.c; {
	case c.kind == schema.KindTimestamp:
		c.putInstant(v.Unix(), int64(v.Nanosecond()))
	case c.kind == schema.KindDate && clock == 0:
		s.SetInt(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / int64(day/time.Second))
	case c.kind == schema.KindDate:
		c.failf(ErrRange, "DATE would lose the time of day in %s; give a midnight", v.Format(time.RFC3339Nano))
	case c.kind == schema.KindTime && v.YearDay() == 1 && (year == 0 || year == 1 || year == 1970):
		s.SetDuration(clock)
	case c.kind == schema.KindTime:
		c.failf(ErrRange, "TIME would lose the date in %s; give a time.Duration since midnight", v.Format(time.RFC3339Nano))
	default:
		c.rejectType("a time.Time")
	}
}

// SetDuration writes the time since midnight to a TIME, or an interval of no
// months or days.
func (s Scalar) SetDuration(v time.Duration) {
	switch c, unit := s.c, s.c.def.Type.Unit().Duration(); {
	case c.kind.IsInterval():
		s.SetInterval(accessor.Interval{Time: v})
	case c.kind != schema.KindTime:
		c.rejectType("a time.Duration")
	case v%unit != 0:
		c.rejectFiner(v.String())
	default:
		c.putTimeOfDay(int64(v / unit))
	}
}

// SetInterval writes to any kind of interval that has room for all its parts.
func (s Scalar) SetInterval(v accessor.Interval) {
	millis := int32(v.Time / time.Millisecond)
	switch c := s.c; {
	case c.kind == schema.KindInterval:
		put(c, v)
	case c.kind == schema.KindIntervalMonths && v.Days == 0 && v.Time == 0:
		put(c, v.Months)
	case c.kind == schema.KindIntervalDays && v.Months == 0 && time.Duration(millis)*time.Millisecond == v.Time:
		put(c, accessor.DayTime{Days: v.Days, Millis: millis})
	case c.kind.IsInterval():
		c.failf(ErrRange, "%v does not fit %v; a plain INTERVAL holds months, days and nanoseconds", v, c.kind)
	default:
		c.rejectType("an interval")
	}
}

func (c *Column) putTimeOfDay(count int64) {
	switch unit := c.def.Type.Unit(); {
	case count < 0 || count >= int64(day/unit.Duration()):
		c.failf(ErrRange, "%d times %v is no time of day; give one from 0 up to 24h", count, unit.Duration())
	case unit <= schema.Millisecond:
		put(c, int32(count))
	default:
		put(c, count)
	}
}

func (c *Column) putInstant(seconds, nanos int64) {
	unit := int64(c.def.Type.Unit().Duration())
	perSecond := int64(time.Second) / unit
	// The product may wrap on the way to the lowest instants; the float tells if the sum did.
	count := seconds*perSecond + nanos/unit
	switch {
	case nanos%unit != 0:
		c.rejectFiner(string(isotime.AppendInstant(nil, seconds, nanos)))
	case math.Abs(float64(seconds)*float64(perSecond)-float64(count)) > 1<<40:
		c.failf(ErrRange, "%s is too far from 1970 for %v; use a coarser unit",
			isotime.AppendInstant(nil, seconds, nanos), schema.Nullable(c.def.Type))
	default:
		put(c, count)
	}
}

func (c *Column) rejectFiner(value string) {
	c.Fail(fmt.Errorf("%w: %s is finer than the column's unit of %v; truncate it, or use %v(9)",
		ErrRange, value, c.def.Type.Unit().Duration(), c.kind))
}
