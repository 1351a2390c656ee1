// Package druidhttp speaks Apache Druid's native query protocol, from both ends.
//
// [NewHandler] serves an engine at POST /druid/v2, so that a test can stand up a
// Druid with net/http/httptest. A [Client] asks such a server, or a real Druid,
// and returns row sets to compare. [Merge] joins the partial answers of several.
// [WriteResults] and [ReadResults] are the format of the answers, without HTTP.
//
// An answer is a JSON array of rows, which by default are maps:
//
//	{"version":"v1","timestamp":"2024-03-01T00:00:00.000Z","event":{"city":"Oslo","n":2}}
//
// With resultAsArray in the query's context they are arrays, in the order of the
// result's columns and with the time in epoch milliseconds:
//
//	[1709251200000,"Oslo",2]
//
// Neither form gives its types: they come from the query.
package druidhttp
