// Package text holds the functions that cut, join and search strings.
package text

import (
	"slices"
	"strings"
	"unicode"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function { return slices.Concat(stringFunctions(), searchFunctions()) }

func stringFunctions() []*fn.Function {
	return []*fn.Function{{
		Name:    "substr",
		ID:      fn.Substr,
		Aliases: []string{"substring", "mid"},
		Doc:     "substr(s, start[, length]) is a part of a string or binary. It counts from 1, or from the end if start is negative.",
		Scalar:  fn.Takes(param.Bytes, param.Int).Optional(param.Int).Then(bindSubstring),
	}, {
		Name:   "substring_index",
		Doc:    "substring_index(s, delimiter, n) is s up to its nth delimiter or, if n is negative, after the -nth from its end.",
		Scalar: fn.Takes(param.String, param.String, param.Int).Returns(types.String, fn.EachRow(substringIndex)),
	}, {
		Name:   "concat",
		ID:     fn.Concat,
		Doc:    "concat(a, b, ...) joins strings or binaries, and is NULL if any is. `a || b` is the same.",
		Scalar: fn.Takes().Repeated(param.Bytes).Then(bindConcat),
	}, {
		Name:   "concat_ws",
		ID:     fn.ConcatWs,
		Doc:    "concat_ws(separator, a, ...) joins strings and arrays of strings with a separator, leaving out NULLs.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.String, stringsOrArray).Repeated(stringsOrArray).Then(bindConcatSeparated),
	}, {
		Name:    "upper",
		ID:      fn.Upper,
		Aliases: []string{"ucase"},
		Doc:     "upper(s) is s in capitals.",
		Scalar:  letterCase{'a', unicode.ToUpper, chars.ToUpper}.binder(),
	}, {
		Name:    "lower",
		ID:      fn.Lower,
		Aliases: []string{"lcase"},
		Doc:     "lower(s) is s in small letters.",
		Scalar:  letterCase{'A', unicode.ToLower, strings.ToLower}.binder(),
	}, {
		Name:   "initcap",
		Doc:    "initcap(s) is s with a capital after each white space, and small letters elsewhere.",
		Scalar: fn.Takes(param.String).Returns(types.String, fn.EachRow(capitalize)),
	}, {
		Name:   "trim",
		ID:     fn.Trim,
		Doc:    "trim(s[, characters]) is s without the given characters, or spaces, at either end.",
		Scalar: trimmer(atStart | atEnd),
	}, {
		Name:   "ltrim",
		ID:     fn.Ltrim,
		Doc:    "ltrim(s[, characters]) is s without the given characters, or spaces, at its start.",
		Scalar: trimmer(atStart),
	}, {
		Name:   "rtrim",
		ID:     fn.Rtrim,
		Doc:    "rtrim(s[, characters]) is s without the given characters, or spaces, at its end.",
		Scalar: trimmer(atEnd),
	}, {
		Name:   "lpad",
		ID:     fn.Lpad,
		Doc:    "lpad(s, length, pad) is s cut to a length, or filled up to it on the left. It is NULL if pad is needed but empty.",
		Scalar: fn.Takes(param.String, param.Int, param.String).Returns(types.String, fn.EachRow(padLeft)),
	}, {
		Name:   "rpad",
		ID:     fn.Rpad,
		Doc:    "rpad(s, length, pad) is s cut to a length, or filled up to it on the right. It is NULL if pad is needed but empty.",
		Scalar: fn.Takes(param.String, param.Int, param.String).Returns(types.String, fn.EachRow(padRight)),
	}, {
		Name:   "repeat",
		ID:     fn.Repeat,
		Doc:    "repeat(s, n) is s written n times.",
		Scalar: fn.Takes(param.String, param.Int).Returns(types.String, fn.EachRow(func(r *fn.Row) { repeat(r, r.Text(0), r.Int(1)) })),
	}, {
		Name:   "space",
		ID:     fn.Space,
		Doc:    "space(n) is n spaces.",
		Scalar: fn.Takes(param.Int).Returns(types.String, fn.EachRow(func(r *fn.Row) { repeat(r, " ", r.Int(0)) })),
	}, {
		Name:   "reverse",
		ID:     fn.Reverse,
		Doc:    "reverse(s) is the characters of s from last to first.",
		Scalar: fn.Takes(param.String).Returns(types.String, fn.EachRow(reverse)),
	}, {
		Name:   "replace",
		ID:     fn.Replace,
		Doc:    "replace(s, old, new) is s with every old replaced by new.",
		Scalar: fn.Takes(param.String, param.String, param.String).Returns(types.String, fn.EachRow(replace)),
	}, {
		Name:   "translate",
		Doc:    "translate(s, from, to) replaces each character of from by the one at its place in to, or by nothing.",
		Scalar: fn.Takes(param.String, param.String, param.String).Returns(types.String, fn.EachRowWith(newTranslator)),
	}, {
		Name:   "quote",
		Doc:    "quote(s) is s in single quotes, with a backslash before each one inside.",
		Scalar: fn.Takes(param.String).Returns(types.String, fn.MapText(quote)),
	}, {
		Name:   "chr",
		Doc:    "chr(n) is the character whose code is n % 256, or empty if n is negative.",
		Scalar: fn.Takes(param.BigInt).Returns(types.String, fn.EachRow(chr)),
	}, {
		Name:   "elt",
		Doc:    "elt(n, a, b, ...) is the nth of the strings after n, or NULL if there is none.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.Int, param.String).Repeated(param.String).Returns(types.String, fn.EachRow(pickString)),
	}}
}

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `\'`) + "'" }

func chr(r *fn.Row) {
	const codes = 256
	if n := r.Int(0); n >= 0 {
		r.SetText(string(rune(n % codes)))
	}
}

func pickString(r *fn.Row) {
	n := int(r.IntOr(0, 0))
	if n < 1 || !r.Has(n) || r.IsNull(n) {
		r.SetNull()
		return
	}
	r.SetText(r.Text(n))
}
