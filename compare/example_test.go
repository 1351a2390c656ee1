package compare_test

import (
	"fmt"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
)

func ExampleDiff() {
	want := rowset.MustParse(`
		city VARCHAR | orders INT
		Lima         | 2
		Oslo         | 1
		Pune         | 4
	`)
	got := rowset.MustParse(`
		city VARCHAR | orders INT
		Oslo         | 1
		Pune         | 5
	`)
	fmt.Println(compare.Diff(want, got))
	// Output:
	// rows differ: 1 changed, 1 missing (want 3 rows, got 2)
	// row 0: missing: {city: "Lima", orders: 2}
	// row 2: orders: want 4, got 5 (row 1 in got)
	//
	//   want | got | city   | orders
	// - 0    |     | "Lima" | 2
	//   1    | 0   | "Oslo" | 1
	// - 2    |     | "Pune" | 4
	// +      | 1   | "Pune" | 5
	//                         ^
	//
	// got, ready to paste:
	// rowset.MustParse(`
	// 	city VARCHAR | orders INT
	// 	"Oslo"       | 1
	// 	"Pune"       | 5
	// `)
}

func ExampleUnordered() {
	want := rowset.MustParse("x DOUBLE | y DOUBLE \n 1.00 | 5 \n 1.05 | 9")
	got := rowset.MustParse("x DOUBLE | y DOUBLE \n 1.00 | 9 \n 1.05 | 5")

	fmt.Println(compare.Equal(want, got, compare.Unordered()))
	fmt.Println(compare.Equal(want, got, compare.Unordered(), compare.Absolute(0.1)))
	// Output:
	// false
	// true
}

// ORDER BY score DESC LIMIT 2 may return either of the players who tie.
func ExampleLimit() {
	all := rowset.MustParse(`
		name VARCHAR | score INT
		Ann          | 9
		Bob          | 7
		Cy           | 7
	`)
	topTwo := []compare.Option{compare.OrderedBy("score"), compare.Limit(2)}

	fmt.Println(compare.Equal(all, all.Select(0, 2), topTwo...))
	fmt.Println(compare.Equal(all, all.Select(1, 2), topTwo...))
	// Output:
	// true
	// false
}

func ExampleReport_Differences() {
	want := rowset.MustParse("id INT | tags ARRAY<VARCHAR> \n 1 | [a, b] \n 2 | []")
	got := rowset.MustParse("id INT | tags ARRAY<VARCHAR> \n 2 | [] \n 1 | [a, c]")

	report, err := compare.New(want, compare.Key("id")).Report(got)
	if err != nil {
		fmt.Println(err)
		return
	}
	for d := range report.Differences() {
		fmt.Println(d.Kind, d.WantRow, d.GotRow, d.Path, d.Want, d.Got)
	}
	// Output: changed 0 1 tags[1] b c
}
