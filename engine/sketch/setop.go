package sketch

// Union returns the keys that are in any of the sketches, adding the sums of
// shared keys. Theta is the smallest of theirs, or lower if that would leave
// more than nominalEntries keys. It fails with [ErrWidth] if widths differ.
func Union(nominalEntries int, first *Tuple, rest ...*Tuple) (*Tuple, error) {
	b, err := NewTupleBuilder(nominalEntries, first.width)
	if err != nil {
		return nil, err
	}
	for _, t := range append([]*Tuple{first}, rest...) {
		if err := b.Merge(t); err != nil {
			return nil, err
		}
	}
	return b.Build(), nil
}

// Intersect returns the keys that are in all of the sketches, adding their
// sums. Theta is the smallest of theirs, unless one is empty, in which case so
// is the result. It fails with [ErrWidth] if widths differ.
func Intersect(first *Tuple, rest ...*Tuple) (*Tuple, error) {
	return reduce(first, rest, func(a, b *Tuple) *Tuple {
		if b.IsEmpty() {
			return b
		}
		return join(a, b, func(out *Tuple, i, j int) {
			if j >= 0 {
				out.push(a.keys[i], a.sums(i))
				addTo(out.sums(out.Len()-1), b.sums(j))
			}
		})
	})
}

// Subtract returns the keys of first that are in none of the rest, with their
// sums: Java's A-not-B. Theta is the smallest of theirs, unless first is empty,
// in which case so is the result. It fails with [ErrWidth] if widths differ.
func Subtract(first *Tuple, rest ...*Tuple) (*Tuple, error) {
	return reduce(first, rest, func(a, b *Tuple) *Tuple {
		return join(a, b, func(out *Tuple, i, j int) {
			if j < 0 {
				out.push(a.keys[i], a.sums(i))
			}
		})
	})
}

// reduce applies, from the left, an operation that can only remove keys.
func reduce(result *Tuple, rest []*Tuple, op func(a, b *Tuple) *Tuple) (*Tuple, error) {
	for _, t := range rest {
		if err := checkWidth(t.width, result.width); err != nil {
			return nil, err
		}
		if !result.IsEmpty() {
			result = op(result, t)
		}
	}
	return result, nil
}

// join visits each key of a that both samples cover, with its position i in a
// and its position j in b, or -1. It returns the sketch that visit fills.
func join(a, b *Tuple, visit func(out *Tuple, i, j int)) *Tuple {
	out := &Tuple{theta: min(a.theta, b.theta), width: a.width}
	j := 0
	for i, key := range a.keys {
		if key >= out.theta {
			break
		}
		for j < len(b.keys) && b.keys[j] < key {
			j++
		}
		if j < len(b.keys) && b.keys[j] == key {
			visit(out, i, j)
		} else {
			visit(out, i, -1)
		}
	}
	return out
}
