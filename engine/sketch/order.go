package sketch

import (
	"cmp"
	"math/bits"
	"slices"
)

// Keys are hashes, spread evenly below theta, so their leading bits all but give
// their order. Both functions here use that, and stay efficient if it is untrue.

// nthKey returns the nth smallest, from 0, of the distinct keys below
// limit. Unlike a quickselect it needs no copy to shuffle: each pass counts the
// keys into buckets and narrows the range to one bucket, and keys that are
// hashes are down to one after two passes.
func nthKey(keys []Key, limit Key, n int) Key {
	const bucketBits = 10
	low, span := Key(0), limit
	for {
		shift := max(bits.Len64(uint64(span))-bucketBits, 0)
		var counts [1 << bucketBits]int32
		var last Key
		for _, key := range keys {
			if key-low < span {
				counts[(key-low)>>shift]++
				last = key
			}
		}
		bucket := 0
		for ; n >= int(counts[bucket]); bucket++ {
			n -= int(counts[bucket])
		}
		if counts[bucket] == 1 && int((last-low)>>shift) == bucket {
			return last
		}
		skipped := Key(bucket) << shift
		low, span = low+skipped, min(1<<shift, span-skipped)
	}
}

// sorted returns a copy of the entries below theta, in key order, from a sketch
// that lacks those invariants so far.
func (t *Tuple) sorted() *Tuple {
	order := orderBelow(t.keys, t.theta)
	out := &Tuple{theta: t.theta, width: t.width, keys: make([]Key, 0, len(order)), values: make([]float64, 0, len(order)*t.width)}
	for _, i := range order {
		out.push(t.keys[i], t.sums(int(i)))
	}
	return out
}

// orderBelow returns the positions of the keys below limit, in key order. It
// deals them into about as many buckets as there are keys, and sorts each.
func orderBelow(keys []Key, limit Key) []uint32 {
	shift := max(bits.Len64(uint64(limit))-bits.Len(uint(len(keys))), 0)
	next := make([]uint32, limit>>shift+1)
	for _, key := range keys {
		if key < limit {
			next[key>>shift]++
		}
	}
	total := uint32(0)
	for bucket, count := range next {
		next[bucket], total = total, total+count
	}
	order := make([]uint32, total)
	for i, key := range keys {
		if key < limit {
			order[next[key>>shift]] = uint32(i)
			next[key>>shift]++
		}
	}
	start := uint32(0)
	for _, end := range next {
		if end-start > 1 {
			slices.SortFunc(order[start:end], func(i, j uint32) int { return cmp.Compare(keys[i], keys[j]) })
		}
		start = end
	}
	return order
}
