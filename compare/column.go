package compare

import (
	"encoding/binary"
	"math"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// column is a vector with its buffers at hand and its children in the order of
// a plan, so that code that walks columns need not know which side it is on.
type column struct {
	vector   *accessor.Vector
	validity accessor.Bitmap
	data     []byte
	width    int // bytes a value, if that is fixed
	offsets  []int32
	children []*column
	childOf  []int // for each tag of a union
}

func bind(n *node, s side, v *accessor.Vector) *column {
	c := &column{vector: v, validity: v.Validity()}
	switch {
	case n.anyType:
	case n.isList():
		c.offsets, c.children = v.Offsets(), []*column{bind(n.children[0], s, v.Elems())}
	case n.kind == schema.KindString || n.kind == schema.KindBinary:
		c.offsets, c.data = v.Offsets(), v.Data()
	case n.kind == schema.KindBool:
	case n.kind.IsScalar():
		c.data = v.Data()
		c.width = len(c.data) / max(v.Len(), 1)
	default:
		c.childOf = make([]int, len(n.children))
		for i, child := range n.children {
			c.children = append(c.children, bind(child, s, v.Member(child.position[s])))
			c.childOf[child.position[s]] = i
		}
	}
	return c
}

// cell is one value of a column.
type cell struct {
	*column
	at int
}

func (c cell) isNull() bool      { return c.vector.IsNull(c.at) }
func (c cell) value() any        { return c.vector.Value(c.at) }
func (c cell) plus(n int) cell   { return cell{c.column, c.at + n} }
func (c cell) member(i int) cell { return cell{c.children[i], c.at} }
func (c cell) bytes() []byte     { return c.data[c.offsets[c.at]:c.offsets[c.at+1]] }

// chosen returns which child holds a union's value.
func (c cell) chosen() int { return c.childOf[c.vector.Tags()[c.at]] }

// length returns the number of bytes in a string, or of elements in a list.
func (c cell) length() int { return int(c.offsets[c.at+1] - c.offsets[c.at]) }

func (c cell) firstElement() cell { return cell{c.children[0], int(c.offsets[c.at])} }

// elements returns those of an array, or the entries of a map.
func (c cell) elements() sequence {
	return sequence{batches: c.children, first: int(c.offsets[c.at]), n: c.length()}
}

// float returns a FLOAT or DOUBLE at the width at which n compares it.
func (c cell) float(n *node) float64 {
	if c.width == 4 {
		return float64(math.Float32frombits(binary.NativeEndian.Uint32(c.data[4*c.at:])))
	}
	x := math.Float64frombits(binary.NativeEndian.Uint64(c.data[8*c.at:]))
	if n.mixed && isFinite(float64(float32(x))) {
		return float64(float32(x))
	}
	return x
}

// integer returns an integer of any type in a form that only equal ones share.
func (c cell) integer() (low uint64, negative bool) {
	if c.vector.Type().Kind().IsUnsigned() {
		return c.vector.Uint(c.at), false
	}
	i := c.vector.Int(c.at)
	return uint64(i), i < 0
}
