package textfile_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/textfile"
	"github.com/rowkit/rowkit/schema"
)

func ExampleRead() {
	saved := "Sales;;\r\n\r\ncode;price;day\r\n007;1.234,5;25.03.2024\r\n012;;01.04.2024\r\n"
	rs, err := textfile.Read(strings.NewReader(saved), textfile.CSV)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rs)
	// Output:
	// code VARCHAR | price DOUBLE | day DATE
	// "007"        | 1234.5       | 2024-03-25
	// "012"        | NULL         | 2024-04-01
}

func ExampleDayFirst() {
	const text = "day\n03/04/2024\n"
	_, err := textfile.Read(strings.NewReader(text), textfile.CSV)
	fmt.Println(err)
	fmt.Println(textfile.Read(strings.NewReader(text), textfile.CSV, textfile.DayFirst()))
	// Output:
	// textfile: line 2, column "day": ambiguous: "03/04/2024" is 2024-04-03 with textfile.DayFirst, and 2024-03-04 with textfile.MonthFirst; give one
	// day DATE
	// 2024-04-03 <nil>
}

func ExampleStream() {
	lines := strings.NewReader(`{"id": 1, "tags": ["a"]}
		{"id": 2}
		{"id": 3, "tgas": []}`)
	s := schema.MustParse("id INT NOT NULL, tags ARRAY<VARCHAR>")
	for batch, err := range textfile.Stream(lines, textfile.JSONLines, textfile.Schema(s)) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(batch)
	}
	// Output:
	// id INT NOT NULL | tags ARRAY<VARCHAR>
	// 1               | ["a"]
	// 2               | NULL
	// textfile: line 3: wrong columns: "tgas" is not among ["id" "tags"]; correct it, or use textfile.IgnoreUnknown
}

func ExampleWrite() {
	rs := rowset.MustParse(`
		id INT | note VARCHAR
		1      | ""
		2      | NULL
		3      | "=SUM(A1:A2)"`)
	if err := textfile.Write(os.Stdout, textfile.CSV, rs, textfile.EscapeFormulas()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// id,note
	// 1,""
	// 2,
	// 3,'=SUM(A1:A2)
}
