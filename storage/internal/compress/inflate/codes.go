package inflate

import (
	"math/bits"
	"slices"
)

const (
	maxCodeBits = 15
	// A table is indexed by the next primaryBits of the input. A longer code leads on to a subtable for the rest.
	primaryBits  = 10
	primaryMask  = 1<<primaryBits - 1
	subtableMask = 1<<(maxCodeBits-primaryBits) - 1

	endSymbol    = 256
	maxLiterals  = 286 // with the end and the lengths
	maxDistances = 30
)

// entry says what a code stands for. From the lowest, it has a byte for the bits of the code and its extra bits together,
// a byte for those of the code alone and for the flags, and two bytes for a literal, a least value or a subtable's place.
type entry uint32

const (
	codeBitsShift = 8
	valueShift    = 16

	literalFlag  = 1 << 15
	subtableFlag = 1 << 14
	// stopFlag is for the end of the block if the value is endSymbol, and else for no symbol at all.
	stopFlag = 1 << 13
)

func (e entry) bits() int  { return int(e & 0xff) }
func (e entry) value() int { return int(e >> valueShift) }

// number is a length or a distance, given the input from the start of its code.
func (e entry) number(next uint64) int {
	return e.value() + int(next&(1<<(e&63)-1)>>(e>>codeBitsShift&0xf))
}

func literalEntry(symbol int) entry {
	const firstLength, plainLengths, longest = endSymbol + 1, 4, 258
	switch code := symbol - firstLength; {
	case symbol < endSymbol:
		return entry(symbol<<valueShift | literalFlag)
	case symbol == endSymbol:
		return endSymbol<<valueShift | stopFlag
	case symbol >= maxLiterals:
		return stopFlag
	case symbol == maxLiterals-1:
		return longest << valueShift
	case code < plainLengths:
		return entry((3 + code) << valueShift)
	default: // each four have one more extra bit
		extra := code/4 - 1
		return entry((3+(4+code%4)<<extra)<<valueShift | extra)
	}
}

func distanceEntry(code int) entry {
	switch {
	case code >= maxDistances:
		return stopFlag
	case code < 2:
		return entry((1 + code) << valueShift)
	default: // each two have one more extra bit
		extra := code/2 - 1
		return entry((1+(2+code%2)<<extra)<<valueShift | extra)
	}
}

// table decodes one Huffman code.
type table []entry

func (t table) lookUp(next uint64) entry {
	e := t[next&primaryMask]
	if e&subtableFlag != 0 {
		return t[e.value()+int(next>>primaryBits&subtableMask)]
	}
	return e
}

// build takes the length of each symbol's code, and reports whether those make a code.
func (t *table) build(lengths []uint8, entryOf func(symbol int) entry) bool {
	var counts, nextCodes [maxCodeBits + 1]int
	for _, length := range lengths {
		counts[length]++
	}
	code := 0
	for length := 1; length <= maxCodeBits; length++ {
		nextCodes[length] = 2 * code
		code = 2*code + counts[length]
	}
	*t = slices.Grow((*t)[:0], 1<<primaryBits)[:1<<primaryBits]
	used := len(lengths) - counts[0]
	if code != 1<<maxCodeBits {
		if used > 1 || used != counts[1] { // only a code of one bit, or none, may leave a gap
			return false
		}
		t.fill(0, 1<<primaryBits, 0, stopFlag)
	} else {
		clear(*t)
	}
	for symbol, length := range lengths {
		if length > 0 {
			index := bits.Reverse16(uint16(nextCodes[length])) >> (16 - length)
			nextCodes[length]++
			t.add(int(index), int(length), entryOf(symbol)+entry(length)<<codeBitsShift+entry(length))
		}
	}
	return true
}

// add takes a code as the input has it, with its first bit lowest.
func (t *table) add(index, length int, e entry) {
	if length <= primaryBits {
		t.fill(index, 1<<primaryBits, length, e)
		return
	}
	if (*t)[index&primaryMask] == 0 {
		(*t)[index&primaryMask] = entry(len(*t)<<valueShift | subtableFlag)
		*t = append(*t, make(table, subtableMask+1)...)
	}
	start := (*t)[index&primaryMask].value()
	t.fill(start+index>>primaryBits, start+subtableMask+1, length-primaryBits, e)
}

// fill sets every entry from one place up to another that has the same lowest bits.
func (t table) fill(from, to, lowBits int, e entry) {
	for at := from; at < to; at += 1 << lowBits {
		t[at] = e
	}
}

func (d *Decoder) useFixedCodes() bool {
	of := func(length uint8, count int) []uint8 { return slices.Repeat([]uint8{length}, count) }
	return d.buildTables(slices.Concat(of(8, 144), of(9, 112), of(7, 24), of(8, 8)), of(5, 32))
}

func (d *Decoder) buildTables(literals, distances []uint8) bool {
	return d.literals.build(literals, literalEntry) && d.distances.build(distances, distanceEntry)
}

// readCodes reads those that a block starts with. Their lengths are themselves in a code.
func (d *Decoder) readCodes() bool {
	literals := endSymbol + 1 + d.take(5)
	distances := 1 + d.take(5)
	order := [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var own [len(order)]uint8
	for _, symbol := range order[:4+d.take(4)] {
		own[symbol] = uint8(d.take(3))
	}
	if literals > maxLiterals || distances > maxDistances || !d.codeLengths.build(own[:], literalEntry) {
		return false
	}
	var lengths [maxLiterals + maxDistances]uint8
	return d.readLengths(lengths[:literals+distances]) && d.buildTables(lengths[:literals], lengths[literals:][:distances])
}

func (d *Decoder) readLengths(lengths []uint8) bool {
	const repeatLast, fewZeros, manyZeros = 16, 17, 18
	for at := 0; at < len(lengths); {
		e := d.codeLengths.lookUp(d.peek())
		d.position += e.bits()
		var length uint8
		count := 1
		switch symbol := e.value(); {
		case e&stopFlag != 0 || symbol == repeatLast && at == 0:
			return false
		case symbol == repeatLast:
			length = lengths[at-1]
			count = 3 + d.take(2)
		case symbol == fewZeros:
			count = 3 + d.take(3)
		case symbol == manyZeros:
			count = 11 + d.take(7)
		default:
			length = uint8(symbol)
		}
		if at+count > len(lengths) {
			return false
		}
		for range count {
			lengths[at] = length
			at++
		}
	}
	return true
}
