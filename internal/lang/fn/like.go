package fn

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func bindLike(call Call) (*Scalar, error) {
	escape := ""
	if len(call.Args) == 3 {
		given, err := call.constant(2)
		if escape = given.Str; err != nil || utf8.RuneCountInString(escape) != 1 {
			return nil, errors.New("the ESCAPE of LIKE must be one constant character")
		}
	}
	if source := call.Args[1].Constant; source != nil {
		pattern := compileLike(source.Str, escape)
		return call.gives(types.Boolean, eachBatch(func(args []*vec.Vector, out *vec.Vector) {
			pattern.matchAll(args[0].Strings(), out.Bools())
		}))
	}
	compile := func(source string) (*likePattern, error) { return compileLike(source, escape), nil }
	return call.gives(types.Boolean, withPattern(1, compile, func(r *row, p *likePattern) { r.setBool(p.match(r.text(0))) }))
}

// likePattern is a LIKE pattern cut at each %. The first segment must start the text, and the last must end it.
type likePattern struct {
	segments  []likeSegment
	wildcards bool // some segment has a _
}

// likeSegment is literal texts with one _ between each two.
type likeSegment []string

// compileLike reads a pattern. With no escape given, a backslash escapes % and _ and is otherwise itself.
func compileLike(source, escape string) *likePattern {
	pattern, segment := &likePattern{}, likeSegment{""}
	for source != "" {
		if rest, found := strings.CutPrefix(source, escape); escape != "" && found && rest != "" {
			source = rest
		} else if escape == "" && (strings.HasPrefix(source, `\%`) || strings.HasPrefix(source, `\_`)) {
			source = source[1:]
		} else if source[0] == '%' {
			pattern.segments, segment, source = append(pattern.segments, segment), likeSegment{""}, source[1:]
			continue
		} else if source[0] == '_' {
			pattern.wildcards, segment, source = true, append(segment, ""), source[1:]
			continue
		}
		segment[len(segment)-1] += source[:1]
		source = source[1:]
	}
	pattern.segments = append(pattern.segments, segment)
	return pattern
}

func (p *likePattern) matchAll(texts vec.Strings, results []bool) {
	// A view holds its first four bytes, which rule out most rows without a look at the text.
	start := p.segments[0][0]
	start = start[:min(len(start), 4)]
	want, mask := uint32(vec.InlineView([]byte(start)).Head>>32), uint32(1<<(8*len(start))-1)
	for i, view := range texts.Views[:len(results)] {
		results[i] = uint32(view.Head>>32)&mask == want && p.match(texts.Text(i))
	}
}

func (p *likePattern) match(text string) bool {
	if p.wildcards {
		return p.matchWildcards(text)
	}
	last := len(p.segments) - 1
	prefix, suffix := p.segments[0][0], p.segments[last][0]
	if last == 0 {
		return text == prefix
	}
	if len(text) < len(prefix)+len(suffix) ||
		prefix != "" && text[:len(prefix)] != prefix || suffix != "" && text[len(text)-len(suffix):] != suffix {
		return false
	}
	text = text[len(prefix) : len(text)-len(suffix)]
	for _, segment := range p.segments[1:last] {
		at := indexShort(text, segment[0])
		if at < 0 {
			return false
		}
		text = text[at+len(segment[0]):]
	}
	return true
}

func (p *likePattern) matchWildcards(text string) bool {
	text, ok := p.segments[0].cut(text)
	if !ok || len(p.segments) == 1 {
		return ok && text == ""
	}
	for n, segment := range p.segments[1:] {
		// The earliest match leaves the most text, so only the last segment, which must reach the end, tries others.
		for {
			rest, found := segment.cut(text)
			if found && (rest == "" || n < len(p.segments)-2) {
				text = rest
				break
			}
			if text == "" {
				return false
			}
			text = text[skipChars(text, 1):]
		}
	}
	return true
}

// cut takes the segment off the start of text.
func (s likeSegment) cut(text string) (rest string, ok bool) {
	for n, literal := range s {
		if n > 0 && text == "" {
			return "", false
		}
		if text, ok = strings.CutPrefix(text[skipChars(text, int64(min(n, 1))):], literal); !ok {
			return "", false
		}
	}
	return text, true
}

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// indexShort is strings.Index for texts of a line or so, on which it is faster: it tests eight places at a time for the
// needle's first and last bytes.
func indexShort(text, needle string) int {
	last := len(needle) - 1
	places := len(text) - last
	if last < 1 || places < 8 {
		return strings.Index(text, needle)
	}
	heads, tails := asBytes(text)[:places], asBytes(text)[last:]
	head, tail := lowBits*uint64(needle[0]), lowBits*uint64(needle[last])
	for at := 0; at < places; at += 8 {
		at = min(at, places-8)
		differ := (binary.LittleEndian.Uint64(heads[at:at+8]) ^ head) | (binary.LittleEndian.Uint64(tails[at:at+8]) ^ tail)
		for hits := (differ - lowBits) &^ differ & highBits; hits != 0; hits &= hits - 1 {
			if found := at + bits.TrailingZeros64(hits)/8; text[found:found+len(needle)] == needle {
				return found
			}
		}
	}
	return -1
}
