package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/arrowset"
	"github.com/rowkit/rowkit/rowset/textfile"
)

const extensions = ".rows, .jsonl, .json, .csv or .tsv (each also with .gz), .arrow or .parquet"

type stream = iter.Seq2[*rowset.RowSet, error]

// typedFormats reads, by extension, the files that carry their own types.
var typedFormats = map[string]func(*os.File) stream{
	".rows":    func(f *os.File) stream { return one(parseRows(f)) },
	".rows.gz": func(f *os.File) stream { return one(parsePackedRows(f)) },
	".arrow":   func(f *os.File) stream { return arrowset.ReadIPC(f) },
	".arrows":  func(f *os.File) stream { return arrowset.ReadIPC(f) },
	".feather": func(f *os.File) stream { return arrowset.ReadIPC(f) },
	".parquet": func(f *os.File) stream { return arrowset.ReadParquet(f) },
}

func isTypeless(path string) bool {
	_, ok := textfile.FormatOf(path)
	return ok
}

// checkSchemaUsed refuses a schema that would silently do nothing.
func (f *readFlags) checkSchemaUsed(paths ...string) error {
	if f.Schema.Schema != nil && !slices.ContainsFunc(paths, isTypeless) {
		return errors.New("--schema applies only to .csv, .tsv, .json and .jsonl files; the others carry their own types")
	}
	return nil
}

// readFile returns all of a file's rows. The options apply if it is typeless.
func readFile(path string, opts ...textfile.Option) (*rowset.RowSet, error) {
	if isTypeless(path) {
		return textfile.ReadFile(path, opts...)
	}
	return rowset.Collect(streamFile(path))
}

func streamFile(path string, opts ...textfile.Option) stream {
	if isTypeless(path) {
		return textfile.StreamFile(path, opts...)
	}
	name := strings.ToLower(path)
	unpacked := strings.TrimSuffix(name, ".gz")
	read, ok := typedFormats[filepath.Ext(unpacked)+name[len(unpacked):]]
	if !ok {
		return one(nil, fmt.Errorf("%s: unknown extension; want %s", path, extensions))
	}
	return func(yield func(*rowset.RowSet, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close() //nolint:errcheck // only read
		for rs, err := range read(file) {
			if err != nil {
				err = fmt.Errorf("%s: %w", path, err)
			}
			if !yield(rs, err) {
				return
			}
		}
	}
}

func one(rs *rowset.RowSet, err error) stream {
	return func(yield func(*rowset.RowSet, error) bool) { yield(rs, err) }
}

// decoded returns r as UTF-8, going by any byte-order mark.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

func parseRows(r io.Reader) (*rowset.RowSet, error) {
	text, err := io.ReadAll(decoded(r))
	if err != nil {
		return nil, err
	}
	return rowset.Parse(string(text))
}

func parsePackedRows(r io.Reader) (*rowset.RowSet, error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	return parseRows(unpacked)
}

// writeTable prints rows in one of the formats that query and show share.
func writeTable(w io.Writer, format string, escapeFormulas bool, rows stream) error {
	if format == "table" {
		rs, err := rowset.Collect(rows)
		if err != nil {
			return err
		}
		return rs.Print(w, rowset.PrintOptions{})
	}
	if escapeFormulas {
		return textfile.WriteStream(w, textfile.Format(format), rows, textfile.EscapeFormulas())
	}
	return textfile.WriteStream(w, textfile.Format(format), rows)
}
