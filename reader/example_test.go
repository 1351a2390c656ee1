package reader_test

import (
	"fmt"

	"github.com/rowkit/rowkit/reader"
	"github.com/rowkit/rowkit/rowset"
)

func Example() {
	rs := rowset.MustParse(`
		name VARCHAR | scores ARRAY<INT>
		Ann          | [3, 4]
		Bo           | []
	`)
	r := rs.Select(1, 0).Reader()
	name, scores := r.Column("name").Scalar(), reader.BindArray[int32](r.Column("scores"))
	for r.Next() {
		fmt.Println(name.String(), scores.Get())
	}
	// Output:
	// Bo []
	// Ann [3 4]
}
