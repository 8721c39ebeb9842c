package text

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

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
