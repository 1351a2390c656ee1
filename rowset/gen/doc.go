// Package gen finds the bugs that hide in selections, batch boundaries and nulls.
//
// Start with [Check], which runs an operator on random rows in many physical
// layouts, compares each result with an oracle's, and shrinks the first failure
// to a fixture that you can paste into a test. [Replay] does the same for one
// input and its expected result. Their parts also work alone:
//
//   - [RowSet] and [Schema] make seeded data, and [RapidRowSet] and
//     [RapidSchema] do so for pgregory.net/rapid;
//   - [Layouts] and [Streams] disguise the same rows in different ways;
//   - [Shrink] cuts a failing input down.
//
// The same arguments give the same result on every run. Another version of
// rowkit may draw other values from a seed, so keep a failure as a fixture.
package gen
