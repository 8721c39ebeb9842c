package fn

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func stringFunctions() []*Function {
	return []*Function{{
		Name:    "substr",
		ID:      Substr,
		Aliases: []string{"substring", "mid"},
		Doc:     "substr(s, start[, length]) is a part of a string or binary. It counts from 1, or from the end if start is negative.",
		Scalar:  takes(aBinary, anInt).optional(anInt).then(bindSubstring),
	}, {
		Name:   "substring_index",
		Doc:    "substring_index(s, delimiter, n) is s up to its nth delimiter or, if n is negative, after the -nth from its end.",
		Scalar: takes(aString, aString, anInt).returns(types.String, eachRow(substringIndex)),
	}, {
		Name:   "concat",
		ID:     Concat,
		Doc:    "concat(a, b, ...) joins strings or binaries, and is NULL if any is. `a || b` is the same.",
		Scalar: takes().repeated(aBinary).then(func(call Call) (*Scalar, error) { return call.gives(concatType(call), eachRow(concat)) }),
	}, {
		Name:   "concat_ws",
		ID:     ConcatWs,
		Doc:    "concat_ws(separator, a, ...) joins strings and arrays of strings with a separator, leaving out NULLs.",
		Traits: SeesNulls,
		Scalar: takes(aString, stringsOrArray).repeated(stringsOrArray).returns(types.String, eachRow(concatSeparated)),
	}, {
		Name:    "upper",
		ID:      Upper,
		Aliases: []string{"ucase"},
		Doc:     "upper(s) is s in capitals.",
		Scalar:  changeCase('a', 'z', func(s string) string { return strings.ToUpper(strings.ReplaceAll(s, "ß", "SS")) }),
	}, {
		Name:    "lower",
		ID:      Lower,
		Aliases: []string{"lcase"},
		Doc:     "lower(s) is s in small letters.",
		Scalar:  changeCase('A', 'Z', strings.ToLower),
	}, {
		Name:   "initcap",
		Doc:    "initcap(s) is s with a capital after each white space, and small letters elsewhere.",
		Scalar: takes(aString).returns(types.String, eachRow(capitalize)),
	}, {
		Name:   "trim",
		ID:     Trim,
		Doc:    "trim(s[, characters]) is s without the given characters, or spaces, at either end.",
		Scalar: trimmer(strings.Trim),
	}, {
		Name:   "ltrim",
		ID:     Ltrim,
		Doc:    "ltrim(s[, characters]) is s without the given characters, or spaces, at its start.",
		Scalar: trimmer(strings.TrimLeft),
	}, {
		Name:   "rtrim",
		ID:     Rtrim,
		Doc:    "rtrim(s[, characters]) is s without the given characters, or spaces, at its end.",
		Scalar: trimmer(strings.TrimRight),
	}, {
		Name:   "lpad",
		Doc:    "lpad(s, length, pad) is s cut to a length, or filled up to it on the left. It is NULL if pad is needed but empty.",
		Scalar: padder(true),
	}, {
		Name:   "rpad",
		Doc:    "rpad(s, length, pad) is s cut to a length, or filled up to it on the right. It is NULL if pad is needed but empty.",
		Scalar: padder(false),
	}, {
		Name:   "repeat",
		ID:     Repeat,
		Doc:    "repeat(s, n) is s written n times.",
		Scalar: takes(aString, anInt).returns(types.String, eachRow(func(r *row) { repeat(r, r.text(0), r.int(1)) })),
	}, {
		Name:   "space",
		Doc:    "space(n) is n spaces.",
		Scalar: takes(anInt).returns(types.String, eachRow(func(r *row) { repeat(r, " ", r.int(0)) })),
	}, {
		Name: "reverse",
		ID:   Reverse,
		Doc:  "reverse(s) is the characters of s from last to first.",
		Scalar: takes(aString).returns(types.String, mapText(func(s string) string {
			chars := []rune(s)
			slices.Reverse(chars)
			return string(chars)
		})),
	}, {
		Name: "replace",
		ID:   Replace,
		Doc:  "replace(s, old, new) is s with every old replaced by new.",
		Scalar: takes(aString, aString, aString).returns(types.String, eachRow(func(r *row) {
			r.setText(strings.Replace(r.text(0), r.text(1), r.text(2), -len(r.text(1))))
		})),
	}, {
		Name:   "translate",
		Doc:    "translate(s, from, to) replaces each character of from by the one at its place in to, or by nothing.",
		Scalar: takes(aString, aString, aString).returns(types.String, eachRow(translate)),
	}, {
		Name:   "quote",
		Doc:    "quote(s) is s in single quotes, with a backslash before each one inside.",
		Scalar: takes(aString).returns(types.String, mapText(func(s string) string { return "'" + strings.ReplaceAll(s, "'", `\'`) + "'" })),
	}, {
		Name: "chr",
		Doc:  "chr(n) is the character whose code is n % 256, or empty if n is negative.",
		Scalar: takes(aBigInt).returns(types.String, eachRow(func(r *row) {
			if r.int(0) >= 0 {
				r.setText(string(rune(r.int(0) % 256)))
			}
		})),
	}, {
		Name:   "elt",
		Doc:    "elt(n, a, b, ...) is the nth of the strings after n, or NULL if there is none.",
		Traits: SeesNulls,
		Scalar: takes(anInt, aString).repeated(aString).returns(types.String, eachRow(func(r *row) {
			if n := int(r.intOr(0, 0)); r.nullUnless(n > 0 && r.has(n) && !r.isNull(n)) {
				r.setText(r.text(n))
			}
		})),
	}}
}

