package vec

import "math/bits"

// Marks has a set bit for each row of a batch that passes a test. Its bits past the last row are clear.
type Marks []uint64

// Resized returns room for the marks of n rows, in the memory of m if that is enough. They are arbitrary.
func (m Marks) Resized(n int) Marks { return Resize(m, words(n)) }

// SetAll marks all of n rows.
func (m Marks) SetAll(n int) {
	for i := range m {
		m[i] = rowsInWord(i, n)
	}
}

// SetNulls marks, or else unmarks, the rows that are NULL among n.
func (m Marks) SetNulls(valid Bitmap, n int, marked bool) {
	if valid == nil {
		return
	}
	for i := range m {
		m[i] &= valid[i]
		if marked {
			m[i] |= ^valid[i] & rowsInWord(i, n)
		}
	}
}

// rowsInWord has a bit for each of n rows that lies in the given word.
func rowsInWord(word, n int) uint64 { return ^uint64(0) >> max(0, 64*(word+1)-n) }

// SetBools marks the values that are true.
func (m Marks) SetBools(values []bool) {
	for w := range m {
		var word uint64
		block := values[64*w : min(64*w+64, len(values))]
		for i := len(block) - 1; i >= 0; i-- {
			word = word<<1 + uint64(Bit(block[i]))
		}
		m[w] = word
	}
}

// SetRange marks the values from low to high, both included.
func (m Marks) SetRange(values []int64, low, high int64) {
	if low > high {
		clear(m)
		return
	}
	done := markRangeWide(m, values, low, high)
	for w := done; w < len(m); w++ {
		var word uint64
		block := values[64*w : min(64*w+64, len(values))]
		for i := len(block) - 1; i >= 0; i-- {
			word = word<<1 + uint64(Bit(uint64(block[i]-low) <= uint64(high-low)))
		}
		m[w] = word
	}
}

// Verdicts has a set bit for each entry of a dictionary that passes a test.
type Verdicts []uint32

// fewVerdicts is how many words of them fit a vector register.
const fewVerdicts = 8

// Of returns, in the memory of v, the verdicts on a dictionary of n entries of which those listed pass.
func (v Verdicts) Of(n int, passed []int32) Verdicts {
	v = Resize(v, max(fewVerdicts, (n+31)/32))
	clear(v)
	for _, entry := range passed {
		v[entry>>5] |= 1 << (entry & 31)
	}
	return v
}

// SetCodes marks the codes whose entries pass.
func (m Marks) SetCodes(codes []int32, verdicts Verdicts) {
	done := markCodesWide(m, codes, verdicts)
	for w := done; w < len(m); w++ {
		var word uint64
		block := codes[64*w : min(64*w+64, len(codes))]
		for i := len(block) - 1; i >= 0; i-- {
			word = word<<1 + uint64(verdicts[block[i]>>5]>>(block[i]&31)&1)
		}
		m[w] = word
	}
}

// IntBits is a set of integers, as a bit for each of Span values from Low on. One more bit follows them, which is clear.
type IntBits struct {
	Words []uint64
	Low   int64
	Span  uint64
}

// SetMembers marks the values that are in a set.
func (m Marks) SetMembers(values []int64, set IntBits) {
	done := markMembersWide(m, values, set)
	for w := done; w < len(m); w++ {
		var word uint64
		block := values[64*w : min(64*w+64, len(values))]
		for i := len(block) - 1; i >= 0; i-- {
			at := min(uint64(block[i]-set.Low), set.Span)
			word = word<<1 + set.Words[at>>6]>>(at&63)&1
		}
		m[w] = word
	}
}

// Rows lists the marked rows, in the memory of rows if that is enough.
func (m Marks) Rows(rows []int32) []int32 {
	rows = Resize(rows, 64*len(m))
	if n, done := listMarksWide(rows, m); done {
		return rows[:n]
	}
	n := 0
	for w, word := range m {
		for ; word != 0; word &= word - 1 {
			rows[n] = int32(64*w + bits.TrailingZeros64(word))
			n++
		}
	}
	return rows[:n]
}
