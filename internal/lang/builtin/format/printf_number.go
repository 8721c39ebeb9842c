package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

const defaultPrecision = 6

// signed puts the sign around a number as the flags ask, and with the flag 0 fills the width with zeros after the prefix.
func (d *directive) signed(negative bool, prefix, number string) string {
	sign := d.signOf(negative)
	if d.has('0') {
		number = padWithZeros(number, d.width-len(sign.prefix)-len(prefix)-len(sign.suffix))
	}
	return sign.prefix + prefix + number + sign.suffix
}

func (d *directive) signOf(negative bool) affixes {
	switch {
	case negative && d.has('('):
		return affixes{"(", ")"}
	case negative:
		return affixes{prefix: "-"}
	case d.has('+'):
		return affixes{prefix: "+"}
	case d.has(' '):
		return affixes{prefix: " "}
	default:
		return affixes{}
	}
}

func (d *directive) grouped(whole string) string {
	if d.has(',') {
		return group(whole, 3)
	}
	return whole
}

func (d *directive) integer(t types.Type, n int64) string {
	if d.verb == 'd' {
		return d.signed(n < 0, "", d.grouped(strconv.FormatUint(decimal.Size(n), 10)))
	}
	unsigned := uint64(n) & (1<<t.Bits() - 1)
	if d.verb == 'o' {
		return d.signed(false, d.alternate("0"), strconv.FormatUint(unsigned, 8))
	}
	return d.signed(false, d.alternate("0x"), strconv.FormatUint(unsigned, 16))
}

// alternate returns text under the flag #, and else nothing.
func (d *directive) alternate(text string) string {
	if d.has('#') {
		return text
	}
	return ""
}

// real rounds the digits that a number prints as, with halves away from zero.
func (d *directive) real(f float64) string {
	negative := math.Signbit(f)
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 0):
		sign := d.signOf(negative)
		return sign.prefix + "Infinity" + sign.suffix
	case d.verb == 'a':
		return d.signed(negative, "0x", d.hexadecimal(math.Abs(f)))
	}
	size := digitsOfDouble(f)
	precision := d.precision
	if precision == noPrecision {
		precision = defaultPrecision
	}
	switch d.verb {
	case 'f':
		return d.signed(negative, "", d.fixed(size, precision))
	case 'e':
		return d.signed(negative, "", d.scientific(size, precision))
	default:
		return d.signed(negative, "", d.general(size, max(precision, 1)))
	}
}

func (d *directive) withFraction(whole, fraction string) string {
	if fraction == "" {
		return whole + d.alternate(".")
	}
	return whole + "." + fraction
}

func (d *directive) fixed(size digits, fraction int) string {
	size = size.round(size.point+fraction, halfUp)
	return d.withFraction(d.grouped(size.whole(1)), size.fraction(fraction))
}

// exponent is that of a number which is written with one digit before the point.
func (d digits) exponent() int {
	if d.isZero() {
		return 0
	}
	return d.point - 1
}

func (d *directive) scientific(size digits, fraction int) string {
	size = size.round(1+fraction, halfUp)
	return d.withFraction(size.slice(0, 1), size.slice(1, 1+fraction)) + fmt.Sprintf("e%+03d", size.exponent())
}

// general writes that many significant digits, with an exponent only for a number that is very small or too large.
func (d *directive) general(size digits, significant int) string {
	const leastPlainExponent = -4
	size = size.round(significant, halfUp)
	if size.exponent() < leastPlainExponent || size.exponent() >= significant {
		return d.scientific(size, significant-1)
	}
	return d.fixed(size, significant-1-size.exponent())
}

// hexadecimal writes the size of a double as 1.8p3.
func (d *directive) hexadecimal(size float64) string {
	const (
		fractionDigits = 13
		leastExponent  = -1022
	)
	precision := d.precision
	if precision == 0 {
		precision = 1
	}
	rounds := precision != noPrecision && precision < fractionDigits
	mantissa, exponentText, _ := strings.Cut(strconv.FormatFloat(size, 'x', precision, 64), "p")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(mantissa, "0x"), ".")
	exponent, _ := strconv.Atoi(exponentText)
	if exponent < leastExponent && !rounds { // Java shows the bits as they are stored
		fraction = strings.TrimRight(fmt.Sprintf("%0*x", fractionDigits, math.Float64bits(size)), "0")
		whole = "0"
		exponent = leastExponent
	}
	fraction += strings.Repeat("0", max(max(precision, 1)-len(fraction), 0))
	return whole + "." + fraction + "p" + strconv.Itoa(exponent)
}
