package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type corpusValue struct {
	Type  string
	Value any
}

type corpusCase struct {
	corpusValue
	Expression string
	Bindings   map[string]corpusValue
	Error      bool
}

func (c corpusValue) typ() Type {
	t, _ := ParseType(strings.NewReplacer("BIGINT", "LONG", "VARCHAR", "STRING", "FLOAT", "DOUBLE").Replace(c.Type))
	return t
}

// as reads the JSON value as type t.
func (c corpusValue) as(t Type) Value {
	switch raw := c.Value.(type) {
	case nil:
		return Value{}
	case []any:
		elems := make([]Value, len(raw))
		for i, e := range raw {
			elems[i] = corpusValue{Value: e}.as(t.Elem())
		}
		return ArrayValue(t, elems)
	}
	v := StringValue(fmt.Sprint(c.Value)).convert(t)
	if c.Type == "FLOAT" {
		return DoubleValue(float64(float32(v.Double())))
	}
	return v
}

func TestCorpus(t *testing.T) {
	dir := os.Getenv("ROWKIT_CORPUS")
	if dir == "" {
		t.Skip("set ROWKIT_CORPUS to run Druid's expression cases")
	}
	data, err := os.ReadFile(filepath.Join(dir, "expressions", "cases.jsonl"))
	require.NoError(t, err)
	lines := json.NewDecoder(bytes.NewReader(data))
	lines.UseNumber()
	require.True(t, lines.More())
	for line := 1; lines.More(); line++ {
		var c corpusCase
		require.NoError(t, lines.Decode(&c))
		t.Run(fmt.Sprint(line), c.run)
	}
}

func (c corpusCase) run(t *testing.T) {
	r := row{}
	for name, binding := range c.Bindings {
		r[name] = cell{Input{Type: binding.typ()}, binding.as(binding.typ())}
	}
	got, widest, err := r.eval(c.Expression)
	if c.Error {
		require.Error(t, err, c.Expression)
		return
	}
	require.NoError(t, err, c.Expression)
	if c.Type != "" {
		require.Equal(t, c.typ(), got.Type(), c.Expression)
		require.Equal(t, c.typ(), widest, c.Expression)
	}
	require.Equal(t, c.Value == nil, got.IsNull(), c.Expression)
	require.Equal(t, literal(c.as(got.Type())), literal(got), c.Expression)
}
