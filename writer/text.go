package writer

import (
	"encoding/hex"
	"errors"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/rowkit/rowkit/accessor"
	"github.com/rowkit/rowkit/internal/isotime"
	"github.com/rowkit/rowkit/schema"
)

// SetText parses text as the column's type, spelt as in the text form but with
// no quotes: true, -7, 12.50, NaN, 0x00ff, 2024-03-01, P1M. A VARCHAR takes it
// as it is.
func (s Scalar) SetText(text string) {
	if err := s.parse(text); err != nil {
		s.c.failf(ErrType, "%.40q is no %v; %v", text, s.c.kind, err)
	}
}

func (s Scalar) parse(text string) error {
	switch kind := s.c.kind; {
	case kind == schema.KindString:
		s.SetString(text)
		return nil
	case kind.IsFloat():
		return s.parseFloat(text)
	case kind.IsNumeric():
		return s.parseExact(text)
	case kind == schema.KindBool:
		return parseInto(text, parseBool, s.SetBool)
	case kind == schema.KindBinary:
		return parseInto(text, parseHex, s.SetBytes)
	case kind == schema.KindDate:
		return parseInto(text, isotime.ParseDate, s.SetInt)
	case kind == schema.KindTime:
		return parseInto(text, isotime.ParseClock, s.SetDuration)
	case kind == schema.KindTimestamp:
		seconds, nanos, err := isotime.ParseInstant(text)
		if err == nil {
			s.c.putInstant(seconds, nanos)
		}
		return err
	}
	return parseInto(text, isotime.ParsePeriod, func(p isotime.Period) { s.SetInterval(accessor.Interval(p)) })
}

func parseInto[T any](text string, parse func(string) (T, error), set func(T)) error {
	v, err := parse(text)
	if err == nil {
		set(v)
	}
	return err
}

func (s Scalar) parseFloat(text string) error {
	size := 64
	if s.c.kind == schema.KindFloat32 {
		size = 32
	}
	switch v, err := strconv.ParseFloat(text, size); {
	case err == nil:
		s.SetFloat(v)
	case errors.Is(err, strconv.ErrRange):
		s.c.rejectNumber(strings.Clone(text))
	default:
		return errors.New("want a number like -1.5, 2e9, NaN or +Inf")
	}
	return nil
}

func (s Scalar) parseExact(text string) error {
	// Far more than any column holds, and few enough for big-number parsing to be quick.
	const longest = 1000
	if v, err := strconv.ParseInt(text, 10, 64); err == nil {
		s.SetInt(v)
		return nil
	}
	if len(text) <= longest && !strings.Contains(text, ".-") && !strings.Contains(text, ".+") {
		if v, err := decimal.NewFromString(text); err == nil {
			s.SetDecimal(v)
			return nil
		}
	}
	if s.c.kind == schema.KindDecimal {
		return errors.New("want a number like -12.50")
	}
	return errors.New("want a whole number like -7")
}

func parseBool(text string) (bool, error) {
	switch {
	case strings.EqualFold(text, "true"), text == "1":
		return true, nil
	case strings.EqualFold(text, "false"), text == "0":
		return false, nil
	}
	return false, errors.New("want true or false")
}

func parseHex(text string) ([]byte, error) {
	if len(text) >= 2 && strings.EqualFold(text[:2], "0x") {
		if v, err := hex.DecodeString(text[2:]); err == nil {
			return v, nil
		}
	}
	return nil, errors.New("want pairs of hex digits, like 0x00ff")
}
