package sketch

import "github.com/apache/datasketches-go/theta"

// A serialised theta sketch, versions 1 to 3, is a header of one to three
// 8-byte words and then the keys:
//
//	byte   0      1        2       4                  5      6-7        8-11   16-23
//	       words  version  family  log2 of the slots  flags  seed hash  count  theta
//
// With two words the sketch is exact, and with one it has no key or one. Only
// the updatable family has free slots. Version 1 has three words and no seed
// hash. Version 4 packs the gaps between keys into bits.
const (
	thetaVersion       = 3
	thetaPackedVersion = 4
	thetaWordsMask     = 0x3f

	thetaFlagEmpty  = 4
	thetaFlagSingle = 32
	thetaFlagsFinal = 2 | 8 | 16 // read-only, compact, ordered
)

// appendTheta appends the keys and theta of t, whatever its width.
func (t *Tuple) appendTheta(dst []byte) []byte {
	header := func(words, flags byte, hash uint16) []byte {
		return le.AppendUint16(append(dst, words, thetaVersion, familyTheta, 0, 0, thetaFlagsFinal|flags), hash)
	}
	count := uint64(len(t.keys))
	switch {
	case t.IsEmpty():
		dst = header(1, thetaFlagEmpty, 0)
	case t.theta < maxTheta:
		dst = le.AppendUint64(le.AppendUint64(header(3, 0, seedHash), count), uint64(t.theta))
	case count == 1:
		dst = header(1, thetaFlagSingle, seedHash)
	default:
		dst = le.AppendUint64(header(2, 0, seedHash), count)
	}
	return t.appendKeys(dst)
}

func decodeTheta(data []byte) (*Tuple, error) {
	words, version, family, flags := int(data[0]&thetaWordsMask), data[1], data[2], data[5]
	switch {
	case version < 1 || version > thetaPackedVersion:
		return nil, corrupt("theta serial version %d is not from 1 to %d", version, thetaPackedVersion)
	case words < 1 || words > 3, words < 3 && (version == 1 || family == familyThetaTable):
		return nil, corrupt("a theta header of %d words", words)
	case flags&flagBigEndian != 0:
		return nil, corrupt("big-endian")
	}
	if err := checkHolds(data, 8*int64(words)); err != nil {
		return nil, err
	}
	table := storedTable{start: 8 * words, theta: maxTheta}
	table.empty = version == thetaVersion && flags&thetaFlagEmpty != 0 || version == 2 && words == 1
	// Java writes no seed hash in an empty sketch.
	if version > 1 && !table.empty {
		if err := checkSeed(data); err != nil {
			return nil, err
		}
	}
	if version == thetaPackedVersion {
		return decodePackedTheta(data)
	}
	if words > 1 {
		table.count = le.Uint32(data[8:])
	} else if !table.empty {
		table.count = 1
	}
	if words > 2 {
		table.theta = Key(le.Uint64(data[16:]))
	}
	table.slots = table.count
	if family == familyThetaTable {
		table.slots = slotsOf(data[4])
	}
	return table.read(data)
}

// decodePackedTheta leaves the bits to the library, which checks the count
// against the length, and so needs each key to take at least a bit.
func decodePackedTheta(data []byte) (*Tuple, error) {
	keyBits, countBytes := data[3], data[4]
	if keyBits < 1 || keyBits > 63 || countBytes < 1 || countBytes > 4 {
		return nil, corrupt("packed keys of %d bits, with a count of %d bytes", keyBits, countBytes)
	}
	s, err := theta.Decode(data, seed)
	if err != nil {
		return nil, corrupt("%v", err)
	}
	header := 8*int64(data[0]) + int64(countBytes)
	if err := checkSize(data, header+(int64(s.NumRetained())*int64(keyBits)+7)/8); err != nil {
		return nil, err
	}
	t := &Tuple{theta: Key(s.Theta64()), keys: make([]Key, 0, s.NumRetained())}
	for key := range s.All() {
		t.keys = append(t.keys, Key(key))
	}
	return t.checked()
}
