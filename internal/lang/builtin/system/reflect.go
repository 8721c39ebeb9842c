package system

import (
	"context"
	"math"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/charset"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// bindReflect leaves to a JVM all but the methods that scripts call most.
func bindReflect(call fn.Call) (*fn.Scalar, error) {
	var native fn.Binder
	switch constantText(call.Args[0]) + "." + constantText(call.Args[1]) {
	case "java.util.UUID.randomUUID":
		native = fn.Takes(param.String, param.String).Returns(types.String, fn.EachRow(randomUUID))
	case "java.net.URLEncoder.encode":
		native = formCoder(encodeForm)
	case "java.net.URLDecoder.decode":
		native = formCoder(decodeForm)
	default:
		if call.Context == nil || call.Context.Reflect == nil {
			return nil, call.Errorf("may not start a JVM here")
		}
		return call.Context.Reflect(call)
	}
	bound, err := native(call)
	if err != nil {
		return nil, err
	}
	return &fn.Scalar{Signature: bound.Signature, NewKernel: func() fn.Kernel { return skipsNulls{bound.NewKernel()} }}, nil
}

func constantText(arg fn.Arg) string {
	if arg.Constant == nil {
		return ""
	}
	return arg.Constant.Str
}

// skipsNulls gives NULL for a NULL argument, as Hive does for the exception that these methods then throw.
type skipsNulls struct{ fn.Kernel }

func (k skipsNulls) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	for _, arg := range args {
		arg.Flatten()
		out.AddNulls(arg)
	}
	return k.Kernel.Eval(ctx, args, out)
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
