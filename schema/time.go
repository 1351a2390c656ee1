package schema

import (
	"fmt"
	"time"
)

// Unit is the resolution of a TIME or TIMESTAMP. Its value is the number of
// digits after the second, as DDL gives it: TIMESTAMP(3) counts milliseconds.
type Unit uint8

// The units that Arrow knows.
const (
	Second      Unit = 0
	Millisecond Unit = 3
	Microsecond Unit = 6
	Nanosecond  Unit = 9
)

// Duration returns the length of one unit.
func (u Unit) Duration() time.Duration {
	d := time.Second
	for range u {
		d /= 10
	}
	return d
}

// TimeOf returns the type of a time of day, counted in the given unit.
func TimeOf(unit Unit) Type { return Type{kind: KindTime, unit: unit} }

// TimestampOf returns the type of an instant, counted in the given unit from
// 1970-01-01 UTC. The zone is "" for none, an IANA name or an offset such as
// "+05:30". It changes how instants are presented, never what is stored.
func TimestampOf(unit Unit, zone string) Type {
	t := Type{kind: KindTimestamp, unit: unit}
	if zone != "" {
		t.zone = &timeZone{name: zone, location: locate(zone)}
	}
	return t
}

type timeZone struct {
	name     string
	location *time.Location // nil if the name is unknown
}

func locate(zone string) *time.Location {
	if at, err := time.Parse("-07:00", zone); err == nil {
		_, offset := at.Zone()
		return time.FixedZone(zone, offset)
	}
	// "Local" would make a schema mean something else on each machine.
	if location, err := time.LoadLocation(zone); err == nil && zone != "Local" {
		return location
	}
	return nil
}

// Unit returns the resolution of a TIME or TIMESTAMP.
func (t Type) Unit() Unit { return t.unit }

// Zone returns the name of a TIMESTAMP's time zone, or "" if it has none.
func (t Type) Zone() string {
	if t.zone == nil {
		return ""
	}
	return t.zone.name
}

// Location returns a TIMESTAMP's time zone, or UTC if it has none.
func (t Type) Location() *time.Location {
	if t.zone == nil || t.zone.location == nil {
		return time.UTC
	}
	return t.zone.location
}

func (t Type) checkTime() error {
	if t.unit > Nanosecond || t.unit%3 != 0 {
		return fmt.Errorf("%v cannot have %d digits after the second; use 0, 3, 6 or 9", t.kind, t.unit)
	}
	if t.zone != nil && t.zone.location == nil {
		return fmt.Errorf("unknown time zone %q; use a name like Europe/Oslo or an offset like +01:00", t.zone.name)
	}
	return nil
}
