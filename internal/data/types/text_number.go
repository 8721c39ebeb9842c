package types

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"unsafe"
)

// borrow views text as a string, for a callee that does not keep it.
func borrow(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// trim drops spaces and control characters from both ends, as Java does.
func trim(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func cutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// lowerCase is for comparing with a small ASCII letter. It garbles other characters.
func lowerCase(c byte) byte { return c | ('a' - 'A') }

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// cutNumber splits "12.50e3" into "12", "50" and "e3".
func cutNumber(text []byte) (whole, fraction, rest []byte, ok bool) {
	whole, rest = cutDigits(text)
	if len(rest) > 0 && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	return whole, fraction, rest, len(whole)+len(fraction) > 0
}

// ParseInt reads a value of the integer type t. A fraction is dropped.
func ParseInt(t Type, text []byte) (int64, bool) {
	if n, ok := usualDigits(text); ok {
		return n, n>>(t.Bits()-1) == 0
	}
	text, negative := cutSign(trim(text))
	whole, _, rest, ok := cutNumber(text)
	if !ok || len(rest) > 0 {
		return 0, false
	}
	var size uint64
	for _, digit := range whole {
		if size > math.MaxInt64/10 {
			return 0, false
		}
		size = size*10 + uint64(digit-'0')
	}
	limit := uint64(1) << (t.Bits() - 1)
	if negative {
		return -int64(size), size <= limit
	}
	return int64(size), size < limit
}

// ParseFloat reads a FLOAT or DOUBLE, as t says, in Java's syntax.
func ParseFloat(t Type, text []byte) (float64, bool) {
	if f, ok := usualDouble(text); ok && t.Kind == KindDouble {
		return f, true
	}
	text = trim(text)
	unsigned, _ := cutSign(text)
	switch {
	case len(unsigned) == 0 || bytes.IndexByte(text, '_') >= 0:
		return 0, false
	case string(unsigned) == "NaN":
		return math.NaN(), true
	case !isDigit(unsigned[0]) && unsigned[0] != '.' && string(unsigned) != "Infinity":
		return 0, false
	}
	if suffix := lowerCase(text[len(text)-1]); suffix == 'd' || suffix == 'f' {
		text = text[:len(text)-1]
	}
	f, err := strconv.ParseFloat(borrow(text), floatBits(t))
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

func floatBits(t Type) int {
	if t.Kind == KindFloat {
		return 32
	}
	return 64
}

// ParseDecimal reads the unscaled value of the DECIMAL type t, rounding HALF_UP. Too many whole digits fail.
func ParseDecimal(t Type, text []byte) (Int128, bool) {
	text, negative := cutSign(trim(text))
	whole, fraction, rest, ok := cutNumber(text)
	exponent, hasExponent := parseExponent(rest)
	if !ok || len(rest) > 0 && !hasExponent {
		return Int128{}, false
	}
	var n Int128
	wanted := len(whole) + int(t.Scale) + exponent // how many digits lie left of the result's end
	for _, digits := range [2][]byte{whole, fraction} {
		for _, digit := range digits {
			switch {
			case wanted == 0 && digit >= '5': // the first digit that is dropped rounds
				n = n.Add(Widen(1))
			case wanted <= 0:
			case n.Hi == 0 && n.Lo < 1e18: // one more digit fits the low word
				n.Lo = n.Lo*10 + uint64(digit-'0')
			case n.Fits(MaxPrecision - 1):
				n = n.Mul(Widen(10)).Add(Widen(int64(digit - '0')))
			default:
				return Int128{}, false
			}
			wanted--
		}
	}
	n, ok = n.Rescale(0, max(wanted, 0))
	return n.NegIf(negative), ok && n.Fits(int(t.Precision))
}

func parseExponent(text []byte) (int, bool) {
	if len(text) == 0 || lowerCase(text[0]) != 'e' {
		return 0, false
	}
	exponent, err := strconv.ParseInt(borrow(text[1:]), 10, 32)
	return int(exponent), err == nil
}

// AppendFloat writes a FLOAT or DOUBLE, as t says, the way Java does: 3.0, 1.0E10, NaN.
func AppendFloat(dst []byte, t Type, f float64) []byte {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		return appendPlain(dst, t, f)
	default:
		return appendScientific(dst, t, f)
	}
}

func appendPlain(dst []byte, t Type, f float64) []byte {
	dst = strconv.AppendFloat(dst, f, 'f', -1, floatBits(t))
	if f == math.Trunc(f) {
		return append(dst, ".0"...)
	}
	return dst
}

func appendScientific(dst []byte, t Type, f float64) []byte {
	if _, wholeBits := math.Frexp(f); wholeBits > mantissaBits(t) && wholeBits < 64 {
		return appendLargeWhole(dst, int64(f), wholeBits-mantissaBits(t))
	}
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], f, 'e', -1, floatBits(t))
	if bytes.IndexByte(text, '.') < 0 { // Java never stops at one digit
		text = strconv.AppendFloat(buffer[:0], f, 'e', 1, floatBits(t))
	}
	split := bytes.IndexByte(text, 'e')
	exponent, _ := parseExponent(text[split:])
	dst = append(dst, text[:split]...)
	return appendExponent(dst, exponent)
}

