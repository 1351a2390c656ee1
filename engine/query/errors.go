package query

import (
	"errors"
	"fmt"
	"strings"
)

// The kinds of [Error], for errors.Is.
var (
	// ErrSyntax is text that is not JSON.
	ErrSyntax = errors.New("malformed JSON")
	// ErrInvalid is a query that breaks a rule of the language.
	ErrInvalid = errors.New("invalid query")
	// ErrUnsupported is a feature that Druid has and rowkit does not.
	ErrUnsupported = errors.New("unsupported query")
	// ErrTooLarge is a query past [MaxBytes] or [MaxDepth], or a filter with too
	// many conditions for the engine.
	ErrTooLarge = errors.New("query too large")
)

// Error says what is wrong with a query, and where.
type Error struct {
	// Kind is [ErrSyntax], [ErrInvalid], [ErrUnsupported] or [ErrTooLarge].
	Kind error
	// Line counts from 1, and is 0 if unknown.
	Line int
	// Path is the place in the JSON, such as "filter.fields[1].type".
	Path string
	// Err is the cause.
	Err error
}

func (e *Error) Error() string {
	var place []string
	if e.Line > 0 {
		place = append(place, fmt.Sprint("line ", e.Line))
	}
	if e.Path != "" {
		place = append(place, e.Path)
	}
	if place == nil {
		return fmt.Sprintf("query: %v: %v", e.Kind, e.Err)
	}
	return fmt.Sprintf("query: %s: %v: %v", strings.Join(place, ", "), e.Kind, e.Err)
}

// Unwrap returns the kind and the cause.
func (e *Error) Unwrap() []error { return []error{e.Kind, e.Err} }

func invalid(path, format string, args ...any) *Error {
	return &Error{Kind: ErrInvalid, Path: path, Err: fmt.Errorf(format, args...)}
}

// under moves e below a property or an "[index]".
func (e *Error) under(step string) *Error {
	if step != "" && e.Path != "" && e.Path[0] != '[' {
		step += "."
	}
	e.Path = step + e.Path
	return e
}

// oneOf lists choices for a message.
func oneOf[S ~string](choices []S) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return strings.Join(names, ", ")
}
