package druidhttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/druidhttp"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/rowset"
)

// standUp starts a Druid whose one table, "orders", has the given rows.
func standUp(rows string) *httptest.Server {
	e := engine.New(engine.Config{})
	if err := e.Register("orders", rowset.MustParse(rows)); err != nil {
		log.Fatal(err)
	}
	return httptest.NewServer(druidhttp.NewHandler(e))
}

var meanByCity = query.MustParse(`{
	"queryType": "groupBy", "dataSource": "orders", "intervals": ["1970/2100"],
	"dimensions": ["city"],
	"aggregations": [{"type": "doubleMean", "name": "mean", "fieldName": "qty"}]
}`)

func Example() {
	druid := standUp(`
		city VARCHAR | qty INT
		Oslo         | 2
		Lima         | 5
		Oslo         | 3`)
	defer druid.Close()

	result, err := druidhttp.NewClient(druid.Client(), druid.URL).GroupBy(context.Background(), meanByCity)
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(result)
	// Output:
	// city VARCHAR | mean DOUBLE
	// "Lima"       | 5
	// "Oslo"       | 2.5
}

func ExampleMerge() {
	east := standUp("city VARCHAR | qty INT\n Oslo | 1\n Oslo | 2")
	defer east.Close()
	west := standUp("city VARCHAR | qty INT\n Oslo | 9")
	defer west.Close()

	fmt.Println(rowset.Collect(druidhttp.Merge(context.Background(), meanByCity,
		druidhttp.NewClient(east.Client(), east.URL), druidhttp.NewClient(west.Client(), west.URL))))
	// Output:
	// city VARCHAR | mean DOUBLE
	// "Oslo"       | 4 <nil>
}

func ExampleWriteResults() {
	result := rowset.MustParse("city VARCHAR | mean DOUBLE\n Lima | 5\n Oslo | NaN")
	if err := druidhttp.WriteResults(os.Stdout, meanByCity, rowset.Stream(result)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [{"version":"v1","timestamp":"1970-01-01T00:00:00.000Z","event":{"city":"Lima","mean":5.0}},
	// {"version":"v1","timestamp":"1970-01-01T00:00:00.000Z","event":{"city":"Oslo","mean":"NaN"}}]
}

func ExampleReadResults() {
	saved := strings.NewReader(`[["Lima", 5.0], ["Oslo", "NaN"]]`)
	result, err := rowset.Collect(druidhttp.ReadResults(saved, meanByCity))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output:
	// city VARCHAR | mean DOUBLE
	// "Lima"       | 5
	// "Oslo"       | NaN
}
