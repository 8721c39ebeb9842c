package format

import (
	"math"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

// numberFormat is a pattern of Java's DecimalFormat.
type numberFormat struct {
	positive, negative affixes
	shift              int // of the point: 2 for a percentage

	groupSize                int
	minWhole, maxWhole       int // maxWhole counts only with an exponent
	minFraction, maxFraction int
	exponentDigits           int // 0 if there is no exponent
	alwaysShowsPoint         bool
}

// affixes is the text around the digits.
type affixes struct{ prefix, suffix string }

// maxFractionDigits is the most that DecimalFormat writes of a double.
const maxFractionDigits = 340

func formatWithDigits(r *fn.Row) {
	if r.Int(1) < 0 {
		r.Failf("cannot write %d digits", r.Int(1))
		return
	}
	count := int(min(r.Int(1), maxFractionDigits))
	formatNumber(r, &numberFormat{negative: affixes{prefix: "-"}, groupSize: 3, minWhole: 1, minFraction: count, maxFraction: count})
}

func formatNumber(r *fn.Row, f *numberFormat) { r.SetText(f.format(r.Args[0].Type, r.Value(0))) }

func (f *numberFormat) format(t types.Type, v types.Value) string {
	if math.IsNaN(v.Float) {
		return "\ufffd" // as in Java 8
	}
	around := f.positive
	if v.Num.Sign() < 0 || math.Signbit(v.Float) {
		around = f.negative
	}
	if t.IsFloating() {
		return around.prefix + f.formatDouble(math.Abs(v.Float)*math.Pow10(f.shift)) + around.suffix
	}
	size := parseDigits(fn.AsText(types.AppendDecimal(nil, v.Num.Abs(), int(t.Scale))))
	if !size.isZero() {
		size.point += f.shift
	}
	return around.prefix + f.layOut(size.round(f.keptDigits(size), halfEven)) + around.suffix
}

// keptDigits is how many significant digits of a number are written.
func (f *numberFormat) keptDigits(size digits) int {
	if f.exponentDigits > 0 {
		return f.maxWhole + f.maxFraction
	}
	return size.point + f.maxFraction
}

// formatDouble rounds the digits that a double prints as. Where those lie halfway, its binary value decides.
func (f *numberFormat) formatDouble(size float64) string {
	if math.IsInf(size, 0) {
		return "∞"
	}
	printed := digitsOfDouble(size)
	return f.layOut(printed.round(f.keptDigits(printed), func(kept string) bool { return tieRoundsUp(size, printed, kept) }))
}

// tieRoundsUp follows Java's DecimalFormat, which has two exceptions to rounding the binary value to even.
func tieRoundsUp(size float64, printed digits, kept string) bool {
	const (
		allDigits            = 767 // that a double can have
		smallestPrintedPlain = 1e-3
	)
	if size == math.Trunc(size) && size < math.MaxInt64 {
		return true
	}
	if kept == "" && size < smallestPrintedPlain {
		return false
	}
	exact := parseDigits(strconv.FormatFloat(size, 'e', allDigits, 64))
	return exact.text > printed.text || exact.text == printed.text && halfEven(kept)
}

func (f *numberFormat) layOut(size digits) string {
	if f.exponentDigits > 0 {
		return f.scientific(size)
	}
	whole := group(size.whole(f.minWhole), f.groupSize)
	fraction := size.fraction(max(f.minFraction, len(size.text)-size.point))
	if whole == "" && fraction == "" {
		whole = "0"
	}
	return f.join(whole, fraction)
}

func (f *numberFormat) join(whole, fraction string) string {
	if fraction == "" && !f.alwaysShowsPoint {
		return whole
	}
	return whole + "." + fraction
}

func (f *numberFormat) scientific(size digits) string {
	wholeDigits := f.wholeDigitsOf(size)
	total := max(len(size.text), f.minWhole+f.minFraction, wholeDigits)
	mantissa := f.join(size.slice(0, wholeDigits), size.slice(wholeDigits, total))
	exponent := size.point - wholeDigits
	switch {
	case size.isZero():
		return mantissa + "E" + padWithZeros("0", f.exponentDigits)
	case exponent < 0:
		return mantissa + "E-" + padWithZeros(strconv.Itoa(-exponent), f.exponentDigits)
	default:
		return mantissa + "E" + padWithZeros(strconv.Itoa(exponent), f.exponentDigits)
	}
}

// wholeDigitsOf says how many digits stand before the point. In a pattern such as ##0.#E0, which is the engineers'
// notation, that is what makes the exponent a multiple of three.
func (f *numberFormat) wholeDigitsOf(size digits) int {
	if f.maxWhole <= max(f.minWhole, 1) {
		return f.minWhole
	}
	if size.isZero() {
		return 1
	}
	_, rest := types.FloorDiv(int64(size.point-1), int64(f.maxWhole))
	return int(rest) + 1
}
