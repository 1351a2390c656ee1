package writer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// The causes of an [Error].
var (
	// ErrType reports a value of the wrong type or shape for its column.
	ErrType = errors.New("wrong type")
	// ErrRange reports a value that its column could not hold without loss.
	ErrRange = errors.New("value out of range")
	// ErrNull reports NULL for a type that is NOT NULL.
	ErrNull = errors.New("unexpected NULL")
	// ErrOverflow reports a row for which a limit on bytes leaves no room.
	ErrOverflow = accessor.ErrOverflow
	// ErrFull reports a row saved into a batch that was already full.
	ErrFull = errors.New("batch is full")
)

// Error is a failed write.
type Error struct {
	Row  int         // counted from 0, over all batches
	Path schema.Path // empty if the row as a whole is at fault
	Err  error
}

// Error says where the write failed, and why.
func (e *Error) Error() string {
	if len(e.Path) == 0 {
		return fmt.Sprintf("writer: row %d: %v", e.Row, e.Err)
	}
	return fmt.Sprintf("writer: row %d, column %q: %v", e.Row, e.Path, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Fail rejects the value being written, as a setter does with a bad one. It lets
// a parser report its own errors with the row and the path.
func (c *Column) Fail(cause error) {
	if r := c.rows; r.err == nil && c.IsProjected() {
		r.err = &Error{Row: r.Total(), Path: c.path(), Err: cause}
		r.retune()
	}
}

func (c *Column) failf(cause error, format string, args ...any) {
	c.Fail(fmt.Errorf("%w: %s", cause, fmt.Sprintf(format, args...)))
}

// rejectType fails with what was given, described in a few words.
func (c *Column) rejectType(given string) {
	c.failf(ErrType, "%v takes %s, not %s", c.kind, accepted(c.kind), given)
}

func accepted(kind schema.Kind) string {
	switch {
	case kind.IsNumeric():
		return "a number"
	case kind.IsInterval():
		return "an accessor.Interval, a time.Duration or ISO-8601 text"
	}
	return map[schema.Kind]string{
		schema.KindBool:      "a bool, 0 or 1",
		schema.KindString:    "a string or []byte",
		schema.KindBinary:    "a []byte or string",
		schema.KindDate:      "a time.Time, ISO-8601 text or a count of days",
		schema.KindTime:      "a time.Duration, ISO-8601 text or a count of its unit",
		schema.KindTimestamp: "a time.Time, ISO-8601 text or a count of its unit",
		schema.KindTuple:     "rowset.Tuple(...), a struct or a map by name",
		schema.KindArray:     "rowset.Array(...) or a slice",
		schema.KindMap:       "rowset.Map(...) or a Go map",
		schema.KindUnion:     "rowset.Union(member, value) or a value of a member's type",
	}[kind]
}

// path leads to the value that the column is about to take.
func (c *Column) path() schema.Path {
	var path schema.Path
	for ; c.parent != nil; c = c.parent {
		step := schema.Step{Name: c.def.Name}
		if a, ok := c.parent.store.(*array); ok {
			step = schema.Step{Element: true, Index: c.level.pos - a.start(c.parent.level.pos)}
		}
		path = append(path, step)
	}
	slices.Reverse(path)
	return path
}
