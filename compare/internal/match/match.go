// Package match pairs the items of two collections one to one. It knows items
// only by their numbers, hashes and coordinates.
package match

import "math/bits"

// None is the partner of an item that has none.
const None = -1

// Matching holds the partner of each wanted item and of each actual one.
type Matching struct {
	OfWant, OfGot []int32
	Pairs         int
}

// New returns the matching in which nothing is paired.
func New(want, got int) *Matching {
	partners := make([]int32, want+got)
	for i := range partners {
		partners[i] = None
	}
	return &Matching{OfWant: partners[:want:want], OfGot: partners[want:]}
}

// Pair joins two items that have no partners.
func (m *Matching) Pair(w, g int32) {
	m.OfWant[w], m.OfGot[g] = g, w
	m.Pairs++
}

// Unpair parts a wanted item from its partner.
func (m *Matching) Unpair(w int32) {
	m.OfGot[m.OfWant[w]], m.OfWant[w] = None, None
	m.Pairs--
}

// Saturated reports whether every item on one of the sides has a partner.
func (m *Matching) Saturated() bool { return m.Pairs == min(len(m.OfWant), len(m.OfGot)) }

// Free returns the items, of OfWant or OfGot, that have no partner.
func Free(partners []int32) []int32 {
	var free []int32
	for i, partner := range partners {
		if partner == None {
			free = append(free, int32(i))
		}
	}
	return free
}

// PairByHash pairs free items whose hashes agree, earliest with earliest. Hashes
// can collide, so the caller must check the pairs.
func (m *Matching) PairByHash(want, got []uint64) {
	table := make(hashTable, 2<<bits.Len(uint(len(got)-m.Pairs)))
	later := make([]int32, len(got)) // the next item with the same hash
	for g := len(got) - 1; g >= 0; g-- {
		if m.OfGot[g] == None {
			s, tag := table.find(got[g])
			later[g] = s.head - 1
			*s = slot{tag, int32(g) + 1}
		}
	}
	for w, hash := range want {
		if m.OfWant[w] != None {
			continue
		}
		if s, _ := table.find(hash); s.head != 0 {
			g := s.head - 1
			s.head = later[g] + 1
			m.Pair(int32(w), g)
		}
	}
}

// hashTable is probed linearly. Its length is a power of two, and it is at most half full.
type hashTable []slot

type slot struct {
	tag  uint32 // the hash's upper half, never 0 once the slot is in use
	head int32  // 1 more than the first free item with the hash; 0 for none
}

func (t hashTable) find(hash uint64) (_ *slot, tag uint32) {
	tag = uint32(hash>>32) | 1
	for ; ; hash++ {
		if s := &t[hash&uint64(len(t)-1)]; s.tag == tag || s.tag == 0 {
			return s, tag
		}
	}
}
