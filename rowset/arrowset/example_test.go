package arrowset_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/arrowset"
)

func Example() {
	fixture := rowset.MustParse(`
		city VARCHAR | qty INT
		Oslo         | 2
		Lima         | NULL`)

	batch, err := arrowset.ToRecordBatch(fixture)
	if err != nil {
		log.Fatal(err)
	}
	got, err := arrowset.FromRecordBatch(batch.NewSlice(1, 2))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(got)
	// Output:
	// city VARCHAR | qty INT
	// "Lima"       | NULL
}

func ExampleWriteParquet() {
	fixture := rowset.MustParse(`
		id INT NOT NULL | tags ARRAY<VARCHAR>
		1               | [new, sale]`)

	var file bytes.Buffer
	if err := arrowset.WriteParquet(&file, rowset.Stream(fixture)); err != nil {
		log.Fatal(err)
	}
	got, err := rowset.Collect(arrowset.ReadParquet(bytes.NewReader(file.Bytes())))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(got)
	// Output:
	// id INT NOT NULL | tags ARRAY<VARCHAR>
	// 1               | ["new", "sale"]
}
