package sqlset

import "github.com/rowkit/rowkit/schema"

// An Option changes how rows are read or written. One that is about reading does
// nothing to writing, and the reverse, so one list can serve a whole test.
type Option func(*config)

type config struct {
	schema   *schema.Schema
	quote    string
	numbered bool
}

func newConfig(opts []Option) config {
	c := config{quote: `"`}
	for _, opt := range opts {
		opt(&c)
	}
	return c
}

// Schema gives a result's columns, in order, in place of the driver's. A value
// that its column cannot hold is an error. The names need not be the query's,
// but a name that both use must be in the same place.
func Schema(s *schema.Schema) Option { return func(c *config) { c.schema = s } }

// NumberedParameters writes parameters as $1, $2, as PostgreSQL needs. The
// default is a question mark for each.
func NumberedParameters() Option { return func(c *config) { c.numbered = true } }

// Backticks quotes names as MySQL does. The default is double quotes.
func Backticks() Option { return func(c *config) { c.quote = "`" } }
