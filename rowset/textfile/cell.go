package textfile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rowkit/rowkit/internal/isotime"
	"github.com/rowkit/rowkit/schema"
	"github.com/rowkit/rowkit/writer"
)

// A dialect is all that is known of how a file spells its values.
type dialect struct {
	given    locale        // by options, or by the format
	evidence func() locale // from the whole file; the first call may read it
	usual    mark          // of a number like 1.234, where there is no evidence
	commas   bool          // separate the fields, so that a bare point is a decimal point
}

// localeOf returns what is known of a field's spelling without any evidence.
func (d *dialect) localeOf(text string) locale {
	if d.commas && d.given.mark == 0 && !strings.Contains(text, ",") {
		return locale{decimalPoint, d.given.order}
	}
	return d.given
}

// A cell writes text to a scalar column, respelt as the column takes it. A fault
// is left with the column's writers.
type cell struct {
	*dialect
	column *writer.Column
	scalar writer.Scalar
	kind   schema.Kind
	micros bool // a plain TIMESTAMP, which is common enough to have a fast path
}

func newCell(column *writer.Column, d *dialect) cell {
	c := cell{dialect: d, column: column, kind: column.Type().Kind()}
	c.micros = c.kind == schema.KindTimestamp && column.Type().Unit() == schema.Microsecond
	if c.kind.IsScalar() {
		c.scalar = column.Scalar()
	}
	return c
}

func (c *cell) set(text string) {
	switch kind := c.kind; {
	case kind == schema.KindString:
		c.scalar.SetString(text)
	case kind.IsNumeric():
		c.setNumber(text)
	case kind == schema.KindBool:
		if value, sure := parseBoolean(text); sure != never {
			c.scalar.SetBool(value)
		} else {
			c.scalar.SetText(text)
		}
	case kind == schema.KindDate, kind == schema.KindTimestamp:
		c.setDate(text)
	case kind == schema.KindTime:
		c.scalar.SetText(respellClock(text))
	default:
		c.scalar.SetText(text)
	}
}

func (c *cell) setNumber(text string) {
	n, short := parseShort(text)
	switch {
	case short && c.kind == schema.KindFloat64 && (n.scale == 0 || c.localeOf(text).mark == decimalPoint):
		c.scalar.SetFloat(n.float())
	case short && n.scale == 0 && !c.kind.IsFloat():
		c.scalar.SetInt(n.int())
	case c.kind == schema.KindFloat64 && c.localeOf(text).mark == decimalPoint && c.trySetFloat(text):
	default:
		if text, err := c.respellNumber(text); err != nil {
			c.column.Fail(err)
		} else {
			c.scalar.SetText(text)
		}
	}
}

func (c *cell) trySetFloat(text string) bool {
	f, err := strconv.ParseFloat(text, 64)
	if err == nil {
		c.scalar.SetFloat(f)
	}
	return err == nil
}

func (d *dialect) respellNumber(text string) (string, error) {
	unsigned := strings.TrimPrefix(text, "+")
	withPoint, okPoint := parseNumeral(unsigned, decimalPoint)
	withComma, okComma := parseNumeral(unsigned, decimalComma)
	m := d.localeOf(text).mark
	switch {
	case !okPoint && !okComma:
		return text, nil // NaN, or for the column to refuse
	case m == decimalPoint && !okPoint:
		return "", causef(writer.ErrType, "%.40q is no number with a decimal point; if the file has decimal commas, use textfile.DecimalComma", text)
	case m == decimalComma && !okComma:
		return "", causef(writer.ErrType, "%.40q is no number with a decimal comma; leave out textfile.DecimalComma", text)
	case !okComma || okPoint && withPoint == withComma:
		m = decimalPoint
	case !okPoint:
		m = decimalComma
	case m == 0:
		if m = d.evidence().mark; m == 0 && withPoint.fraction != "" {
			m = d.usual
		}
	}
	switch m {
	case decimalPoint:
		return withPoint.String(), nil
	case decimalComma:
		return withComma.String(), nil
	}
	return "", causef(ErrAmbiguous, "%q is %v with textfile.DecimalPoint, and %v with textfile.DecimalComma; give one", text, withPoint, withComma)
}

func (c *cell) setDate(text string) {
	if c.micros {
		if seconds, nanos, ok := parseUTC(text); ok && nanos%1e3 == 0 {
			c.scalar.SetInt(seconds*1e6 + nanos/1e3)
			return
		}
	}
	if !isISO(text) {
		var err error
		if text, err = c.respellDate(text); err != nil {
			c.column.Fail(err)
			return
		}
	}
	if c.kind == schema.KindDate && strings.Contains(text, ":") {
		// Spreadsheets and data frames save a date with its midnight.
		const secondsPerDay = 24 * 60 * 60
		if seconds, nanos, err := isotime.ParseInstant(text); err == nil && nanos == 0 && seconds%secondsPerDay == 0 {
			c.scalar.SetInt(seconds / secondsPerDay)
			return
		}
	}
	c.scalar.SetText(text)
}

func (d *dialect) respellDate(text string) (string, error) {
	byDay, byMonth := respellDate(text, d.given.order)
	if byDay == "" && byMonth == "" && d.given.order == 0 && isDateInSomeOrder(text) {
		return "", causef(ErrAmbiguous, "%q has a year of two digits; if that comes last, give textfile.DayFirst or textfile.MonthFirst", text)
	}
	if byDay == "" || byMonth == "" || byDay == byMonth {
		return cmp.Or(byDay, byMonth, text), nil
	}
	switch d.evidence().order {
	case dayFirst:
		return byDay, nil
	case monthFirst:
		return byMonth, nil
	}
	return "", causef(ErrAmbiguous, "%q is %s with textfile.DayFirst, and %s with textfile.MonthFirst; give one", text, byDay, byMonth)
}
