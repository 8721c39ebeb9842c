package snappy

// A block is a series of elements. The low two bits of an element's first byte, its tag, give its kind.
const (
	literal   = iota
	nearCopy  // has an offset of 11 bits
	usualCopy // 16 bits
	farCopy   // 32 bits
)

const (
	kindBits        = 2
	maxShortLiteral = 60 // a longer one has its length in up to four further bytes
	minNearLength   = 4
	nearLengthBits  = 3
)

// cursor is a decoder's place in its input and its output.
type cursor struct {
	dst, src []byte
	out, in  int
	literal  int // how many bytes of a literal did not fit one of the buffers
}

func (c *cursor) hasRoom() bool { return len(c.src)-c.in > Margin && len(c.dst)-c.out > Margin }

// decodeElements is decodeMost without assembly.
func (c *cursor) decodeElements() bool {
	for c.hasRoom() {
		if !c.decodeElement() {
			return false
		}
	}
	return true
}

// decodeElement decodes any one element, checking everything. Of a literal it takes what the buffers allow.
func (c *cursor) decodeElement() bool {
	length, offset, ok := c.readHeader()
	switch {
	case !ok:
		return false
	case offset == 0 && length <= wordSize && c.hasRoom():
		copyWord(c.dst[c.out:], c.src[c.in:])
		c.in += length
		c.out += length
		return true
	case offset == 0:
		c.literal = length
		c.copyLiteral()
		return true
	case offset > c.out || length > len(c.dst)-c.out:
		return false
	}
	from := c.out - offset
	end := c.out + length
	if offset >= wordSize && end+wordSize <= len(c.dst) {
		for at := c.out; at < end; at += wordSize {
			copyWord(c.dst[at:], c.dst[at-offset:])
		}
		c.out = end
	}
	for c.out < end {
		c.out += copy(c.dst[c.out:end], c.dst[from:c.out])
	}
	return true
}

const wordSize = 8

// copyWord is quicker than a call of copy. It may write past an element's end, where the next one will go.
func copyWord(dst, src []byte) { *(*[wordSize]byte)(dst) = [wordSize]byte(src) }

// readHeader returns an element's length, and how far back it copies from. That is 0 for a literal.
func (c *cursor) readHeader() (length, offset int, ok bool) {
	if c.literal > 0 {
		return 0, 0, false
	}
	tag := int(c.src[c.in])
	c.in++
	upper := tag >> kindBits
	length = upper + 1
	switch tag & (1<<kindBits - 1) {
	case literal:
		if length <= maxShortLiteral {
			return length, 0, true
		}
		length, ok = c.readNumber(length - maxShortLiteral)
		return length + 1, 0, ok
	case nearCopy:
		offset, ok = c.readNumber(1)
		offset |= upper >> nearLengthBits << 8
		length = upper&(1<<nearLengthBits-1) + minNearLength
	case usualCopy:
		offset, ok = c.readNumber(2)
	case farCopy:
		offset, ok = c.readNumber(4)
	}
	return length, offset, ok && offset > 0
}

// readNumber reads a little-endian number of so many bytes.
func (c *cursor) readNumber(size int) (number int, ok bool) {
	if size > len(c.src)-c.in {
		return 0, false
	}
	for i, b := range c.src[c.in : c.in+size] {
		number |= int(b) << (8 * i)
	}
	c.in += size
	return number, true
}

func (c *cursor) copyLiteral() {
	available := min(c.literal, len(c.src)-c.in)
	copied := copy(c.dst[c.out:], c.src[c.in:c.in+available])
	c.in += copied
	c.out += copied
	c.literal -= copied
}
