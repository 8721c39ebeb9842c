package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// The functions here change or drop single characters.

// changeCase flips the case of the ASCII letters from first to last, and leaves other strings to general.
func changeCase(first, last byte, general func(string) string) fn.Binder {
	const caseBit = 'a' - 'A'
	change := fn.EachRow(func(r *fn.Row) {
		changed := append(r.Buffer(), r.Bytes(0)...)
		for at, c := range changed {
			if c >= utf8.RuneSelf {
				r.SetBytes(r.Out.Type.Clip(fn.AsBytes(general(r.Text(0)))))
				return
			}
			isLetter := c-first <= last-first
			changed[at] = c ^ byte(vec.Bit(isLetter))*caseBit
		}
		r.SetBuffer(changed)
	})
	return fn.Takes(param.String).Then(func(call fn.Call) (*fn.Scalar, error) { return call.Gives(call.Args[0].Type, change) })
}

func capitalize(r *fn.Row) {
	result := r.Buffer()
	startsWord := true
	for _, c := range r.Text(0) {
		if r.Stopped() {
			return
		}
		if startsWord {
			result = utf8.AppendRune(result, unicode.ToTitle(c))
		} else {
			result = utf8.AppendRune(result, unicode.ToLower(c))
		}
		startsWord = unicode.IsSpace(c)
	}
	r.SetBuffer(result)
}

func reverse(r *fn.Row) {
	result := r.Buffer()
	for rest := r.Text(0); rest != "" && !r.Stopped(); {
		c, size := utf8.DecodeLastRuneInString(rest)
		result = utf8.AppendRune(result, c)
		rest = rest[:len(rest)-size]
	}
	r.SetBuffer(result)
}

// trimmer binds a function that takes characters off a string. It is given the same trimming in two forms.
func trimmer(trim func(s, characters string) string, trimFunc func(string, func(rune) bool) string) fn.Binder {
	const fewCharacters = 256 // among which a search is quick
	return fn.Takes(param.String).Optional(param.String).Returns(types.String, fn.EachRow(func(r *fn.Row) {
		characters := r.TextOr(1, " ")
		if len(characters) <= fewCharacters {
			r.SetText(trim(r.Text(0), characters))
			return
		}
		r.SetText(trimFunc(r.Text(0), func(c rune) bool { return !r.Stopped() && strings.ContainsRune(characters, c) }))
	}))
}

// translation says what each character becomes.
type translation struct {
	from, to string
	ascii    [utf8.RuneSelf]rune
	others   map[rune]rune // those that are not there stay
}

const dropped = -1

func newTranslator() func(*fn.Row) {
	t := &translation{others: map[rune]rune{}}
	t.compile("", "")
	return func(r *fn.Row) {
		if r.Text(1) != t.from || r.Text(2) != t.to {
			t.compile(strings.Clone(r.Text(1)), strings.Clone(r.Text(2)))
		}
		result := r.Buffer()
		for _, c := range r.Text(0) {
			if r.Stopped() {
				return
			}
			if replacement := t.of(c); replacement != dropped {
				result = utf8.AppendRune(result, replacement)
			}
		}
		r.SetBuffer(result)
	}
}

func (t *translation) compile(from, to string) {
	t.from, t.to = from, to
	clear(t.others)
	for c := range t.ascii {
		t.ascii[c] = rune(c)
	}
	replacements := []rune(to)
	for place, c := range slices.Backward([]rune(from)) { // so that a character's first place counts
		replacement := rune(dropped)
		if place < len(replacements) {
			replacement = replacements[place]
		}
		if c < utf8.RuneSelf {
			t.ascii[c] = replacement
		} else {
			t.others[c] = replacement
		}
	}
}

func (t *translation) of(c rune) rune {
	if c < utf8.RuneSelf {
		return t.ascii[c]
	}
	if replacement, found := t.others[c]; found {
		return replacement
	}
	return c
}
