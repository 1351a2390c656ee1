package sketch

import (
	"math"

	"github.com/apache/datasketches-go/common"
	"github.com/apache/datasketches-go/kll"
)

// A serialised KLL sketch:
//
//	byte   0             1        2       3      4-5  6
//	       4-byte words  version  family  flags  k    m
//
//	empty:   2 words, version 1
//	single:  2 words, version 2; from 8, the value
//	full:    5 words, version 1; 8-15 count; 16-17 least k merged; 18 levels;
//	         from 20, where each level starts, then the minimum, the maximum and
//	         the values
//
// The levels fill an array from its end, and the free space before level 0 is
// not written. A value at level i stands for 2^i values of the stream.
const (
	kllFlagEmpty  = 1
	kllFlagSorted = 2 // level 0 is, as the others always are

	kllShortHeader = 8
	kllFullHeader  = 20
)

func decodeKLL(data []byte) (*KLL, error) {
	if err := checkKLL(data); err != nil {
		return nil, err
	}
	items, err := kll.NewKllItemsSketchFromSlice(data, ascending, common.ItemSketchDoubleSerDe{})
	if err != nil {
		return nil, corrupt("%v", err)
	}
	return &KLL{items, int(items.GetK())}, nil
}

// checkKLL checks all that the library takes on trust.
func checkKLL(data []byte) error {
	header, version, empty := 4*int(data[0]), data[1], data[3]&kllFlagEmpty != 0
	if k, m := le.Uint16(data[4:]), data[6]; k < minKLLK || k > maxKLLK || m != minKLLK {
		return corrupt("KLL with k %d and m %d: k must be from %d to %d, and m %d", k, m, minKLLK, maxKLLK, minKLLK)
	}
	switch {
	case header == kllShortHeader && version == 1 && empty:
		return checkSize(data, kllShortHeader)
	case header == kllShortHeader && version == 2 && !empty:
		if err := checkSize(data, kllShortHeader+8); err != nil {
			return err
		}
		if math.IsNaN(floatAt(data, 1)) {
			return corrupt("a KLL value is NaN")
		}
		return nil
	case header == kllFullHeader && version == 1 && !empty:
		return checkFullKLL(data)
	}
	return corrupt("KLL serial version %d with a header of %d bytes is not a compact form", version, header)
}

func checkFullKLL(data []byte) error {
	starts, err := readKLLLevels(data)
	if err != nil {
		return err
	}
	levels := len(starts) - 1
	first := kllFullHeader + 4*levels
	if err := checkSize(data, int64(first)+8*(2+starts[levels]-starts[0])); err != nil {
		return err
	}
	least, most, values := floatAt(data[first:], 0), floatAt(data[first:], 1), data[first+16:]
	weight := uint64(0)
	for level := range levels {
		floor := least
		for i := starts[level]; i < starts[level+1]; i++ {
			v := floatAt(values, int(i-starts[0]))
			if !(v >= floor && v <= most) {
				return corrupt("KLL value %v at level %d is out of order or range", v, level)
			}
			if level > 0 || data[3]&kllFlagSorted != 0 {
				floor = v
			}
			if weight += 1 << level; weight > maxKLLCount {
				return corrupt("a KLL of more than %d values", int64(maxKLLCount))
			}
		}
	}
	if count := le.Uint64(data[8:]); weight != count {
		return corrupt("KLL levels hold %d values where the header counts %d", weight, count)
	}
	return nil
}

// readKLLLevels returns where each level starts, and then where the last ends.
func readKLLLevels(data []byte) ([]int64, error) {
	if err := checkHolds(data, kllFullHeader); err != nil {
		return nil, err
	}
	k, leastK, levels := le.Uint16(data[4:]), le.Uint16(data[16:]), int(data[18])
	if leastK < minKLLK || leastK > k || levels < 1 || levels > maxKLLLevels {
		return nil, corrupt("KLL with %d levels and a least k of %d", levels, leastK)
	}
	if err := checkHolds(data, int64(kllFullHeader+4*levels)); err != nil {
		return nil, err
	}
	starts := make([]int64, levels+1)
	for level := range levels {
		starts[level] = int64(le.Uint32(data[kllFullHeader+4*level:]))
		starts[levels] += kllLevelCapacity(int64(k), levels-1-level)
	}
	for level := range levels {
		size := starts[level+1] - starts[level]
		if size < 0 || size == 0 && level == levels-1 {
			return nil, corrupt("KLL level %d has %d values", level, size)
		}
	}
	return starts, nil
}

// kllLevelCapacity is k·(2/3)^depth for the level that is depth below the top,
// rounded as Java rounds it.
func kllLevelCapacity(k int64, depth int) int64 {
	const allAtMinimum = 30
	depth = min(depth, allAtMinimum)
	power := int64(1)
	for range depth {
		power *= 3
	}
	return max((2*k<<depth/power+1)/2, minKLLK)
}
