package text

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// UTF-16 comes in two shapes. Most programs write all of a file in it, line ends too. Hive converts each row on its own, with
// a byte-order mark of its own if the table says UTF-16, and then adds a line feed of a single byte.

const (
	unitBytes  = 2
	markUnit   = 0xfeff
	bigMark    = "\xfe\xff"
	littleMark = "\xff\xfe"
	// lookAhead is how many bytes the decoder sees of what follows a character.
	lookAhead = 64
)

// utf16Decoder is a transform.Transformer for both shapes. It drops a byte-order mark at the start of any line.
type utf16Decoder struct {
	transform.NopResetter
	order   binary.ByteOrder
	feeds   byteFeeds
	midLine bool
}

// byteFeeds says when a byte 0x0A that starts a unit is Hive's line feed.
type byteFeeds uint8

const (
	never byteFeeds = iota
	always
	beforeMark // or at the end of the file
)

// newUTF16Decoder makes one for the file that starts with head, in a table that declares the given form.
func newUTF16Decoder(head []byte, form string) *utf16Decoder {
	switch {
	case bytes.HasPrefix(head, []byte(littleMark)):
		return &utf16Decoder{order: binary.LittleEndian}
	case bytes.HasPrefix(bytes.TrimLeft(head, "\n"), []byte(bigMark)):
		return &utf16Decoder{order: binary.BigEndian, feeds: beforeMark}
	}
	whole := utf16Decoder{order: binary.BigEndian}
	if form == utf16Little {
		whole.order = binary.LittleEndian
	}
	byRow := whole
	byRow.feeds = always
	// Without marks only the content can tell. Read in the wrong shape, separators and digits turn into other scripts.
	if byRow.countASCII(head) > whole.countASCII(head) {
		return &byRow
	}
	return &whole
}

func (d *utf16Decoder) countASCII(head []byte) (count int) {
	trial := *d
	text := make([]byte, utf8.UTFMax*len(head))
	n, _, _ := trial.Transform(text, head, true)
	for _, c := range text[:n] {
		switch {
		case c == 0 || c >= utf8.RuneSelf:
			count--
		case c != '\n':
			count++
		}
	}
	return count
}

func (d *utf16Decoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		if len(src)-read < lookAhead && !atEOF {
			return written, read, transform.ErrShortSrc
		}
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		char, size := d.next(src[read:min(read+lookAhead, len(src))])
		read += size
		if char != markUnit || d.midLine {
			written += utf8.EncodeRune(dst[written:], char)
		}
		d.midLine = char != '\n'
	}
	return written, read, nil
}

func (d *utf16Decoder) next(src []byte) (char rune, size int) {
	if src[0] == '\n' && d.isByteFeed(src) {
		return '\n', 1
	}
	if len(src) < unitBytes {
		return utf8.RuneError, len(src)
	}
	char = rune(d.order.Uint16(src))
	if utf16.IsSurrogate(char) && len(src) >= 2*unitBytes {
		if pair := utf16.DecodeRune(char, rune(d.order.Uint16(src[unitBytes:]))); pair != utf8.RuneError {
			return pair, 2 * unitBytes
		}
	}
	return char, unitBytes // half a pair is encoded as U+FFFD
}

func (d *utf16Decoder) isByteFeed(src []byte) bool {
	if d.feeds != beforeMark {
		return d.feeds == always
	}
	rest := bytes.TrimLeft(src, "\n") // Hive gives an empty row no mark
	return len(rest) == 0 || bytes.HasPrefix(rest, []byte(bigMark))
}

// appendUTF16 writes text as it is, but for a second mark where the decoder would drop one.
func appendUTF16(dst, text []byte, order binary.AppendByteOrder) []byte {
	var units [2]uint16
	afterFeed := false
	for _, char := range string(text) {
		if char == markUnit && afterFeed {
			dst = order.AppendUint16(dst, markUnit)
		}
		for _, unit := range utf16.AppendRune(units[:0], char) {
			dst = order.AppendUint16(dst, unit)
		}
		afterFeed = char == '\n'
	}
	return dst
}
