package compare

import (
	"slices"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/rowset"
)

// sequence is a list of values: rows of a row set, or the elements of one array.
type sequence struct {
	batches  []*column
	index    *accessor.Index // nil if the values lie in order in one batch
	first, n int
}

func (s sequence) locate(i int) (batch, row int) {
	if s.index == nil {
		return 0, s.first + i
	}
	return s.index.Locate(s.first + i)
}

func (s sequence) at(i int) cell {
	batch, row := s.locate(i)
	return cell{s.batches[batch], row}
}

func (s sequence) slice(lo, hi int) sequence {
	s.first, s.n = s.first+lo, hi-lo
	return s
}

// member returns one member of each value of a sequence of tuples.
func (s sequence) member(i int) sequence {
	members := make([]*column, len(s.batches))
	for b, batch := range s.batches {
		members[b] = batch.children[i]
	}
	s.batches = members
	return s
}

func (s sequence) hasValidity() bool {
	return slices.ContainsFunc(s.batches, func(c *column) bool { return c.validity.Bytes != nil })
}

// run returns value i, and how many from there on, up to most, lie side by side.
func (s sequence) run(i, most int) (start cell, n int) {
	start = s.at(i)
	most = min(most, s.n-i, start.vector.Len()-start.at)
	if s.index == nil || !s.index.IsSelection() {
		return start, most
	}
	for n = 1; n < most && s.at(i+n) == start.plus(n); {
		n++
	}
	return start, n
}

func rowsOf(plan *node, s side, rs *rowset.RowSet) sequence {
	rows := sequence{n: rs.Len()}
	for _, batch := range rs.Batches() {
		rows.batches = append(rows.batches, bind(plan, s, batch))
	}
	if len(rows.batches) > 1 || rs.Index().IsSelection() {
		rows.index = rs.Index()
	}
	return rows
}

// pick returns the values at the given positions.
func (s sequence) pick(positions []int32) sequence {
	lengths := make([]int, len(s.batches))
	for b, batch := range s.batches {
		lengths[b] = batch.vector.Len()
	}
	batches, rows := make([]int32, len(positions)), make([]int32, len(positions))
	for i, position := range positions {
		batch, row := s.locate(int(position))
		batches[i], rows[i] = int32(batch), int32(row)
	}
	return sequence{batches: s.batches, index: accessor.Select(lengths, batches, rows), n: len(positions)}
}
