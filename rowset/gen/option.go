package gen

import (
	"fmt"

	"github.com/rowkit/rowkit/schema"
)

// Option adjusts what is generated, or how it is checked. A function ignores
// the options that do not concern it, so one list can serve them all. Of two
// that set the same thing the last wins, but one inside [Column] wins over one
// outside. An option that makes no sense panics.
type Option struct {
	name       string
	apply      func(*config)
	suits      func(schema.Type) bool // nil if the option cannot stand inside Column
	columnOnly bool
}

type config struct {
	rules   // for every value, unless columns say otherwise
	columns []columnOptions
	shape
	search
}

type columnOptions struct {
	path    string
	options []Option
}

func newConfig(options []Option) *config {
	c := &config{rules: defaultRules, shape: defaultShape, search: defaultSearch}
	for _, o := range options {
		need(!o.columnOnly, "%s needs a column; write Column(name, %[1]s(...))", o.name)
		o.apply(c)
	}
	return c
}

func need(ok bool, format string, args ...any) {
	if !ok {
		panic("gen: " + fmt.Sprintf(format, args...))
	}
}

// must is for errors that only a mistake in this package could cause.
func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("gen: %w", err))
	}
	return v
}

// Column applies options to one column, or to the values at a path within it:
// "items.qty" is a member, "tags[]" the elements of an array, and "m.key" and
// "m.value" the parts of a map's entries.
func Column(path string, options ...Option) Option {
	for _, o := range options {
		need(o.suits != nil, "%s does not apply to one column; move it out of Column(%q, ...)", o.name, path)
	}
	return Option{name: "Column", apply: func(c *config) { c.columns = append(c.columns, columnOptions{path, options}) }}
}

// NullRate sets the share of NULLs, from 0 to 1, wherever the type allows them.
// The default is 0.15.
func NullRate(rate float64) Option {
	need(rate >= 0 && rate <= 1, "NullRate(%v) must be from 0 to 1", rate)
	return Option{
		name:  "NullRate",
		apply: func(c *config) { c.nullRate = rate },
		suits: func(t schema.Type) bool { return rate == 0 || t.IsNullable() },
	}
}

// Cardinality draws from n distinct values, not counting NULL, or from fewer if
// the type or range has no more. Each appears once there are rows enough.
// Outside [Column] it applies to every scalar.
func Cardinality(n int) Option {
	need(n > 0, "Cardinality(%d) must be at least 1; for nothing but NULL use NullRate(1)", n)
	return Option{name: "Cardinality", suits: anyType, apply: func(c *config) { c.cardinality, c.unique = n, false }}
}

// Unique lets no value of a [Column] repeat, other than NULL. Generating panics
// if the type or range has too few values.
func Unique() Option {
	return Option{name: "Unique", suits: anyType, columnOnly: true, apply: func(c *config) { c.cardinality, c.unique = 0, true }}
}

// Skew makes some values far more common than others: the kth is drawn about
// in proportion to 1/k^exponent, so 0 is even and 1 is Zipf's law. It ranks the
// values of [OneOf] in the order given, those of [Cardinality], or else as many
// as there are rows. Outside [Column] it applies to every scalar.
func Skew(exponent float64) Option {
	need(exponent >= 0 && exponent <= 100, "Skew(%v) must be from 0 to 100", exponent)
	return Option{name: "Skew", suits: anyType, apply: func(c *config) { c.skew = exponent }}
}

// Range keeps a [Column] of numbers, dates, times or timestamps from lo to hi,
// both included. They are any Go values that a writer takes for the column.
func Range(lo, hi any) Option {
	need(lo != nil && hi != nil, "Range(%v, %v) needs both bounds", lo, hi)
	return Option{
		name: "Range", columnOnly: true,
		apply: func(c *config) { c.bounds, c.choices = []any{lo, hi}, nil },
		suits: func(t schema.Type) bool { return t.Kind().IsNumeric() || isTemporal(t.Kind()) },
	}
}

// OneOf draws a [Column] from the given values: any that a writer takes
// for the column. NULL comes from [NullRate], and is not one of them.
func OneOf(values ...any) Option {
	need(len(values) > 0, "OneOf needs at least one value")
	return Option{name: "OneOf", suits: anyType, columnOnly: true, apply: func(c *config) { c.bounds, c.choices = nil, values }}
}

// Length gives a VARCHAR from lo to hi characters, and a VARBINARY as many
// bytes, within what its type allows. By default most are short, and a few have
// hundreds.
func Length(lo, hi int) Option {
	need(0 <= lo && lo <= hi, "Length(%d, %d) needs 0 <= lo <= hi", lo, hi)
	return Option{
		name:  "Length",
		apply: func(c *config) { c.length = &span{int64(lo), int64(hi)} },
		suits: func(t schema.Type) bool { return isBytes(t.Kind()) && (t.MaxLen() == 0 || lo <= t.MaxLen()) },
	}
}

// Elements gives an ARRAY from lo to hi elements, and a MAP as many entries,
// less those whose keys would repeat. By default most have up to 3, and a few
// up to 20.
func Elements(lo, hi int) Option {
	need(0 <= lo && lo <= hi, "Elements(%d, %d) needs 0 <= lo <= hi", lo, hi)
	return Option{
		name:  "Elements",
		apply: func(c *config) { c.elements = &span{int64(lo), int64(hi)} },
		suits: func(t schema.Type) bool { return isList(t.Kind()) },
	}
}

// Ascending sorts the rows by a top-level [Column], with NULL
// first and NaN last. Further sorted columns break ties, in the order given.
func Ascending() Option { return sorted("Ascending", 1) }

// Descending is like [Ascending], in reverse.
func Descending() Option { return sorted("Descending", -1) }

func sorted(name string, direction int) Option {
	return Option{name: name, suits: anyType, columnOnly: true, apply: func(c *config) { c.direction = direction }}
}

// NoExtremes keeps to values that any system holds, and whose DOUBLE sums are
// exact in any order: numbers within a million of zero, floats in eighths with
// no NaN, infinity or -0, years from 1900 to 2099, text with no control
// characters, and plain column names. NULLs, empty values and multi-byte text
// remain. Inside [Column] it reaches everything within the column.
func NoExtremes() Option {
	return Option{name: "NoExtremes", suits: anyType, apply: func(c *config) { c.moderate = true }}
}

// InvalidUTF8 lets a VARCHAR hold bytes that are not UTF-8, as a Go string can
// but Arrow and JSON cannot. Inside [Column] it reaches everything within the
// column.
func InvalidUTF8() Option {
	return Option{name: "InvalidUTF8", suits: anyType, apply: func(c *config) { c.invalidUTF8 = true }}
}

// RepeatedMapKeys lets one MAP value hold a key twice, which most engines
// refuse. Inside [Column] it reaches everything within the column.
func RepeatedMapKeys() Option {
	return Option{name: "RepeatedMapKeys", suits: anyType, apply: func(c *config) { c.repeatedMapKeys = true }}
}

func anyType(schema.Type) bool { return true }

func isBytes(k schema.Kind) bool { return k == schema.KindString || k == schema.KindBinary }

func isList(k schema.Kind) bool { return k == schema.KindArray || k == schema.KindMap }

func isTemporal(k schema.Kind) bool {
	return k == schema.KindDate || k == schema.KindTime || k == schema.KindTimestamp
}
