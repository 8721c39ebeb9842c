package regex

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
)

// splitter is Java's String.split.
type splitter struct {
	matcher *javaregex.Matcher
	literal string // what the pattern matches, if that is just one text
	// If the pattern always matches one byte, bytes has those that it does.
	bytes   byteset.Set
	isBytes bool

	parts []vec.Span
}

func newSplitter(pattern string) (*splitter, error) {
	matcher, err := newMatcher(pattern)
	if err != nil {
		return nil, err
	}
	s := &splitter{matcher: matcher}
	s.literal, _ = matcher.Literal()
	s.bytes, s.isBytes = matcher.Bytes()
	return s, nil
}

const (
	allCuts = math.MaxInt32
	// shortText is the length of a text whose parts fit under any memory limit.
	shortText = 64 << 10
)

func span(from, to int) vec.Span { return vec.Span{Off: int32(from), Len: int32(to - from)} }

// split lends the parts of text, after that many cuts at most.
func (s *splitter) split(r *fn.Row, text string, cuts int) []vec.Span {
	s.parts = s.parts[:0]
	var rest int
	switch {
	case cuts == 0:
	case s.isBytes && len(text) <= shortText:
		rest = s.cutAtBytes(text, cuts)
	case s.literal != "":
		rest = s.cutAtLiteral(r, text, cuts)
	default:
		rest = s.cutAtMatches(r, text, cuts)
	}
	s.parts = append(s.parts, span(rest, len(text)))
	return s.parts
}

func (s *splitter) cutAtBytes(text string, cuts int) (rest int) {
	for at := range s.bytes.Places(text) {
		s.parts = append(s.parts, span(rest, at))
		rest = at + 1
		if len(s.parts) == cuts {
			break
		}
	}
	return rest
}

// add reports whether there may be more cuts after this one.
func (s *splitter) add(r *fn.Row, part vec.Span, cuts int) bool {
	s.parts = append(s.parts, part)
	return len(s.parts) < cuts && !r.Stopped() && r.Fits(int64(len(s.parts))*fn.BytesPerElement)
}

func (s *splitter) cutAtLiteral(r *fn.Row, text string, cuts int) (rest int) {
	for more := true; more; {
		length := byteset.Index(text[rest:], s.literal)
		if length < 0 {
			break
		}
		more = s.add(r, span(rest, rest+length), cuts)
		rest += length + len(s.literal)
	}
	return rest
}

func (s *splitter) cutAtMatches(r *fn.Row, text string, cuts int) (rest int) {
	s.matcher.Reset(r.Context(), text)
	for more := true; more && s.matcher.Find(); {
		if match := s.matcher.Match(); match.End() > 0 { // an empty match at the start makes no part
			more = s.add(r, span(rest, match.Start()), cuts)
			rest = match.End()
		}
	}
	r.Check(s.matcher.Err())
	return rest
}

func bindSplit(call fn.Call) (*fn.Scalar, error) {
	bound, err := call.Gives(types.Array(types.String), fn.WithPattern(1, newSplitter, split))
	if err != nil {
		return nil, err
	}
	bound.NewLookup, err = fn.WithPattern(1, newSplitter, splitPart)(call)
	if delimiters, ok := constantBytes(call.Args[1]); ok {
		bound.NewKernel = splitAtBytes(bound.NewKernel, delimiters, (*byteSplitter).splitAll)
		bound.NewLookup = splitAtBytes(bound.NewLookup, delimiters, (*byteSplitter).pickParts)
	}
	return bound, err
}

func split(r *fn.Row, s *splitter) {
	parts := s.split(r, r.Text(0), allCuts)
	if !r.Stopped() {
		r.AppendParts(0, parts)
		r.SetEntries(len(parts))
	}
}

// splitPart is split(s, pattern)[n].
func splitPart(r *fn.Row, s *splitter) {
	n := int(r.Int(2))
	parts := s.split(r, r.Text(0), min(max(n, -1), allCuts-1)+1)
	if n < 0 || n >= len(parts) {
		r.SetNull()
		return
	}
	setSpan(r, parts[n])
}

func setSpan(r *fn.Row, part vec.Span) { r.SetPart(int(part.Off), int(part.Off+part.Len)) }
