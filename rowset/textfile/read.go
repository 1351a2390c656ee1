package textfile

import (
	"fmt"
	"io"
	"iter"
	"math"
	"os"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/schema"
)

// ReadFile reads a file, in the format that [FormatOf] gives, as a direct row set.
// Beside an error it returns the rows before the fault, or nil if the fault came
// before the columns were known.
func ReadFile(path string, opts ...Option) (rs *rowset.RowSet, err error) {
	err = withFile(path, opts, func(src *source) error {
		rs, err = src.readAll()
		return err
	})
	return rs, err
}

// Read is like [ReadFile], for text from r. To infer types it reads the text
// twice, so it holds a copy unless r is an [io.ReaderAt] and an [io.Seeker].
func Read(r io.Reader, format Format, opts ...Option) (*rowset.RowSet, error) {
	return newSource(r, format, opts).readAll()
}

// StreamFile reads a file in batches, afresh each time that the stream is read. A
// file with no rows gives one empty batch. An error is the last element, and
// follows the rows before the fault.
func StreamFile(path string, opts ...Option) iter.Seq2[*rowset.RowSet, error] {
	return func(yield func(*rowset.RowSet, error) bool) {
		if err := withFile(path, opts, func(src *source) error { return src.stream(yield) }); err != nil {
			yield(nil, err)
		}
	}
}

// Stream is like [StreamFile], for text from r, which it treats as [Read] does.
// The stream can be read once.
func Stream(r io.Reader, format Format, opts ...Option) iter.Seq2[*rowset.RowSet, error] {
	return func(yield func(*rowset.RowSet, error) bool) {
		if err := newSource(r, format, opts).stream(yield); err != nil {
			yield(nil, err)
		}
	}
}

// InferSchema returns the columns of all the files, each with a type that holds
// its values in every one. Give it to [PartialSchema] to read the files alike.
func InferSchema(paths []string, opts ...Option) (*schema.Schema, error) {
	mustBe(len(paths) > 0, "InferSchema needs at least one file")
	all, o := new(survey), newOptions(opts)
	for _, path := range paths {
		if err := withFile(path, opts, func(src *source) error { return src.named(src.survey(all)) }); err != nil {
			return nil, err
		}
		all.endFile(&o)
	}
	s, err := all.schema(&o, func(warning *Error) {
		if warning.Line = 0; o.warn != nil { // the line could be in any of the files
			o.warn(warning)
		}
	})
	if err != nil {
		return nil, at(0, err)
	}
	return s, nil
}

func withFile(path string, opts []Option, use func(*source) error) error {
	format, ok := FormatOf(path)
	if !ok {
		return errExtension(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("textfile: %w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	src := newSource(file, format, opts)
	src.name = path
	return use(src)
}

func (src *source) readAll() (rs *rowset.RowSet, err error) {
	err = src.load(batchLimit{math.MaxInt, math.MaxInt64}, func(batch *rowset.RowSet) bool {
		rs = batch
		return true
	})
	return rs, src.named(err)
}

func (src *source) stream(yield func(*rowset.RowSet, error) bool) error {
	const batchBytes = 16 << 20 // of text: what a loader allows one vector
	return src.named(src.load(batchLimit{src.maxRows, batchBytes}, func(batch *rowset.RowSet) bool { return yield(batch, nil) }))
}
