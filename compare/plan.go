package compare

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/rowkit/rowkit/schema"
)

// side picks the expected or the actual one of a pair.
type side int

const (
	wantSide side = iota
	gotSide
)

func (s side) String() string { return [...]string{"want", "got"}[s] }

// node says how to compare the values at one place in the schema. The root
// stands for a row, and the whole tree is called a plan.
type node struct {
	name     string
	kind     schema.Kind // of the expected type
	position [2]int      // among its parent's members, on each side
	children []*node     // members in the expected order, or the one element
	mixed    bool        // the sides store their numbers differently

	ignored      bool
	anyType      bool // only the comparer may look at the values
	unordered    bool
	tolerance    tolerance
	ownTolerance bool
	comparer     func(want, got any) bool
	formatter    func(value any) string
}

// newNode returns the plan for comparing values of a type exactly.
func newNode(t schema.Type) *node {
	n := &node{kind: t.Kind()}
	switch {
	case n.isList():
		n.children = []*node{newNode(t.Elem())}
	case !n.kind.IsScalar():
		for _, member := range t.Members().Columns() {
			child := newNode(member.Type)
			child.name = member.Name
			n.children = append(n.children, child)
		}
	}
	return n
}

func (n *node) isList() bool { return n.kind == schema.KindArray || n.kind == schema.KindMap }

// all yields n and everything beneath it, parents first.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.visit(yield) }
}

func (n *node) visit(yield func(*node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.children, func(child *node) bool { return !child.visit(yield) })
}

// isLoose reports whether values that are equal under n may differ in a way
// that no hash can overlook.
func (n *node) isLoose() bool {
	return !n.ignored && (n.comparer != nil || !n.tolerance.isExact() || slices.ContainsFunc(n.children, (*node).isLoose))
}

func (n *node) clone() *node {
	c := *n
	c.children = make([]*node, len(n.children))
	for i, child := range n.children {
		c.children[i] = child.clone()
	}
	return &c
}

// strict returns the plan without its tolerances and comparers.
func (n *node) strict() *node {
	if !n.isLoose() {
		return n
	}
	strict := n.clone()
	for inner := range strict.all() {
		inner.comparer, inner.tolerance = nil, tolerance{narrow: inner.tolerance.narrow}
	}
	return strict
}

// compared returns the positions of the children that are not ignored.
func (n *node) compared() []int {
	var positions []int
	for i, child := range n.children {
		if !child.ignored {
			positions = append(positions, i)
		}
	}
	return positions
}

// newPlan returns the plan for rows of the expected schema s, with the options
// that name columns applied. The planner has yet to fit it to the actual schema.
func newPlan(c *config, s *schema.Schema) (*node, error) {
	n := newNode(s.Tuple())
	for _, r := range c.rules {
		trail, err := n.find(r.path, s)
		if err == nil {
			err = r.apply(trail[len(trail)-1])
		}
		if err != nil {
			return nil, badPath(r.option, r.path, err)
		}
	}
	for _, position := range c.ignoredAt {
		if position < 0 || position >= len(n.children) {
			return nil, badOption(fmt.Sprintf("IgnoreAt(%d)", position), "there are %d columns, counted from 0", len(n.children))
		}
		n.children[position].ignored = true
	}
	for _, path := range c.anyTypes {
		trail, err := n.find(path, s)
		if err != nil {
			return nil, badPath("IgnoreTypes", path, err)
		}
		if last := trail[len(trail)-1]; last.comparer == nil && !last.ignored {
			return nil, badPath("IgnoreTypes", path, errors.New("values of unknown types need a Comparer or Ignore at the same path"))
		}
		trail[len(trail)-1].anyType = true
	}
	for inner := range n.all() {
		if inner.kind.IsFloat() && !inner.ownTolerance {
			inner.tolerance = c.tolerance
		}
	}
	return n, nil
}

func badPath(option, path string, err error) error {
	return badOption(fmt.Sprintf("%s(%q)", option, path), "%s", strings.TrimPrefix(err.Error(), "schema: "))
}

// find returns the nodes on the way from a row to a path, the row excluded.
func (n *node) find(path string, s *schema.Schema) ([]*node, error) {
	if i := s.Index(path); i >= 0 { // a column such as "sum(a.b)" needs no backticks
		return []*node{n.children[i]}, nil
	}
	if _, err := s.Find(path); err != nil {
		return nil, err
	}
	steps, _ := schema.ParsePath(path) // Find has parsed it
	var trail []*node
	descend := func(child int) {
		n = n.children[child]
		trail = append(trail, n)
	}
	for _, step := range steps {
		switch {
		case step.Element && step.Index >= 0:
			return nil, fmt.Errorf("an option applies to all elements alike; write [] for [%d]", step.Index)
		case step.Element:
			descend(0)
		default:
			for n.isList() {
				descend(0)
			}
			descend(slices.IndexFunc(n.children, func(child *node) bool { return child.name == step.Name }))
		}
	}
	return trail, nil
}

// only returns the plan that looks at nothing but the given paths.
func (n *node) only(option string, paths []string, s *schema.Schema) (*node, error) {
	narrowed := n.clone()
	kept := map[*node]bool{narrowed: true}
	for _, path := range paths {
		trail, err := narrowed.find(path, s)
		if err == nil && slices.ContainsFunc(trail, func(n *node) bool { return n.ignored || n.anyType }) {
			err = errors.New("Ignore or IgnoreTypes names the column too; drop one of the two options")
		}
		if err != nil {
			return nil, badPath(option, path, err)
		}
		last := trail[len(trail)-1]
		for _, above := range trail[:len(trail)-1] {
			kept[above], above.comparer = true, nil
		}
		for inner := range last.all() {
			kept[inner] = !inner.anyType
		}
	}
	for inner := range narrowed.all() {
		inner.ignored = inner.ignored || !kept[inner]
	}
	return narrowed, nil
}
