package accessor_test

import (
	"fmt"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// A vector wraps an engine's own buffers, without a copy.
func ExampleNewFixed() {
	validity := accessor.NewBitmap([]bool{true, false, true})
	v, err := accessor.NewFixed(schema.Nullable(schema.Int32), []int32{7, -1, 9}, validity)
	if err != nil {
		panic(err)
	}
	fmt.Println(v.Text(0), v.Text(1), v.Text(2))
	fmt.Println(accessor.Values[int32](v.Slice(1, 3)))
	// Output:
	// 7 NULL 9
	// [-1 9]
}
