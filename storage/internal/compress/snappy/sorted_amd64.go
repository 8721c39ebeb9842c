//go:build !purego

package snappy

// A sorted column of eight-byte integers compresses to records of a literal, which is a value's new low byte, and copies
// of what was just written. A processor forwards a store to a load at once only if it holds all of it, so decodeWords
// takes a record at a time and stores whole words.

// wordForm is a shape of record. Its number is the first copy's kind, plus four times the kind that the fifth byte has.
type wordForm struct {
	mask, bits uint64 // the record's bytes must match
	counted    uint64 // selects the fifth byte's count of further words, if that is a tag
	words      uint64 // how many there are at least
}

var wordForms = func() (forms [16]wordForm) {
	for i := range forms {
		forms[i].bits = 1 // matches nothing
	}
	forms[1] = wordForm{0xff_00_ff, 0x0d_00_00, 0, 1}                            // seven bytes from nearby
	forms[2] = wordForm{0xff_ff_1f_00_ff, 0x00_08_1a_00_00, 0, 1}                // seven bytes and whole words from the last
	forms[5] = wordForm{0xff_ff_00_ff_00_ff, 0x08_11_00_0d_00_00, 0, 2}          // form 1, and one word more
	forms[9] = wordForm{0xff_ff_1f_00_ff_00_ff, 0x00_08_1e_00_0d_00_00, 0xe0, 2} // form 1, and some words more
	return forms
}()

//nolint:unused // the assembly uses them
const (
	sizesOfForms = 4<<(4*1) | 5<<(4*2) | 6<<(4*5) | 7<<(4*9) // in the input, four bits for each

	// The record of a column of unique keys is form 1 from the last word, with another literal after it.
	nextWordMask, nextWord = 0xff_ff_ff_00_ff, 0x00_08_0d_00_00
)

// decodeWords is decodeBlocks for such records. There must be a word before dst[d].
//
//go:noescape
func decodeWords(dst, src []byte, d, s int, forms *[16]wordForm) (newD, newS int)

// decodeSorted decodes for as long as the input mostly consists of them.
func (c *cursor) decodeSorted() bool {
	const (
		// Each other element costs some credit, and every four bytes of words earn one.
		missCost, bytesPerCredit = 16, 4
		firstCredit, maxCredit   = 32 * missCost, 256 * missCost
	)
	credit := firstCredit
	for credit > 0 && c.hasRoom() {
		start := c.out
		if c.out >= wordSize {
			c.out, c.in = decodeWords(c.dst, c.src, c.out, c.in, &wordForms)
		}
		credit = min(credit+(c.out-start)/bytesPerCredit, maxCredit) - missCost
		if c.hasRoom() && !c.decodeElement() {
			return false
		}
	}
	return true
}
