// Package codec holds the functions that turn bytes and numbers into text and back.
package codec

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/klauspost/compress/gzip"

	"github.com/minihive/minihive/internal/data/charset"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name: "hex",
		Doc:  "hex(a) writes an integer, or the bytes of a string or binary, in hexadecimal.",
		Scalar: fn.Overloads(
			fn.Takes(param.AnyInteger).Returns(types.String, inBase(16)),
			fn.Takes(param.Bytes).Returns(types.String, fn.EachRow(toHex))),
	}, {
		Name:   "unhex",
		Doc:    "unhex(s) is the binary that hexadecimal digits stand for, or NULL if s has others.",
		Scalar: fn.Takes(param.String).Returns(types.Binary, fn.EachRow(fromHex)),
	}, {
		Name:   "bin",
		Doc:    "bin(n) writes an integer in binary digits.",
		Scalar: fn.Takes(param.BigInt).Returns(types.String, inBase(2)),
	}, {
		Name:   "conv",
		Doc:    "conv(digits, from, to) converts a 64-bit number between bases from 2 to 36. It is unsigned unless to is negative.",
		Scalar: fn.Takes(param.String, param.Int, param.Int).Returns(types.String, fn.EachRow(convertBase)),
	}, {
		Name: "base64",
		Doc:  "base64(b) writes a binary in Base64.",
		Scalar: fn.Takes(param.Bytes).Returns(types.String, fn.EachRow(func(r *fn.Row) {
			r.SetBuffer(base64.StdEncoding.AppendEncode(r.Buffer(), r.Bytes(0)))
		})),
	}, {
		Name:   "unbase64",
		Doc:    "unbase64(s) is the binary that Base64 stands for. Characters that are no digits of it are skipped.",
		Scalar: fn.Takes(param.String).Returns(types.Binary, fn.MapText(decodeBase64)),
	}, {
		Name:   "encode",
		Doc:    "encode(s, charset) is a string's bytes in a character set such as UTF-16, windows-1252 or GBK. A character that the set lacks becomes ?.",
		Scalar: fn.Takes(param.String, param.String).Returns(types.Binary, recode((*charset.Codec).AppendEncoded)),
	}, {
		Name:   "decode",
		Doc:    "decode(b, charset) is the string that bytes stand for in a character set.",
		Scalar: fn.Takes(param.Bytes, param.String).Returns(types.String, recode((*charset.Codec).AppendDecoded)),
	}, {
		Name:   "deserialize",
		Doc:    "deserialize(message, format) unpacks a message of the metastore's log, whose format is 'gzip(json-2.0)' or 'json-0.2'.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.String, param.String).Returns(types.String, fn.EachRow(deserialize)),
	}, {
		Name:   "aes_encrypt",
		Doc:    "aes_encrypt(s, key) encrypts with AES in ECB mode, as Hive does. It is NULL unless the key has 16, 24 or 32 bytes.",
		Scalar: withAES(encryptBlocks),
	}, {
		Name:   "aes_decrypt",
		Doc:    "aes_decrypt(b, key) undoes aes_encrypt, giving a binary, or NULL if that fails.",
		Scalar: withAES(decryptBlocks),
	}}
}

func inBase(base int) fn.Code {
	return fn.EachRow(func(r *fn.Row) { r.SetText(strings.ToUpper(strconv.FormatUint(uint64(r.Int(0)), base))) })
}

func toHex(r *fn.Row) {
	const digits = "0123456789ABCDEF"
	if !r.Fits(int64(hex.EncodedLen(len(r.Bytes(0))))) {
		return
	}
	text := r.Buffer()
	for _, b := range r.Bytes(0) {
		text = append(text, digits[b>>4], digits[b&15])
	}
	r.SetBuffer(text)
}

func fromHex(r *fn.Row) {
	digits := r.Text(0)
	if len(digits)%2 == 1 {
		digits = "0" + digits
	}
	raw, err := hex.DecodeString(digits)
	r.SetTextOrNull(fn.AsText(raw), err == nil)
}

const baseDigits = "0123456789abcdefghijklmnopqrstuvwxyz"

func isBase(n int64) bool { return n >= 2 && n <= int64(len(baseDigits)) }

func convertBase(r *fn.Row) {
	from, to := r.Int(1), r.Int(2)
	signed := to < 0
	to = max(to, -to)
	if !isBase(from) || !isBase(to) || r.Text(0) == "" {
		r.SetNull()
		return
	}
	digits, negative := strings.CutPrefix(r.Text(0), "-")
	sign, size := applySign(leadingNumber(digits, uint64(from)), negative, signed)
	r.SetText(sign + strings.ToUpper(strconv.FormatUint(size, int(to))))
}

// applySign gives what Hive writes for a number that was read without its sign.
func applySign(n uint64, negative, signed bool) (sign string, size uint64) {
	hasTopBit := n > math.MaxInt64
	switch {
	case signed && hasTopBit:
		return "-", -n
	case signed && negative:
		return "-", n
	case negative && hasTopBit:
		return "", math.MaxUint64
	case negative:
		return "", -n
	default:
		return "", n
	}
}

// leadingNumber reads digits for as long as there are any. Too many give the largest number.
func leadingNumber(text string, base uint64) (n uint64) {
	for _, c := range text {
		digit := strings.IndexRune(baseDigits[:base], unicode.ToLower(c))
		if digit < 0 {
			break
		}
		lost, shifted := bits.Mul64(n, base)
		sum, carry := bits.Add64(shifted, uint64(digit), 0)
		if lost != 0 || carry != 0 {
			return math.MaxUint64
		}
		n = sum
	}
	return n
}

func decodeBase64(text string) string {
	text, _, _ = strings.Cut(text, "=")
	digits := strings.Map(base64Digit, text)
	if len(digits)%4 == 1 { // six bits make no byte
		digits = digits[:len(digits)-1]
	}
	raw, _ := base64.RawStdEncoding.DecodeString(digits)
	return fn.AsText(raw)
}

// base64Digit takes the digits of the alphabet for URLs too, and drops what is no digit.
func base64Digit(c rune) rune {
	switch {
	case c == '+' || c == '-':
		return '+'
	case c == '/' || c == '_':
		return '/'
	case c <= unicode.MaxASCII && chars.IsLetterOrDigit(c):
		return c
	default:
		return -1
	}
}

func recode(convert func(codec *charset.Codec, dst, src []byte) ([]byte, error)) fn.Code {
	return fn.WithPattern(1, charset.NewCodec, func(r *fn.Row, codec *charset.Codec) {
		converted, err := convert(codec, r.Buffer(), r.Bytes(0))
		if r.Check(err) {
			r.SetBuffer(converted)
		}
	})
}

func deserialize(r *fn.Row) {
	format := strings.ToLower(r.TextOr(1, ""))
	switch {
	case r.IsNull(0):
		r.SetNull()
	case format == "" || format == "json-0.2":
		r.SetText(r.Text(0))
	case format == "gzip(json-2.0)":
		gunzip(r, decodeBase64(r.Text(0)))
	default:
		r.Failf("knows no message format %q", format)
	}
}

func gunzip(r *fn.Row, packed string) {
	const step = 1 << 20
	reader, err := gzip.NewReader(strings.NewReader(packed))
	message := bytes.NewBuffer(r.Buffer())
	for err == nil && !r.Stopped() && r.Fits(int64(message.Len())) {
		_, err = io.CopyN(message, reader, step)
	}
	if errors.Is(err, io.EOF) || r.Check(err) {
		r.SetBuffer(message.Bytes())
	}
}
