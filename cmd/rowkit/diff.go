package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rowkit/rowkit/compare"
	"github.com/rowkit/rowkit/rowset"
	"github.com/rowkit/rowkit/rowset/textfile"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

var errDifferent = errors.New("the tables differ")

type diffCommand struct {
	Want string `arg:"" help:"The expected table."`
	Got  string `arg:"" help:"The actual table."`

	Unordered bool     `help:"Accept the rows in any order."`
	Key       []string `placeholder:"COLS" help:"Accept any order, and pair rows by these columns."`
	OrderedBy []string `placeholder:"COLS" help:"Accept any order among rows that tie on these columns."`
	Ignore    []string `placeholder:"COLS" help:"Skip the values of these columns, or of paths such as items.sku."`
	Abs       float64  `placeholder:"X" help:"Let floats differ by at most X."`
	Rel       float64  `placeholder:"X" help:"Let floats differ by at most X times the larger."`

	Read readFlags `embed:"" group:"Reading CSV, TSV and JSON"`
}

func (*diffCommand) Help() string {
	return `A CSV, TSV or JSON file is read with the types of the other file. Equal tables print nothing and give status 0; different ones give 1.

Examples:

	rowkit diff want.rows got.parquet
	rowkit diff want.csv got.arrow --key order_id,line --ignore updated_at
	rowkit diff want.jsonl got.jsonl --unordered --rel 1e-9`
}

func (cmd *diffCommand) Validate() error { return cmd.Read.checkSchemaUsed(cmd.Want, cmd.Got) }

func (cmd *diffCommand) Run(c *console) error {
	want, got, err := cmd.read()
	if err != nil {
		return err
	}
	report, err := compare.New(want, append(cmd.options(), compare.Color(isTerminal(c.out)))...).Report(got)
	if err != nil || report.Equal() {
		return err
	}
	// Only the summary gives advice. The rest holds the users' text, which stays as it is.
	summary, rest, _ := strings.Cut(report.String()+"\n", "\n")
	if _, err := fmt.Fprintf(c.out, "%s\n%s", flagNames.Replace(summary), rest); err != nil {
		return err
	}
	return errDifferent
}

func (cmd *diffCommand) options() (opts []compare.Option) {
	if cmd.Unordered {
		opts = append(opts, compare.Unordered())
	}
	if cmd.Key != nil {
		opts = append(opts, compare.Key(cmd.Key...))
	}
	if cmd.OrderedBy != nil {
		opts = append(opts, compare.OrderedBy(cmd.OrderedBy...))
	}
	if cmd.Ignore != nil {
		opts = append(opts, compare.Ignore(cmd.Ignore...))
	}
	if cmd.Abs != 0 {
		opts = append(opts, compare.Absolute(cmd.Abs))
	}
	if cmd.Rel != 0 {
		opts = append(opts, compare.Relative(cmd.Rel))
	}
	if isTypeless(cmd.Want) || isTypeless(cmd.Got) {
		opts = append(opts, compare.IgnoreNullability()) // such a file declares none
	}
	return opts
}

// read reads both files, with the same types where a file leaves that open.
func (cmd *diffCommand) read() (want, got *rowset.RowSet, err error) {
	opts := cmd.Read.options()
	switch wantTypeless, gotTypeless := isTypeless(cmd.Want), isTypeless(cmd.Got); {
	case cmd.Read.Schema.Schema != nil:
	case wantTypeless && gotTypeless:
		// If no one schema serves both, their own will show how they differ.
		if shared, err := textfile.InferSchema([]string{cmd.Want, cmd.Got}, opts...); err == nil {
			if want, got, err = cmd.readBoth(append(opts, textfile.PartialSchema(shared))); err == nil {
				return want, got, nil
			}
		}
	case wantTypeless:
		got, want, err = readLike(cmd.Got, cmd.Want, opts)
		return want, got, err
	case gotTypeless:
		return readLike(cmd.Want, cmd.Got, opts)
	}
	return cmd.readBoth(opts)
}

func (cmd *diffCommand) readBoth(opts []textfile.Option) (want, got *rowset.RowSet, err error) {
	if want, err = readFile(cmd.Want, opts...); err == nil {
		got, err = readFile(cmd.Got, opts...)
	}
	return want, got, err
}

// readLike reads a typed file, and a typeless one with its schema.
func readLike(typedPath, typelessPath string, opts []textfile.Option) (typed, typeless *rowset.RowSet, err error) {
	if typed, err = readFile(typedPath); err != nil {
		return nil, nil, err
	}
	typeless, err = readFile(typelessPath, append(opts, textfile.PartialSchema(typed.Schema()))...)
	if errors.Is(err, writer.ErrNull) { // which is a difference, to be shown with the others
		columns := typed.Schema().Columns()
		for i, c := range columns {
			columns[i].Type = schema.Nullable(c.Type)
		}
		typeless, err = readFile(typelessPath, append(opts, textfile.PartialSchema(schema.MustNew(columns...)))...)
	}
	return typed, typeless, err
}
