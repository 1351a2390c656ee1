package gen

import (
	"slices"

	"github.com/rowkit/rowkit/compare"
)

// search says how long to look for a failure, and how to tell one.
type search struct {
	seed     uint64
	runs     int
	maxRows  int
	maxCalls int
	compare  []compare.Option
}

var defaultSearch = search{
	seed:     1,
	runs:     100,
	maxRows:  5000, // past the batches of 1,024, 2,048 and 4,096 rows that engines favour
	maxCalls: 1000,
}

// Seed sets the seed of the first input that [Check] tries, and of the decoys,
// junk and cuts in [Replay], [Layouts] and [Streams]. The default is 1.
func Seed(seed uint64) Option {
	return Option{name: "Seed", apply: func(c *config) { c.seed = seed }}
}

// Runs sets how many inputs [Check] tries, on consecutive seeds. The default is 100.
func Runs(n int) Option {
	need(n > 0, "Runs(%d) must be at least 1", n)
	return Option{name: "Runs", apply: func(c *config) { c.runs = n }}
}

// MaxRows caps the rows in an input of [Check] or [RapidRowSet]. The default is
// 5,000; most inputs are far smaller.
func MaxRows(n int) Option {
	need(n > 0, "MaxRows(%d) must be at least 1", n)
	return Option{name: "MaxRows", apply: func(c *config) { c.maxRows = n }}
}

// MaxCalls caps how many inputs are tried in shrinking one failure. The default
// is 1,000, and 0 turns shrinking off.
func MaxCalls(n int) Option {
	need(n >= 0, "MaxCalls(%d) cannot be negative", n)
	return Option{name: "MaxCalls", apply: func(c *config) { c.maxCalls = n }}
}

// Compare adds to the options under which [Check] and [Replay] compare results,
// such as [compare.Unordered].
func Compare(options ...compare.Option) Option {
	return Option{name: "Compare", apply: func(c *config) { c.compare = slices.Concat(c.compare, options) }}
}
