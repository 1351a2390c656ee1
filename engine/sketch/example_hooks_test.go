package sketch_test

import (
	"fmt"
	"log"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine/sketch"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// hllRow returns one row that holds a sketch of n users.
func hllRow(typ sketch.HLLType, n int64) *rowset.RowSet {
	h := sketch.MustNewHLL(12, typ)
	for user := range n {
		h.AddInt(user)
	}
	stored, err := h.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	return rowset.NewBuilder(schema.MustParse("users VARBINARY")).AddRow(stored).MustBuild()
}

func ExampleSameContent() {
	want, got := hllRow(sketch.HLL4, 1000), hllRow(sketch.HLL8, 1000)
	sketches := []compare.Option{
		compare.Comparer("users", sketch.SameContent),
		compare.Formatter("users", sketch.Describe),
	}
	fmt.Println(compare.Equal(want, got), compare.Equal(want, got, sketches...))
	// Output: false true
}

func ExampleWithinBounds() {
	exact := rowset.MustParse("users BIGINT\n50000")
	near := []compare.Option{compare.Comparer("users", sketch.WithinBounds(3)), compare.IgnoreTypes("users")}

	fmt.Println(compare.Equal(exact, hllRow(sketch.HLL4, 50_000), near...))
	fmt.Println(compare.Equal(exact, hllRow(sketch.HLL4, 60_000), near...))
	fmt.Println(compare.Equal(exact, rowset.MustParse("users DOUBLE\n50310.7"), near...))
	// Output:
	// true
	// false
	// true
}

func ExampleDescribe() {
	fmt.Println(sketch.Describe(hllRow(sketch.HLL4, 200).Vector(0).Value(0)))
	// Output: HLL(about 200 keys, lgK 12) #98fb5ba5
}
