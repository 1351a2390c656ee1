package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// chunkBytes is how much is read or written at a time: few system calls, and
// small enough to stay in cache.
const chunkBytes = 64 << 10

// A parser makes one pass over a file: a survey, or else bind and then next.
type parser interface {
	// survey adds what the file's values look like to s.
	survey(s *survey) error
	// bind readies the parser to write to rows. It asks evidence how the file
	// spells things only on meeting a value with two readings.
	bind(rows *writer.Rows, evidence func() locale) error
	// next writes one row, without saving it, or returns io.EOF.
	next() error
	// position returns the line of the last row, and the bytes read up to its end.
	position() (line int, offset int64)
}

// A source is text to be read, perhaps more than once.
type source struct {
	options
	name   string
	format Format
	once   io.Reader
	again  *io.SectionReader // nil if the text can be read only once
}

func newSource(r io.Reader, format Format, opts []Option) *source {
	src := &source{options: newOptions(opts), format: format, once: r}
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			src.again = io.NewSectionReader(file, start, math.MaxInt64-start)
		}
	}
	return src
}

// open starts a pass, which leaves any other pass undisturbed.
func (src *source) open() (parser, error) {
	raw := src.once
	if src.again != nil {
		raw = io.NewSectionReader(src.again.Outer())
	}
	raw = bufio.NewReaderSize(raw, chunkBytes)
	if isGzip(src.name) {
		var err error
		if raw, err = gzip.NewReader(raw); err != nil {
			return nil, fmt.Errorf("named .gz, but cannot be read as gzip: %w", err)
		}
	}
	text := transform.NewReader(raw, unicode.BOMOverride(src.encoding.NewDecoder()))
	if src.format.delimiter() == 0 {
		return newJSONParser(text, &src.options), nil
	}
	return newCSVParser(text, src)
}

func (src *source) survey(s *survey) error {
	p, err := src.open()
	if err != nil {
		return err
	}
	return p.survey(s)
}

// A plan is what must be known before the first row is written.
type plan struct {
	schema   *schema.Schema
	rows     int // 0 if not known
	evidence func() locale
}

func (src *source) plan() (plan, error) {
	s := new(survey)
	if src.exact {
		return plan{schema: src.schema, evidence: sync.OnceValue(func() locale {
			if src.again != nil {
				_ = src.survey(s) // the pass that asked will come to the same fault
			}
			return s.evidence(&src.options)
		})}, nil
	}
	if src.again == nil {
		data, err := io.ReadAll(src.once)
		if err != nil {
			return plan{}, err
		}
		src.again = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	if err := src.survey(s); err != nil {
		return plan{}, err
	}
	evidence := s.evidence(&src.options)
	inferred, err := s.schema(&src.options, src.report)
	return plan{inferred, s.rows, func() locale { return evidence }}, err
}

type batchLimit struct {
	rows  int
	bytes int64 // of text
}

// load hands emit each batch, until it reports false.
func (src *source) load(limit batchLimit, emit func(*rowset.RowSet) bool) error {
	plan, err := src.plan()
	if err != nil {
		return err
	}
	p, err := src.open()
	if err != nil {
		return err
	}
	rows := writer.New(plan.schema, writer.Config{Reserve: min(plan.rows, limit.rows)})
	if err := rows.Err(); err != nil {
		return err
	}
	if err := p.bind(rows, plan.evidence); err != nil {
		return err
	}
	for {
		err := fill(rows, p, limit)
		if rows.Len() > 0 || rows.Total() == 0 {
			batch, _ := rows.Harvest() // its error is err
			if !emit(rowset.FromBatch(batch)) {
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// fill saves rows until the batch reaches its limit.
func fill(rows *writer.Rows, p parser, limit batchLimit) error {
	_, start := p.position()
	for {
		if err := p.next(); err != nil {
			return err
		}
		rows.Save()
		line, offset := p.position()
		if err := rows.Err(); err != nil {
			return at(line, err)
		}
		if rows.Len() >= limit.rows || offset-start >= limit.bytes {
			return nil
		}
	}
}

// named gives an error, if any, the form in which it leaves the package.
func (src *source) named(err error) error {
	if err == nil {
		return nil
	}
	placed := at(0, err)
	placed.File = src.name
	return placed
}

func (src *source) report(warning *Error) {
	if src.warn != nil {
		src.warn(src.named(warning))
	}
}
