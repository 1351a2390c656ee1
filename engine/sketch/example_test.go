package sketch_test

import (
	"fmt"
	"log"

	"github.com/rowkit/rowkit/engine/sketch"
)

// How many of 100,000 users saw four pages or more and bought something? One in
// six did, and a sample of 4,096 finds out.
func Example() {
	b := sketch.MustNewTupleBuilder(4096, 2)
	for i := range 100_000 {
		user := sketch.StringKey(fmt.Sprint("user", i))
		for range 2 * (i % 3) {
			b.Add(user, 1, 0) // a view
		}
		b.Add(user, 0, float64(i%2)) // a purchase, or none
	}

	cohort := b.Build().Filter(func(sums []float64) bool { return sums[0] >= 4 && sums[1] > 0 })
	lower, upper := cohort.Bounds(2)
	fmt.Printf("about %.0f users: %.0f to %.0f\n", cohort.Estimate(), lower, upper)
	// Output: about 16894 users: 15669 to 18214
}

func ExampleIntersect() {
	visitors := func(names ...string) *sketch.Tuple {
		b := sketch.MustNewTupleBuilder(16, 0)
		for _, name := range names {
			b.Add(sketch.StringKey(name))
		}
		return b.Build()
	}
	returned, err := sketch.Intersect(visitors("ann", "bo", "cy"), visitors("bo", "cy", "di"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(returned)
	// Output: theta(2 keys)
}

func ExampleDecode() {
	h := sketch.MustNewHLL(12, sketch.HLL4)
	h.AddString("ann")
	h.AddString("bo")
	stored, err := h.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	fmt.Println(sketch.Decode[*sketch.HLL](stored))
	_, err = sketch.Decode[*sketch.HLL](stored[:10])
	fmt.Println(err)
	// Output:
	// HLL(about 2 keys, lgK 12) <nil>
	// sketch: corrupt sketch: truncated: 10 bytes of at least 16
}

func ExampleKLL() {
	latencies := sketch.MustNewKLL(200)
	for ms := range 100 {
		latencies.Add(float64(ms + 1))
	}
	fmt.Println(latencies.Quantile(0.95), latencies.Rank(20), latencies.Histogram(10, 50))
	// Output: 95 0.2 [10 40 50]
}
