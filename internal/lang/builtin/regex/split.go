package regex

import (
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
)

// splitter goes through the parts of a text, as Java's String.split cuts them.
type splitter struct {
	matcher *javaregex.Matcher
	literal string         // what the pattern matches, if that is just one text
	finder  byteset.Finder // of a short literal

	text string
	rest int // where the next part starts, or beyond the text after the last
}

func newSplitter(pattern string) (*splitter, error) {
	matcher, err := newMatcher(pattern)
	if err != nil {
		return nil, err
	}
	s := &splitter{matcher: matcher}
	s.literal, _ = matcher.Literal()
	var sets []byteset.Set
	for i := range min(len(s.literal), byteset.MaxWidth) {
		sets = append(sets, byteset.Of(s.literal[i:i+1]))
	}
	s.finder = byteset.NewFinder(sets...)
	return s, nil
}

func (s *splitter) start(r *fn.Row, text string) {
	s.text = text
	s.rest = 0
	if s.literal == "" {
		s.matcher.Reset(r.Context(), text)
	} else {
		s.finder.Reset()
	}
}

func (s *splitter) hasMore() bool { return s.rest <= len(s.text) }

// next returns the bounds of a part.
func (s *splitter) next(r *fn.Row) (from, to int) {
	from = s.rest
	size := len(s.literal)
	switch {
	case size == 0:
		to, size = s.nextMatch(r)
	case size <= byteset.MaxWidth:
		to = s.finder.Next(s.text, from)
	default:
		to = strings.Index(s.text[from:], s.literal)
		if to >= 0 {
			to += from
		}
	}
	if to < 0 {
		s.rest = len(s.text) + 1
		return from, len(s.text)
	}
	s.rest = to + size
	return from, to
}

func (s *splitter) nextMatch(r *fn.Row) (start, size int) {
	for s.matcher.Find() {
		if match := s.matcher.Match(); match.End() > 0 { // an empty match at the start makes no part
			return match.Start(), match.End() - match.Start()
		}
	}
	r.Check(s.matcher.Err())
	return -1, 0
}

func bindSplit(call fn.Call) (*fn.Scalar, error) {
	bound, err := call.Gives(types.Array(types.String), fn.WithPattern(1, newSplitter, split))
	if err != nil {
		return nil, err
	}
	bound.NewLookup, err = fn.WithPattern(1, newSplitter, splitPart)(call)
	return bound, err
}

func split(r *fn.Row, s *splitter) {
	parts := 0
	for s.start(r, r.Text(0)); s.hasMore() && !r.Stopped() && r.Fits(int64(parts)*fn.BytesPerElement); parts++ {
		from, to := s.next(r)
		r.AppendPart(0, from, to)
	}
	r.SetEntries(parts)
}

// splitPart is split(s, pattern)[n].
func splitPart(r *fn.Row, s *splitter) {
	s.start(r, r.Text(0))
	for n := r.Int(2); n >= 0 && s.hasMore() && !r.Stopped(); n-- {
		from, to := s.next(r)
		if n == 0 {
			r.SetPart(from, to)
			return
		}
	}
	r.SetNull()
}