func appendExponent(dst []byte, exponent int) []byte {
	return strconv.AppendInt(append(dst, 'E'), int64(exponent), 10)
}

const (
	floatMantissaBits  = 24
	doubleMantissaBits = 53
)

func mantissaBits(t Type) int {
	if t.Kind == KindFloat {
		return floatMantissaBits
	}
	return doubleMantissaBits
}

// appendLargeWhole writes a floating-point number whose last bits are missing. Java 8, on which Hive runs, does not look
// for its shortest form, but drops just the digits that those bits leave without meaning.
func appendLargeWhole(dst []byte, n int64, missingBits int) []byte {
	if n < 0 {
		dst = append(dst, '-')
		n = -n
	}
	uncertainty := int64(1) << missingBits / 4
	dropped := 0
	for NarrowPow10[dropped+1] <= uncertainty {
		dropped++
	}
	unit := uint64(NarrowPow10[dropped])
	var buffer [20]byte
	digits := strconv.AppendUint(buffer[:0], (uint64(n)+unit/2)/unit, 10)
	dst = append(dst, digits[0], '.', digits[1])
	dst = append(dst, bytes.TrimRight(digits[2:], "0")...)
	return appendExponent(dst, len(digits)-1+dropped)
}

// AppendDecimal writes an unscaled decimal with exactly scale digits after the point.
func AppendDecimal(dst []byte, x Int128, scale int) []byte {
	if x.Hi < 0 {
		dst = append(dst, '-')
		x = x.Neg()
	}
	var buffer [MaxPrecision + 2]byte // filled from its end
	at := len(buffer)
	for x.Hi != 0 {
		var low Int128
		x, low = quoRemPositive(x, widePow10[MaxNarrowPrecision])
		for range MaxNarrowPrecision {
			at--
			buffer[at] = byte('0' + low.Lo%10)
			low.Lo /= 10
		}
	}
	point := len(buffer) - scale
	for rest := x.Lo; rest != 0 || at >= point; rest /= 10 {
		at--
		buffer[at] = byte('0' + rest%10)
	}
	dst = append(dst, buffer[at:point]...)
	if scale == 0 {
		return dst
	}
	dst = append(dst, '.')
	return append(dst, buffer[point:]...)
}

// AppendShortDecimal is AppendDecimal without the zeros that end a fraction.
func AppendShortDecimal(dst []byte, x Int128, scale int) []byte {
	dst = AppendDecimal(dst, x, scale)
	if scale == 0 {
		return dst
	}
	return bytes.TrimSuffix(bytes.TrimRight(dst, "0"), []byte("."))
}
