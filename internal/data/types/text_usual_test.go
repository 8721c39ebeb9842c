package types

import (
	"math"
	"math/rand/v2"
	"testing"
)

// mistype changes, drops or adds a few bytes, and makes some digits others.
func mistype(random *rand.Rand, sample string) []byte {
	const others = "0123456789012345-+:/.,; TZe\x00\xb0\xff"
	text := []byte(sample)
	for i, c := range text {
		if isDigit(c) && random.IntN(4) == 0 {
			text[i] = byte('0' + random.IntN(10))
		}
	}
	for range random.IntN(3) {
		text[random.IntN(len(text))] = others[random.IntN(len(others))]
	}
	return text[:len(text)-random.IntN(2)*random.IntN(len(text))]
}

// A space before a text keeps it from the quick parsers, and means nothing to the general ones.
func TestUsualSpellingsAgreeWithGeneralParsers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	type result struct {
		value Int128
		ok    bool
	}
	wide := func(value Int128, ok bool) result {
		if !ok {
			return result{}
		}
		return result{value, true}
	}
	narrow := func(n int64, ok bool) result { return wide(Widen(n), ok) }
	parseAll := func(text []byte) [7]result {
		f, isFloat := ParseFloat(Double, text)
		return [...]result{
			narrow(ParseDate(text)), wide(ParseTimestamp(text)), wide(ParseHiveTimestamp(text)), wide(CastTimestamp(text)),
			narrow(ParseInt(Int, text)), narrow(ParseInt(BigInt, text)), narrow(int64(math.Float64bits(f)), isFloat),
		}
	}
	samples := []string{"2024-02-29 23:59:59", "1900-02-28T10:20:30.1234567891", "2024-03-08T10:20:30.123Z", "0000-10-31", "-2147483648", "9223372036854775807", "-0.00", "1234.5678901234567"}
	for range 100_000 {
		text := mistype(random, samples[random.IntN(len(samples))])
		if got, want := parseAll(text), parseAll(append([]byte{' '}, text...)); got != want {
			t.Fatalf("%q gives %v, not %v", text, got, want)
		}
	}
}
