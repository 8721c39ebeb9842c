package text

import (
	"context"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func searchFunctions() []*fn.Function {
	return []*fn.Function{{
		Name:   "like",
		ID:     fn.Like,
		Doc:    "s LIKE pattern [ESCAPE c] tests all of s against a pattern in which % is any text and _ any character.",
		Scalar: fn.Takes(param.String, param.String).Optional(param.String).Then(bindLike),
	}, {
		Name:   "likeany",
		Doc:    "likeany(s, pattern, ...) tests whether s is LIKE any of the patterns.",
		Scalar: fn.Takes(param.String, param.String).Repeated(param.String).Returns(types.Boolean, likeEach(true)),
	}, {
		Name:   "likeall",
		Doc:    "likeall(s, pattern, ...) tests whether s is LIKE all of the patterns.",
		Scalar: fn.Takes(param.String, param.String).Repeated(param.String).Returns(types.Boolean, likeEach(false)),
	}, {
		Name: "length",
		ID:   fn.Length,
		Doc:  "length(s) counts the characters of a string, or the bytes of a binary.",
		Scalar: fn.Overloads(
			fn.Takes(param.Exactly("binary", types.Binary)).Returns(types.Int, fn.Unary(byteLength)),
			fn.Takes(param.String).Returns(types.Int, fn.Stateless(charLengths))),
	}, {
		Name:    "character_length",
		ID:      fn.CharacterLength,
		Aliases: []string{"char_length"},
		Doc:     "character_length(s) counts the characters of a string or of UTF-8 in a binary.",
		Scalar:  fn.Takes(param.Bytes).Returns(types.Int, fn.Stateless(charLengths)),
	}, {
		Name:   "octet_length",
		ID:     fn.OctetLength,
		Doc:    "octet_length(s) counts the bytes of a string or binary.",
		Scalar: fn.Takes(param.Bytes).Returns(types.Int, fn.Unary(byteLength)),
	}, {
		Name:   "ascii",
		Doc:    "ascii(s) is the first byte of s as a signed number, or 0 if s is empty.",
		Scalar: fn.Takes(param.String).Returns(types.Int, fn.Unary(firstByte)),
	}, {
		Name:   "instr",
		ID:     fn.Instr,
		Doc:    "instr(s, part) is where part first occurs in s, counting from 1, or 0.",
		Scalar: fn.Takes(param.String, param.String).Returns(types.Int, fn.EachRow(instr)),
	}, {
		Name:    "locate",
		Aliases: []string{"position"},
		Doc:     "locate(part, s[, start]) is where part first occurs in s from start on, counting from 1, or 0.",
		Traits:  fn.SeesNulls,
		Scalar:  fn.Takes(param.String, param.String).Optional(param.Int).Returns(types.Int, fn.EachRow(locate)),
	}, {
		Name:   "find_in_set",
		Doc:    "find_in_set(s, list) is the place of s in a list with commas, counting from 1, or 0.",
		Scalar: fn.Takes(param.String, param.String).Returns(types.Int, fn.EachRow(findInSet)),
	}, {
		Name:   "levenshtein",
		Doc:    "levenshtein(a, b) is how many characters must be inserted, deleted or replaced to turn a into b.",
		Scalar: fn.Takes(param.String, param.String).Returns(types.Int, fn.EachRowWith(newLevenshtein)),
	}, {
		Name:   "soundex",
		Doc:    "soundex(s) is the Soundex code of s, such as M460, or NULL if s has letters outside A to Z.",
		Scalar: fn.Takes(param.String).Returns(types.String, fn.EachRow(func(r *fn.Row) { r.SetTextOrNull(soundex(r.Text(0))) })),
	}, {
		Name: "sentences",
		Doc:  "sentences(s[, language, country]) is an array of the sentences of s, each an array of its words.",
		Scalar: fn.Takes(param.String).Optional(param.String, param.String).
			Returns(types.Array(types.Array(types.String)), fn.EachRow(sentences)),
	}}
}

func byteLength(s vec.View) int64 { return int64(s.Len()) }

func charLengths(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	texts := args[0].Strings()
	results := out.Int64s()
	for i, view := range texts.Views[:len(results)] {
		if isShortASCII(view) {
			results[i] = int64(view.Len())
			continue
		}
		if err := cancelledAt(ctx, view); err != nil {
			return err
		}
		results[i] = chars.Count(texts.Text(i))
	}
	return nil
}

// isShortASCII reports whether a view holds all of its string, and that is ASCII.
func isShortASCII(s vec.View) bool {
	return s.Len() <= vec.InlineLen && (s.Head|s.Tail)&chars.HighBits == 0
}

func firstByte(s vec.View) int64 { return int64(int8(leadingBytes(s))) }

// leadingBytes returns the first four bytes of a string, which its view holds, with the first one lowest.
func leadingBytes(s vec.View) uint32 { return uint32(s.Head >> 32) }

func instr(r *fn.Row) { r.SetInt(placeOf(r.Text(1), r.Text(0), 1)) }

func locate(r *fn.Row) {
	start := int64(1)
	if r.Has(2) {
		start = r.IntOr(2, 0) // from a NULL start, nothing is found
	}
	r.SetIntOrNull(placeOf(r.Text(0), r.Text(1), start), !r.IsNull(0) && !r.IsNull(1))
}

// placeOf finds part in text from the place start on. Places count characters from 1, and 0 is none.
func placeOf(part, text string, start int64) int64 {
	skipped := chars.Skip(text, start-1)
	if start < 1 || start > 1 && skipped == len(text) && start > chars.Count(text)+1 {
		return 0
	}
	text = text[skipped:]
	at := byteset.Index(text, part)
	if at < 0 {
		return 0
	}
	return start + chars.Count(text[:at])
}

func findInSet(r *fn.Row) {
	wanted := r.Text(0)
	var place int64
	for item := range strings.SplitSeq(r.Text(1), ",") {
		place++
		if item == wanted {
			r.SetInt(place)
			return
		}
	}
	r.SetInt(0)
}
