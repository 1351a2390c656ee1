package sketchagg

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rowkit/rowkit/engine/internal/block"
	"github.com/rowkit/rowkit/engine/internal/convert"
	"github.com/rowkit/rowkit/engine/internal/eval"
	"github.com/rowkit/rowkit/engine/query"
	"github.com/rowkit/rowkit/engine/sketch"
)

// An entryExpression is computed for each entry of a tuple sketch. Its inputs are
// the entry's sums, named $0, $1 and so on, and the columns of the result row.
type entryExpression struct {
	evaluator *eval.Evaluator
	sums      []sumInput
	columns   []columnInput
	width     int // the least that has all the sums

	values []eval.Value
	err    error // the first, since a sketch's callbacks cannot fail
}

type (
	sumInput    struct{ input, column int }
	columnInput struct {
		input  int
		source block.Source
	}
)

// A rewrite makes a new sketch with the help of an expression's value for each entry.
type rewrite func(t *sketch.Tuple, value func(sums []float64) eval.Value) *sketch.Tuple

func filterEntries(t *sketch.Tuple, value func([]float64) eval.Value) *sketch.Tuple {
	return t.Filter(func(sums []float64) bool {
		isTrue, _ := value(sums).Truth()
		return isTrue
	})
}

func collapseEntries(t *sketch.Tuple, value func([]float64) eval.Value) *sketch.Tuple {
	return t.Collapse(func(sums []float64) float64 { return value(sums).Double() })
}

func (s Scope) bindEntries(p query.TupleFilter, f rewrite) (operand, error) {
	e, err := newEntryExpression(s.Columns, p.Expression)
	if err != nil {
		return operand{}, fmt.Errorf("expression: %w", err)
	}
	return s.bindTuples(p.Field, tupleFamily, func(rows Rows, tuples []*sketch.Tuple) ([]any, error) {
		return e.apply(rows.Block, tuples, f)
	})
}

func newEntryExpression(scope block.Scope, text string) (*entryExpression, error) {
	parsed, err := eval.Parse(text)
	if err != nil {
		return nil, err
	}
	e := &entryExpression{evaluator: parsed.NewEvaluator(nil), values: make([]eval.Value, len(parsed.Names()))}
	for input, name := range parsed.Names() {
		digits, isSum := strings.CutPrefix(name, "$")
		if column, err := strconv.ParseUint(digits, 10, 30); isSum && err == nil {
			e.sums, e.width = append(e.sums, sumInput{input, int(column)}), max(e.width, int(column)+1)
			continue
		}
		source, err := scope.Column(name)
		if err != nil {
			return nil, err
		}
		e.columns = append(e.columns, columnInput{input, source})
	}
	return e, nil
}

func (e *entryExpression) apply(b *block.Block, tuples []*sketch.Tuple, f rewrite) (_ []any, err error) {
	columns := make([]*block.Column, len(e.columns))
	for i, c := range e.columns {
		if columns[i], err = c.source.Read(b); err != nil {
			return nil, err
		}
	}
	results := make([]any, len(tuples))
	for row, t := range tuples {
		if t.Width() < e.width {
			return nil, fmt.Errorf("%w: no $%d in a sketch of width %d; sums count from $0", sketch.ErrWidth, e.width-1, t.Width())
		}
		for i, c := range e.columns {
			e.values[c.input] = convert.Cell(columns[i], row)
		}
		if results[row] = f(t, e.value); e.err != nil {
			return nil, e.err
		}
	}
	return results, nil
}

func (e *entryExpression) value(sums []float64) eval.Value {
	if e.err != nil {
		return eval.Value{}
	}
	for _, s := range e.sums {
		e.values[s.input] = eval.DoubleValue(sums[s.column])
	}
	var v eval.Value
	v, e.err = e.evaluator.Eval(e.values)
	return v
}
