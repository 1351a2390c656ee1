package writer_test

import (
	"fmt"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

func Example() {
	w := rowset.NewWriter(schema.MustParse("id INT NOT NULL, items ARRAY<STRUCT<sku VARCHAR, qty INT>>"))
	id, items := w.Column("id").Scalar(), w.Column("items").Array()
	sku := items.Elem().Tuple().Column("sku").Scalar()

	id.SetInt(1)
	sku.SetString("tea")
	items.Save()
	w.Save()

	id.SetFloat(2.5)
	w.Save()

	rs, err := w.Finish()
	fmt.Println(rs)
	fmt.Println(err)
	// Output:
	// id INT NOT NULL | items ARRAY<STRUCT<sku VARCHAR, qty INT>>
	// 1               | [{sku: "tea", qty: NULL}]
	// writer: row 1, column "id": value out of range: 2.5 does not fit INT (whole numbers from -2147483648 to 2147483647)
}

func ExampleBind() {
	w := rowset.NewWriter(schema.MustParse("n INT, powers ARRAY<INT>"), rowset.Reserve(3))
	n, powers := writer.Bind[int32](w.Column("n")), writer.BindArray[int32](w.Column("powers"))
	for i := range int32(3) {
		n.Set(i)
		powers.Append(i*i, i*i*i)
		w.Save()
	}
	rs, _ := w.Finish()
	fmt.Println(rs)
	// Output:
	// n INT | powers ARRAY<INT>
	// 0     | [0, 0]
	// 1     | [1, 1]
	// 2     | [4, 8]
}
