// Ratios reruns the benchmarks and prints rowkit's time as a ratio to each peer's.
//
//	go run ./ratios [-bench REGEXP] [-count N] [packages]
//
// Benchmarks whose names differ only in their last part are compared with the
// one whose last part is "rowkit". Each figure is the median of the runs.
package main

import (
	"bytes"
	"flag"
	"io"
	"log"
	"os"
	"os/exec"
)

func main() {
	log.SetFlags(0)
	pattern := flag.String("bench", ".", "run only the benchmarks that match this `regexp`")
	count := flag.Int("count", 3, "run everything this many `times`")
	flag.Parse()
	packages := flag.Args()
	if len(packages) == 0 {
		packages = []string{"./..."}
	}

	// Whole rounds, one package at a time, so that a slow minute strikes both sides alike.
	var results bytes.Buffer
	for round := range *count {
		log.Printf("round %d of %d", round+1, *count)
		test := exec.Command("go", append([]string{"test", "-p=1", "-run=^$", "-timeout=0", "-bench=" + *pattern}, packages...)...)
		test.Stdout, test.Stderr = io.MultiWriter(&results, os.Stderr), os.Stderr
		if err := test.Run(); err != nil {
			log.Fatalf("ratios: go test: %v", err)
		}
	}
	if err := report(os.Stdout, &results); err != nil {
		log.Fatalf("ratios: %v", err)
	}
}
