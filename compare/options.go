package compare

import (
	"errors"
	"fmt"
	"math"

	"github.com/google/go-cmp/cmp"
)

// Option changes what counts as equal, or how differences are shown.
//
// Options name columns by path: "total", "address.city", "items.price". A path
// leads through every element of an array, and may say so, as in
// "items[].price". A map's entries have the members "key" and "value". Paths
// follow the expected schema.
//
// An option that names no column, has a senseless argument or contradicts
// another is an error, which matches [ErrOption]. [Equal] and [Diff] panic with
// it, and assertions fail the test.
type Option struct {
	apply func(*config) error
}

// ErrOption reports an option that cannot be applied.
var ErrOption = errors.New("bad option")

const (
	unset           = -1
	defaultMaxBytes = 16_000
	leastMaxBytes   = 500 // room for the summary and one difference
)

type config struct {
	unordered           bool
	key, orderedBy      []string
	limit, offset, span int

	anyNullability, anyColumnOrder, anyNames, anyWidth bool

	tolerance tolerance // of the floats that no rule names
	rules     []rule
	ignoredAt []int
	anyTypes  []string

	maxBytes int
	color    bool
}

// rule is an option's effect on the column at a path.
type rule struct {
	option, path string
	apply        func(*node) error
}

func newConfig(opts []Option) (*config, error) {
	c := &config{limit: unset, span: unset, maxBytes: defaultMaxBytes}
	for _, opt := range opts {
		if opt.apply == nil {
			continue
		}
		if err := opt.apply(c); err != nil {
			return nil, err
		}
	}
	switch {
	case c.orderedBy != nil && (c.unordered || c.key != nil):
		return nil, badOption("OrderedBy", "Unordered and Key accept any order; give one of the three")
	case c.anyNames && c.anyColumnOrder:
		return nil, badOption("IgnoreNames", "with IgnoreColumnOrder, nothing is left to pair columns by; give one of the two")
	case c.limit != unset && (c.offset != 0 || c.span != unset):
		return nil, badOption("Limit", "Offset and Span also choose the rows to compare; give them or Limit")
	}
	return c, nil
}

func badOption(option, format string, args ...any) error {
	return fmt.Errorf("compare: %w %s: %s", ErrOption, option, fmt.Sprintf(format, args...))
}

func set(change func(*config)) Option {
	return Option{func(c *config) error { change(c); return nil }}
}

// provided turns o into an error unless ok.
func (o Option) provided(ok bool, option, format string, args ...any) Option {
	if ok {
		return o
	}
	return Option{func(*config) error { return badOption(option, format, args...) }}
}

func forColumns(option string, paths []string, apply func(*node) error) Option {
	return set(func(c *config) {
		for _, path := range paths {
			c.rules = append(c.rules, rule{option, path, apply})
		}
	}).provided(len(paths) > 0, option, needsColumn)
}

const (
	needsColumn = "name at least one column"
	needsCount  = "%d is negative; use 0 or more"
)

// Unordered accepts the rows in any order. Duplicates count. Under a tolerance
// or a [Comparer], the sets are equal if there is any way to pair their rows
// one to one.
func Unordered() Option { return set(func(c *config) { c.unordered = true }) }

// Key accepts the rows in any order, and pairs them by the given columns to
// report the cells that changed. A key that occurs twice in either set is a
// difference, even if the other set has it twice too.
func Key(paths ...string) Option {
	return set(func(c *config) { c.key = append(c.key, paths...) }).provided(len(paths) > 0, "Key", needsColumn)
}

// OrderedBy checks the result of an ORDER BY. The expected rows give the order,
// but among adjacent rows that tie on the given columns, within any tolerance,
// one may take the place of another.
func OrderedBy(paths ...string) Option {
	return set(func(c *config) { c.orderedBy = append(c.orderedBy, paths...) }).provided(len(paths) > 0, "OrderedBy", needsColumn)
}

// Limit checks the result of a LIMIT against the full expected result. The
// actual rows must be its first n, in any order that the other options allow:
// with [OrderedBy], any choice from a tie that the limit cuts through, and with
// [Unordered] or [Key], any n rows.
func Limit(n int) Option {
	return set(func(c *config) { c.limit = n }).provided(n >= 0, "Limit", needsCount, n)
}

// Offset skips the first n rows of both sets, which must have that many.
// Reports still count rows from the start.
func Offset(n int) Option {
	return set(func(c *config) { c.offset = n }).provided(n >= 0, "Offset", needsCount, n)
}

// Span compares only n rows, from the [Offset] on. Both sets must have them.
func Span(n int) Option {
	return set(func(c *config) { c.span = n }).provided(n >= 0, "Span", needsCount, n)
}

// Absolute lets two finite floats differ by at most margin.
//
// Like the other tolerances, it applies to all floats at or beneath the given
// paths or, without paths, to all floats that no tolerance names. Tolerances of
// different kinds add up: floats within any of them are equal. Of one kind, the
// last wins. None applies to integers, decimals, NaN or the infinities.
func Absolute(margin float64, paths ...string) Option {
	return tolerate("Absolute", paths, func(t *tolerance) { t.absolute = margin }).
		provided(isMargin(margin), "Absolute", needsMargin, margin)
}

