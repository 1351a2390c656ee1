package sketchagg

import (
	"strconv"

	"github.com/rowkit/rowkit/engine/internal/block"
	"github.com/rowkit/rowkit/engine/internal/javatext"
	"github.com/rowkit/rowkit/engine/sketch"
)

// A hasher turns a column's values into the keys that Druid would give them.
type hasher struct {
	// numbersAsText is true for tuple sketches, which read keys as a string
	// dimension, and false for theta sketches.
	numbersAsText bool

	strings block.Memo[sketch.Key]
	result  []sketch.Key
	text    []byte
}

// keys returns a key for each value, zero for a null, valid until the next call.
func (h *hasher) keys(c *block.Column) []sketch.Key {
	if c.Kind == block.String {
		// Map fails only if its function does.
		keys, _ := h.strings.Map(c, func(id uint32) (sketch.Key, error) { return sketch.StringKey(c.Dict.At(id)), nil })
		return keys
	}
	h.result = block.Resize(h.result, c.Values())
	for i := range h.result {
		switch {
		case c.IsNull(i):
			h.result[i] = 0
		case c.Kind == block.Bytes:
			h.result[i] = sketch.BytesKey(c.Bytes[i])
		case h.numbersAsText:
			h.text = appendNumber(h.text[:0], c, i)
			h.result[i] = sketch.BytesKey(h.text)
		case c.Kind == block.Long:
			h.result[i] = sketch.IntKey(c.Longs[i])
		default:
			h.result[i] = sketch.FloatKey(c.Doubles[i])
		}
	}
	return h.result
}

func appendNumber(dst []byte, c *block.Column, i int) []byte {
	switch c.Kind {
	case block.Long:
		return strconv.AppendInt(dst, c.Longs[i], 10)
	case block.Float:
		return javatext.AppendFloat(dst, c.Doubles[i], 32)
	default:
		return javatext.AppendFloat(dst, c.Doubles[i], 64)
	}
}