var stringsOrArray = param{
	wants:   "a string or an array of strings",
	accepts: func(t types.Type) bool { return isPrimitive(t) || isArrayOfText(t) },
	to:      types.String,
	keeps:   isArrayOfText,
}

func isArrayOfText(t types.Type) bool { return t.Kind == types.KindArray && t.Element().IsText() }

// concatType keeps the kind that all arguments share, so that CHARs stay padded.
func concatType(call Call) types.Type {
	binaries, chars, bounded, length := 0, 0, 0, 0
	for _, arg := range call.Args {
		length += int(arg.Type.Length)
		switch arg.Type.Kind {
		case types.KindBinary:
			binaries++
		case types.KindChar:
			chars, bounded = chars+1, bounded+1
		case types.KindVarchar:
			bounded++
		}
	}
	switch all := max(len(call.Args), 1); {
	case binaries == all:
		return types.Binary
	case chars == all && length <= types.MaxCharLength:
		return types.Char(length)
	case chars < all && bounded == all && length <= types.MaxVarcharLength:
		return types.Varchar(length)
	default:
		return types.String
	}
}

func concat(r *row) {
	joined := r.buffer()
	for k := range r.args {
		joined = append(joined, r.bytes(k)...)
	}
	r.setBuffer(joined)
}

func concatSeparated(r *row) {
	if !r.nullUnless(!r.isNull(0)) {
		return
	}
	joined, separator := r.buffer(), r.bytes(0)
	for k := 1; k < len(r.args); k++ {
		switch {
		case r.isNull(k):
		case r.args[k].Layout() == types.Views:
			joined = append(append(joined, r.bytes(k)...), separator...)
		default:
			elements := r.args[k].Child(0)
			texts := elements.Strings()
			for at := range rowsOf(r.span(k)) {
				if !elements.IsNull(at) {
					joined = append(append(joined, texts.At(at)...), separator...)
				}
			}
		}
	}
	r.setBuffer(bytes.TrimSuffix(joined, separator))
}

// changeCase flips the case of the ASCII letters from first to last, and leaves other strings to general.
func changeCase(first, last byte, general func(string) string) binder {
	return takes(aString).then(func(call Call) (*Scalar, error) {
		return call.gives(call.Args[0].Type, eachRow(func(r *row) {
			changed := append(r.buffer(), r.bytes(0)...)
			for at, c := range changed {
				if c >= utf8.RuneSelf {
					r.setBytes(r.out.Type.Clip([]byte(general(r.text(0)))))
					return
				}
				changed[at] = c ^ byte(vec.Bit(c-first <= last-first))*('a'-'A')
			}
			r.setBuffer(changed)
		}))
	})
}

func capitalize(r *row) {
	result, change := r.buffer(), unicode.ToTitle
	for _, c := range r.text(0) {
		result, change = utf8.AppendRune(result, change(c)), unicode.ToLower
		if unicode.IsSpace(c) {
			change = unicode.ToTitle
		}
	}
	r.setBuffer(result)
}

func trimmer(trim func(s, characters string) string) binder {
	return takes(aString).optional(aString).returns(types.String, eachRow(func(r *row) { r.setText(trim(r.text(0), r.textOr(1, " "))) }))
}

// maxTextBytes keeps a mistaken count from exhausting memory.
const maxTextBytes = 1 << 28

// roomFor reports whether count copies of unit are short enough for a result, and else fails the call.
func roomFor(r *row, unit string, count int64) bool {
	if count > maxTextBytes/int64(max(len(unit), 1)) {
		r.fail("would make a string of more than %d MB", maxTextBytes>>20)
	}
	return r.err == nil
}

func repeat(r *row, unit string, count int64) {
	if roomFor(r, unit, count) {
		r.setText(strings.Repeat(unit, int(max(count, 0))))
	}
}

func padder(left bool) binder {
	return takes(aString, anInt, aString).returns(types.String, eachRow(func(r *row) {
		text, length, pad := r.text(0), r.int(1), r.text(2)
		missing := length - countChars(text)
		if !r.nullUnless(length >= 0 && (missing <= 0 || pad != "")) || !roomFor(r, " ", missing) {
			return
		}
		result := r.buffer()
		if text = text[:skipChars(text, length)]; !left {
			result, text = append(result, text...), ""
		}
		for ; missing > 0; missing -= countChars(pad) {
			result = append(result, pad[:skipChars(pad, missing)]...)
		}
		r.setBuffer(append(result, text...))
	}))
}

func substringIndex(r *row) {
	text, delimiter, count := r.text(0), r.text(1), r.int(2)
	if delimiter == "" || count == 0 {
		return
	}
	from, to := 0, len(text)
	for searched := 0; count > 0; count, searched = count-1, to+1 {
		at := strings.Index(text[searched:], delimiter)
		if to = searched + at; at < 0 {
			to = len(text)
			break
		}
	}
	for unsearched := len(text); count < 0; count, unsearched = count+1, from-1 {
		at := strings.LastIndex(text[:unsearched], delimiter)
		if from = at + len(delimiter); at < 0 {
			from = 0
			break
		}
	}
	r.setText(text[from:to])
}

func translate(r *row) {
	result, from, to := r.buffer(), r.text(1), r.text(2)
	for _, c := range r.text(0) {
		if at := strings.IndexRune(from, c); at < 0 {
			result = utf8.AppendRune(result, c)
		} else {
			rest := to[skipChars(to, countChars(from[:at])):]
			result = append(result, rest[:skipChars(rest, 1)]...)
		}
	}
	r.setBuffer(result)
}
