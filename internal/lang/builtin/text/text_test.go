package text

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
)

func TestLikeAgreesWithRegexp(t *testing.T) {
	like := fntest.Find(Functions(), "like")
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 3000 {
		pattern := fntest.RandomText(random, []string{"aab%", "ab%_é"}[round%2], 8)
		model := regexp.MustCompile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + "$")
		texts := fntest.RandomTexts(random, "aaabbé\n`", 4<<(round%4), 20)
		got := fntest.Apply(t, like, texts, fntest.Text(pattern, texts.Len()))
		for i, matches := range got.Bools() {
			if text := texts.Value(i).Str; matches != model.MatchString(text) {
				t.Fatalf("%q LIKE %q is %v", text, pattern, matches)
			}
		}
	}
}

func TestSubstrAgreesWithRunes(t *testing.T) {
	substr := fntest.Find(Functions(), "substr")
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 2000 {
		position := (random.IntN(41) - 20) >> random.IntN(5)
		length := random.IntN(30)>>random.IntN(4) - 1
		texts := fntest.RandomTexts(random, []string{"abcdefgh", "abcdé語"}[round%2], 30, 10)
		got := fntest.Apply(t, substr, texts, fntest.Int(position, 10), fntest.Int(length, 10)).Strings()
		for i := range texts.Len() {
			text := texts.Value(i).Str
			want := fntest.Text(runeSubstr([]rune(text), position, length), 1).Strings()
			if !got.Equal(i, &want, 0) { // which also checks the padding of a short view
				t.Fatalf("substr(%q, %d, %d) is %q, not %q", text, position, length, got.Text(i), want.Text(0))
			}
		}
	}
}

func runeSubstr(runes []rune, position, length int) string {
	start := max(position-1, 0)
	if position < 0 {
		start = len(runes) + position
	}
	if start < 0 || start >= len(runes) || length <= 0 {
		return ""
	}
	return string(runes[start:min(start+length, len(runes))])
}

// oddTexts have characters whose other case has another length, and bytes that are not UTF-8.
func oddTexts(random *rand.Rand) *vec.Vector {
	texts := vec.New(types.String)
	for range 5000 {
		alphabet := []string{"azAZ@[`{ 0", "aZ  éÉ語", "aZ ßıİK#$"}[random.IntN(3)]
		text := fntest.RandomText(random, alphabet, 4<<random.IntN(4))
		texts.AppendBytes([]byte(strings.NewReplacer("#", "\xc3", "$", "\x80").Replace(text)))
	}
	return texts
}

func TestCasesTrimsAndConcatenationsAgreeWithPackageStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	a, b, c := oddTexts(random), oddTexts(random), oddTexts(random)
	for _, call := range []struct {
		function string
		args     []*vec.Vector
		model    func(a, b, c string) string
	}{
		{"lower", []*vec.Vector{a}, func(a, _, _ string) string { return strings.ToLower(a) }},
		{"upper", []*vec.Vector{a}, func(a, _, _ string) string { return chars.ToUpper(a) }},
		{"reverse", []*vec.Vector{a}, func(a, _, _ string) string {
			letters := []rune(a)
			slices.Reverse(letters)
			return string(letters)
		}},
		{"trim", []*vec.Vector{a}, func(a, _, _ string) string { return strings.Trim(a, " ") }},
		{"ltrim", []*vec.Vector{a, b}, func(a, b, _ string) string { return strings.TrimLeft(a, b) }},
		{"rtrim", []*vec.Vector{a, b}, func(a, b, _ string) string { return strings.TrimRight(a, b) }},
		{"concat", []*vec.Vector{a, b, c}, func(a, b, c string) string { return a + b + c }},
		{"concat_ws", []*vec.Vector{a, b, c}, func(a, b, c string) string { return b + a + c }},
	} {
		got := fntest.Apply(t, fntest.Find(Functions(), call.function), call.args...).Strings()
		for i := range a.Len() {
			want := fntest.Text(call.model(a.Value(i).Str, b.Value(i).Str, c.Value(i).Str), 1).Strings()
			if !got.Equal(i, &want, 0) {
				t.Fatalf("%s of %q and on is %q, not %q", call.function, a.Value(i).Str, got.Text(i), want.Text(0))
			}
		}
	}
}

func TestLengthsAgreeWithPlainCounts(t *testing.T) {
	texts := oddTexts(rand.New(rand.NewPCG(7, 8)))
	for i, got := range fntest.Apply(t, fntest.Find(Functions(), "length"), texts).Int64s() {
		text := texts.Value(i).Str
		if got != int64(utf8.RuneCountInString(text)) {
			t.Fatalf("%q has the length %d", text, got)
		}
	}
}

func TestSubstrOfOddTextsAgreesWithCharRange(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	texts := oddTexts(random)
	positions, lengths := vec.New(types.Int), vec.New(types.Int)
	for range texts.Len() {
		positions.AppendValue(types.IntValue((random.Int64N(41) - 20) >> random.IntN(5)))
		lengths.AppendValue(types.IntValue(random.Int64N(40)>>random.IntN(4) - 1))
	}
	got := fntest.Apply(t, fntest.Find(Functions(), "substr"), texts, positions, lengths)
	for i := range texts.Len() {
		text, position, length := texts.Value(i).Str, positions.Int64s()[i], lengths.Int64s()[i]
		if from, to := charRange(text, position, length); got.Value(i).Str != text[from:to] {
			t.Fatalf("substr(%q, %d, %d) is %q, not %q", text, position, length, got.Value(i).Str, text[from:to])
		}
	}
}
