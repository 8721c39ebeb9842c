package text

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/minihive/minihive/internal/data/charset"
)

// characterSet is a table's serialization.encoding. The zero value is UTF-8.
type characterSet struct {
	// perLine is one in which, as in Hive, the bytes are cut into lines and each is then converted.
	perLine encoding.Encoding
	// utf16 is the name of a form of UTF-16, in which a line's end cannot be found before the text is converted.
	utf16 string
}

// The forms of UTF-16.
const (
	utf16Marked = "UTF-16"
	utf16Big    = "UTF-16BE"
	utf16Little = "UTF-16LE"
)

func (c characterSet) isUTF8() bool { return c == characterSet{} }

// characterSetNamed takes a superset in place of ASCII and of GBK, so that no character is lost.
func characterSetNamed(name string) (characterSet, error) {
	if name == "" {
		return characterSet{}, nil
	}
	found, err := charset.Lookup(strings.TrimSpace(name))
	if err != nil {
		return characterSet{}, err
	}
	switch official, _ := ianaindex.IANA.Name(found); official {
	case "UTF-8", "US-ASCII":
		return characterSet{}, nil
	case utf16Marked, utf16Big, utf16Little:
		return characterSet{utf16: official}, nil
	case "GBK":
		return characterSet{perLine: simplifiedchinese.GB18030}, nil
	default:
		return characterSet{perLine: found}, nil
	}
}
