package expr_test

import (
	"fmt"
	"log"

	"github.com/rowkit/rowkit/engine/expr"
)

func Example() {
	total := expr.MustParse("round(price * qty * (1 - nvl(discount, 0)), 2)")
	fmt.Println(total.Names())

	for _, row := range []map[string]expr.Value{
		{"price": expr.Float(2.5), "qty": expr.Int(3), "discount": expr.Float(0.15)},
		{"price": expr.Float(2.5), "qty": expr.Int(3)},
		{"qty": expr.Int(3)},
	} {
		v, err := total.Eval(row)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(v.Value())
	}
	// Output:
	// [price qty discount]
	// 6.38
	// 7.5
	// <nil>
}

func ExampleParse_error() {
	_, err := expr.Parse("city = 'Oslo'")
	fmt.Println(err)
	// Output: expr: line 1, column 6: unexpected character '='; write == to compare
}

func ExampleArray() {
	tags := expr.Array(expr.String("new"), expr.String("sale"))
	v, err := expr.MustParse("array_contains(tags, 'sale')").Eval(map[string]expr.Value{"tags": tags})
	fmt.Println(v.Bool(), err)
	// Output: true <nil>
}
