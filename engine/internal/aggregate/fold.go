package aggregate

import (
	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/engine/internal/block"
	"github.com/rowkit/rowkit/engine/internal/segment"
)

// An Op is a way to make one number of two.
type Op uint8

// As in Java, a sum of longs wraps round, and NaN wins a minimum or maximum.
const (
	Sum Op = iota
	Min
	Max
)

// Fold applies op to all the values of a group that are not null, working in
// the given numeric kind. Without any, the result is null.
func Fold(op Op, kind block.Kind, input Input) Aggregator {
	switch kind {
	case block.Long:
		return fold[int64](op, kind, input)
	case block.Float:
		return fold[float32](op, kind, input)
	default:
		return fold[float64](op, kind, input)
	}
}

func fold[T segment.Number](op Op, kind block.Kind, input Input) Aggregator {
	t := segment.SchemaType(block.Type{Kind: kind})
	return Aggregator{
		Partial: t, Final: t, GroupBytes: sizeOf[foldCell[T]](),
		New: func() States { return &folds[T]{op: op, input: input} },
	}
}

// A foldCell keeps its flag beside its value, so that a row touches one cache line.
type foldCell[T segment.Number] struct {
	value T
	valid bool
}

type folds[T segment.Number] struct {
	cells[foldCell[T]]
	op    Op
	input Input

	operands operands[T]
	partial  []T
	nulls    []bool
}

func (s *folds[T]) Bind(scope block.Scope) (Update, error) {
	return bindNumbers(scope, s.input, s.apply)
}

func (s *folds[T]) Merge(groups []uint32, partial *accessor.Vector) error {
	s.apply(s.operands.ofVector(groups, partial))
	return nil
}

func (s *folds[T]) apply(groups []uint32, values []T) {
	cells := s.cells.cells
	values = values[:len(groups)]
	switch s.op {
	case Sum:
		for i, group := range groups {
			c := &cells[group]
			c.value, c.valid = c.value+values[i], true
		}
	case Min:
		for i, group := range groups {
			c, v := &cells[group], values[i]
			if c.valid {
				v = min(v, c.value)
			}
			c.value, c.valid = v, true
		}
	case Max:
		for i, group := range groups {
			c, v := &cells[group], values[i]
			if c.valid {
				v = max(v, c.value)
			}
			c.value, c.valid = v, true
		}
	}
}

func (s *folds[T]) Partial(groups []uint32) (*accessor.Vector, error) {
	s.partial, s.nulls = block.Resize(s.partial, len(groups)), block.Resize(s.nulls, len(groups))
	values, nulls, cells := s.partial, s.nulls, s.cells.cells
	for i, group := range groups {
		c := cells[group]
		values[i], nulls[i] = c.value, !c.valid
	}
	return segment.NumberVector(values, nulls), nil
}

func (s *folds[T]) Final(n int) (*accessor.Vector, error) {
	s.nulls = block.Resize(s.nulls, n)
	values, nulls := make([]T, n), s.nulls
	for i, c := range s.cells.cells[:n] {
		values[i], nulls[i] = c.value, !c.valid
	}
	return segment.NumberVector(values, nulls), nil
}
