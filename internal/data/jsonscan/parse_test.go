package jsonscan

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/types"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func randomString(random *rand.Rand) string {
	text := ""
	for range random.IntN(4) {
		text += pick(random, "a", "北", " ", `\"`, `\\`, `\/`, `\n`, `\u00e9`, `\uD83D\ude00`, "{", "],", strings.Repeat("x", 70))
	}
	return `"` + text + `"`
}

func randomValue(random *rand.Rand, depth int) string {
	space := func() string { return pick(random, "", "", "", " ", "\t\r\n") }
	kind := random.IntN(6)
	switch {
	case kind == 0:
		return pick(random, "true", "false", "null")
	case kind == 1:
		return pick(random, "", "-") + pick(random, "0", "7", "120", strings.Repeat("9", 31), strings.Repeat("8", 40)) +
			pick(random, "", "", ".0", ".025") + pick(random, "", "", "e3", "E-02", "e+1")
	case kind == 2 || depth == 0:
		return randomString(random)
	}
	items := make([]string, random.IntN(4))
	for i := range items {
		items[i] = space() + randomValue(random, depth-1) + space()
		if kind > 3 {
			items[i] = space() + randomString(random) + space() + ":" + items[i]
		}
	}
	if kind > 3 {
		return "{" + strings.Join(items, ",") + space() + "}"
	}
	return "[" + strings.Join(items, ",") + space() + "]"
}

// damage replaces, adds or drops something, or cuts the text short.
func damage(random *rand.Rand, text string) string {
	at := random.IntN(len(text))
	if random.IntN(5) == 0 {
		return text[:at]
	}
	return text[:at] + pick(random, "", `"`, `\`, ",", ":", "0", "-", ".", "e", "}", "]", "{", "[", "u", "/", " ") + text[at+random.IntN(2):]
}

func decode(text string) (value any, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// TestParsersAgree holds Parse to the portable parser, and both to encoding/json. The text lies before more that could go on with it.
func TestParsersAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var quick, portable Tape
	for range 100_000 {
		text := randomValue(random, 3)
		isDamaged := random.IntN(2) == 0
		if isDamaged {
			text = damage(random, text)
		}
		memory := []byte(" " + text + strings.Repeat(pick(random, "1", "e", `"`, "]", "}", ".5", "ll", "0041"), 80))
		span := bytescan.Span{From: 1, To: int32(1 + len(text))}
		quick.Reset(memory)
		root, end := quick.Parse(span, Standard)

		portable.Reset(memory)
		portable.places = quick.places
		portableEnd := portable.parsePortable(memory[:span.To], 1, Standard)
		if (root == None) != (portableEnd == failed) || root != None && (end != portableEnd || !slices.Equal(quick.entries, portable.entries)) {
			t.Fatalf("%s: ends at %d with %v, but the portable parser at %d with %v", text, end, quick.entries, portableEnd, portable.entries)
		}

		hasControls := isDamaged && strings.ContainsAny(text, "\t\r\n") // which may now be in a string
		isWhole := root != None && strings.TrimSpace(string(memory[end:span.To])) == ""
		if !hasControls && isWhole != json.Valid([]byte(text)) {
			t.Fatalf("%s: taken as valid: %v", text, isWhole)
		}
		if copied, rewritten := quick.AppendJSON(nil, root, AsJava), quick.appendRewritten(nil, root, AsJava); !slices.Equal(copied, rewritten) {
			t.Fatalf("%s is copied as %s, but rewritten as %s", text, copied, rewritten)
		}
		if isDamaged {
			continue
		}
		want, _ := decode(text)
		printed := string(quick.AppendJSON(nil, root, AsWritten))
		if got, err := decode(printed); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s is printed as %s", text, printed)
		}
	}
}

func TestDepthIsLimited(t *testing.T) {
	var tape Tape
	for _, depth := range []int{MaxDepth, MaxDepth, MaxDepth + 1} { // the first makes room for the quick parser
		text := []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth) + strings.Repeat(" ", 99))
		tape.Reset(text)
		if root, _ := tape.Parse(bytescan.Span{To: int32(2 * depth)}, Standard); (root != None) != (depth <= MaxDepth) {
			t.Errorf("depth %d gives node %d", depth, root)
		}
	}
}

func TestNumbersArePrintedAsJavaDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var tape Tape
	for range 50_000 {
		whole := random.Int64N(types.NarrowPow10[random.IntN(10)])
		fraction := random.Int64N(types.NarrowPow10[random.IntN(14)])
		text := []byte(pick(random, "", "-") + strconv.FormatInt(whole, 10) + pick(random, ".", ".", ".00", ".000") +
			strconv.FormatInt(fraction, 10) + pick(random, "", "", "00", "e1"))
		tape.Reset(text)
		root, _ := tape.Parse(bytescan.Span{To: int32(len(text))}, Standard)
		want := types.AppendFloat(nil, types.Double, tape.Double(root))
		if got := tape.AppendText(nil, root, AsJava); string(got) != string(want) {
			t.Fatalf("%s is printed as %s, not %s", text, got, want)
		}
	}
}
