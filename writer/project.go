package writer

import (
	"slices"

	"github.com/rowkit/rowkit/schema"
)

// A column's projection is what is left of each path that reaches it. An empty
// path keeps all of the column; no path at all keeps none of it.
var keepAll = []schema.Path{nil}

// projectionOf follows the column's projection down to its child of that name.
func (c *Column) projectionOf(name string) []schema.Path {
	var tails []schema.Path
	for _, path := range c.keep {
		switch {
		case len(path) == 0, c.kind == schema.KindMap, c.kind == schema.KindUnion:
			tails = append(tails, nil) // maps and unions are kept whole
		case c.kind == schema.KindArray && !path[0].Element:
			tails = append(tails, path)
		case c.kind == schema.KindArray, !path[0].Element && path[0].Name == name:
			tails = append(tails, path[1:])
		}
	}
	return tails
}

func (c *Column) checkProjection() error {
	i := slices.IndexFunc(c.keep, func(path schema.Path) bool {
		return len(path) > 0 && (c.kind.IsScalar() || c.kind == schema.KindTuple && path[0].Element)
	})
	if i < 0 {
		return nil
	}
	return c.definitionError("cannot project %q from %v; end the path at this column", c.keep[i], c.kind)
}

func (c *Column) projectedType() schema.Type {
	if c.kind.IsScalar() {
		return c.def.Type
	}
	var kept []schema.Column
	for _, child := range c.children {
		if def := child.def; child.IsProjected() {
			def.Type = child.projectedType()
			kept = append(kept, def)
		}
	}
	return c.typeOver(kept)
}
