package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReportPairsByNameAndTakesMedians(t *testing.T) {
	var out strings.Builder
	require.NoError(t, report(&out, strings.NewReader(`pkg: example/sum
BenchmarkSum/int-4/rowkit-2 1 1000 ns/op
BenchmarkSum/int-4/peer-2   1 8000 ns/op 16 B/op
BenchmarkSum/int-4/rowkit-2 1 9000 ns/op
BenchmarkSum/int-4/rowkit-2 1 2000 ns/op
BenchmarkAlone-2            1 1234567 ns/op
`)))
	var lines []string
	for line := range strings.Lines(out.String()) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	require.Equal(t, []string{"sum/Sum/int-4/rowkit 2µs", "sum/Sum/int-4/peer 8µs 0.25 4.00 16 B/op", "sum/Alone 1.23ms"}, lines[1:])
}
