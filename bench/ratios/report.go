package main

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/perf/benchfmt"
)

// samples holds one benchmark's values, by unit.
type samples map[string][]float64

func (s samples) median(unit string) float64 {
	sorted := slices.Sorted(slices.Values(s[unit]))
	if len(sorted) == 0 {
		return 0
	}
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// report reads the output of go test, and writes a line for each benchmark.
func report(w io.Writer, output io.Reader) error {
	var names []string
	all := map[string]samples{}
	results := benchfmt.NewReader(output, "go test")
	for results.Scan() {
		result, ok := results.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		name := path.Base(result.GetConfig("pkg")) + "/" + withoutProcs(result.Name)
		if all[name] == nil {
			names, all[name] = append(names, name), samples{}
		}
		for _, v := range result.Values {
			all[name][v.Unit] = append(all[name][v.Unit], v.Value)
		}
	}
	if err := results.Err(); err != nil {
		return err
	}

	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "benchmark\ttime\trowkit/peer\tpeer/rowkit\talso")
	for _, name := range names {
		seconds, ratios := all[name].median("sec/op"), "\t"
		if ours := path.Dir(name) + "/rowkit"; ours != name && all[ours] != nil {
			ratio := all[ours].median("sec/op") / seconds
			ratios = fmt.Sprintf("%.2f\t%.2f", ratio, 1/ratio)
		}
		fmt.Fprintf(table, "%s\t%v\t%s\t%s\n", name, rounded(seconds), ratios, otherFigures(all[name]))
	}
	return table.Flush()
}

func withoutProcs(name benchfmt.Name) string {
	base, parts := name.Parts()
	for _, part := range parts {
		if part[0] == '/' {
			base = slices.Concat(base, part)
		}
	}
	return string(base)
}

// rounded keeps three digits.
func rounded(seconds float64) time.Duration {
	d, unit := time.Duration(seconds*float64(time.Second)), time.Duration(1)
	for d >= 1000*unit {
		unit *= 10
	}
	return d.Round(unit)
}

func otherFigures(s samples) string {
	var figures []string
	for _, unit := range slices.Sorted(maps.Keys(s)) {
		if unit != "sec/op" {
			figures = append(figures, fmt.Sprintf("%.4g %s", s.median(unit), unit))
		}
	}
	return strings.Join(figures, ", ")
}
