// Package rowkit is a kit for testing query engines. It holds no code of its
// own; start with these packages:
//
//   - [github.com/rowkit/rowkit/schema] describes nested columns.
//   - [github.com/rowkit/rowkit/rowset] builds, parses and prints tables.
//   - [github.com/rowkit/rowkit/compare] says which cell is wrong.
//   - [github.com/rowkit/rowkit/rowset/gen] looks for bugs with random tables.
//   - [github.com/rowkit/rowkit/engine] answers groupBy queries as Apache Druid does.
package rowkit
