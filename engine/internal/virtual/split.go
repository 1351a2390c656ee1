package virtual

import (
	"slices"

	"github.com/rowkit/rowkit/engine/internal/block"
	"github.com/rowkit/rowkit/engine/internal/eval"
)

// bySplit computes an expression that mixes strings and numbers without going row
// by row: tests of strings once for each distinct value, the numbers a block at a
// time, and constant labels by their ids.
func (e *expression) bySplit() (block.Source, bool) {
	split, ok := e.expr.Split(e.inputs)
	if !ok || e.soleText() >= 0 {
		return block.Source{}, false
	}
	numeric := &expression{expr: split.Numeric, inputs: split.Inputs, sources: slices.Clone(e.sources)}
	for _, part := range split.Parts {
		p := &expression{expr: part.Expr, inputs: e.inputs, sources: e.sources}
		numeric.sources = append(numeric.sources, p.byDistinct(part.Input, block.Type{Kind: block.Long}, unchanged))
	}
	src, ok := numeric.byBlock()
	if !ok {
		return block.Source{}, false
	}
	if split.Labels != nil {
		src = labelled(src, split.Labels)
	}
	return orElse(src, e.byRow(src.Type, unchanged)), true
}

// labelled turns positions among some labels into strings.
func labelled(positions block.Source, labels []eval.Value) block.Source {
	out, ids := &block.Column{Dict: block.NewDict(len(labels))}, make([]uint32, len(labels))
	for i, label := range labels {
		if !label.IsNull() {
			ids[i] = out.Dict.Add(label.Text())
		}
	}
	return block.Source{Read: func(b *block.Block) (*block.Column, error) {
		in, err := positions.Read(b)
		if err != nil {
			return nil, err
		}
		out.IDs = block.Resize(out.IDs, b.Len)
		for row, position := range in.Longs {
			if in.Nulls != nil && in.Nulls[row] {
				out.IDs[row] = block.NullID
			} else {
				out.IDs[row] = ids[position]
			}
		}
		return out, nil
	}}
}

// orElse reads fast until that fails, perhaps in a branch that no row takes, and
// exact from then on.
func orElse(fast, exact block.Source) block.Source {
	failed := false
	return block.Source{Type: fast.Type, Read: func(b *block.Block) (*block.Column, error) {
		if !failed {
			c, err := fast.Read(b)
			if failed = err != nil; !failed {
				return c, nil
			}
		}
		return exact.Read(b)
	}}
}
