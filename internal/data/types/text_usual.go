package types

import "encoding/binary"

// The functions here read the usual spellings quickly, and decline all others. They agree with the general parsers.

// digitPairs checks eight bytes of text against a shape such as "0000-00-", in which each 0 stands for a digit. In the
// result, each byte has the number that the digit there makes with the next one.
func digitPairs(text []byte, shape string) (pairs uint64, ok bool) {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	wanted := binary.LittleEndian.Uint64([]byte(shape))
	isSeparator := (wanted ^ '0'*lowBits + 0x7f*lowBits) & highBits >> 7
	digits := binary.LittleEndian.Uint64(text) ^ wanted
	overflows := digits + (0x7f-9)*lowBits + 9*isSeparator
	return 10*digits + digits>>8, (digits|overflows)&highBits == 0
}

func pairAt(pairs uint64, place int) int { return int(uint8(pairs >> (8 * place))) }

const (
	dateLength      = len("yyyy-MM-dd")
	timestampLength = len("yyyy-MM-dd HH:mm:ss")
)

// usualDate reads yyyy-MM-dd from the start of text.
func usualDate(text []byte) (days int64, ok bool) {
	if len(text) < dateLength {
		return 0, false
	}
	century, hasCentury := digitPairs(text, "0000-00-")
	rest, hasRest := digitPairs(text[2:], "00-00-00")
	year := 100*pairAt(century, 0) + pairAt(rest, 0)
	month := pairAt(rest, 3)
	day := pairAt(rest, 6)
	if !hasCentury || !hasRest || !IsDate(year, month, day) {
		return 0, false
	}
	return DaysFromCivil(year, month, day), true
}

// usualTimestamp reads yyyy-MM-dd, perhaps with HH:mm:ss and then perhaps with a fraction.
func usualTimestamp(text []byte) (Int128, bool) {
	days, ok := usualDate(text)
	if !ok || len(text) < timestampLength {
		return Midnight(days), ok && len(text) == dateLength
	}
	clock, ok := digitPairs(text[dateLength+1:], "00:00:00")
	hour := pairAt(clock, 0)
	minute := pairAt(clock, 3)
	second := pairAt(clock, 6)
	ok = ok && (text[dateLength] == ' ' || text[dateLength] == 'T') && hour < 24 && minute < 60 && second < 60
	t := Int128{Hi: days*SecondsPerDay + int64(hour*SecondsPerHour+minute*SecondsPerMinute+second)}
	if !ok || len(text) == timestampLength {
		return t, ok
	}
	fraction := text[timestampLength+1:]
	n, ok := usualDigits(fraction)
	if !ok || text[timestampLength] != '.' || len(fraction) > fractionDigits {
		return t, false
	}
	t.Lo = uint64(n * NarrowPow10[fractionDigits-len(fraction)])
	return t, true
}

// withoutZ drops the Z that follows a time of day in ISO 8601.
func withoutZ(text []byte) []byte {
	if len(text) > timestampLength && text[len(text)-1] == 'Z' {
		return text[:len(text)-1]
	}
	return text
}

// usualDigits reads a text of 1 to 18 digits.
func usualDigits(text []byte) (n int64, ok bool) {
	if len(text) == 0 || len(text) > MaxNarrowPrecision {
		return 0, false
	}
	if len(text) >= 8 {
		pairs, ok := digitPairs(text, "00000000")
		if !ok {
			return 0, false
		}
		fours := pairs & 0x00ff00ff00ff00ff * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
		n = int64(fours * (10000<<32 + 1) >> 32)
		text = text[8:]
	}
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, true
}

// usualDouble reads digits with perhaps a point. With at most 15 of them, one division rounds as it should.
func usualDouble(text []byte) (float64, bool) {
	const exactDigits = 15
	text, negative := cutSign(text)
	if len(text) == 0 || len(text) > exactDigits {
		return 0, false
	}
	var n int64
	scale := 0
	for i, c := range text {
		switch {
		case isDigit(c):
			n = 10*n + int64(c-'0')
		case c == '.' && scale == 0 && i < len(text)-1:
			scale = len(text) - 1 - i
		default:
			return 0, false
		}
	}
	f := float64(n) / float64(NarrowPow10[scale])
	if negative {
		return -f, true
	}
	return f, true
}
