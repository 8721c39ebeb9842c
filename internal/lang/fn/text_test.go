package fn

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func randomText(random *rand.Rand, alphabet string, most int) string {
	chars, text := []rune(alphabet), make([]rune, random.IntN(most+1))
	for i := range text {
		text[i] = chars[random.IntN(len(chars))]
	}
	return string(text)
}

func randomTexts(random *rand.Rand, alphabet string, most, rows int) *vec.Vector {
	texts := vec.New(types.String)
	for range rows {
		texts.AppendBytes([]byte(randomText(random, alphabet, most)))
	}
	return texts
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 3000 {
		pattern := randomText(random, []string{"aab%", "ab%_é"}[round%2], 8)
		model := regexp.MustCompile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + "$")
		texts := randomTexts(random, "aaabbé\n`", 4<<(round%4), 20)
		got := apply(t, "like", texts, constant(types.String, types.StringValue(pattern), texts.Len()))
		for i, matches := range got.Bools() {
			if text := texts.Value(i).Str; matches != model.MatchString(text) {
				t.Fatalf("%q LIKE %q is %v", text, pattern, matches)
			}
		}
	}
}

func TestSubstrAgreesWithRunes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 2000 {
		position, length := (random.IntN(41)-20)>>random.IntN(5), random.IntN(30)>>random.IntN(4)-1
		texts := randomTexts(random, []string{"abcdefgh", "abcdé語"}[round%2], 30, 10)
		got := apply(t, "substr", texts,
			constant(types.Int, types.IntValue(int64(position)), 10), constant(types.Int, types.IntValue(int64(length)), 10))
		for i := range texts.Len() {
			chars, start, want := []rune(texts.Value(i).Str), max(position-1, 0), ""
			if position < 0 {
				start = len(chars) + position
			}
			if start >= 0 && start < len(chars) && length > 0 {
				want = string(chars[start:min(start+length, len(chars))])
			}
			left, right := got.Strings(), vec.Of(types.String, types.StringValue(want)).Strings()
			if !left.Equal(i, &right, 0) {
				t.Fatalf("substr(%q, %d, %d) is %q, not %q", string(chars), position, length, left.Text(i), want)
			}
		}
	}
}
