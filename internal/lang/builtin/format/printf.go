package format

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/hashing"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
)

// directive is literal text, and then one conversion of Java's Formatter, unless verb is 0.
type directive struct {
	literal          string
	arg              int // from 1; 0 for a conversion that takes none
	flags            string
	width, precision int
	verb             byte // in lower case
	upper            bool // it was a capital
	timePart         byte // the letter after a t
}

const noPrecision = -1

func bindPrintf(call fn.Call) (*fn.Scalar, error) {
	for k, arg := range call.Args {
		if arg.Type.Kind == types.KindDecimal { // as Hive passes it to Java
			call.Cast(k, types.Double)
		}
	}
	return call.Gives(types.String, fn.WithPattern(0, compilePrintf, printf))
}

// directiveSyntax has the groups: index, flags, width, precision, and conversion.
var directiveSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([1-9]\d{0,8})\$)?([-+ 0,#(<]*)(\d{0,9})(?:\.(\d{1,6}))?([bBhHsScCdoxXeEfgGaAn%]|[tT][` + timeParts + `])`)
})

func compilePrintf(format string) ([]directive, error) {
	const longestFormat = 1 << 20
	if len(format) > longestFormat {
		return nil, fmt.Errorf("a format can have at most %d bytes", longestFormat)
	}
	var directives []directive
	var ordinary, previous int // the last argument taken in turn, and the last taken at all
	for rest := format; rest != ""; {
		literal, after, found := strings.Cut(rest, "%")
		if !found {
			return append(directives, directive{literal: literal}), nil
		}
		groups := directiveSyntax().FindStringSubmatch(after)
		if groups == nil {
			return nil, fmt.Errorf("the format %.200q has no valid conversion at %.20q; write %%%% for the sign itself", format, "%"+after)
		}
		d := newDirective(literal, groups)
		switch {
		case d.verb == '%' || d.verb == 'n':
			d.arg = 0
		case d.has('<') && previous == 0:
			return nil, fmt.Errorf("the format %.200q has a < before any argument", format)
		case d.has('<'):
			d.arg = previous
		case d.arg == 0:
			ordinary++
			d.arg = ordinary
		}
		previous = cmp.Or(d.arg, previous)
		directives = append(directives, d)
		rest = after[len(groups[0]):]
	}
	return directives, nil
}

func newDirective(literal string, groups []string) directive {
	conversion := groups[5]
	d := directive{literal: literal, flags: groups[2], precision: noPrecision, verb: strings.ToLower(conversion)[0]}
	d.upper = d.verb != conversion[0]
	d.timePart = conversion[len(conversion)-1]
	d.arg, _ = strconv.Atoi(groups[1])
	d.width, _ = strconv.Atoi(groups[3])
	if groups[4] != "" {
		d.precision, _ = strconv.Atoi(groups[4])
	}
	return d
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func printf(r *fn.Row, directives []directive) {
	if r.IsNull(0) {
		r.SetNull()
		return
	}
	result := r.Buffer()
	for i := 0; i < len(directives) && !r.Stopped(); i++ {
		d := &directives[i]
		result = append(result, d.literal...)
		if d.verb != 0 && r.Fits(int64(len(result)+d.width)) {
			result = append(result, d.write(r)...)
		}
	}
	r.SetBuffer(result)
}

func (d *directive) write(r *fn.Row) string {
	if !r.Has(d.arg) {
		r.Failf("has no argument for a %%%c in its format", d.verb)
		return ""
	}
	t := r.Args[d.arg].Type
	text, ok := d.convert(r, t, r.Value(d.arg))
	if !ok {
		r.Failf("cannot write %s with %%%c", t, d.verb)
	}
	if d.upper {
		text = chars.ToUpper(text)
	}
	spaces := strings.Repeat(" ", max(d.width-int(chars.Count(text)), 0))
	if d.has('-') {
		return text + spaces
	}
	return spaces + text
}

// convert reports false if the conversion is not for values of that type.
func (d *directive) convert(r *fn.Row, t types.Type, v types.Value) (string, bool) {
	switch {
	case d.verb == '%':
		return "%", true
	case d.verb == 'n':
		return "\n", true
	case d.verb == 'b':
		return d.cut(strconv.FormatBool(v.Valid && (t != types.Boolean || v.Bool()))), true
	case !v.Valid:
		return d.cut("null"), true
	}
	switch d.verb {
	case 's':
		return d.cut(JavaString(t, v)), true
	case 'h':
		return d.cut(strconv.FormatUint(uint64(uint32(hashCode(t, v))), 16)), true
	case 'c':
		return string(rune(v.Int())), t.IsInteger()
	case 't':
		return writeTime(d.timePart, instantOf(t, v, r.Zone())), t.IsInteger() || t.IsTemporal()
	case 'd', 'o', 'x':
		if !t.IsInteger() {
			return "", false
		}
		return d.integer(t, v.Int()), true
	default:
		return d.real(v.Float), t.IsFloating()
	}
}

// cut shortens text to the precision.
func (d *directive) cut(text string) string {
	if d.precision == noPrecision {
		return text
	}
	return chars.First(text, int64(d.precision))
}

// hashCode is that of the Java object for a value, which for some types is not what Hive's hash gives.
func hashCode(t types.Type, v types.Value) (hash int32) {
	const ofTrue, ofFalse = 1231, 1237
	switch {
	case t == types.Boolean && v.Bool():
		return ofTrue
	case t == types.Boolean:
		return ofFalse
	case t.IsText():
		for _, unit := range chars.AppendUTF16(nil, v.Str) {
			hash = 31*hash + int32(unit)
		}
		return hash
	case t == types.Timestamp: // LocalDateTime's
		const lowYearBits = 1<<11 - 1
		year, month, day := types.CivilFromDays(v.Num.Days())
		nanos := v.Num.SecondOfDay()*types.NanosPerSecond + int64(v.Num.Lo)
		return int32(year&^lowYearBits^(year<<11+month<<6+day)) ^ hashing.Of(types.BigInt, types.IntValue(nanos))
	default:
		return hashing.Of(t, v)
	}
}
