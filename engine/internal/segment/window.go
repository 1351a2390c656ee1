package segment

import (
	"fmt"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/engine/internal/block"
	"github.com/rowkit/rowkit/schema"
)

// A Window is a [block.Scope] over a stream of batches, one at a time.
type Window struct {
	// Time is what __time reads as if the schema has no such column.
	Time int64

	schema  *schema.Schema
	strict  bool
	vectors []*accessor.Vector
	parts   []*part // by column; nil until it is read
}

// NewWindow returns a window for batches of schema s. If strict, an unknown
// column is an error.
func NewWindow(s *schema.Schema, strict bool) *Window {
	return &Window{schema: s, strict: strict, parts: make([]*part, s.Len())}
}

// Load moves the window to a batch of n rows, and returns the block of them all.
// It keeps vectors, and looks at an entry only when that column is first read.
func (w *Window) Load(n int, vectors []*accessor.Vector) *block.Block {
	w.vectors = vectors
	clear(w.parts)
	return &block.Block{Len: n}
}

// Column implements [block.Scope].
func (w *Window) Column(name string) (block.Source, error) {
	at := w.schema.Index(name)
	switch {
	case at < 0 && name == block.TimeColumn:
		return constantTime(w.Time), nil
	case at < 0 && w.strict:
		return block.Source{}, unknownColumn(name, w.schema.Names())
	case at < 0:
		return block.Missing(), nil
	}
	t, err := blockType(w.schema.At(at).Type)
	r := &reader{column: block.Column{Type: t}}
	return block.Source{Type: t, Read: func(b *block.Block) (*block.Column, error) {
		if w.parts[at] == nil {
			w.parts[at] = passingPart(w.vectors[at], t)
		}
		c, err := r.read(w.parts[at], b)
		return c, inColumn(name, err)
	}}, inColumn(name, err)
}

// ColumnOf returns all of v as a column, which may share its memory.
func ColumnOf(v *accessor.Vector) (*block.Column, error) {
	t, err := blockType(v.Type())
	if err != nil {
		return nil, err
	}
	r := &reader{column: block.Column{Type: t}}
	return r.read(passingPart(v, t), &block.Block{Len: v.Len()})
}

func passingPart(v *accessor.Vector, t block.Type) *part {
	p := newPart(v)
	if t.Kind == block.String {
		encodeOnce(p)
	}
	return p
}

func constantTime(millis int64) block.Source {
	c := &block.Column{Type: block.Type{Kind: block.Long}}
	return block.Source{
		Type: c.Type,
		Read: func(b *block.Block) (*block.Column, error) {
			c.Longs = block.Resize(c.Longs, b.Len)
			for i := range c.Longs {
				c.Longs[i] = millis
			}
			return c, nil
		},
		Range: func() block.Range { return block.Range{Min: millis, Max: millis} },
	}
}

func unknownColumn(name string, known []string) error {
	return fmt.Errorf("unknown column %q: the columns are %q", name, known)
}
