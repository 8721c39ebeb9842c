package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

// digits is the size of a number in decimal: 0.text times 10^point. The text neither starts nor ends with a 0, so that of
// zero is empty.
type digits struct {
	text  string
	point int
}

// parseDigits reads an unsigned number such as 12.50 or 1.5E10.
func parseDigits(number string) digits {
	mantissa, exponentText, _ := strings.Cut(strings.ToUpper(number), "E")
	exponent, _ := strconv.Atoi(exponentText)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimLeft(whole+fraction, "0")
	if significant == "" {
		return digits{}
	}
	return digits{text: strings.TrimRight(significant, "0"), point: len(significant) - len(fraction) + exponent}
}

// digitsOfDouble returns those that a finite double prints as.
func digitsOfDouble(f float64) digits {
	return parseDigits(fn.AsText(types.AppendFloat(nil, types.Double, math.Abs(f))))
}

func (d digits) isZero() bool { return d.text == "" }

// A tieRule says whether a number that lies halfway rounds up, given the digits that stay.
type tieRule func(kept string) bool

func halfUp(string) bool { return true }

func halfEven(kept string) bool { return kept != "" && kept[len(kept)-1]%2 == 1 }

// round keeps that many significant digits, which may be none or fewer.
func (d digits) round(count int, tie tieRule) digits {
	if count >= len(d.text) {
		return d
	}
	if count < 0 {
		return digits{}
	}
	kept, dropped := d.text[:count], d.text[count:]
	if dropped > "5" || dropped == "5" && tie(kept) {
		return d.increment(kept)
	}
	if kept == "" {
		return digits{}
	}
	return digits{text: strings.TrimRight(kept, "0"), point: d.point}
}

// increment adds 1 to the last of the digits that are kept.
func (d digits) increment(kept string) digits {
	raised := []byte(strings.TrimRight(kept, "9"))
	if len(raised) == 0 {
		return digits{text: "1", point: d.point + 1}
	}
	raised[len(raised)-1]++
	return digits{text: string(raised), point: d.point}
}

// slice returns the digits at the places from `from` up to `to`, with zeros beyond both ends of the text.
func (d digits) slice(from, to int) string {
	text := make([]byte, 0, max(to-from, 0))
	for place := from; place < to; place++ {
		if place >= 0 && place < len(d.text) {
			text = append(text, d.text[place])
		} else {
			text = append(text, '0')
		}
	}
	return fn.AsText(text)
}

// whole returns the digits before the point, of which there are at least minDigits.
func (d digits) whole(minDigits int) string { return d.slice(min(0, d.point-minDigits), d.point) }

// fraction returns that many digits after the point.
func (d digits) fraction(count int) string { return d.slice(d.point, d.point+count) }

// group puts a comma between each size digits, counting from the right. A size of 0 puts none.
func group(whole string, size int) string {
	if size == 0 {
		return whole
	}
	var grouped strings.Builder
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%size == 0 {
			grouped.WriteByte(',')
		}
		grouped.WriteByte(whole[i])
	}
	return grouped.String()
}

func padWithZeros(number string, width int) string {
	return strings.Repeat("0", max(width-len(number), 0)) + number
}
