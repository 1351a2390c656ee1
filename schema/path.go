package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rowkit/rowkit/internal/ident"
)

// Path leads from a row to a value nested in it, as items[1].sku does.
type Path []Step

// Step is one part of a [Path]: a member's name or, if Element is set, an
// element of an array or an entry of a map.
type Step struct {
	Name    string
	Element bool
	Index   int // of the element; -1 stands for all, and is written []
}

// ParsePath reads names joined by dots, each followed by any number of [n] or
// []. A name that holds a dot, a bracket or a backtick goes in backticks.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest, more := text, true; more; rest, more = strings.CutPrefix(rest, ".") {
		var name string
		var ok bool
		if name, rest, ok = cutPathName(rest); !ok {
			return nil, badPath(text)
		}
		path = append(path, Step{Name: name})
		for strings.HasPrefix(rest, "[") {
			var digits string
			digits, rest, ok = strings.Cut(rest[1:], "]")
			index, err := strconv.Atoi(digits)
			if digits == "" {
				index = -1
			} else if err != nil || index < 0 {
				ok = false
			}
			if !ok {
				return nil, badPath(text)
			}
			path = append(path, Step{Element: true, Index: index})
		}
		if rest != "" && rest[0] != '.' {
			return nil, badPath(text)
		}
	}
	return path, nil
}

func cutPathName(text string) (name, rest string, ok bool) {
	if strings.HasPrefix(text, "`") {
		return ident.CutQuoted(text)
	}
	end := strings.IndexAny(text, ".[]`")
	if end < 0 {
		end = len(text)
	}
	return text[:end], text[end:], end > 0
}

func badPath(text string) error {
	return fmt.Errorf("schema: %q is not a path; write one like items[1].sku, with odd names in backticks", text)
}

// String returns the path as [ParsePath] reads it.
func (p Path) String() string {
	var text []byte
	for i, step := range p {
		switch {
		case step.Element && step.Index < 0:
			text = append(text, "[]"...)
		case step.Element:
			text = fmt.Appendf(text, "[%d]", step.Index)
		case i > 0:
			text = ident.Append(append(text, '.'), step.Name)
		default:
			text = ident.Append(text, step.Name)
		}
	}
	return string(text)
}

// Find returns the column or member at a path such as "items[0].sku". The
// element steps may be left out, as in "items.sku", and a map's entries have
// the members "key" and "value". A path that ends at an element gives the
// element's type under the array's name.
func (s *Schema) Find(path string) (Column, error) {
	steps, err := ParsePath(path)
	if err != nil {
		return Column{}, err
	}
	found := Column{Type: s.Tuple()}
	for i, step := range steps {
		if found, err = found.follow(step); err != nil {
			if i == 0 {
				return Column{}, fmt.Errorf("schema: %w", err)
			}
			return Column{}, &columnError{steps[:i], err}
		}
	}
	return found, nil
}

func (c Column) follow(step Step) (Column, error) {
	t := c.Type
	if step.Element {
		if t.elem == nil {
			return Column{}, fmt.Errorf("%v has no elements", t.kind)
		}
		return Column{Name: c.Name, Type: *t.elem}, nil
	}
	for t.elem != nil {
		t = *t.elem
	}
	if t.members == nil {
		return Column{}, fmt.Errorf("%v has no members", t.kind)
	}
	i := t.members.Index(step.Name)
	if i < 0 {
		return Column{}, t.members.noColumn(step.Name)
	}
	return t.members.columns[i], nil
}
