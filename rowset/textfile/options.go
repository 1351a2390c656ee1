package textfile

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"

	"github.com/rowkit/rowkit/schema"
)

const (
	defaultMaxRows        = 4096 // as for a loader
	defaultMaxRecordBytes = 16 << 20
)

// An Option changes how text is read or written. One that does not apply to the
// format or the direction is ignored, and of two that disagree the last wins.
type Option func(*options)

type options struct {
	schema        *schema.Schema
	exact         bool // schema lists all the columns, so none is inferred
	ignoreUnknown bool

	maxRows        int
	maxRecordBytes int
	encoding       encoding.Encoding
	warn           func(error)

	locale         locale
	delimiter      byte // 0 to find it
	skipLines      int  // -1 to find the header
	noHeader       bool
	keepEmptyRows  bool
	null           string // written for NULL
	escapeFormulas bool
}

func newOptions(opts []Option) options {
	o := options{maxRows: defaultMaxRows, maxRecordBytes: defaultMaxRecordBytes, encoding: encoding.Nop, skipLines: -1}
	for _, opt := range opts {
		opt(&o)
	}
	return o
}

// Schema reads the columns of s, which the file may hold in any order. A header
// may differ from it in letter case. A column that s lacks is an error, and so is
// one that a header lacks, unless it has a default. A key that a JSON object lacks
// is NULL. A nil s leaves the types to be inferred.
func Schema(s *schema.Schema) Option {
	return func(o *options) { o.schema, o.exact = s, s != nil }
}

// PartialSchema is like [Schema], but infers the file's other columns and puts
// them last, and leaves out the columns of s that a header lacks.
func PartialSchema(s *schema.Schema) Option {
	return func(o *options) { o.schema, o.exact = s, false }
}

// IgnoreUnknown skips the columns and keys that the [Schema] or [PartialSchema] lacks.
func IgnoreUnknown() Option { return func(o *options) { o.ignoreUnknown = true } }

// MaxRows caps the rows in each batch of a stream, at 4,096 by default. A batch
// also ends after 16 MiB of text. It panics unless n is positive.
func MaxRows(n int) Option {
	mustBe(n > 0, "MaxRows(%d) needs a positive number", n)
	return func(o *options) { o.maxRows = n }
}

// MaxRecordBytes caps the text of one row, at 16 MiB by default. It panics unless
// n is positive.
func MaxRecordBytes(n int) Option {
	mustBe(n > 0, "MaxRecordBytes(%d) needs a positive number", n)
	return func(o *options) { o.maxRecordBytes = n }
}

// Encoding reads text that has no byte-order mark in e rather than UTF-8. What is
// written is always UTF-8.
func Encoding(e encoding.Encoding) Option {
	mustBe(e != nil, "Encoding needs one such as charmap.Windows1252, not nil")
	return func(o *options) { o.encoding = e }
}

// Warn hands report an [*Error] for each choice that may surprise: lines skipped
// above the header, a row of empty fields skipped, or a column of numbers or dates
// that a few odd values made VARCHAR.
func Warn(report func(error)) Option { return func(o *options) { o.warn = report } }

// DayFirst reads 03/04/2024, and 03/04/24, as 3 April.
func DayFirst() Option { return func(o *options) { o.locale.order = dayFirst } }

// MonthFirst reads 03/04/2024, and 03/04/24, as 4 March.
func MonthFirst() Option { return func(o *options) { o.locale.order = monthFirst } }

// DecimalComma reads the fields 1,5 as one and a half and 1.234 as 1234, and writes
// numbers with a comma.
func DecimalComma() Option { return func(o *options) { o.locale.mark = decimalComma } }

// DecimalPoint reads the fields 1.5 as one and a half and 1,234 as 1234. Where commas
// separate the fields, it is the default for a number that has none.
func DecimalPoint() Option { return func(o *options) { o.locale.mark = decimalPoint } }

// Delimiter separates fields with d. By default, reading picks among comma,
// semicolon, tab and pipe. It panics unless d is ASCII and could be no part of a
// number, a quote or a line end.
func Delimiter(d rune) Option {
	mustBe(0 < d && d <= unicode.MaxASCII && !unicode.IsLetter(d) && !unicode.IsDigit(d) && !strings.ContainsRune("\"\r\n.+-", d),
		"%q cannot be a delimiter; use a tab, or punctuation such as ';'", d)
	return func(o *options) { o.delimiter = byte(d) }
}

// SkipLines says that the table starts after n lines. By default, reading looks
// for the header beneath any title. It panics if n is negative.
func SkipLines(n int) Option {
	mustBe(n >= 0, "SkipLines(%d) needs 0 or more", n)
	return func(o *options) { o.skipLines = n }
}

// NoHeader reads or writes CSV and TSV with no header. The fields are then the
// columns of the [Schema] in order, or else column1, column2 and so on.
func NoHeader() Option { return func(o *options) { o.noHeader = true } }

// KeepEmptyRows reads a record of CSV or TSV whose fields are all empty as a row
// of NULLs, which is how databases export one. By default it is skipped, as the
// blank row of a spreadsheet.
func KeepEmptyRows() Option { return func(o *options) { o.keepEmptyRows = true } }

// Null writes NULL in CSV and TSV as text, such as \N, and reads that text in
// place of a bare NULL. It panics if text would need quotes.
func Null(text string) Option {
	mustBe(text == "" || !needsQuotes(text), "Null(%q) needs text with no quote, delimiter or outer space", text)
	return func(o *options) { o.null = text }
}

// EscapeFormulas puts an apostrophe before text in CSV and TSV that begins with =,
// +, -, @, a tab or a carriage return, so that no spreadsheet runs it as a formula.
// In reading, it takes that apostrophe off.
func EscapeFormulas() Option { return func(o *options) { o.escapeFormulas = true } }

func mustBe(ok bool, format string, args ...any) {
	if !ok {
		panic("textfile: " + fmt.Sprintf(format, args...))
	}
}
