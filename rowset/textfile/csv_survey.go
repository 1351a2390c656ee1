package textfile

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
)

func (p *csvParser) survey(s *survey) error {
	s.headed = true
	shapes := make([]*shape, len(p.headings))
	column := func(i int) *shape {
		position := s.row.member(p.headings[i].name)
		return s.row.members[position]
	}
	for i, h := range p.headings {
		if !h.unnamed {
			shapes[i] = column(i)
		}
	}
	var totals error
	for {
		fields, err := p.record()
		if errors.Is(err, io.EOF) {
			p.sortColumns(s)
			return cmp.Or(totals, p.checkNamed(shapes))
		} else if err != nil {
			return err
		}
		s.rows, totals = s.rows+1, p.checkTotals(fields)
		for i, f := range fields {
			if shapes[i] == nil && f.text != "" {
				shapes[i] = column(i)
			}
			if sh := shapes[i]; sh != nil && !sh.isSettled() && !p.isNull(f) && !isMissing(f.text) {
				p.observe(sh, f.text)
			}
		}
	}
}

func (p *csvParser) observe(s *shape, text string) {
	if text[0] == '[' || text[0] == '{' {
		s.seen |= sawJSON // text, unless another file shows the column to be nested
	} else if s.add(s.classifyField(text, p.dialect.localeOf(text)), text) {
		s.oddLine = p.line
	}
}

// sortColumns puts the unnamed columns, which were added as their values turned
// up, in their places.
func (p *csvParser) sortColumns(s *survey) {
	var places []int
	var columns []*shape
	for _, h := range p.headings {
		if i, ok := s.row.byName[h.name]; ok {
			places, columns = append(places, i), append(columns, s.row.members[i])
		}
	}
	slices.Sort(places)
	for i, place := range places {
		s.row.members[place], s.row.byName[columns[i].name] = columns[i], place
	}
}

// checkNamed refuses a header that is more likely a title.
func (p *csvParser) checkNamed(shapes []*shape) error {
	surplus := 0 // of unnamed columns over named ones
	for i, h := range p.headings {
		if !h.unnamed {
			surplus--
		} else if shapes[i] != nil {
			surplus++
		}
	}
	if surplus > 0 && !p.src.noHeader && p.src.skipLines < 0 {
		return at(p.headerLine, causef(ErrAmbiguous, "most columns have no name here; say how many lines are above the header with textfile.SkipLines"))
	}
	return nil
}

// checkTotals returns an error to give if these fields prove to be the last row.
func (p *csvParser) checkTotals(fields []field) error {
	label, rest := fields[0], fields[1:]
	if label.quoted || !isTotalsLabel(label.text) || p.src.schema != nil ||
		countFilled(rest) == 0 || countFilled(rest) > count(rest, isTyped) {
		return nil
	}
	return at(p.line, causef(ErrAmbiguous, "the last row looks like totals; delete it, or put %q in quotes if it is data", label.text))
}

func isTotalsLabel(text string) bool {
	text = strings.TrimSuffix(text, ":")
	return len(text) >= len("total") && len(text) <= len("grand total") && text[len(text)-1] > '9' &&
		(strings.EqualFold(text, "total") || strings.EqualFold(text, "totals") || strings.EqualFold(text, "grand total"))
}
