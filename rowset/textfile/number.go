package textfile

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/rowkit/rowkit/schema"
)

// A numeral is the parts of a number's text.
type numeral struct {
	negative                  bool
	whole, fraction, exponent string // the exponent keeps its e
}

// parseNumeral reads a number whose decimal mark is m, and whose thousands may be
// set off by the other mark, an apostrophe or a no-break space.
func parseNumeral(text string, m mark) (n numeral, ok bool) {
	point, thousands := byte('.'), ","
	if m == decimalComma {
		point, thousands = ',', "."
	}
	if text, n.negative = strings.CutPrefix(text, "-"); !n.negative {
		text, n.negative = strings.CutPrefix(text, "\u2212")
	}
	n.whole, text = cutDigits(text)
	if text != "" && text[0] != point && 0 < len(n.whole) && len(n.whole) <= 3 && n.whole[0] != '0' {
		n.whole, text = cutGroups(n.whole, text, thousands)
	}
	if text != "" && text[0] == point {
		if n.fraction, text = cutDigits(text[1:]); n.fraction == "" {
			return n, false
		}
	}
	n.exponent = text
	return n, (n.whole != "" || n.fraction != "") && (text == "" || isExponent(text))
}

// cutGroups adds to first the groups of three digits that text starts with.
func cutGroups(first, text, thousands string) (whole, rest string) {
	for _, separator := range [...]string{thousands, "\u00a0", "\u202f", "'", "\u2019"} {
		var groups []byte
		for strings.HasPrefix(text, separator) {
			group, after := cutDigits(text[len(separator):])
			if len(group) != 3 {
				break
			}
			groups, text = append(groups, group...), after
		}
		if groups != nil {
			return first + string(groups), text
		}
	}
	return first, text
}

func isExponent(text string) bool {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return false
	}
	if text = text[1:]; text[0] == '+' || text[0] == '-' {
		text = text[1:]
	}
	digits, rest := cutDigits(text)
	return digits != "" && rest == ""
}

func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i], text[i:]
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// String returns the number as Go spells it.
func (n numeral) String() string {
	text := n.whole
	if n.fraction != "" {
		text += "." + n.fraction
	}
	if n.negative {
		text = "-" + text
	}
	return text + n.exponent
}

// isPadded reports whether the number has a leading zero, as codes do.
func (n numeral) isPadded() bool { return len(n.whole) > 1 && n.whole[0] == '0' }

const (
	floatDigits   = 15 // a DOUBLE holds any integer this long
	decimalDigits = 38
)

// A short is a number with at most a point and 15 digits, as most are. It is
// several times as quick to read as a numeral.
type short struct {
	mantissa      int64
	digits, scale int // before and after the point
	negative      bool
}

// parseShort reports false for any other text, and for a leading zero.
func parseShort(text string) (n short, ok bool) {
	text, n.negative = strings.CutPrefix(text, "-")
	if n.digits = len(text); n.digits > floatDigits {
		return n, false
	}
	for i := range len(text) {
		if c := text[i]; isDigit(c) {
			n.mantissa = n.mantissa*10 + int64(c-'0')
		} else if c == '.' && n.scale == 0 && i+1 < len(text) {
			n.digits, n.scale = i, len(text)-i-1
		} else {
			return n, false
		}
	}
	return n, n.digits == 1 || n.digits > 1 && text[0] != '0'
}

func (n short) int() int64 {
	if n.negative {
		return -n.mantissa
	}
	return n.mantissa
}

// float is correctly rounded, since both sides of the division are exact.
func (n short) float() float64 {
	f := float64(n.mantissa) / math.Pow10(n.scale)
	if n.negative {
		return -f
	}
	return f
}

// A numberRange is what the numbers of a column need of its type.
type numberRange struct {
	digits, scale int // the most before and after the mark

	negative, exponent    bool
	pastInt64, pastUint64 bool
	pastFloat             bool // an integer that a DOUBLE would change
	fineFraction          bool // a fraction whose last digits a DOUBLE would lose
	nonFinite             bool
}

func (r *numberRange) widen(digits, scale int, negative bool) {
	r.digits, r.scale, r.negative = max(r.digits, digits), max(r.scale, scale), r.negative || negative
}

// add widens the range, and reports false if n is too large or small for any type.
func (r *numberRange) add(n numeral) bool {
	r.widen(len(n.whole), len(n.fraction), n.negative)
	if n.exponent == "" && len(n.whole)+len(n.fraction) <= floatDigits {
		return true
	}
	text := n.String()
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case n.exponent != "":
		r.exponent = true
		return err == nil && (f != 0 || strings.Trim(n.whole+n.fraction, "0") == "")
	case n.fraction != "":
		r.fineFraction = r.fineFraction || !n.survivesAs(f)
	default:
		_, errInt := strconv.ParseInt(text, 10, 64)
		_, errUint := strconv.ParseUint(n.whole, 10, 64)
		r.pastInt64, r.pastUint64 = r.pastInt64 || errInt != nil, r.pastUint64 || errUint != nil
		r.pastFloat = r.pastFloat || !n.survivesAs(f)
	}
	return err == nil
}

// survivesAs reports whether n, which has no exponent, is a way to print f.
func (n numeral) survivesAs(f float64) bool {
	n.whole, n.fraction = cmp.Or(n.whole, "0"), strings.TrimRight(n.fraction, "0")
	text := n.String()
	return strconv.FormatFloat(f, 'f', -1, 64) == text || strconv.FormatFloat(f, 'f', len(n.fraction), 64) == text
}

// narrowest returns the first type that changes no integer in the range and, if
// a DECIMAL allows, no fraction.
func (r *numberRange) narrowest() (t schema.Type, ok bool) {
	floatOnly := r.exponent || r.nonFinite
	whole, fitsDecimal := r.scale == 0 && !floatOnly, !floatOnly && r.digits+r.scale <= decimalDigits
	switch {
	case whole && !r.pastInt64:
		return schema.Int64, true
	case whole && !r.pastUint64 && !r.negative:
		return schema.Uint64, true
	case !whole && !r.pastFloat && (!r.fineFraction || !fitsDecimal):
		return schema.Float64, true
	}
	return schema.Decimal(decimalDigits, r.scale), fitsDecimal
}

func isNonFinite(text string) bool {
	switch text {
	case "NaN", "nan", "Infinity", "+Infinity", "-Infinity", "Inf", "+Inf", "-Inf", "inf", "-inf":
		return true
	}
	return false
}

// isAmount reports whether text is a number with a currency or percent sign.
func isAmount(text string) bool {
	bare := strings.Trim(text, "$€£¥₹% \u00a0")
	_, withPoint := parseNumeral(bare, decimalPoint)
	_, withComma := parseNumeral(bare, decimalComma)
	return bare != text && (withPoint || withComma)
}
