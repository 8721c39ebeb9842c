package system

import (
	"math"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/charset"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func bindReflect(call fn.Call) (*fn.Scalar, error) {
	class, err := call.Constant(0)
	if err != nil {
		return nil, err
	}
	method, err := call.Constant(1)
	if err != nil {
		return nil, err
	}
	name := class.Str + "." + method.Str
	switch name {
	case "java.util.UUID.randomUUID":
		return fn.Takes(param.String, param.String).Returns(types.String, fn.EachRow(randomUUID))(call)
	case "java.net.URLEncoder.encode":
		return formCoder(encodeForm)(call)
	case "java.net.URLDecoder.decode":
		return formCoder(decodeForm)(call)
	default:
		return nil, diag.Errorf("%s needs a JVM to call %s", call.Name, name).
			Hint("minihive has only URLDecoder.decode, URLEncoder.encode and UUID.randomUUID")
	}
}

// formCoder binds a method of a text and, optionally, the name of a character set.
func formCoder(f func(*fn.Row, *charset.Codec)) fn.Binder {
	params := fn.Takes(param.String, param.String, param.String).Optional(param.String)
	return params.Returns(types.String, fn.WithPatternOr(3, "UTF-8", charset.NewCodec, f))
}

// encodeForm is java.net.URLEncoder, which differs from net/url in two characters.
func encodeForm(r *fn.Row, codec *charset.Codec) {
	raw, err := codec.AppendEncoded(nil, r.Bytes(2))
	if !r.Check(err) {
		return
	}
	escaped := strings.ReplaceAll(url.QueryEscape(fn.AsText(raw)), "~", "%7E")
	r.SetText(strings.ReplaceAll(escaped, "%2A", "*"))
}

func decodeForm(r *fn.Row, codec *charset.Codec) {
	raw, ok := appendUnescaped(r.Buffer(), r.Text(2))
	switch {
	case !ok:
		r.SetNull()
	case codec.IsUTF8() && utf8.Valid(raw):
		r.SetBuffer(raw)
	default:
		text, err := codec.AppendDecoded(nil, raw)
		if r.Check(err) {
			r.SetBuffer(text)
		}
	}
}

// appendUnescaped is url.QueryUnescape without its allocation.
func appendUnescaped(dst []byte, text string) ([]byte, bool) {
	dst = append(dst, text...)
	size := len(dst) - len(text)
	for at := 0; at < len(text); at++ {
		c := text[at]
		switch c {
		case '+':
			c = ' '
		case '%':
			if at+2 >= len(text) || hexValue(text[at+1])|hexValue(text[at+2]) > 15 {
				return dst, false
			}
			c = hexValue(text[at+1])<<4 | hexValue(text[at+2])
			at += 2
		}
		dst[size] = c
		size++
	}
	return dst[:size], true
}

// hexValue is over 15 for a byte that is no digit.
func hexValue(c byte) byte {
	switch lower := c | ('a' - 'A'); {
	case c >= '0' && c <= '9':
		return c - '0'
	case lower >= 'a' && lower <= 'f':
		return lower - 'a' + 10
	default:
		return math.MaxUint8
	}
}
