package fn

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
)

// directive is literal text, and then one conversion of Java's Formatter, unless verb is 0.
type directive struct {
	literal, flags        string
	arg, width, precision int // precision is -1 if none is given
	verb                  byte
}

var directiveSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([1-9]\d{0,3})\$)?([-+ 0,#]*)(\d{0,4})(?:\.(\d{1,3}))?([sSdxXofeEgGbBcn%])`)
})

func compilePrintf(format string) (directives []directive, err error) {
	for rest, next := format, 1; rest != ""; {
		d := directive{precision: -1}
		var found bool
		if d.literal, rest, found = strings.Cut(rest, "%"); !found {
			return append(directives, d), nil
		}
		parts := directiveSyntax().FindStringSubmatch(rest)
		if parts == nil {
			return nil, fmt.Errorf("minihive cannot honour the conversion at %q in the format %q", "%"+rest, format)
		}
		rest, d.flags, d.verb = rest[len(parts[0]):], parts[2], parts[5][0]
		d.arg, _ = strconv.Atoi(parts[1])
		if d.width, _ = strconv.Atoi(parts[3]); parts[4] != "" {
			d.precision, _ = strconv.Atoi(parts[4])
		}
		if d.arg == 0 && d.verb != '%' && d.verb != 'n' {
			d.arg, next = next, next+1
		}
		directives = append(directives, d)
	}
	return directives, nil
}

func printf(r *row, directives []directive) {
	result := r.buffer()
	for _, d := range directives {
		if result = append(result, d.literal...); d.verb == 0 {
			continue
		}
		if !r.has(d.arg) {
			r.fail("has no argument for a %%%c in its format", d.verb)
			return
		}
		text, ok := d.convert(r.args[d.arg].Type, r.value(d.arg))
		if !ok {
			r.fail("cannot write %s with %%%c", r.args[d.arg].Type, d.verb)
			return
		}
		if d.verb < 'a' {
			text = strings.ToUpper(text)
		}
		result = append(result, d.pad(text)...)
	}
	r.setBuffer(result)
	r.nullUnless(!r.isNull(0))
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

func (d directive) convert(t types.Type, v types.Value) (string, bool) {
	switch verb := d.verb | ' '; {
	case verb == '%':
		return "%", true
	case verb == 'n':
		return "\n", true
	case verb == 'b':
		return d.cut(strconv.FormatBool(v.Valid && (t != types.Boolean || v.Bool()))), true
	case !v.Valid:
		return d.cut("null"), true
	case verb == 's' && t.Kind == types.KindDecimal:
		return d.cut(string(types.AppendShortDecimal(nil, v.Num, int(t.Scale)))), true
	case verb == 's' && t == types.Binary:
		return d.cut(fmt.Sprintf("% x", v.Str)), true
	case verb == 's':
		return d.cut(types.Text(t, v)), true
	case verb == 'f' || verb == 'e' || verb == 'g':
		return d.decorate(d.real(t, v)), t.IsNumeric() && !t.IsInteger()
	case !t.IsInteger():
		return "", false
	case verb == 'd':
		return d.decorate(types.Text(t, v)), true
	case verb == 'c':
		return string(rune(v.Int())), true
	default:
		return fmt.Sprintf("%"+strings.Trim(d.flags, "-+ 0,")+string(verb), uint64(v.Int())&(1<<t.Bits()-1)), true
	}
}

func (d directive) cut(text string) string {
	if d.precision < 0 {
		return text
	}
	return text[:skipChars(text, int64(d.precision))]
}

// real rounds the digits that a number prints as, with halves away from zero.
func (d directive) real(t types.Type, v types.Value) string {
	if d.precision < 0 {
		d.precision = 6
	}
	if t == types.Float {
		t = types.Double
	}
	exact, finite := new(big.Rat).SetString(types.Text(t, v))
	switch {
	case !finite:
		return types.Text(t, v)
	case d.verb == 'f':
		return exact.FloatString(d.precision)
	case d.verb|' ' == 'e':
		return scientific(exact, d.precision)
	}
	fraction := max(d.precision, 1) - 1 // for %g, the precision counts all digits
	text := scientific(exact, fraction)
	if exponent, _ := strconv.Atoi(text[strings.IndexByte(text, 'e')+1:]); exponent >= -4 && exponent <= fraction {
		return exact.FloatString(fraction - exponent)
	}
	return text
}

// scientific adds a hair to the value, which turns a tie into a rounding away from zero.
func scientific(exact *big.Rat, digits int) string {
	f := new(big.Float).SetPrec(4096).SetRat(exact)
	return f.Add(f, new(big.Float).SetMantExp(f, -4000)).Text('e', digits)
}

// decorate adds the commas and the sign that the flags ask for.
func (d directive) decorate(number string) string {
	digits, negative := strings.CutPrefix(number, "-")
	if whole := len(digits) - len(strings.TrimLeft(digits, "0123456789")); d.has(",") {
		digits = groupDigits(digits[:whole], 3) + digits[whole:]
	}
	switch {
	case negative:
		return "-" + digits
	case d.has("+"):
		return "+" + digits
	case d.has(" "):
		return " " + digits
	default:
		return digits
	}
}

func (d directive) pad(text string) string {
	missing := max(d.width-int(countChars(text)), 0)
	switch digits := strings.TrimLeft(text, "+- "); {
	case d.has("-"):
		return text + strings.Repeat(" ", missing)
	case d.has("0") && text != "null":
		return text[:len(text)-len(digits)] + zeros(missing) + digits
	default:
		return strings.Repeat(" ", missing) + text
	}
}
