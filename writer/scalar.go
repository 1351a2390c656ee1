package writer

import (
	"fmt"
	"unicode/utf8"

	"github.com/rowkit/rowkit/schema"
)

// Scalar writes a scalar column of any type. Each setter converts its value
// when nothing is lost, and fails otherwise.
type Scalar struct{ c *Column }

// put writes a value that is already of the type that the column stores.
func put[T any](c *Column, v T) {
	if f, ok := c.store.(*fixed[T]); ok {
		f.set(v, f.setChecked)
	}
}

// SetBool writes to a BOOLEAN.
func (s Scalar) SetBool(v bool) {
	if s.c.kind != schema.KindBool {
		s.c.rejectType(fmt.Sprintf("the bool %t", v))
	}
	put(s.c, v)
}

// SetString writes to a VARCHAR or VARBINARY. As in Go, the bytes of a string
// are not checked for valid UTF-8. Dates, times and intervals take ISO-8601 text.
func (s Scalar) SetString(v string) {
	if schema.KindDate <= s.c.kind && s.c.kind <= schema.KindInterval {
		s.SetText(v)
		return
	}
	setVariable(s.c, v)
}

// SetBytes writes a copy of v to a VARBINARY or VARCHAR. Nil is empty, not NULL.
func (s Scalar) SetBytes(v []byte) { setVariable(s.c, v) }

// AppendString extends the value, or the element, most recently set in this
// row. If there is none, or it is NULL, it acts as [Scalar.SetString].
func (s Scalar) AppendString(v string) { extend(s.c, v) }

// AppendBytes is like [Scalar.AppendString].
func (s Scalar) AppendBytes(v []byte) { extend(s.c, v) }

func setVariable[S string | []byte](c *Column, v S) {
	b, ok := c.store.(*blob)
	if !ok {
		c.rejectType(fmt.Sprintf("the text %.40q", string(v)))
	} else if c.def.Type.MaxLen() == 0 || c.checkLength([]byte(v)) {
		setBytes(b, v)
	}
}

func extend[S string | []byte](c *Column, v S) {
	b, ok := c.store.(*blob)
	if !ok || !c.reach() || !c.hasValueToExtend() {
		setVariable(c, v)
		return
	}
	if c.roomForBytes(func() int { return len(b.data) + len(v) }) {
		appendBytes(b, v)
		b.ends[b.len()] = int32(len(b.data))
		if c.def.Type.MaxLen() > 0 {
			c.checkLength(b.data[b.start(b.len()-1):])
		}
	}
}

func (c *Column) hasValueToExtend() bool {
	if a, ok := c.parent.store.(*array); ok {
		return a.inner.pos > a.start(c.parent.level.pos) && !c.nulls.get(a.inner.pos-1)
	}
	return c.isPresent()
}

func (c *Column) checkLength(v []byte) bool {
	length, unit, most := len(v), "bytes", c.def.Type.MaxLen()
	if c.kind == schema.KindString {
		length, unit = utf8.RuneCount(v), "characters"
	}
	if length > most {
		c.failf(ErrRange, "%d %s do not fit %v(%d)", length, unit, c.kind, most)
	}
	return length <= most
}
