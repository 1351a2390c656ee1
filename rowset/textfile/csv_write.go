package textfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/schema"
)

// A csvEncoder writes CSV or TSV.
type csvEncoder struct {
	options
	scratch []byte
}

func newCSVEncoder(usual byte, o options) *csvEncoder {
	o.delimiter = cmp.Or(o.delimiter, usual)
	return &csvEncoder{options: o}
}

func (e *csvEncoder) appendStart(text []byte, s *schema.Schema) (_ []byte, err error) {
	if s.Len() == 0 {
		return nil, causef(ErrColumns, "CSV and TSV need at least one column")
	}
	if e.noHeader {
		return text, nil
	}
	for _, name := range s.Names() {
		if text, err = e.appendText(text, name); err != nil {
			return nil, causef(err, "in the name %q", name)
		}
		text = append(text, e.delimiter)
	}
	text[len(text)-1] = '\n'
	return text, nil
}

func (e *csvEncoder) appendRow(text []byte, batch *accessor.Vector, row int) (_ []byte, err error) {
	start, columns := len(text), batch.Type().Members()
	for c := range columns.Len() {
		if text, err = e.appendValue(text, batch.Member(c), row); err != nil {
			return nil, within(schema.Step{Name: columns.At(c).Name}, err)
		}
		text = append(text, e.delimiter)
	}
	if len(text)-start == columns.Len() { // only delimiters, which would read as a blank row
		text = append(text[:start], strings.Repeat("NULL"+string(e.delimiter), columns.Len())...)
	}
	text[len(text)-1] = '\n'
	return text, nil
}

func (e *csvEncoder) appendEnd(text []byte) []byte { return text }

func (e *csvEncoder) appendValue(text []byte, v *accessor.Vector, i int) (_ []byte, err error) {
	switch kind := v.Type().Kind(); {
	case v.IsNull(i):
		return append(text, e.null...), nil
	case kind == schema.KindString:
		return e.appendText(text, string(v.Bytes(i)))
	case kind.IsNumeric():
		e.scratch = e.respell(appendBare(e.scratch[:0], v, i))
	case kind.IsScalar():
		e.scratch = appendBare(e.scratch[:0], v, i)
	default:
		if e.scratch, err = appendJSON(e.scratch[:0], v, i); err != nil {
			return nil, err
		}
	}
	return e.appendField(text, string(e.scratch)), nil
}

func (e *csvEncoder) respell(number []byte) []byte {
	switch point := bytes.IndexByte(number, '.'); {
	case point < 0:
	case e.locale.mark == decimalComma:
		number[point] = ','
	case e.locale.mark == 0 && e.delimiter == ';':
		if _, ambiguous := parseNumeral(string(number), decimalComma); ambiguous {
			return slices.Insert(number, point+len(".234"), '0') // among semicolons, 1.234 could be 1234
		}
	}
	return number
}

func (e *csvEncoder) appendText(text []byte, value string) ([]byte, error) {
	if !utf8.ValidString(value) {
		return nil, errNotUTF8
	}
	if e.escapeFormulas && isFormula(value) {
		value = "'" + value
	}
	return e.appendField(text, value), nil
}

func (e *csvEncoder) appendField(text []byte, value string) []byte {
	if needsQuotes(value) || strings.IndexByte(value, e.delimiter) >= 0 || value == cmp.Or(e.null, "NULL") || isTotalsLabel(value) || value == "sep=" {
		return append(append(append(text, '"'), strings.ReplaceAll(value, `"`, `""`)...), '"')
	}
	return append(text, value...)
}

// needsQuotes reports whether a bare field would read as something else. Quoting
// every delimiter leaves a reader no doubt about which is in use.
func needsQuotes(value string) bool {
	return value == "" || value[0] == ' ' || value[len(value)-1] == ' ' ||
		strings.ContainsAny(value, delimiters+"\"\r\n") || strings.HasPrefix(value, "\ufeff")
}
