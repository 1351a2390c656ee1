package textfile

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/rowkit/rowkit/internal/isotime"
	"github.com/rowkit/rowkit/schema"
)

// A class is a set of things that the scalars of a column were seen to be.
type class uint16

const (
	classText class = 1 << iota
	classNumber
	classBoolean
	classDate
	classClock
	families = classText | classNumber | classBoolean | classDate | classClock
)

const (
	sawSureBoolean class = classClock << (iota + 1)
	sawYes
	sawNo
	sawFinite
	sawTimeOfDay
	sawNanos
	sawFarDate // one that nanoseconds cannot count to
	sawJSON    // a field that starts as an array or object does
)

// settledAfter is how many odd values make a column plainly text, so that the
// rest need no look and its type no warning.
const settledAfter = 32

// A shape is what the values of one column, member or element look like.
type shape struct {
	name string

	seen      class
	numbers   [2]numberRange // as read with each of marks
	badMarks  mark           // under which some value is no number
	badOrders order          // under which some value is no date

	fits, odd int // how many values agreed with those before them, and did not
	amounts   int // of the odd, those like $5
	firstOdd  string
	oddLine   int

	elem    *shape // not nil if some value was an array
	members []*shape
	byName  map[string]int // not nil if some value was an object
}

var marks = [2]mark{decimalPoint, decimalComma}

// member returns the position of the named member, which it adds if it is new.
func (s *shape) member(name string) int {
	i, ok := s.byName[name]
	if !ok {
		if s.byName == nil {
			s.byName = map[string]int{}
		}
		i, name = len(s.members), strings.Clone(name)
		s.byName[name], s.members = i, append(s.members, &shape{name: name})
	}
	return i
}

func (s *shape) isSettled() bool { return s.odd >= settledAfter }

// add records a value of class c. It reports whether that was the first odd one,
// whose line the caller then sets.
func (s *shape) add(c class, text string) (firstOdd bool) {
	earlier := s.seen & families &^ classText
	s.seen |= c
	if c != classText && (earlier == 0 || earlier&c != 0) {
		s.fits++
		return false
	}
	if s.odd++; isAmount(text) {
		s.amounts++
	}
	if s.odd == 1 {
		s.firstOdd = strings.Clone(text[:min(len(text), longestDate)])
	}
	return s.odd == 1
}

// classifyField returns the class of a CSV field, which may spell any type.
func (s *shape) classifyField(text string, given locale) class {
	switch {
	case text == "true" || text == "false":
		return classBoolean | sawSureBoolean
	case isISO(text):
		return classifyInstant(text)
	}
	if c := s.classifyNumber(text, given.mark); c != classText {
		return c
	}
	switch value, sure := parseBoolean(text); {
	case sure == always:
		return classBoolean | sawSureBoolean
	case sure == ifPaired && value:
		return classBoolean | sawYes
	case sure == ifPaired:
		return classBoolean | sawNo
	}
	return s.classifyString(text, given.order)
}

func (s *shape) classifyNumber(text string, given mark) class {
	if n, ok := parseShort(text); ok && given == decimalPoint {
		s.numbers[0].widen(n.digits, n.scale, n.negative)
		s.badMarks |= decimalComma
		return classNumber | sawFinite
	}
	var good mark
	for i, m := range marks {
		if given != 0 && given != m {
			continue
		}
		if n, ok := parseNumeral(text, m); ok && !n.isPadded() && s.numbers[i].add(n) {
			good |= m
		}
	}
	if good&^s.badMarks == 0 {
		return classText
	}
	s.badMarks |= (decimalPoint | decimalComma) &^ good
	return classNumber | sawFinite
}

// classifyString returns the class of a value of a type that JSON puts in quotes.
func (s *shape) classifyString(text string, given order) class {
	if isNonFinite(text) {
		s.numbers[0].nonFinite, s.numbers[1].nonFinite = true, true
		return classNumber
	}
	if isISO(text) {
		return classifyInstant(text)
	}
	if len(text) > longestDate || !strings.ContainsAny(text, "0123456789") {
		return classText
	}
	// Without seconds, 12:30 is as likely a score or a length of time.
	if iso := respellClock(text); strings.Count(iso, ":") == 2 {
		if clock, err := isotime.ParseClock(iso); err == nil {
			return classClock | precision(int64(clock))
		}
	}
	byDay, byMonth := respellDate(text, given)
	bad := s.badOrders
	if byDay == "" {
		bad |= dayFirst
	}
	if byMonth == "" {
		bad |= monthFirst
	}
	if bad == dayFirst|monthFirst {
		return classText
	}
	s.badOrders = bad
	return classifyInstant(cmp.Or(byDay, byMonth))
}

func classifyInstant(iso string) class {
	seconds, nanos, ok := parseUTC(iso)
	if !ok {
		var err error
		if seconds, nanos, err = isotime.ParseInstant(iso); err != nil {
			return classText
		}
	}
	c := classDate | precision(nanos)
	if len(iso) > len(time.DateOnly) {
		c |= sawTimeOfDay
	}
	// A year short of the limit, so that it holds in either order of day and month.
	const farthest = math.MaxInt64/int64(time.Second) - 366*24*60*60
	if max(seconds, -seconds) > farthest {
		c |= sawFarDate
	}
	return c
}

func precision(nanos int64) class {
	if nanos%int64(time.Microsecond) != 0 {
		return sawNanos
	}
	return 0
}

func (s *shape) has(c class) bool { return s.seen&c == c }

// scalarType returns the narrowest type that holds the scalars, given the decimal
// mark that the file is known to have.
func (s *shape) scalarType(known mark) schema.Type {
	unit := schema.Microsecond
	if s.has(sawNanos) {
		unit = schema.Nanosecond
	}
	switch family := s.seen & families; {
	case s.has(sawJSON):
	case family == classNumber && s.has(sawFinite):
		if t, ok := s.numberType(known); ok {
			return t
		}
	case family == classBoolean && (s.has(sawSureBoolean) || s.has(sawYes|sawNo)):
		return schema.Bool
	case family == classClock:
		return schema.TimeOf(unit)
	case family == classDate && !s.has(sawTimeOfDay):
		return schema.Date
	case family == classDate && !s.has(sawNanos|sawFarDate):
		return schema.TimestampOf(unit, "")
	}
	return schema.String
}

func (s *shape) numberType(known mark) (schema.Type, bool) {
	withPoint, withComma := &s.numbers[0], &s.numbers[1]
	switch {
	case s.badMarks == decimalPoint && known&decimalComma == 0:
		return schema.Type{}, false // 192.168.100.200, in a file that shows no decimal comma
	case s.badMarks == decimalPoint, s.badMarks == 0 && known == decimalComma:
		return withComma.narrowest()
	}
	return withPoint.narrowest()
}

// evidence returns what the column proves about the file's locale.
func (s *shape) evidence() (l locale) {
	switch family := s.seen & families; {
	case family == classNumber && s.badMarks == decimalComma:
		l.mark = decimalPoint
	case family == classNumber && s.badMarks == decimalPoint && s.numbers[1].scale > 0:
		l.mark = decimalComma
	case family == classDate && s.badOrders != 0:
		l.order = (dayFirst | monthFirst) &^ s.badOrders
	}
	return l
}
