package textfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/textfile"
	"github.com/rowkit/rowkit/schema"
)

type options = []textfile.Option

var formats = []textfile.Format{textfile.CSV, textfile.TSV, textfile.JSON, textfile.JSONLines}

func typed(ddl string, more ...textfile.Option) options {
	return append(more, textfile.Schema(schema.MustParse(ddl)))
}

func read(format textfile.Format, text string, opts ...textfile.Option) (*rowset.RowSet, error) {
	return textfile.Read(strings.NewReader(text), format, opts...)
}

func write(t *testing.T, format textfile.Format, rs *rowset.RowSet, opts ...textfile.Option) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, textfile.Write(&out, format, rs, opts...))
	return out.String()
}

// A readCase is some text, and the rows that it holds in the text form.
type readCase struct {
	name, text string
	opts       options
	want       string
}

func checkReads(t *testing.T, format textfile.Format, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got, err := read(format, c.text, c.opts...)
			require.NoError(t, err)
			compare.Assert(t, rowset.MustParse(c.want), got)
		})
	}
}

// An errorCase is some text, and the cause and part of the message of its error.
type errorCase struct {
	name, text string
	opts       options
	cause      error
	message    string
}

func checkErrors(t *testing.T, format textfile.Format, cases []errorCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := read(format, c.text, c.opts...)
			require.ErrorIs(t, err, c.cause)
			require.ErrorContains(t, err, c.message)
		})
	}
}
