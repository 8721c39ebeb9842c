package fn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func searchFunctions() []*Function {
	return []*Function{{
		Name:   "like",
		ID:     Like,
		Doc:    "s LIKE pattern [ESCAPE c] tests all of s against a pattern in which % is any text and _ any character.",
		Scalar: takes(aString, aString).optional(aString).then(bindLike),
	}, {
		Name: "length",
		ID:   Length,
		Doc:  "length(s) counts the characters of a string, or the bytes of a binary.",
		Scalar: overloads(
			takes(exactly("binary", types.Binary)).returns(types.Int, unary(byteLength)),
			takes(aString).returns(types.Int, eachRow(charLength))),
	}, {
		Name:    "character_length",
		ID:      CharacterLength,
		Aliases: []string{"char_length"},
		Doc:     "character_length(s) counts the characters of a string or of UTF-8 in a binary.",
		Scalar:  takes(aBinary).returns(types.Int, eachRow(charLength)),
	}, {
		Name:   "octet_length",
		ID:     OctetLength,
		Doc:    "octet_length(s) counts the bytes of a string or binary.",
		Scalar: takes(aBinary).returns(types.Int, unary(byteLength)),
	}, {
		Name:   "ascii",
		Doc:    "ascii(s) is the first byte of s as a signed number, or 0 if s is empty.",
		Scalar: takes(aString).returns(types.Int, unary(func(s vec.View) int64 { return int64(int8(s.Head >> 32)) })),
	}, {
		Name:   "instr",
		ID:     Instr,
		Doc:    "instr(s, part) is where part first occurs in s, counting from 1, or 0.",
		Scalar: takes(aString, aString).returns(types.Int, eachRow(func(r *row) { r.setInt(locate(r.text(1), r.text(0), 1)) })),
	}, {
		Name:    "locate",
		Aliases: []string{"position"},
		Doc:     "locate(part, s[, start]) is where part first occurs in s from start on, counting from 1, or 0.",
		Traits:  SeesNulls,
		Scalar: takes(aString, aString).optional(anInt).returns(types.Int, eachRow(func(r *row) {
			start := r.intOr(2, int64(vec.Bit(!r.has(2))))
			r.setIntOrNull(locate(r.text(0), r.text(1), start), !r.isNull(0) && !r.isNull(1))
		})),
	}, {
		Name: "find_in_set",
		Doc:  "find_in_set(s, list) is the place of s in a list with commas, counting from 1, or 0.",
		Scalar: takes(aString, aString).returns(types.Int, eachRow(func(r *row) {
			r.setCount(slices.Index(strings.Split(r.text(1), ","), r.text(0)) + 1)
		})),
	}, {
		Name: "levenshtein",
		Doc:  "levenshtein(a, b) is how many characters must be inserted, deleted or replaced to turn a into b.",
		Scalar: takes(aString, aString).returns(types.Int, eachRow(func(r *row) {
			r.setCount(levenshtein.ComputeDistance(r.text(0), r.text(1)))
		})),
	}, {
		Name:   "soundex",
		Doc:    "soundex(s) is the Soundex code of s, such as M460, or NULL if s has letters outside A to Z.",
		Scalar: takes(aString).returns(types.String, eachRow(func(r *row) { r.setTextOrNull(soundex(r.text(0))) })),
	}, {
		Name: "sentences",
		Doc:  "sentences(s[, language, country]) is an array of the sentences of s, each an array of its words.",
		Scalar: takes(aString).optional(aString, aString).returns(types.Array(types.Array(types.String)),
			eachRow(func(r *row) { r.setValue(sentences(r.text(0))) })),
	}}
}

func byteLength(s vec.View) int64 { return int64(s.Len()) }

func charLength(r *row) { r.setInt(countChars(r.text(0))) }

func locate(part, text string, start int64) int64 {
	if start < 1 || start > 1 && start > countChars(text)+1 {
		return 0
	}
	text = text[skipChars(text, start-1):]
	at := strings.Index(text, part)
	if at < 0 {
		return 0
	}
	return start + countChars(text[:at])
}

func soundex(text string) (string, bool) {
	const digits = "0123012-02245501262301-202" // for A to Z; a vowel (0) parts equal digits, while H and W (-) do not
	var code []byte
	var last byte
	for _, c := range strings.ToUpper(text) {
		switch {
		case !unicode.IsLetter(c) || len(code) == 4:
		case c > 'Z':
			return "", false
		case code == nil:
			code, last = []byte{byte(c)}, digits[c-'A']
		case digits[c-'A'] != '-' && digits[c-'A'] != last:
			if last = digits[c-'A']; last != '0' {
				code = append(code, last)
			}
		}
	}
	if code == nil {
		return "", true
	}
	return string(append(code, "000"...)[:4]), true
}

// sentences ends a sentence at ! or ?, and at a full stop before a space and something other than a small letter.
func sentences(text string) types.Value {
	var all, words []types.Value
	chunks := strings.Fields(text)
	for n, chunk := range chunks {
		isSeparator := func(c rune) bool { return !isWordChar(c) && !strings.ContainsRune("'-._", c) }
		for _, word := range strings.FieldsFunc(chunk, isSeparator) {
			if word = strings.TrimFunc(word, func(c rune) bool { return !isWordChar(c) }); word != "" {
				words = append(words, types.StringValue(word))
			}
		}
		end := strings.TrimRight(chunk, `"')]`)
		if n == len(chunks)-1 || strings.TrimRight(end, "!?。") != end ||
			strings.HasSuffix(end, ".") && !unicode.IsLower([]rune(chunks[n+1])[0]) {
			all, words = append(all, types.NestedValue(words...)), nil
		}
	}
	return types.NestedValue(all...)
}

func isWordChar(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
