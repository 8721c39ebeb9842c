// Package charset finds character sets by the names that Java knows them by.
package charset

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Lookup finds a character set by its IANA name or one of Java's aliases, in any case.
func Lookup(name string) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(ianaName(name))
	if err != nil || found == nil { // nil is a registered name whose tables the library lacks
		return nil, fmt.Errorf("minihive has no character set %q; use a name such as UTF-8, windows-1252 or GBK", name)
	}
	return found, nil
}

// javaNames maps Java's spellings, in capitals and without punctuation, to IANA's. One that ends in a dash is a prefix.
// Where the library has only a superset of a character set, that stands for it.
var javaNames = [...]struct{ java, iana string }{
	{"UTF", "UTF-"},
	{"ISO8859", "ISO-8859-"},
	{"ASCII", "US-ASCII"},
	{"USASCII", "US-ASCII"},
	{"LATIN1", "ISO-8859-1"},
	{"GB2312", "GBK"},
	{"EUCCN", "GBK"},
	{"WINDOWS936", "GBK"},
	{"EUCJP", "EUC-JP"},
	{"SJIS", "Shift_JIS"},
	{"SHIFTJIS", "Shift_JIS"},
	{"MS932", "Shift_JIS"},
	{"WINDOWS31J", "Shift_JIS"},
	{"EUCKR", "EUC-KR"},
	{"MS949", "EUC-KR"},
	{"WINDOWS949", "EUC-KR"},
	{"MS950", "Big5"},
	{"WINDOWS950", "Big5"},
	{"BIG5HKSCS", "Big5"},
	{"TIS620", "windows-874"},
	{"MS874", "windows-874"},
	{"KOI8", "KOI8-"},
	{"MACROMAN", "macintosh"},
	{"WINDOWS", "windows-"},
}

func ianaName(name string) string {
	bare := strings.ToUpper(strings.NewReplacer("-", "", "_", "", " ", "").Replace(name))
	if strings.HasPrefix(bare, "CP125") {
		return "windows-" + strings.TrimPrefix(bare, "CP")
	}
	for _, known := range javaNames {
		rest, found := strings.CutPrefix(bare, known.java)
		if found && (rest == "" || strings.HasSuffix(known.iana, "-")) {
			return known.iana + rest
		}
	}
	return name
}

// Codec converts whole values between UTF-8 and a character set. It serves one goroutine.
type Codec struct {
	encoder *encoding.Encoder
	decoder *encoding.Decoder
	isUTF8  bool
}

// NewCodec makes a Codec for the character set that Lookup finds.
func NewCodec(name string) (*Codec, error) {
	found, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	return CodecOf(found), nil
}

// CodecOf makes a Codec for a character set.
func CodecOf(set encoding.Encoding) *Codec {
	return &Codec{set.NewEncoder(), set.NewDecoder(), set == unicode.UTF8}
}

// IsUTF8 reports whether valid UTF-8 converts to itself.
func (c *Codec) IsUTF8() bool { return c.isUTF8 }

// AppendDecoded appends raw as UTF-8. Bytes that stand for no character become U+FFFD.
func (c *Codec) AppendDecoded(dst, raw []byte) ([]byte, error) {
	dst, _, err := transform.Append(c.decoder, dst, raw)
	return dst, err
}

// AppendEncoded appends text in the character set. As in Java, a character that the set lacks becomes a question mark.
func (c *Codec) AppendEncoded(dst, text []byte) ([]byte, error) {
	if len(text) == 0 { // which gets no byte-order mark
		return dst, nil
	}
	encoded, _, err := transform.Append(c.encoder, dst, text)
	if lacksCharacter(err) {
		encoded, _, err = transform.Append(c.encoder, dst, bytes.Map(c.substitute, text))
	}
	return encoded, err
}

// lacksCharacter recognises the library's error for a character outside the set, whose type it does not export.
func lacksCharacter(err error) bool {
	var repertoire interface{ Replacement() byte }
	return errors.As(err, &repertoire)
}

func (c *Codec) substitute(char rune) rune {
	if char < utf8.RuneSelf {
		return char
	}
	if _, err := c.encoder.String(string(char)); err != nil {
		return '?'
	}
	return char
}
