package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/rowkit/rowkit/schema"
)

// mismatch is a difference between the schemas, with its wording.
type mismatch struct {
	Difference
	text     string
	remedies []string // the options that would accept it, if there are any
}

// fit tells a plan where the actual schema keeps each column, and how it stores
// its numbers. The plan is usable only if there is no mismatch.
func (c *config) fit(plan *node, want, got *schema.Schema) []mismatch {
	p := planner{config: c}
	p.pairMembers(plan, nil, want, got)
	return p.mismatches
}

// planner walks two schemas together.
type planner struct {
	*config
	mismatches []mismatch
}

func (p *planner) note(path schema.Path, want, got any, remedies []string, format string, args ...any) {
	d := Difference{Kind: KindSchema, WantRow: noRow, GotRow: noRow, Path: slices.Clone(path), Want: want, Got: got}
	p.mismatches = append(p.mismatches, mismatch{d, fmt.Sprintf(format, args...), remedies})
}

func (p *planner) pairTypes(n *node, path schema.Path, want, got schema.Type) {
	if n.anyType {
		return
	}
	n.tolerance.narrow = want.Kind() == schema.KindFloat32 || got.Kind() == schema.KindFloat32
	alike := want.Kind() == got.Kind() && (!n.kind.IsScalar() || schema.Nullable(want).Equal(schema.Nullable(got)))
	n.mixed = !alike && differInWidth(want.Kind(), got.Kind())

	nullsAgree := p.anyNullability || want.IsNullable() == got.IsNullable()
	if typesAgree := alike || n.mixed && p.anyWidth; !typesAgree || !nullsAgree {
		var remedies []string
		if !typesAgree && n.mixed {
			remedies = append(remedies, "IgnoreNumericWidth")
		}
		if !nullsAgree && (alike || n.mixed) {
			remedies = append(remedies, "IgnoreNullability")
		}
		p.note(path, want, got, remedies, "want %s, got %s", typeText(want, alike), typeText(got, alike))
	}
	switch {
	case !alike:
	case n.isList():
		p.pairTypes(n.children[0], append(path, schema.Step{Element: true, Index: -1}), want.Elem(), got.Elem())
	case !n.kind.IsScalar():
		p.pairMembers(n, path, want.Members(), got.Members())
	}
}

func differInWidth(want, got schema.Kind) bool {
	isInteger := func(k schema.Kind) bool { return k.IsSigned() || k.IsUnsigned() }
	return isInteger(want) && isInteger(got) || want.IsFloat() && got.IsFloat() ||
		want == schema.KindDecimal && got == schema.KindDecimal
}

// typeText prints a type. An outline leaves out members and elements, whose
// differences have lines of their own.
func typeText(t schema.Type, outline bool) string {
	text := schema.Nullable(t).String()
	if outline && !t.Kind().IsScalar() {
		text = t.Kind().String()
	}
	if text = clip(text, longestValue); !t.IsNullable() {
		text += " NOT NULL"
	}
	return text
}

func (p *planner) pairMembers(n *node, path schema.Path, want, got *schema.Schema) {
	partners := p.partners(want, got)
	var order []int
	paired := make([]bool, got.Len())
	for w, g := range partners {
		column := want.At(w)
		at := slices.Concat(path, schema.Path{{Name: column.Name}})
		if g == unset {
			p.note(at, column.Type, nil, nil, "missing, want %s", typeText(column.Type, false))
			continue
		}
		if name := got.At(g).Name; name != column.Name && !p.anyNames {
			p.note(at, column.Name, name, []string{"IgnoreNames"}, "want the name %q, got %q", column.Name, name)
		}
		p.pairTypes(n.children[w], at, column.Type, got.At(g).Type)
		n.children[w].position, order, paired[g] = [2]int{w, g}, append(order, g), true
	}
	for g, column := range got.Columns() {
		if !paired[g] {
			p.note(append(path, schema.Step{Name: column.Name}), nil, column.Type, nil, "extra, got %s", typeText(column.Type, false))
		}
	}
	if !p.anyColumnOrder && !slices.IsSorted(order) {
		wantText, gotText := clipPair(nameList(want), nameList(got), longestValue)
		p.note(path, want.Names(), got.Names(), []string{"IgnoreColumnOrder"}, "want the order (%s), got (%s)", wantText, gotText)
	}
}

func nameList(s *schema.Schema) string {
	names := s.Names()
	for i, name := range names {
		names[i] = schema.Path{{Name: name}}.String()
	}
	return strings.Join(names, ", ")
}

// partners returns the position in got of each column of want, or unset. A
// column that stands where one has vanished is taken for that one, renamed.
func (p *planner) partners(want, got *schema.Schema) []int {
	const widestSearch = 500 // columns; difflib is quadratic at worst
	partners := make([]int, want.Len())
	for w := range partners {
		if !p.anyNames {
			partners[w] = got.Index(want.At(w).Name)
		} else if partners[w] = w; w >= got.Len() {
			partners[w] = unset
		}
	}
	if p.anyNames || !slices.Contains(partners, unset) || max(want.Len(), got.Len()) > widestSearch {
		return partners
	}
	for _, op := range opcodes(want.Names(), got.Names()) {
		for w, g := op.I1, op.J1; w < op.I2 && g < op.J2; w, g = w+1, g+1 {
			if partners[w] == unset && want.Index(got.At(g).Name) < 0 {
				partners[w] = g
			}
		}
	}
	return partners
}

// opcodes aligns two short lists. difflib's other entry points treat frequent
// items as junk, and then report long runs of equal items as changed.
func opcodes(want, got []string) []difflib.OpCode {
	return difflib.NewMatcherWithJunk(want, got, false, nil).GetOpCodes()
}
