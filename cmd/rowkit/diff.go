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

	IgnoreNames        bool `help:"Pair columns by position."`
	IgnoreColumnOrder  bool `help:"Pair columns by name."`
	IgnoreNullability  bool `help:"Accept types that differ in NOT NULL."`
	IgnoreNumericWidth bool `help:"Compare by value integers, decimals or floats of different widths."`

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
	want, got, err := cmd.read(c.warn)
	if err != nil {
		return err
	}
	report, err := compare.New(want, append(cmd.options(), compare.Color(canDraw(c.out)))...).Report(got)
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
	for _, flag := range []struct {
		given  bool
		option compare.Option
	}{
		{cmd.Unordered, compare.Unordered()},
		{cmd.Key != nil, compare.Key(cmd.Key...)},
		{cmd.OrderedBy != nil, compare.OrderedBy(cmd.OrderedBy...)},
		{cmd.Ignore != nil, compare.Ignore(cmd.Ignore...)},
		{cmd.Abs != 0, compare.Absolute(cmd.Abs)},
		{cmd.Rel != 0, compare.Relative(cmd.Rel)},
		{cmd.IgnoreNames, compare.IgnoreNames()},
		{cmd.IgnoreColumnOrder, compare.IgnoreColumnOrder()},
		{cmd.IgnoreNumericWidth, compare.IgnoreNumericWidth()},
		{cmd.IgnoreNullability || isTypeless(cmd.Want) || isTypeless(cmd.Got), compare.IgnoreNullability()}, // such a file declares none
	} {
		if flag.given {
			opts = append(opts, flag.option)
		}
	}
	return opts
}

// read reads both files, with the same types where a file leaves that open.
func (cmd *diffCommand) read(warn func(error)) (want, got *rowset.RowSet, err error) {
	opts := append(cmd.Read.options(), textfile.Warn(warn))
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
