package query

// A Granularity cuts time into buckets: a [Unit], [Period] or [Duration].
type Granularity interface{ granularityType() string }

// Unit is a granularity with a name. Units follow the UTC calendar.
type Unit string

// The named granularities.
const (
	All           Unit = "all"  // one bucket, and no time column in the result
	None          Unit = "none" // one bucket a millisecond
	Second        Unit = "second"
	Minute        Unit = "minute"
	FiveMinute    Unit = "five_minute"
	TenMinute     Unit = "ten_minute"
	FifteenMinute Unit = "fifteen_minute"
	ThirtyMinute  Unit = "thirty_minute"
	Hour          Unit = "hour"
	SixHour       Unit = "six_hour"
	EightHour     Unit = "eight_hour"
	Day           Unit = "day"
	Week          Unit = "week" // starts on Monday
	Month         Unit = "month"
	Quarter       Unit = "quarter"
	Year          Unit = "year"
)

var units = []Unit{
	All, None, Second, Minute, FiveMinute, TenMinute, FifteenMinute, ThirtyMinute,
	Hour, SixHour, EightHour, Day, Week, Month, Quarter, Year,
}

// Period makes buckets of an ISO-8601 period, such as "P1M" or "PT6H", on the
// calendar of a time zone.
type Period struct {
	Period string `json:"period" query:"required"`
	// TimeZone is an IANA name or an offset, and UTC by default.
	TimeZone string `json:"timeZone,omitzero"`
	// Origin is an ISO-8601 instant at which some bucket starts.
	Origin string `json:"origin,omitzero"`
}

// Duration makes buckets of a fixed length.
type Duration struct {
	Millis int64 `json:"duration"`
	// Origin is an ISO-8601 instant at which some bucket starts, and the epoch
	// by default.
	Origin string `json:"origin,omitzero"`
}

func (u Unit) granularityType() string   { return string(u) }
func (Period) granularityType() string   { return "period" }
func (Duration) granularityType() string { return "duration" }
