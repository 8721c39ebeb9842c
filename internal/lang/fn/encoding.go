package fn

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"encoding/hex"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
)

func encodingFunctions() []*Function {
	return []*Function{{
		Name: "hex",
		Doc:  "hex(a) writes an integer, or the bytes of a string or binary, in hexadecimal.",
		Scalar: overloads(
			takes(anInteger).returns(types.String, inBase(16)),
			takes(aBinary).returns(types.String, mapText(func(s string) string { return strings.ToUpper(hex.EncodeToString(asBytes(s))) }))),
	}, {
		Name: "unhex",
		Doc:  "unhex(s) is the binary that hexadecimal digits stand for, or NULL if s has others.",
		Scalar: takes(aString).returns(types.Binary, eachRow(func(r *row) {
			raw, err := hex.DecodeString("0"[:len(r.text(0))%2] + r.text(0))
			r.setTextOrNull(asText(raw), err == nil)
		})),
	}, {
		Name:   "bin",
		Doc:    "bin(n) writes an integer in binary digits.",
		Scalar: takes(aBigInt).returns(types.String, inBase(2)),
	}, {
		Name:   "conv",
		Doc:    "conv(digits, from, to) converts a 64-bit number between bases from 2 to 36. It is unsigned unless to is negative.",
		Scalar: takes(aString, anInt, anInt).returns(types.String, eachRow(convertBase)),
	}, {
		Name: "base64",
		Doc:  "base64(b) writes a binary in Base64.",
		Scalar: takes(aBinary).returns(types.String, eachRow(func(r *row) {
			r.setBuffer(base64.StdEncoding.AppendEncode(r.buffer(), r.bytes(0)))
		})),
	}, {
		Name:   "unbase64",
		Doc:    "unbase64(s) is the binary that Base64 stands for. Characters that are no digits of it are skipped.",
		Scalar: takes(aString).returns(types.Binary, mapText(decodeBase64)),
	}, {
		Name: "encode",
		Doc:  "encode(s, charset) is a string's bytes in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE or UTF-16LE.",
		Scalar: takes(aString, aString).returns(types.Binary, withPattern(1, findCharset, func(r *row, c charset) {
			r.setBuffer(c.encode(r.buffer(), r.text(0)))
		})),
	}, {
		Name: "decode",
		Doc:  "decode(b, charset) is the string that bytes stand for in one of encode's character sets.",
		Scalar: takes(aBinary, aString).returns(types.String, withPattern(1, findCharset, func(r *row, c charset) {
			r.setText(c.decode(r.bytes(0)))
		})),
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

func inBase(base int) code {
	return eachRow(func(r *row) { r.setText(strings.ToUpper(strconv.FormatUint(uint64(r.int(0)), base))) })
}

func convertBase(r *row) {
	from, to, signed := r.int(1), max(r.int(2), -r.int(2)), r.int(2) < 0
	if !r.nullUnless(from >= 2 && from <= 36 && to >= 2 && to <= 36 && r.text(0) != "") {
		return
	}
	digits, negative := strings.CutPrefix(r.text(0), "-")
	n, sign := leadingNumber(digits, uint64(from)), ""
	switch high := n > math.MaxInt64; {
	case signed && high:
		n, sign = -n, "-"
	case signed && negative:
		sign = "-"
	case negative && high:
		n = math.MaxUint64
	case negative:
		n = -n
	}
	r.setText(sign + strings.ToUpper(strconv.FormatUint(n, int(to))))
}

// leadingNumber reads digits for as long as there are any. Too many give the largest number.
func leadingNumber(text string, base uint64) (n uint64) {
	for _, c := range strings.ToLower(text) {
		digit := uint64(strings.IndexRune("0123456789abcdefghijklmnopqrstuvwxyz", c))
		if digit >= base {
			break
		}
		lost, shifted := bits.Mul64(n, base)
		if n = shifted + digit; lost != 0 || n < digit {
			return math.MaxUint64
		}
	}
	return n
}

func decodeBase64(text string) string {
	text, _, _ = strings.Cut(text, "=")
	digits := strings.Map(func(c rune) rune {
		if at := strings.IndexRune("+/-_", c); at >= 0 {
			return rune("+/+/"[at])
		}
		if c > 'z' || !isWordChar(c) {
			return -1
		}
		return c
	}, text)
	if len(digits)%4 == 1 { // six bits make no byte
		digits = digits[:len(digits)-1]
	}
	raw, _ := base64.RawStdEncoding.DecodeString(digits)
	return asText(raw)
}

func withAES(transform func(block cipher.Block, data []byte) ([]byte, bool)) binder {
	blockOrNil := func(key string) (cipher.Block, error) {
		block, _ := aes.NewCipher([]byte(key))
		return block, nil
	}
	return takes(aBinary, aBinary).returns(types.Binary, withPattern(1, blockOrNil, func(r *row, block cipher.Block) {
		if r.nullUnless(block != nil) {
			result, ok := transform(block, append(r.buffer(), r.bytes(0)...))
			r.setBuffer(result)
			r.nullUnless(ok)
		}
	}))
}

func encryptBlocks(block cipher.Block, data []byte) ([]byte, bool) {
	padding := aes.BlockSize - len(data)%aes.BlockSize
	data = append(data, bytes.Repeat([]byte{byte(padding)}, padding)...)
	for rest := data; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Encrypt(rest, rest)
	}
	return data, true
}

func decryptBlocks(block cipher.Block, data []byte) ([]byte, bool) {
	if len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return data, len(data) == 0
	}
	for rest := data; len(rest) > 0; rest = rest[aes.BlockSize:] {
		block.Decrypt(rest, rest)
	}
	padding := data[len(data)-1]
	plain, padded := bytes.CutSuffix(data, bytes.Repeat([]byte{padding}, int(padding)))
	return plain, padded && padding > 0 && padding <= aes.BlockSize
}
