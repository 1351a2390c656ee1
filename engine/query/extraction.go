package query

// An Extraction is a function from text to text. It also runs on null, and
// keeps it null unless it says otherwise.
type Extraction interface{ extractionType() string }

// BucketFn rounds a number down to Offset plus a multiple of Size. Other text
// becomes null.
type BucketFn struct {
	// Size is 1 by default.
	Size   float64 `json:"size,omitzero"`
	Offset float64 `json:"offset,omitzero"`
}

// CascadeFn applies its functions in turn.
type CascadeFn []Extraction

// IdentityFn changes nothing.
type IdentityFn struct{}

// LookupFn replaces a value through a map. A missing key gives null, unless
// one of the two MissingValue fields is set.
type LookupFn struct {
	Lookup                  Lookup  `json:"lookup" query:"required"`
	RetainMissingValue      bool    `json:"retainMissingValue,omitzero"`
	ReplaceMissingValueWith *string `json:"replaceMissingValueWith,omitzero"`
	// Injective and Optimize are hints to Druid's planner, which we ignore.
	Injective *bool `json:"injective,omitzero"`
	Optimize  *bool `json:"optimize,omitzero"`
}

// Lookup is the map of a [LookupFn].
type Lookup map[string]string

// LowerFn puts text in lower case.
type LowerFn struct {
	// Locale is a language tag, such as "tr".
	Locale string `json:"locale,omitzero"`
}

// UpperFn puts text in upper case.
type UpperFn struct {
	// Locale is a language tag, such as "tr".
	Locale string `json:"locale,omitzero"`
}

// PartialFn keeps text in which Expr finds a match, and makes the rest null.
type PartialFn struct {
	Expr string `json:"expr"`
}

// RegexFn gives a group of the first match of Expr. Text without a match
// passes through, unless ReplaceMissingValue is set.
type RegexFn struct {
	Expr string `json:"expr"`
	// Index is the group: 1 by default, and 0 for the whole match.
	Index                   *int    `json:"index,omitzero"`
	ReplaceMissingValue     bool    `json:"replaceMissingValue,omitzero"`
	ReplaceMissingValueWith *string `json:"replaceMissingValueWith,omitzero"`
}

// SearchQueryFn keeps text that Query accepts, and makes the rest null.
type SearchQueryFn struct {
	Query SearchSpec `json:"query" query:"required"`
}

// StringFormatFn puts text into a Java format, such as "[%s]".
type StringFormatFn struct {
	Format string `json:"format" query:"required"`
	// NullHandling is "nullString" (the default), "emptyString" or "returnNull".
	NullHandling string `json:"nullHandling,omitzero"`
}

// StrlenFn gives the length of text in UTF-16 units.
type StrlenFn struct{}

// SubstringFn gives Length UTF-16 units from Index, by default all the rest.
// An Index at or past the end gives null.
type SubstringFn struct {
	Index  int      `json:"index"`
	Length Positive `json:"length,omitzero"`
}

// TimeFormatFn prints a time. It reads numbers as epoch milliseconds, and
// text as ISO-8601.
type TimeFormatFn struct {
	// Format is a Joda pattern, and ISO-8601 by default.
	Format   string `json:"format,omitzero"`
	TimeZone string `json:"timeZone,omitzero"`
	Locale   string `json:"locale,omitzero"`
	// Granularity rounds the time down first.
	Granularity Granularity `json:"granularity,omitzero"`
	// AsMillis reads and writes the text of epoch milliseconds instead.
	AsMillis bool `json:"asMillis,omitzero"`
}

// TimeFn reads a time by one Joda pattern and prints it by another. Text that
// does not parse passes through.
type TimeFn struct {
	TimeFormat   string `json:"timeFormat"   query:"required"`
	ResultFormat string `json:"resultFormat" query:"required"`
	// Joda tells Druid that the patterns are Joda's, as we always take them.
	Joda bool `json:"joda,omitzero"`
}

func (BucketFn) extractionType() string       { return "bucket" }
func (CascadeFn) extractionType() string      { return "cascade" }
func (IdentityFn) extractionType() string     { return "identity" }
func (LookupFn) extractionType() string       { return "lookup" }
func (LowerFn) extractionType() string        { return "lower" }
func (UpperFn) extractionType() string        { return "upper" }
func (PartialFn) extractionType() string      { return "partial" }
func (RegexFn) extractionType() string        { return "regex" }
func (SearchQueryFn) extractionType() string  { return "searchQuery" }
func (StringFormatFn) extractionType() string { return "stringFormat" }
func (StrlenFn) extractionType() string       { return "strlen" }
func (SubstringFn) extractionType() string    { return "substring" }
func (TimeFormatFn) extractionType() string   { return "timeFormat" }
func (TimeFn) extractionType() string         { return "time" }
