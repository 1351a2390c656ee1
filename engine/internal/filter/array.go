package filter

import (
	"cmp"

	"github.com/rowkit/rowkit/engine/internal/block"
	"github.com/rowkit/rowkit/engine/internal/convert"
	"github.com/rowkit/rowkit/engine/internal/eval"
	"github.com/rowkit/rowkit/engine/internal/javatext"
	"github.com/rowkit/rowkit/engine/query"
)

// arrayBetween compares whole rows with arrays, element by element.
func arrayBetween(src block.Source, e ends) block.Predicate {
	return eachRow(convert.Array(src), func(c *block.Column, truths []block.Truth) {
		for row := range truths {
			truths[row] = truth(e.hold(func(end eval.Value) int { return compareList(c, row, end.Elems()) }))
		}
		overrule(truths, c.NullLists, block.Unknown)
	})
}

func compareList(c *block.Column, row int, elems []eval.Value) int {
	from, to := c.Span(row)
	for i := range min(to-from, len(elems)) {
		if order := compareElements(convert.Value(c, from+i), elems[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(to-from, len(elems))
}

// compareElements puts null first, and compares as numbers if either is one.
func compareElements(a, b eval.Value) int {
	switch {
	case a.IsNull() || b.IsNull():
		return cmp.Compare(a.Type(), b.Type())
	case a.Type() != b.Type():
		return javatext.CompareNumeric(a.Text(), b.Text())
	case a.Type() == eval.Long:
		return cmp.Compare(a.Long(), b.Long())
	case a.Type() == eval.Double:
		return javatext.CompareDoubles(a.Double(), b.Double())
	}
	return javatext.Compare(a.Text(), b.Text())
}

// arrayContains is unknown for a null array, and otherwise true or false.
func arrayContains(src block.Source, f query.ArrayContainsElement) (block.Predicate, error) {
	wanted, err := typed(f.Column, f.ElementMatchValue, f.ElementMatchValueType)
	if err != nil {
		return nil, err
	}
	elems := []eval.Value{wanted}
	if wanted.Type().IsArray() {
		elems = wanted.Elems()
	}
	// Every element's test reads the same column, which is read once a block.
	var current *block.Column
	arrays := convert.Array(src)
	shared := block.Source{Type: arrays.Type, Read: func(*block.Block) (*block.Column, error) { return current, nil }}
	judges := make([]judge, len(elems))
	for i, elem := range elems {
		t := equalTo(src.Kind, elem)
		t.null = truth(elem.IsNull())
		judges[i] = t.bind(shared)
	}
	all := constant(block.True)
	return func(b *block.Block) (truths []block.Truth, err error) {
		if current, err = arrays.Read(b); err != nil {
			return nil, err
		}
		truths, _ = all(b)
		for _, values := range judges {
			c, matches, err := values(b)
			if err != nil {
				return nil, err
			}
			for row := range truths {
				truths[row] = min(truths[row], anyOf(c, matches, row, block.False))
			}
		}
		overrule(truths, current.NullLists, block.Unknown)
		return truths, nil
	}, nil
}
