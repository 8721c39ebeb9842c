// Package mask holds the functions that hide parts of a value.
package mask

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name: "mask",
		Doc: "mask(a[, upper, lower, digit, other, number, day, month, year]) hides a string, an integer or a date. " +
			"By default capitals become X, small letters x, digits n, and an integer's digits 1; -1 keeps what was there.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.Primitive).Repeated(param.Primitive).Then(bindMask),
	}, {
		Name:   "mask_first_n",
		Doc:    "mask_first_n(a[, n, upper, ...]) is mask for the first n characters, by default 4.",
		Traits: fn.SeesNulls,
		Scalar: partialMask(func(place, _, n int64) bool { return place < n }),
	}, {
		Name:   "mask_last_n",
		Doc:    "mask_last_n(a[, n, upper, ...]) is mask for the last n characters, by default 4.",
		Traits: fn.SeesNulls,
		Scalar: partialMask(func(place, size, n int64) bool { return size-place <= n }),
	}, {
		Name:   "mask_show_first_n",
		Doc:    "mask_show_first_n(a[, n, upper, ...]) is mask for all but the first n characters, by default 4.",
		Traits: fn.SeesNulls,
		Scalar: partialMask(func(place, _, n int64) bool { return place >= n }),
	}, {
		Name:   "mask_show_last_n",
		Doc:    "mask_show_last_n(a[, n, upper, ...]) is mask for all but the last n characters, by default 4.",
		Traits: fn.SeesNulls,
		Scalar: partialMask(func(place, size, n int64) bool { return size-place > n }),
	}, {
		Name:   "mask_hash",
		Doc:    "mask_hash(a) is the SHA-256 digest of a string, or SHA-512 if hive.masking.algo says so. It is NULL for other types.",
		Scalar: fn.Takes(param.Primitive).Then(bindMaskHash),
	}}
}

func bindMaskHash(call fn.Call) (*fn.Scalar, error) {
	t := call.Args[0].Type
	if !t.IsText() {
		return call.Gives(t, fn.AlwaysNull)
	}
	algorithm := strings.TrimSpace(conf.MaskingAlgorithm.Get(call.Settings()))
	usesSHA512 := strings.EqualFold(algorithm, "sha512")
	return call.Gives(maskedType(t), fn.EachRow(func(r *fn.Row) {
		text := types.AppendText(r.Buffer(), t, r.Value(0))
		if usesSHA512 {
			sum := sha512.Sum512(text)
			r.SetBuffer(hex.AppendEncode(text[:0], sum[:]))
		} else {
			sum := sha256.Sum256(text)
			r.SetBuffer(hex.AppendEncode(text[:0], sum[:]))
		}
	}))
}

// maskedType has no length of its own. As in Hive, the padding of a CHAR is masked too.
func maskedType(t types.Type) types.Type {
	switch t.Kind {
	case types.KindChar:
		return types.Char(types.MaxCharLength)
	case types.KindVarchar:
		return types.Varchar(types.MaxVarcharLength)
	default:
		return t
	}
}

// unmasked, in place of a replacement, keeps what was there.
const unmasked = -1

// A placeTest says whether to hide a place, from 0, in a value of size characters, given the function's argument n.
type placeTest func(place, size, n int64) bool

// mask is what replaces each kind of character, an integer's digits, and each part of a date.
type mask struct {
	upper, lower, digit, other int64
	number                     int64
	day, month, year           int64 // the month counts from 0

	hides placeTest
	n     int64
}

func newMask(hides placeTest) *mask {
	return &mask{upper: 'X', lower: 'x', digit: 'n', other: unmasked, number: 1, day: 1, hides: hides, n: 4}
}

// An option is what one argument sets.
type option struct {
	value       *int64
	isCharacter bool
}