// Relative lets two finite floats differ by at most a fraction of the larger
// magnitude. Only 0 is near 0 by this measure, so it often goes with
// [Absolute], which also explains the paths.
func Relative(fraction float64, paths ...string) Option {
	return tolerate("Relative", paths, func(t *tolerance) { t.relative = fraction }).
		provided(isMargin(fraction), "Relative", needsMargin, fraction)
}

// ULP lets two finite floats lie at most n representable values apart, at the
// width of their column. [Absolute] explains the paths.
func ULP(n int, paths ...string) Option {
	return tolerate("ULP", paths, func(t *tolerance) { t.ulps = uint64(n) }).provided(n >= 0, "ULP", needsCount, n)
}

const needsMargin = "%v is no tolerance; use a finite number, 0 or more"

func isMargin(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }

func tolerate(option string, paths []string, change func(*tolerance)) Option {
	if len(paths) == 0 {
		return set(func(c *config) { change(&c.tolerance) })
	}
	return forColumns(option, paths, func(n *node) error {
		err := fmt.Errorf("%v holds no FLOAT or DOUBLE, and other types are always exact", n.kind)
		for inner := range n.all() {
			if inner.kind.IsFloat() {
				change(&inner.tolerance)
				inner.ownTolerance, err = true, nil
			}
		}
		return err
	})
}

// Ignore skips the values at the given paths. The columns must still be in both
// schemas and, but for [IgnoreTypes], have the same types.
func Ignore(paths ...string) Option {
	return forColumns("Ignore", paths, func(n *node) error { n.ignored = true; return nil })
}

// IgnoreAt is [Ignore] for the columns at the given positions, counted from 0.
func IgnoreAt(positions ...int) Option {
	return set(func(c *config) { c.ignoredAt = append(c.ignoredAt, positions...) }).
		provided(len(positions) > 0, "IgnoreAt", needsColumn)
}

// IgnoreNullability accepts types that differ in NOT NULL, at any depth. A NULL
// still equals only NULL.
func IgnoreNullability() Option { return set(func(c *config) { c.anyNullability = true }) }

// IgnoreColumnOrder pairs columns, and members at any depth, by name.
func IgnoreColumnOrder() Option { return set(func(c *config) { c.anyColumnOrder = true }) }

// IgnoreNames pairs columns, and members at any depth, by position.
func IgnoreNames() Option { return set(func(c *config) { c.anyNames = true }) }

// IgnoreTypes accepts any two types at the given paths, each of which must also
// have a [Comparer] or be ignored. An exact count can then judge a sketch.
func IgnoreTypes(paths ...string) Option {
	return set(func(c *config) { c.anyTypes = append(c.anyTypes, paths...) }).provided(len(paths) > 0, "IgnoreTypes", needsColumn)
}

// IgnoreNumericWidth compares by value any two integer types, any two DECIMAL
// types, and FLOAT with DOUBLE. The DOUBLE is first rounded to a FLOAT, so that
// 0.1 equals 0.1. An integer type still differs from a float type.
func IgnoreNumericWidth() Option { return set(func(c *config) { c.anyWidth = true }) }

// IgnoreElementOrder accepts the elements of the arrays, or the entries of the
// maps, at the given paths in any order. Duplicates count. For the inner arrays
// of an array of arrays, write "matrix[]".
func IgnoreElementOrder(paths ...string) Option {
	return forColumns("IgnoreElementOrder", paths, func(n *node) error {
		if !n.isList() {
			return fmt.Errorf("%v has no elements; name an ARRAY or a MAP", n.kind)
		}
		n.unordered = true
		return nil
	})
}

// Comparer lets equal decide on the values at a path. It receives the Go values
// that package accessor lists, and never nil: NULL equals only NULL. The types
// must still agree, unless [IgnoreTypes] names the path.
func Comparer(path string, equal func(want, got any) bool) Option {
	return comparer("Comparer", path, equal).provided(equal != nil, "Comparer", "the function is nil")
}

// Cmp is a [Comparer] that calls [cmp.Equal] with the given options.
func Cmp(path string, opts ...cmp.Option) Option {
	return comparer("Cmp", path, func(want, got any) bool { return cmp.Equal(want, got, opts...) })
}

func comparer(option, path string, equal func(want, got any) bool) Option {
	return forColumns(option, []string{path}, func(n *node) error { n.comparer = equal; return nil })
}

// Formatter prints the values at a path in reports. It has no say in the
// verdict, and never receives nil.
func Formatter(path string, format func(value any) string) Option {
	return forColumns("Formatter", []string{path}, func(n *node) error { n.formatter = format; return nil }).
		provided(format != nil, "Formatter", "the function is nil")
}

// MaxBytes sets the most text that a report prints: 16,000 bytes by default,
// and at least 500. The number of rows shown grows with it.
func MaxBytes(n int) Option {
	return set(func(c *config) { c.maxBytes = n }).
		provided(n >= leastMaxBytes, "MaxBytes", "%d bytes hold no report; use %d or more", n, leastMaxBytes)
}

// Color turns a report's terminal colours on or off. By default only assertions
// use them, and only when a test prints to a terminal. They are always off when
// the environment variable NO_COLOR is set.
func Color(on bool) Option { return set(func(c *config) { c.color = on }) }
