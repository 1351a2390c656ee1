package schema

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rowkit/rowkit/internal/ident"
)

// lexer hands out the tokens of DDL text. Its first error sticks and ends the
// input, so the grammar need not check after each token.
type lexer struct {
	text string
	rest string // from the next token on
	path Path   // of the column being read
	err  error
}

// advance moves to rest, and past the space and comments that it starts with.
func (l *lexer) advance(rest string) {
	for {
		l.rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		switch {
		case strings.HasPrefix(l.rest, "//"), strings.HasPrefix(l.rest, "--"):
			_, rest, _ = strings.Cut(l.rest, "\n")
		case strings.HasPrefix(l.rest, "/*"):
			var closed bool
			if _, rest, closed = strings.Cut(l.rest[2:], "*/"); !closed {
				l.fail("the comment is not closed; end it with */")
			}
		default:
			return
		}
	}
}

// peek returns the next word, or else the next character.
func (l *lexer) peek() string {
	if word, _ := ident.CutWord(l.rest); word != "" {
		return word
	}
	_, size := utf8.DecodeRuneInString(l.rest)
	return l.rest[:size]
}

// accept takes the next token if it is the given one, in any letter case.
func (l *lexer) accept(token string) bool {
	next := l.peek()
	if !strings.EqualFold(next, token) {
		return false
	}
	l.advance(l.rest[len(next):])
	return true
}

func (l *lexer) expect(tokens ...string) {
	for _, token := range tokens {
		if !l.accept(token) {
			l.want(strconv.Quote(token))
		}
	}
}

func (l *lexer) name() string {
	if strings.HasPrefix(l.rest, "`") || strings.HasPrefix(l.rest, `"`) {
		return l.quoted()
	}
	word, rest := ident.CutWord(l.rest)
	if word == "" {
		l.want("a column name (an odd one goes in backticks)")
		return ""
	}
	l.advance(rest)
	return word
}

func (l *lexer) atString() bool { return strings.HasPrefix(l.rest, "'") }

func (l *lexer) quoted() string {
	content, rest, ok := ident.CutQuoted(l.rest)
	if !ok {
		l.fail("the quote is not closed, or holds a bad escape; a backslash is written \\\\")
		return ""
	}
	l.advance(rest)
	return content
}

func (l *lexer) number() int {
	sign := 1
	if l.accept("-") {
		sign = -1
	}
	digits := l.peek()
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		l.want("a whole number")
	}
	l.accept(digits)
	return sign * int(n)
}

func (l *lexer) want(what string) {
	if l.rest == "" {
		l.fail("want " + what + ", got the end of the text")
		return
	}
	l.fail(fmt.Sprintf("want %s, got %.40q", what, l.peek()))
}

func (l *lexer) fail(problem string) {
	if l.err == nil {
		before := l.text[:len(l.text)-len(l.rest)]
		line := before[strings.LastIndexByte(before, '\n')+1:]
		where := fmt.Sprintf("position %d", utf8.RuneCountInString(line)+1)
		if strings.Contains(l.text, "\n") {
			where = fmt.Sprintf("line %d, %s", strings.Count(before, "\n")+1, where)
		}
		if len(l.path) > 0 {
			where += fmt.Sprintf(", column %.200q", l.path)
		}
		l.err = fmt.Errorf("schema: %s: %s", where, problem)
	}
	l.rest = ""
}