// options lists them in the order of the arguments.
func (m *mask) options() []option {
	return []option{
		{&m.upper, true}, {&m.lower, true}, {&m.digit, true}, {&m.other, true},
		{&m.number, false}, {&m.day, false}, {&m.month, false}, {&m.year, false},
	}
}

func bindMask(call fn.Call) (*fn.Scalar, error) {
	m := newMask(func(_, _, _ int64) bool { return true })
	return m.bind(call, m.options())
}

// partialMask binds a function whose first option is n.
func partialMask(hides placeTest) fn.Binder {
	return fn.Takes(param.Primitive).Repeated(param.Primitive).Then(func(call fn.Call) (*fn.Scalar, error) {
		m := newMask(hides)
		return m.bind(call, append([]option{{&m.n, false}}, m.options()...))
	})
}

func (m *mask) bind(call fn.Call, options []option) (*fn.Scalar, error) {
	for k, arg := range call.Args[1:min(len(call.Args), len(options)+1)] {
		if arg.Constant == nil {
			return nil, call.Errorf("wants argument %d to be a constant", k+2)
		}
		options[k].set(arg.Type, *arg.Constant)
	}
	m.replaceInvalid()
	return call.Gives(maskedType(call.Args[0].Type), fn.EachRow(m.apply))
}

func (o option) set(t types.Type, given types.Value) {
	switch {
	case !given.Valid || t.IsText() && given.Str == "":
	case t.IsText() && o.isCharacter:
		first, _ := utf8.DecodeRuneInString(given.Str)
		*o.value = int64(first)
	default:
		*o.value = fn.CastValue(given, t, types.Int).Int()
	}
}

func (m *mask) replaceInvalid() {
	if m.number < 0 || m.number > 9 {
		m.number = 1
	}
	if m.day < unmasked || m.day == 0 || m.day > 31 {
		m.day = 1
	}
	if m.month < unmasked || m.month > 11 {
		m.month = 0
	}
}

func (m *mask) apply(r *fn.Row) {
	t := r.Args[0].Type
	switch {
	case r.IsNull(0):
		r.SetNull()
	case t.IsText():
		masked := m.text(r, types.Text(t, r.Value(0)))
		r.SetBuffer(r.Out.Type.Clip(masked))
	case t.IsInteger():
		r.SetInt(t.Wrap(m.integer(r.Int(0))))
	case t == types.Date:
		r.SetInt(m.date(r.Int(0)))
	default:
		r.SetNull()
	}
}

func (m *mask) text(r *fn.Row, text string) []byte {
	masked := r.Buffer()
	size := chars.Count(text)
	var place int64
	for _, c := range text {
		if r.Stopped() {
			break
		}
		if replacement := m.replacementOf(c); replacement != unmasked && m.hides(place, size, m.n) {
			c = rune(replacement)
		}
		masked = utf8.AppendRune(masked, c)
		place++
	}
	return masked
}

func (m *mask) replacementOf(c rune) int64 {
	switch {
	case unicode.IsUpper(c):
		return m.upper
	case unicode.IsLower(c):
		return m.lower
	case unicode.IsDigit(c):
		return m.digit
	default:
		return m.other
	}
}

func (m *mask) integer(n int64) (masked int64) {
	digits := strconv.FormatUint(decimal.Size(n), 10)
	for place, c := range digits {
		if m.hides(int64(place), int64(len(digits)), m.n) {
			masked = 10*masked + m.number
		} else {
			masked = 10*masked + int64(c-'0')
		}
	}
	if n < 0 {
		return -masked
	}
	return masked
}

func (m *mask) date(days int64) int64 {
	const lastYear = 9999
	year, month, day := types.CivilFromDays(days)
	if m.year != unmasked {
		year = int(min(max(m.year, 1), lastYear))
	}
	if m.month != unmasked {
		month = int(m.month) + 1
	}
	if m.day != unmasked {
		day = int(m.day)
	}
	return types.DaysFromCivil(year, month, min(day, types.DaysInMonth(year, month)))
}
