package druidhttp

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// A scanner is a JSON decoder that walks objects and arrays.
type scanner struct {
	*jsontext.Decoder
	unquoted []byte
}

// text reads a string, which holds until the next read.
func (s *scanner) text() ([]byte, error) {
	raw, err := s.ReadValue()
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1], nil
	}
	s.unquoted, err = jsontext.AppendUnquote(s.unquoted[:0], raw)
	return s.unquoted, err
}

// each reads an array or an object, calling read until the closing bracket.
func (s *scanner) each(closing jsontext.Kind, read func() error) error {
	_, err := s.ReadToken()
	for err == nil && s.PeekKind() != closing {
		err = read()
	}
	if err == nil {
		_, err = s.ReadToken()
	}
	return err
}

// members reads an object. read must take each member's value.
func (s *scanner) members(read func(name []byte) error) error {
	return s.each('}', func() error {
		if s.PeekKind() != '"' {
			return s.unexpected("a name")
		}
		name, err := s.text()
		if err != nil {
			return err
		}
		return read(name)
	})
}

// skip reads past a value.
func (s *scanner) skip() error {
	for depth := s.StackDepth(); ; {
		if _, err := s.ReadToken(); err != nil || s.StackDepth() == depth {
			return err
		}
		if s.StackDepth() > schema.MaxDepth {
			return fmt.Errorf("nested more than %d levels deep", schema.MaxDepth)
		}
	}
}

// unexpected returns the error for a next token that is not what is wanted.
func (s *scanner) unexpected(want any) error {
	found, err := s.ReadToken()
	if err != nil {
		return err
	}
	return fmt.Errorf("want %v, found the %s", want, describe(found))
}

func describe(t jsontext.Token) string {
	switch t.Kind() {
	case '"':
		return fmt.Sprintf("string %.40q", t.String())
	case '[':
		return "start of an array"
	case '{':
		return "start of an object"
	}
	return fmt.Sprintf("value %.40s", t.String())
}

// A decoder reads the next value, whose first token is of the given kind, into
// some column. A value that does not fit is the error of the column's writer.
type decoder func(next jsontext.Kind) error

// value returns the function that reads any value into c.
func (s *scanner) value(c *writer.Column) func() error {
	present := s.present(c)
	return func() error {
		next := s.PeekKind()
		if next == 'n' {
			c.SetNull()
			return s.skip()
		}
		err := present(next)
		if err != nil {
			c.Fail(err) // for its path; the innermost column's stands
		}
		return err
	}
}

func (s *scanner) present(c *writer.Column) decoder {
	switch kind := c.Type().Kind(); {
	case kind.IsNumeric():
		return s.number(c)
	case kind == schema.KindArray, kind == schema.KindMap:
		return s.elements(c.Array())
	case kind == schema.KindTuple:
		fields := s.fields(c.Type().Members(), 0, c.Tuple().ColumnAt)
		return func(next jsontext.Kind) error {
			c.Tuple().Start()
			return fields(next)
		}
	case kind == schema.KindUnion:
		return s.fields(c.Type().Members(), 0, c.Union().MemberAt)
	}
	return s.scalar(c)
}

// number never goes through a float to an integer, which would round it.
func (s *scanner) number(c *writer.Column) decoder {
	to, kind := c.Scalar(), c.Type().Kind()
	return func(next jsontext.Kind) error {
		if next == '"' && kind.IsFloat() {
			return s.nonFinite(to)
		}
		if next != '0' {
			return s.unexpected(kind)
		}
		raw, err := s.ReadValue()
		if err != nil {
			return err
		}
		switch kind { // The common types are parsed here to spare a string.
		case schema.KindInt64:
			if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
				to.SetInt(n)
				return nil
			}
		case schema.KindFloat64:
			if f, err := strconv.ParseFloat(string(raw), 64); err == nil {
				to.SetFloat(f)
				return nil
			}
		}
		to.SetText(string(raw))
		return nil
	}
}

func (s *scanner) nonFinite(to writer.Scalar) error {
	text, err := s.text()
	if err != nil {
		return err
	}
	switch name := string(text); name {
	case "NaN", "Infinity", "-Infinity":
		to.SetText(name)
		return nil
	}
	return fmt.Errorf(`want a number, "NaN", "Infinity" or "-Infinity", found the string %.40q`, text)
}

func (s *scanner) scalar(c *writer.Column) decoder {
	to, kind := c.Scalar(), c.Type().Kind()
	var decoded []byte
	return func(next jsontext.Kind) (err error) {
		var text []byte
		switch {
		case kind == schema.KindBool && (next == 't' || next == 'f'):
			text, err = s.ReadValue()
		case kind == schema.KindString && next == '0':
			// Druid types an expression row by row, where we take the widest type.
			text, err = s.ReadValue()
		case kind != schema.KindBool && next == '"':
			text, err = s.text()
		default:
			err = s.unexpected(kind)
		}
		switch {
		case err != nil:
		case kind == schema.KindString:
			to.SetBytes(text)
		case kind == schema.KindBinary:
			decoded, err = base64.RawStdEncoding.AppendDecode(decoded[:0], bytes.TrimRight(text, "="))
			to.SetBytes(decoded)
		default:
			to.SetText(string(text))
		}
		return err
	}
}

func (s *scanner) elements(array writer.Array) decoder {
	value := s.value(array.Elem())
	element := func() error {
		err := value()
		array.Save()
		return err
	}
	return func(next jsontext.Kind) error {
		if array.Start(); next != '[' {
			return element() // An expression may give a scalar in some rows.
		}
		return s.each(']', element)
	}
}

// fields returns the decoder of an object with the names of the members from
// position first on. Those that it leaves out are null.
func (s *scanner) fields(members *schema.Schema, first int, column func(int) *writer.Column) decoder {
	names := members.Names()[first:]
	values := make(map[string]func() error, len(names))
	for i, name := range names {
		values[name] = s.value(column(first + i))
	}
	field := func(name []byte) error {
		if value, ok := values[string(name)]; ok {
			return value()
		}
		return fmt.Errorf("unknown name %.40q; want one of %q", name, names)
	}
	return func(next jsontext.Kind) error {
		if next != '{' {
			return s.unexpected("an object")
		}
		return s.members(field)
	}
}
