package system

import (
	"net/url"
	"strings"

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
	raw, err := url.QueryUnescape(r.Text(2))
	if err != nil {
		r.SetNull()
		return
	}
	text, err := codec.AppendDecoded(r.Buffer(), fn.AsBytes(raw))
	if r.Check(err) {
		r.SetBuffer(text)
	}
}
