package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// The functions here change or drop single characters.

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
	if text := r.Bytes(0); startsWithASCII(text, len(text)) {
		result = append(result, text...)
		slices.Reverse(result)
		r.SetBuffer(result)
		return
	}
	for rest := r.Text(0); rest != "" && !r.Stopped(); {
		c, size := utf8.DecodeLastRuneInString(rest)
		result = utf8.AppendRune(result, c)
		rest = rest[:len(rest)-size]
	}
	r.SetBuffer(result)
}

// ends says where a string is trimmed.
type ends uint8

const (
	atStart ends = 1 << iota
	atEnd
)

func trimmer(where ends) fn.Binder {
	return fn.Takes(param.String).Optional(param.String).Returns(types.String, fn.EachRow(func(r *fn.Row) {
		if characters := r.TextOr(1, " "); len(characters) == 1 && characters[0] < utf8.RuneSelf {
			r.SetPart(where.trimByte(r.Text(0), characters[0]))
		} else {
			r.SetPart(where.trim(r.Text(0), func(c rune) bool { return !r.Stopped() && strings.ContainsRune(characters, c) }))
		}
	}))
}

func (e ends) trimByte(text string, unwanted byte) (from, to int) {
	to = len(text)
	for e&atEnd != 0 && to > 0 && text[to-1] == unwanted {
		to--
	}
	for e&atStart != 0 && from < to && text[from] == unwanted {
		from++
	}
	return from, to
}

func (e ends) trim(text string, isUnwanted func(rune) bool) (from, to int) {
	if e&atEnd != 0 {
		text = strings.TrimRightFunc(text, isUnwanted)
	}
	if e&atStart != 0 {
		from = len(text) - len(strings.TrimLeftFunc(text, isUnwanted))
	}
	return from, len(text)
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
