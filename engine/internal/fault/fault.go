// Package fault makes the errors of a query that the engine cannot compile.
package fault

import (
	"fmt"

	"github.com/rowkit/rowkit/engine/query"
)

// Invalid returns an error that is [query.ErrInvalid].
func Invalid(format string, args ...any) error {
	return &query.Error{Kind: query.ErrInvalid, Err: fmt.Errorf(format, args...)}
}

// Unsupported returns an error that is [query.ErrUnsupported].
func Unsupported(format string, args ...any) error {
	return &query.Error{Kind: query.ErrUnsupported, Err: fmt.Errorf(format, args...)}
}
