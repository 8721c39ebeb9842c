package fn

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
)

func formatFunctions() []*Function {
	return []*Function{{
		Name: "format_number",
		Doc:  "format_number(a, digits) writes a number like 1,234.50. In place of digits it takes a Java pattern, such as '#,##0.0#'.",
		Scalar: overloads(
			takes(aNumber, anInteger).returns(types.String, eachRow(formatWithDigits)),
			takes(aNumber, aString).returns(types.String, withPattern(1, compileNumberFormat, func(r *row, f numberFormat) {
				r.setText(f.format(r.args[0].Type, r.value(0)))
			}))),
	}, {
		Name:   "printf",
		Doc:    "printf(format, a, ...) writes values by a Java format, with the conversions s, d, x, o, f, e, g, b, c, n and %.",
		Traits: SeesNulls,
		Scalar: takes(aString).repeated(aPrimitive).returns(types.String, withPattern(0, compilePrintf, printf)),
	}, {
		Name:   "cast_format",
		Doc:    "CAST(a AS type FORMAT pattern) converts between times and strings by an SQL pattern, such as 'YYYY-MM-DD HH24:MI:SS'.",
		Traits: SeesNulls,
		Scalar: takes(aPrimitive, aString, aPrimitive).then(bindCastFormat),
	}}
}

// numberFormat is a pattern of Java's DecimalFormat.
type numberFormat struct {
	prefix, suffix                            string
	group, minWhole, minFraction, maxFraction int
	percent                                   bool
}

const maxFractionDigits = 340

func formatWithDigits(r *row) {
	if r.int(1) < 0 {
		r.fail("cannot write %d digits", r.int(1))
		return
	}
	digits := int(min(r.int(1), maxFractionDigits))
	r.setText(numberFormat{group: 3, minWhole: 1, minFraction: digits, maxFraction: digits}.format(r.args[0].Type, r.value(0)))
}

func compileNumberFormat(pattern string) (numberFormat, error) {
	const marks = "#0,."
	start, end := max(strings.IndexAny(pattern, marks), 0), strings.LastIndexAny(pattern, marks)+1
	whole, fraction, _ := strings.Cut(pattern[start:end], ".")
	if end == 0 || strings.Trim(whole, "#0,") != "" || strings.Trim(fraction, "#0") != "" || strings.ContainsAny(pattern, ";'‰¤") {
		return numberFormat{}, fmt.Errorf("minihive cannot honour the number pattern %q; use # 0 , . and text around them", pattern)
	}
	f := numberFormat{
		prefix: pattern[:start], suffix: pattern[end:], percent: strings.Contains(pattern, "%"),
		minWhole: strings.Count(whole, "0"), minFraction: strings.Count(fraction, "0"), maxFraction: len(fraction),
	}
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		f.group = len(whole) - comma - 1
	}
	if !strings.Contains(pattern[start:end], "0") && fraction != "" { // the # next to the point then counts as a 0
		f.minWhole = min(len(whole), 1)
		f.minFraction = 1 - f.minWhole
	}
	return f, nil
}

func (f numberFormat) format(t types.Type, v types.Value) string {
	sign := ""
	if v.Num.Sign() < 0 || math.Signbit(v.Float) {
		sign = "-"
	}
	switch {
	case math.IsNaN(v.Float):
		return "\ufffd"
	case math.IsInf(v.Float, 0):
		return sign + f.prefix + "∞" + f.suffix
	}
	whole, fraction, _ := strings.Cut(f.digits(t, v), ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if fraction += zeros(f.minFraction - len(fraction)); fraction != "" {
		fraction = "." + fraction
	}
	text := groupDigits(zeros(f.minWhole-len(whole))+whole, f.group) + fraction
	return sign + f.prefix + cmp.Or(text, "0") + f.suffix
}

// digits writes the size of v, rounded half to even.
func (f numberFormat) digits(t types.Type, v types.Value) string {
	if t.IsFloating() {
		size := math.Abs(v.Float)
		if f.percent {
			size *= 100
		}
		return fixedDigits(size, f.maxFraction)
	}
	scale := int(t.Scale)
	if f.percent {
		scale -= 2
	}
	kept := min(scale, f.maxFraction)
	size := halfEven.drop(v.Num.Abs(), scale-kept)
	return string(types.AppendDecimal(nil, size, max(kept, 0))) + zeros(-kept)
}

// fixedDigits rounds the binary value of f, but never shows more digits than it prints with.
func fixedDigits(f float64, digits int) string {
	if f >= 1<<53 {
		if whole, ok := decimalOfFloat(f, types.Double, types.Decimal(types.MaxPrecision, 0)); ok {
			return string(types.AppendDecimal(nil, whole, 0))
		}
	}
	shortest := strconv.FormatFloat(f, 'f', -1, 64)
	if _, fraction, _ := strings.Cut(shortest, "."); len(fraction) <= digits {
		return shortest
	}
	return strconv.FormatFloat(f, 'f', digits, 64)
}

func zeros(n int) string { return strings.Repeat("0", max(n, 0)) }

// groupDigits puts a comma between each size digits, counting from the right.
func groupDigits(digits string, size int) string {
	for at := len(digits) - size; size > 0 && at > 0; at -= size {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
