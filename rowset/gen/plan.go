package gen

import (
	"slices"

	"github.com/rowkit/rowkit/schema"
)

// rules say which values may stand at one place in a schema, and how often.
type rules struct {
	taste
	nullRate    float64
	cardinality int // 0 for any
	unique      bool
	skew        float64
	bounds      []any // nil, or the least and the greatest
	choices     []any
	length      *span
	elements    *span
	direction   int // 1 ascending, -1 descending
}

// taste is the part of the rules that a column hands down to all within it.
type taste struct {
	moderate        bool
	invalidUTF8     bool
	repeatedMapKeys bool
}

var defaultRules = rules{nullRate: 0.15}

// node is a type with its rules. Its bounds and choices are the Go values that
// a vector of the type would give.
type node struct {
	rules
	name     string
	typ      schema.Type
	inLists  int     // how many arrays and maps it lies within
	inUnion  bool    // so a NULL here would be the union's own
	children []*node // the members, or the one element
}

// plan is a schema with its options resolved.
type plan struct {
	schema   *schema.Schema
	columns  []*node
	sortKeys []int // positions of columns, the most significant first
}

func newPlan(s *schema.Schema, c *config) *plan {
	row := newNode("", s.Tuple(), c.rules, 0)
	p := &plan{schema: s, columns: row.children}
	for _, column := range c.columns {
		must(s.Find(column.path))
		n := row.find(must(schema.ParsePath(column.path)))
		n.configure(column)
		if i := slices.Index(p.columns, n); n.direction != 0 && !slices.Contains(p.sortKeys, i) {
			need(i >= 0, "column %q: only a top-level column can be sorted", column.path)
			p.sortKeys = append(p.sortKeys, i)
		}
	}
	return p
}

func newNode(name string, t schema.Type, everywhere rules, inLists int) *node {
	n := &node{rules: everywhere, name: name, typ: t, inLists: inLists}
	if !t.IsNullable() {
		n.nullRate = 0
	}
	if t.Kind().IsScalar() {
		return n
	}
	n.cardinality, n.skew = 0, 0
	if isList(t.Kind()) {
		n.children = []*node{newNode(name, t.Elem(), everywhere, inLists+1)}
		return n
	}
	for _, member := range t.Members().Columns() {
		child := newNode(member.Name, member.Type, everywhere, inLists)
		if t.Kind() == schema.KindUnion {
			child.inUnion, child.nullRate = true, 0
		}
		n.children = append(n.children, child)
	}
	return n
}

// holdsUnique reports whether values at n, or anywhere within it, may not repeat.
func (n *node) holdsUnique() bool {
	return n.unique || slices.ContainsFunc(n.children, (*node).holdsUnique)
}

// find follows a path that the schema is known to have.
func (n *node) find(path schema.Path) *node {
	for _, step := range path {
		if step.Element {
			need(step.Index < 0, "column %q: options apply to all the elements; write [] for [%d]", path, step.Index)
			n = n.children[0]
			continue
		}
		for isList(n.typ.Kind()) {
			n = n.children[0]
		}
		n = n.children[n.typ.Members().Index(step.Name)]
	}
	return n
}

func (n *node) configure(column columnOptions) {
	c := config{rules: n.rules}
	for _, o := range column.options {
		need(o.suits(n.typ), "column %q: this %s does not suit %v", column.path, o.name, n.typ)
		o.apply(&c)
	}
	n.rules = c.rules
	need(!n.inUnion || n.nullRate == 0, "column %q: a union's member is never NULL by itself; give the union the NullRate", column.path)
	n.bounds, n.choices = n.convert(column.path, n.bounds), n.convert(column.path, n.choices)
	if n.bounds != nil {
		lo, hi := n.bounds[0], n.bounds[1]
		need(compareValues(lo, hi) <= 0 && isFinite(lo) && isFinite(hi), "column %q: Range(%v, %v) needs finite bounds, the lesser first", column.path, lo, hi)
	}
	n.handDown()
}

func (n *node) convert(path string, values []any) []any {
	if values == nil {
		return nil
	}
	v, err := vectorOf(n.typ, values...)
	need(err == nil, "column %q: %v", path, cause(err))
	values = valuesOf(v)
	need(!slices.Contains(values, nil), "column %q: NULL is not a value to draw; use NullRate", path)
	return values
}

func (n *node) handDown() {
	for _, child := range n.children {
		child.moderate = child.moderate || n.moderate
		child.invalidUTF8 = child.invalidUTF8 || n.invalidUTF8
		child.repeatedMapKeys = child.repeatedMapKeys || n.repeatedMapKeys
		child.handDown()
	}
}
