package text

import (
	"context"
	"errors"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
)

func bindLike(call fn.Call) (*fn.Scalar, error) {
	escape, err := call.ConstantOr(2, types.StringValue(""))
	if err != nil || len(call.Args) > 2 && chars.Count(escape.Str) != 1 {
		return nil, errors.New("the ESCAPE of LIKE must be one constant character")
	}
	compile := func(source string) (*likePattern, error) { return compileLike(source, escape.Str), nil }
	if source := call.Args[1].Constant; source != nil {
		if pattern := compileLike(source.Str, escape.Str); !pattern.hasWildcard {
			return call.Gives(types.Boolean, fn.Stateless(pattern.matchAll))
		}
	}
	return call.Gives(types.Boolean, fn.WithPattern(1, compile, func(r *fn.Row, p *likePattern) { r.SetBool(p.match(r)) }))
}

// likeEach tries each pattern, until one gives the deciding answer.
func likeEach(deciding bool) fn.Code {
	return fn.EachRowWith(func() func(*fn.Row) {
		cache := fn.NewPatternCache(func(source string) (*likePattern, error) { return compileLike(source, ""), nil })
		return func(r *fn.Row) {
			for k := 1; k < len(r.Args); k++ {
				pattern, _ := cache.Get(r.Text(k))
				if pattern.match(r) == deciding {
					r.SetBool(deciding)
					return
				}
			}
			r.SetBool(!deciding)
		}
	})
}

// likePattern is a LIKE pattern cut at each %. The first segment must start the text, and the last must end it.
type likePattern struct {
	segments    []likeSegment
	hasWildcard bool // some segment has a _
}

// likeSegment is literal texts with one _ between each two.
type likeSegment []string

func compileLike(source, escape string) *likePattern {
	pattern := &likePattern{}
	var segment likeSegment
	for {
		var literal string
		literal, source = cutLiteral(source, escape)
		segment = append(segment, literal)
		if strings.HasPrefix(source, "_") {
			pattern.hasWildcard = true
		} else {
			pattern.segments = append(pattern.segments, segment)
			segment = nil
		}
		if source == "" {
			return pattern
		}
		source = source[1:]
	}
}

// cutLiteral reads up to a % or _ that is not escaped.
func cutLiteral(source, escape string) (literal, rest string) {
	var text []byte
	for source != "" {
		skipped := escapeLength(source, escape)
		if skipped == 0 && (source[0] == '%' || source[0] == '_') {
			break
		}
		text = append(text, source[skipped])
		source = source[skipped+1:]
	}
	return string(text), source
}

// escapeLength is the length of the escape that source starts with, or 0. With no escape given, a backslash escapes %
// and _, and is otherwise itself.
func escapeLength(source, escape string) int {
	switch {
	case escape != "" && len(source) > len(escape) && strings.HasPrefix(source, escape):
		return len(escape)
	case escape == "" && (strings.HasPrefix(source, `\%`) || strings.HasPrefix(source, `\_`)):
		return 1
	default:
		return 0
	}
}

// matchAll is the kernel of a constant pattern that has no _.
func (p *likePattern) matchAll(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	// A view holds its first four bytes, which rule out most rows without a look at the text.
	start := p.segments[0][0]
	start = start[:min(len(start), 4)]
	want := leadingBytes(vec.InlineView([]byte(start)))
	mask := uint32(1<<(8*len(start)) - 1)
	texts := args[0].Strings()
	results := out.Bools()
	for i, view := range texts.Views[:len(results)] {
		if leadingBytes(view)&mask != want {
			results[i] = false
			continue
		}
		if err := cancelledAt(ctx, view); err != nil {
			return err
		}
		results[i] = p.matchLiterals(texts.Text(i))
	}
	return nil
}

// match tests a row's first argument.
func (p *likePattern) match(r *fn.Row) bool {
	if p.hasWildcard {
		return p.matchWildcards(r, r.Text(0))
	}
	return p.matchLiterals(r.Text(0))
}

func (p *likePattern) matchLiterals(text string) bool {
	last := len(p.segments) - 1
	prefix, suffix := p.segments[0][0], p.segments[last][0]
	if last == 0 {
		return text == prefix
	}
	end := len(text) - len(suffix)
	// The tests for an empty prefix or suffix spare a call.
	if end < len(prefix) || prefix != "" && text[:len(prefix)] != prefix || suffix != "" && text[end:] != suffix {
		return false
	}
	text = text[len(prefix):end]
	for _, segment := range p.segments[1:last] {
		at := byteset.Index(text, segment[0])
		if at < 0 {
			return false
		}
		text = text[at+len(segment[0]):]
	}
	return true
}

func (p *likePattern) matchWildcards(r *fn.Row, text string) bool {
	text, ok := p.segments[0].cut(text)
	last := len(p.segments) - 1
	for n := 1; n <= last && ok; n++ {
		text, ok = p.segments[n].find(r, text, n == last)
	}
	return ok && text == ""
}

// find takes text up to the end of the segment's first match, which leaves the most for the segments after it. The last
// segment must match at the end.
func (s likeSegment) find(r *fn.Row, text string, isLast bool) (rest string, ok bool) {
	for !r.Stopped() {
		at := byteset.Index(text, s[0])
		if at < 0 {
			break
		}
		text = text[at:]
		if rest, found := s.cut(text); found && (rest == "" || !isLast) {
			return rest, true
		}
		if text == "" {
			break
		}
		text = text[chars.Skip(text, 1):]
	}
	return "", false
}

// cut takes the segment off the start of text.
func (s likeSegment) cut(text string) (rest string, ok bool) {
	text, ok = strings.CutPrefix(text, s[0])
	for _, literal := range s[1:] {
		if !ok || text == "" {
			return "", false
		}
		text, ok = strings.CutPrefix(text[chars.Skip(text, 1):], literal)
	}
	return text, ok
}
