package fn

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
)

func maskFunctions() []*Function {
	return []*Function{{
		Name: "mask",
		Doc: "mask(a[, upper, lower, digit, other, number, day, month, year]) hides a string, an integer or a date. " +
			"By default capitals become X, small letters x, digits n, and an integer's digits 1; -1 keeps what was there.",
		Traits: SeesNulls,
		Scalar: masker(nil),
	}, {
		Name:   "mask_first_n",
		Doc:    "mask_first_n(a[, n, upper, ...]) is mask for the first n characters, by default 4.",
		Traits: SeesNulls,
		Scalar: masker(func(place, _, n int64) bool { return place < n }),
	}, {
		Name:   "mask_last_n",
		Doc:    "mask_last_n(a[, n, upper, ...]) is mask for the last n characters, by default 4.",
		Traits: SeesNulls,
		Scalar: masker(func(place, size, n int64) bool { return size-place <= n }),
	}, {
		Name:   "mask_show_first_n",
		Doc:    "mask_show_first_n(a[, n, upper, ...]) is mask for all but the first n characters, by default 4.",
		Traits: SeesNulls,
		Scalar: masker(func(place, _, n int64) bool { return place >= n }),
	}, {
		Name:   "mask_show_last_n",
		Doc:    "mask_show_last_n(a[, n, upper, ...]) is mask for all but the last n characters, by default 4.",
		Traits: SeesNulls,
		Scalar: masker(func(place, size, n int64) bool { return size-place > n }),
	}, {
		Name: "mask_hash",
		Doc:  "mask_hash(a) is the SHA-256 digest of a string, and NULL for other types.",
		Scalar: takes(aPrimitive).then(func(call Call) (*Scalar, error) {
			t := call.Args[0].Type
			if !t.IsText() {
				return call.gives(t, alwaysNull)
			}
			return call.gives(maskedType(t), eachRow(func(r *row) {
				sum := sha256.Sum256(types.AppendText(r.buffer(), t, r.value(0)))
				r.setBuffer(hex.AppendEncode(r.buffer(), sum[:]))
			}))
		}),
	}}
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

const unmasked = -1

// mask is what replaces each kind of character and each part of a date, in the order of the arguments.
type mask struct {
	count, upper, lower, digit, other, number, day, month, year int64

	hides func(place, size, count int64) bool // nil hides every place
}

func masker(hides func(place, size, count int64) bool) binder {
	return takes(aPrimitive).repeated(aPrimitive).then(func(call Call) (*Scalar, error) {
		m, t := &mask{4, 'X', 'x', 'n', unmasked, 1, 1, 0, 0, hides}, call.Args[0].Type
		if err := m.configure(call); err != nil {
			return nil, err
		}
		result := maskedType(t)
		return call.gives(result, eachRow(func(r *row) {
			switch {
			case !r.nullUnless(!r.isNull(0) && (t.IsText() || t.IsInteger() || t == types.Date)):
			case t.IsText():
				r.setBuffer(result.Clip(m.text(r.buffer(), types.Text(t, r.value(0)))))
			case t.IsInteger():
				r.setInt(t.Wrap(m.integer(r.int(0))))
			default:
				r.setInt(m.date(r.int(0)))
			}
		}))
	})
}

func (m *mask) configure(call Call) error {
	settings := []*int64{&m.count, &m.upper, &m.lower, &m.digit, &m.other, &m.number, &m.day, &m.month, &m.year}
	if m.hides == nil {
		settings, m.hides = settings[1:], func(_, _, _ int64) bool { return true }
	}
	for k, arg := range call.Args[1:min(len(call.Args), len(settings)+1)] {
		switch setting := settings[k]; {
		case arg.Constant == nil:
			return call.errorf("wants argument %d to be a constant", k+2)
		case !arg.Constant.Valid || arg.Type.IsText() && arg.Constant.Str == "":
		case arg.Type.IsText() && (setting == &m.upper || setting == &m.lower || setting == &m.digit || setting == &m.other):
			*setting = int64([]rune(arg.Constant.Str)[0])
		default:
			*setting = arg.cast(types.Int).Constant.Int()
		}
	}
	if m.number < 0 || m.number > 9 {
		m.number = 1
	}
	if m.day < unmasked || m.day == 0 || m.day > 31 {
		m.day = 1
	}
	if m.month < unmasked || m.month > 11 {
		m.month = 0
	}
	return nil
}

func (m *mask) text(dst []byte, text string) []byte {
	place, size := int64(0), countChars(text)
	for _, c := range text {
		replacement := m.other
		switch {
		case unicode.IsUpper(c):
			replacement = m.upper
		case unicode.IsLower(c):
			replacement = m.lower
		case unicode.IsDigit(c):
			replacement = m.digit
		}
		if replacement != unmasked && m.hides(place, size, m.count) {
			c = rune(replacement)
		}
		dst, place = utf8.AppendRune(dst, c), place+1
	}
	return dst
}

func (m *mask) integer(n int64) (masked int64) {
	digits := strconv.FormatUint(uint64(max(n, -n)), 10)
	for place, c := range digits {
		digit := int64(c - '0')
		if m.hides(int64(place), int64(len(digits)), m.count) {
			digit = m.number
		}
		masked = 10*masked + digit
	}
	return masked * int64(cmp.Or(cmp.Compare(n, 0), 1))
}

func (m *mask) date(days int64) int64 {
	year, month, day := types.CivilFromDays(days)
	if m.year != unmasked {
		year = int(min(max(m.year, 1), 9999))
	}
	if m.month != unmasked {
		month = int(m.month) + 1
	}
	if m.day != unmasked {
		day = int(m.day)
	}
	return types.DaysFromCivil(year, month, min(day, types.DaysInMonth(year, month)))
}
