package textfile

import (
	"bytes"
	"encoding/base64"
	"math"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

var errNotUTF8 = causef(writer.ErrType, "the text is not valid UTF-8; use VARBINARY for other bytes")

// A jsonEncoder writes an object on each line, with or without an array around them.
type jsonEncoder struct {
	array   bool
	started bool // a row has been written
}

func (e *jsonEncoder) appendStart(text []byte, _ *schema.Schema) ([]byte, error) { return text, nil }

func (e *jsonEncoder) appendRow(text []byte, batch *accessor.Vector, row int) ([]byte, error) {
	if !e.array {
		text, err := appendJSON(text, batch, row)
		return append(text, '\n'), err
	}
	separator := "[\n"
	if e.started {
		separator = ",\n"
	}
	e.started = true
	return appendJSON(append(text, separator...), batch, row)
}

func (e *jsonEncoder) appendEnd(text []byte) []byte {
	switch {
	case !e.array:
		return text
	case e.started:
		return append(text, "\n]\n"...)
	}
	return append(text, "[]\n"...)
}

func appendJSON(text []byte, v *accessor.Vector, i int) ([]byte, error) {
	if v.IsNull(i) {
		return append(text, "null"...), nil
	}
	switch kind := v.Type().Kind(); {
	case kind == schema.KindTuple:
		return appendMembers(text, v, i, 0, v.Type().Members().Len())
	case kind == schema.KindUnion:
		tag := int(v.Tags()[i])
		return appendMembers(text, v, i, tag, tag+1)
	case kind == schema.KindArray, kind == schema.KindMap:
		return appendElements(text, v, i)
	case kind.IsFloat() && !math.IsNaN(v.Float(i)) && !math.IsInf(v.Float(i), 0),
		kind.IsNumeric() && !kind.IsFloat(), kind == schema.KindBool:
		return appendBare(text, v, i), nil
	}
	return appendQuoted(text, v, i)
}

// appendMembers appends an object of the members from lo up to hi.
func appendMembers(text []byte, v *accessor.Vector, i, lo, hi int) (_ []byte, err error) {
	text = append(text, '{')
	for m := lo; m < hi; m++ {
		if m > lo {
			text = append(text, ',')
		}
		name := v.Type().Members().At(m).Name
		if text, err = appendString(text, name); err == nil {
			text, err = appendJSON(append(text, ':'), v.Member(m), i)
		}
		if err != nil {
			return nil, within(schema.Step{Name: name}, err)
		}
	}
	return append(text, '}'), nil
}

// appendElements appends an ARRAY as an array, or a MAP as an object.
func appendElements(text []byte, v *accessor.Vector, i int) (_ []byte, err error) {
	brackets, appendElement := "[]", appendJSON
	if v.Type().Kind() == schema.KindMap {
		brackets, appendElement = "{}", appendEntry
	}
	text = append(text, brackets[0])
	lo, hi := v.Span(i)
	for e := lo; e < hi; e++ {
		if e > lo {
			text = append(text, ',')
		}
		if text, err = appendElement(text, v.Elems(), e); err != nil {
			return nil, within(schema.Step{Element: true, Index: e - lo}, err)
		}
	}
	return append(text, brackets[1]), nil
}

func appendEntry(text []byte, entries *accessor.Vector, i int) ([]byte, error) {
	text, err := appendQuoted(text, entries.Member(0), i)
	if err != nil {
		return nil, err
	}
	return appendJSON(append(text, ':'), entries.Member(1), i)
}

// appendQuoted appends any scalar as a JSON string.
func appendQuoted(text []byte, v *accessor.Vector, i int) ([]byte, error) {
	switch v.Type().Kind() {
	case schema.KindString:
		return appendString(text, v.Bytes(i))
	case schema.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(text, '"'), v.Bytes(i)), '"'), nil
	}
	return append(appendBare(append(text, '"'), v, i), '"'), nil
}

func appendString[S string | []byte](text []byte, s S) ([]byte, error) {
	text, err := jsontext.AppendQuote(text, s)
	if err != nil {
		return nil, errNotUTF8
	}
	return text, nil
}

// appendBare appends a scalar other than text, as the text form does. But a whole
// float gets a point, to be inferred as a float, and infinity is spelt out, as
// other programs read it.
func appendBare(text []byte, v *accessor.Vector, i int) []byte {
	if !v.Type().Kind().IsFloat() {
		return v.AppendText(text, i)
	}
	switch f := v.Float(i); {
	case math.IsInf(f, 1):
		return append(text, "Infinity"...)
	case math.IsInf(f, -1):
		return append(text, "-Infinity"...)
	}
	start := len(text)
	if text = v.AppendText(text, i); !bytes.ContainsAny(text[start:], ".eN") {
		text = append(text, ".0"...)
	}
	return text
}
