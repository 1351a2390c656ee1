package recipes

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/engine"
	"github.com/rowkit/rowkit/engine/druidhttp"
	"github.com/rowkit/rowkit/rowset"
)

type pageEdits struct {
	Page  *string `json:"page" rowkit:"page"`
	Edits int64   `json:"edits" rowkit:"edits"`
}

// busiestPages is the client under test. It knows nothing of rowkit.
func busiestPages(client *http.Client, druidURL, interval string) ([]pageEdits, error) {
	query := fmt.Sprintf(`{
		"queryType": "groupBy", "dataSource": "edits", "granularity": "all", "intervals": [%q],
		"dimensions": ["page"], "aggregations": [{"type": "count", "name": "edits"}],
		"limitSpec": {"type": "default", "limit": 2, "columns": [
			{"dimension": "edits", "direction": "descending", "dimensionOrder": "numeric"}]}
	}`, interval)
	response, err := client.Post(druidURL+"/druid/v2", "application/json", strings.NewReader(query))
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("druid answered %s", response.Status)
	}
	var rows []struct{ Event pageEdits }
	if err := json.NewDecoder(response.Body).Decode(&rows); err != nil {
		return nil, err
	}
	pages := make([]pageEdits, len(rows))
	for i, row := range rows {
		pages[i] = row.Event
	}
	return pages, nil
}

func TestDruidClient(t *testing.T) {
	e := engine.New(engine.Config{})
	require.NoError(t, e.Register("edits", rowset.MustParse(`
		__time TIMESTAMP     | page VARCHAR
		2024-03-01T09:00:00Z | Tea
		2024-03-01T10:00:00Z | NULL
		2024-03-01T11:00:00Z | Tea
		2024-03-01T12:00:00Z | Rye
		2024-03-01T13:00:00Z | NULL
		2024-03-01T14:00:00Z | Tea
		2024-03-02T00:00:00Z | Tea`)))
	druid := httptest.NewServer(druidhttp.NewHandler(e, druidhttp.Strict()))
	defer druid.Close()

	pages, err := busiestPages(druid.Client(), druid.URL, "2024-03-01/2024-03-02")
	require.NoError(t, err)
	compare.Require(t, rowset.MustParse(`
		page VARCHAR | edits BIGINT NOT NULL
		Tea          | 3
		NULL         | 2`), rowset.MustFromStructs(pages))

	_, err = busiestPages(druid.Client(), druid.URL, "yesterday")
	require.ErrorContains(t, err, "400 Bad Request")
}
