package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
)

// editDistance holds a worker's scratch space. It counts in Java's characters, which are units of UTF-16.
type editDistance struct {
	a, b  []uint16
	costs []int32 // for each length of a's start, the distance from the part of b seen so far
}

func newLevenshtein() func(*fn.Row) { return new(editDistance).compute }

func (d *editDistance) compute(r *fn.Row) {
	d.a = chars.AppendUTF16(d.a[:0], r.Text(0))
	d.b = chars.AppendUTF16(d.b[:0], r.Text(1))
	a, b := trimCommonEnds(d.a, d.b)
	if len(a) > len(b) {
		a, b = b, a
	}
	d.costs = vec.Sequence(d.costs, 1, len(a)+1)
	costs := d.costs[:len(a)]
	distance := int32(len(a))
	for i := 0; i < len(b) && !r.Stopped(); i++ {
		diagonal := int32(i)
		distance = diagonal + 1
		for j, above := range costs {
			replaced := diagonal + int32(vec.Bit(a[j] != b[i]))
			distance = min(replaced, above+1, distance+1)
			costs[j] = distance
			diagonal = above
		}
	}
	r.SetInt(int64(distance))
}

func trimCommonEnds(a, b []uint16) (_, _ []uint16) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

func soundex(text string) (string, bool) {
	const (
		digits  = "0123012-02245501262301-202" // for A to Z
		vowel   = '0'                          // which parts equal digits
		ignored = '-'                          // H and W, which do not
		length  = 4
	)
	var code []byte
	var last byte
	for _, c := range text {
		c = unicode.ToUpper(c)
		switch {
		case !unicode.IsLetter(c) || len(code) == length:
		case c > 'Z':
			return "", false
		case code == nil:
			code = []byte{byte(c)}
			last = digits[c-'A']
		case digits[c-'A'] != ignored && digits[c-'A'] != last:
			last = digits[c-'A']
			if last != vowel {
				code = append(code, last)
			}
		}
	}
	if code == nil {
		return "", true
	}
	return string(append(code, "000"...)[:length]), true
}

func sentences(r *fn.Row) {
	all := r.Out.Child(0)
	words := all.Child(0)
	firstSentence := all.Len()
	firstWord := words.Len()
	rest := strings.TrimSpace(r.Text(0))
	for rest != "" && !r.Stopped() && r.Fits(int64(words.Len()-firstWord)*fn.BytesPerElement) {
		start := words.Len()
		rest = cutSentence(r, rest, words)
		all.Grow(1)
		all.Spans()[all.Len()-1] = vec.Span{Off: int32(start), Len: int32(words.Len() - start)}
	}
	r.SetEntries(all.Len() - firstSentence)
}

// cutSentence appends the words of the sentence that text starts with, and returns what follows it.
func cutSentence(r *fn.Row, text string, words *vec.Vector) (rest string) {
	for !r.Stopped() {
		end := strings.IndexFunc(text, unicode.IsSpace)
		if end < 0 {
			appendWords(words, text)
			break
		}
		chunk := text[:end]
		appendWords(words, chunk)
		text = strings.TrimLeftFunc(text[end:], unicode.IsSpace)
		if endsSentence(chunk, text) {
			return text
		}
	}
	return ""
}

// appendWords appends the words of a chunk of text that has no white space.
func appendWords(words *vec.Vector, chunk string) {
	isPunctuation := func(c rune) bool { return !chars.IsLetterOrDigit(c) }
	isSeparator := func(c rune) bool { return isPunctuation(c) && !strings.ContainsRune("'-._", c) }
	for part := range strings.FieldsFuncSeq(chunk, isSeparator) {
		if word := strings.TrimFunc(part, isPunctuation); word != "" {
			words.AppendBytes(fn.AsBytes(word))
		}
	}
}

// endsSentence is true after ! or ?, and after a full stop that something other than a small letter follows.
func endsSentence(chunk, following string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(chunk, `"')]`))
	next, _ := utf8.DecodeRuneInString(following)
	return strings.ContainsRune("!?。", last) || last == '.' && !unicode.IsLower(next)
}
