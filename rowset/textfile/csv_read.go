package textfile

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// A csvParser reads CSV or TSV.
type csvParser struct {
	scanner
	src     *source
	dialect dialect
	null    string

	headings   []heading
	headerLine int
	layout     layout
	emptyLine  int  // the first record of empty fields that was skipped; -1 once reported
	required   int  // fields that a record must have: those up to the last named one
	held       bool // the scanner's record is a row that has not been taken yet

	rows    *writer.Rows
	targets []*target // for each heading; nil if it has no column
	nested  *jsonParser
}

func newCSVParser(text io.Reader, src *source) (*csvParser, error) {
	p := &csvParser{scanner: scanner{in: text, limit: src.maxRecordBytes, nextLine: 1}, src: src, null: cmp.Or(src.null, "NULL")}
	l := p.findLayout()
	p.delimiter = l.delimiter
	p.dialect.given, p.layout = src.locale, l
	switch l.delimiter {
	case ',':
		p.dialect.commas = true
	case ';': // chosen where the comma is taken, so a point may well mark thousands
	default:
		p.dialect.usual = decimalPoint
	}
	var err error
	for i := 0; i <= l.title && err == nil; i++ {
		err = p.scan()
	}
	switch p.headerLine = p.line; {
	case errors.Is(err, io.EOF) && (!src.noHeader || !src.exact):
		return nil, causef(ErrColumns, "the file is empty; want a header, then rows")
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case src.noHeader:
		p.headings, p.held = positionalHeadings(len(p.fields), &src.options), err == nil
	default:
		if p.headings, err = readHeadings(p.fields, &src.options); err != nil {
			return nil, at(p.line, err)
		}
	}
	for i, h := range p.headings {
		if !h.unnamed {
			p.required = i + 1
		}
	}
	p.keepBlank = p.isRowOfNulls
	return p, nil
}

func (p *csvParser) isRowOfNulls() bool {
	if len(p.fields) != len(p.headings) {
		return false
	}
	if !p.src.keepEmptyRows && len(p.fields) > 1 {
		p.emptyLine = cmp.Or(p.emptyLine, p.line)
	}
	return p.src.keepEmptyRows
}

// findLayout skips the lines that it was told to, and any that tells Excel the delimiter.
func (p *csvParser) findLayout() layout {
	o := p.src.options
	for i := 0; i < o.skipLines && p.skipLine(); {
		i++
	}
	p.fill()
	if rest, ok := strings.CutPrefix(p.text, "sep="); ok && len(rest) > 1 && strings.ContainsAny(rest[:1], delimiters) && strings.ContainsAny(rest[1:2], "\r\n") {
		o.delimiter = cmp.Or(o.delimiter, rest[0])
		p.skipLine()
	}
	return findLayout(&p.scanner, p.src.format.delimiter(), &o)
}

// record returns the fields of the next row: no more than there are headings.
func (p *csvParser) record() ([]field, error) {
	if p.held {
		p.held = false
	} else if err := p.scan(); err != nil {
		return nil, err
	}
	width := len(p.headings)
	if len(p.fields) < p.required || len(p.fields) > width && countFilled(p.fields[width:]) > 0 {
		return nil, at(p.line, causef(ErrSyntax,
			"want %d fields as on line %d, got %d starting with %.40q; quote any field that holds the delimiter, or see textfile.Delimiter and textfile.SkipLines",
			p.required, p.headerLine, len(p.fields), p.fields[0].text))
	}
	return p.fields[:min(width, len(p.fields))], nil
}

func (p *csvParser) position() (line int, offset int64) { return p.line, p.offset }

func (p *csvParser) isNull(f field) bool { return !f.quoted && (f.text == "" || f.text == p.null) }

func (p *csvParser) bind(rows *writer.Rows, evidence func() locale) error {
	p.rows, p.dialect.evidence = rows, evidence
	p.nested = newJSONParser(strings.NewReader(""), &p.src.options)
	p.nested.inField, p.nested.rows, p.nested.dialect.evidence = true, rows, evidence
	s := rows.Row().Schema()
	found := make([]bool, s.Len())
	p.targets = make([]*target, len(p.headings))
	for i, h := range p.headings {
		if position := s.Index(h.name); position >= 0 {
			found[position] = true
			p.targets[i] = newMember(rows.Row().ColumnAt(position), s.At(position), &p.nested.dialect, false)
			p.targets[i].dialect = &p.dialect
		} else if !h.unnamed && !p.src.ignoreUnknown {
			return at(p.headerLine, errUnknown(h.name, s))
		}
	}
	for i, c := range s.Columns() {
		if !found[i] && c.Default == "" {
			return at(p.headerLine, causef(ErrColumns, "the header lacks %q; add it, or take it out of the schema", c.Name))
		}
	}
	if p.layout.title > 0 {
		p.src.report(&Error{Line: p.headerLine, Err: errors.New("taken for the header; the lines above it are skipped")})
	} else if p.layout.mayBeTitled {
		p.src.report(&Error{Line: p.headerLine, Err: errors.New("taken for the header of one column; if it is a title, use textfile.SkipLines")})
	}
	return nil
}

func (p *csvParser) next() error {
	fields, err := p.record()
	if p.emptyLine > 0 {
		p.src.report(&Error{Line: p.emptyLine, Err: errors.New("rows of empty fields are skipped; if they are NULLs, use textfile.KeepEmptyRows")})
		p.emptyLine = -1
	}
	for i, f := range fields {
		if t := p.targets[i]; t != nil {
			p.set(t, f)
		} else if f.text != "" && !p.src.ignoreUnknown {
			return at(p.line, errUnknown(p.headings[i].name, p.rows.Row().Schema()))
		}
	}
	return err
}

func (p *csvParser) set(t *target, f field) {
	isText := t.kind == schema.KindString
	switch {
	case p.isNull(f) || !isText && isMissing(f.text):
		// Skipping a column gives NULL, its default, or for text the empty string.
		if f.text != "" || t.required && !isText {
			t.column.SetNull()
		}
	case isText && p.src.escapeFormulas:
		t.set(unescapeFormula(f.text))
	case t.kind.IsScalar():
		t.set(f.text)
	default:
		p.nested.decodeField(t, f.text)
	}
}
