package fn

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// charset is one of the character sets that every Java has. The zero charset is UTF-8.
type charset struct {
	lastChar      rune // of a set with one byte a character
	utf16, little bool
	marked        bool // a byte-order mark comes first
}

func findCharset(name string) (charset, error) {
	switch strings.ToUpper(strings.NewReplacer("-", "", "_", "").Replace(name)) {
	case "UTF8":
		return charset{}, nil
	case "USASCII", "ASCII":
		return charset{lastChar: unicode.MaxASCII}, nil
	case "ISO88591", "LATIN1":
		return charset{lastChar: unicode.MaxLatin1}, nil
	case "UTF16":
		return charset{utf16: true, marked: true}, nil
	case "UTF16BE":
		return charset{utf16: true}, nil
	case "UTF16LE":
		return charset{utf16: true, little: true}, nil
	default:
		return charset{}, fmt.Errorf("the character set %q is none of US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE and UTF-16LE", name)
	}
}

func (c charset) encode(dst []byte, text string) []byte {
	if c.marked && text != "" {
		text = "\ufeff" + text
	}
	for _, char := range text {
		switch {
		case c.utf16:
			for _, unit := range utf16.AppendRune(nil, char) {
				dst = binary.BigEndian.AppendUint16(dst, c.swap(unit))
			}
		case c.lastChar == 0:
			dst = utf8.AppendRune(dst, char)
		case char > c.lastChar:
			dst = append(dst, '?')
		default:
			dst = append(dst, byte(char))
		}
	}
	return dst
}

func (c charset) swap(unit uint16) uint16 {
	if c.little {
		return unit<<8 | unit>>8
	}
	return unit
}

func (c charset) decode(raw []byte) string {
	if c.utf16 {
		return c.decodeUTF16(raw)
	}
	if c.lastChar == 0 {
		return string(bytes.Runes(raw))
	}
	chars := make([]rune, len(raw))
	for at, b := range raw {
		if chars[at] = rune(b); chars[at] > c.lastChar {
			chars[at] = utf8.RuneError
		}
	}
	return string(chars)
}

func (c charset) decodeUTF16(raw []byte) string {
	if c.marked {
		if raw, c.little = bytes.CutPrefix(raw, []byte{0xff, 0xfe}); !c.little {
			raw = bytes.TrimPrefix(raw, []byte{0xfe, 0xff})
		}
	}
	var units []uint16
	for ; len(raw) >= 2; raw = raw[2:] {
		units = append(units, c.swap(binary.BigEndian.Uint16(raw)))
	}
	return string(utf16.Decode(units)) + strings.Repeat(string(utf8.RuneError), len(raw))
}
