package schema_test

import (
	"fmt"

	"github.com/rowkit/rowkit/schema"
)

func ExampleBuilder() {
	item := schema.NewBuilder().Add("sku", schema.String).AddNullable("qty", schema.Int32).Tuple()
	s := schema.NewBuilder().
		Add("id", schema.Int64).
		AddArray("items", item).
		MustBuild()
	fmt.Println(s)
	// Output:
	// id BIGINT NOT NULL, items ARRAY<STRUCT<sku VARCHAR NOT NULL, qty INT> NOT NULL> NOT NULL
}

func ExampleSchema_Find() {
	s := schema.MustParse("id BIGINT, items ARRAY<STRUCT<sku VARCHAR, price DECIMAL(9,2)>>")
	fmt.Println(s.Find("items[].price"))

	_, err := s.Find("items.SKU")
	fmt.Println(err)
	// Output:
	// price DECIMAL(9,2) <nil>
	// schema: column "items": no column "SKU"; names are case-sensitive, so use "sku"
}
