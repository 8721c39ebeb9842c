package text

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/charset"
)

// lineConverter writes lines in a table's character set, each with its record delimiter.
type lineConverter struct {
	end   []byte
	codec *charset.Codec // for a set that is converted line by line
	// order is set for UTF-16. That is written row by row, as Hive does, if the rows get marks by which to find their ends.
	order byteOrder
	byRow bool

	ended, read []byte
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func newLineConverter(set characterSet, end string) *lineConverter {
	c := &lineConverter{end: []byte(end)}
	switch {
	case set.perLine != nil:
		c.codec = charset.CodecOf(set.perLine)
	case set.utf16 == utf16Little:
		c.order = binary.LittleEndian
	case set.utf16 != "":
		c.order = binary.BigEndian
		c.byRow = set.utf16 == utf16Marked && end == "\n"
	}
	return c
}

// splits reports whether a reader would find the line's end too early.
func (c *lineConverter) splits(line []byte) bool {
	if string(c.end) == "\n" { // the SerDe has checked that
		return false
	}
	c.ended = append(append(c.ended[:0], line...), c.end...)
	return bytes.Index(c.ended, c.end) < len(line)
}

// appendLine reports whether the character set holds all of the line.
func (c *lineConverter) appendLine(dst, line []byte, isFirst bool) (text []byte, isIntact bool) {
	switch {
	case c.codec != nil:
		return c.appendEncoded(dst, line)
	case c.order != nil:
		return c.appendUTF16(dst, line, isFirst)
	default:
		return append(append(dst, line...), c.end...), true
	}
}

func (c *lineConverter) appendEncoded(dst, line []byte) (text []byte, isIntact bool) {
	text, err := c.codec.AppendEncoded(dst, line)
	encoded := text[len(dst):]
	if err == nil {
		c.read, err = c.codec.AppendDecoded(c.read[:0], encoded)
	}
	isIntact = err == nil && bytes.Equal(c.read, line) && !c.splits(encoded)
	return append(text, c.end...), isIntact
}

func (c *lineConverter) appendUTF16(dst, line []byte, isFirst bool) (text []byte, isIntact bool) {
	if c.byRow || isFirst || bytes.HasPrefix(line, []byte(byteOrderMark)) && c.end[len(c.end)-1] == '\n' {
		dst = c.order.AppendUint16(dst, markUnit)
	}
	if !c.byRow {
		c.ended = append(append(c.ended[:0], line...), c.end...)
		return appendUTF16(dst, c.ended, c.order), utf8.Valid(line)
	}
	text = append(appendUTF16(dst, line, c.order), '\n')
	return text, utf8.Valid(line) && !hasFalseFeed(text[len(dst):])
}

// hasFalseFeed reports whether the decoder would take the start of a character, in a row and its line feed, for that feed.
func hasFalseFeed(row []byte) bool {
	decoder := utf16Decoder{feeds: beforeMark}
	for at := 0; at < len(row)-1; at += unitBytes {
		if row[at] == '\n' && decoder.isByteFeed(row[at:min(at+lookAhead, len(row))]) {
			return true
		}
	}
	return false
}
