package regex

import (
	"math"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
)

// splitter is Java's String.split.
type splitter struct {
	re      *javaregex.Regexp
	literal string // what re matches, if that is just one text
	parts   []string
}

func newSplitter(pattern string) (*splitter, error) {
	re, err := javaregex.Compile(pattern)
	if err != nil {
		return nil, err
	}
	literal, _ := re.Literal()
	return &splitter{re: re, literal: literal}, nil
}

const allCuts = math.MaxInt

// split makes that many cuts at most. Its result is good until the next call.
func (s *splitter) split(r *fn.Row, text string, cuts int) []string {
	s.parts = s.parts[:0]
	var rest string
	if s.literal != "" {
		rest = s.cutAtLiteral(r, text, cuts)
	} else {
		rest = s.cutAtMatches(r, text, cuts)
	}
	s.parts = append(s.parts, rest)
	return s.parts
}

// add reports whether there may be more cuts after this one.
func (s *splitter) add(r *fn.Row, part string, cuts int) bool {
	s.parts = append(s.parts, part)
	return len(s.parts) < cuts && !r.Stopped() && r.Fits(int64(len(s.parts))*fn.BytesPerElement)
}

func (s *splitter) cutAtLiteral(r *fn.Row, text string, cuts int) (rest string) {
	for more := true; more; {
		at := strings.Index(text, s.literal)
		if at < 0 {
			break
		}
		more = s.add(r, text[:at], cuts)
		text = text[at+len(s.literal):]
	}
	return text
}

func (s *splitter) cutAtMatches(r *fn.Row, text string, cuts int) (rest string) {
	done := 0
	r.Check(s.re.Each(r.Context(), text, func(match javaregex.Match) bool {
		if match.End() == 0 { // an empty match at the start makes no part
			return true
		}
		part := text[done:match.Start()]
		done = match.End()
		return s.add(r, part, cuts)
	}))
	return text[done:]
}

func split(r *fn.Row, s *splitter) {
	parts := s.split(r, r.Text(0), allCuts)
	if r.Stopped() {
		return
	}
	elements := r.Out.Child(0)
	start := elements.Len()
	elements.Grow(len(parts))
	views := vec.Values[vec.View](elements)[start:]
	for i, part := range parts {
		views[i] = elements.Store(fn.AsBytes(part))
	}
	r.SetEntries(len(parts))
}

// mapParser is a worker's str_to_map.
type mapParser struct {
	between, within *fn.PatternCache[*splitter]
	entries         []entry
	places          map[string]int // of the keys in entries, once those are many
}

type entry struct {
	key, value string
	hasValue   bool
}

// fewEntries is how many keys are quicker to compare than to hash.
const fewEntries = 16

func newMapParser() func(*fn.Row) {
	p := &mapParser{between: fn.NewPatternCache(newSplitter), within: fn.NewPatternCache(newSplitter)}
	return p.parse
}

func (p *mapParser) parse(r *fn.Row) {
	between, err := p.between.Get(r.TextOr(1, ","))
	if !r.Check(err) {
		return
	}
	within, err := p.within.Get(r.TextOr(2, ":"))
	if !r.Check(err) || r.IsNull(0) {
		return
	}
	texts := between.split(r, r.Text(0), allCuts)
	for len(texts) > 1 && texts[len(texts)-1] == "" {
		texts = texts[:len(texts)-1]
	}
	p.entries = p.entries[:0]
	p.places = nil
	if len(texts) > fewEntries {
		p.places = map[string]int{}
	}
	for i := 0; i < len(texts) && !r.Stopped(); i++ {
		pair := within.split(r, texts[i], 1)
		p.put(entry{key: pair[0], value: pair[len(pair)-1], hasValue: len(pair) == 2})
	}
	p.write(r)
}

// put adds an entry, or gives its value to the one that has its key.
func (p *mapParser) put(e entry) {
	if at, found := p.find(e.key); found {
		p.entries[at] = e
		return
	}
	if p.places != nil {
		p.places[e.key] = len(p.entries)
	}
	p.entries = append(p.entries, e)
}

func (p *mapParser) find(key string) (at int, found bool) {
	if p.places != nil {
		at, found = p.places[key]
		return at, found
	}
	at = slices.IndexFunc(p.entries, func(e entry) bool { return e.key == key })
	return at, at >= 0
}

func (p *mapParser) write(r *fn.Row) {
	keys, values := r.Out.Child(0), r.Out.Child(1)
	for _, e := range p.entries {
		keys.AppendBytes(fn.AsBytes(e.key))
		if e.hasValue {
			values.AppendBytes(fn.AsBytes(e.value))
		} else {
			values.AppendNulls(1)
		}
	}
	r.SetEntries(len(p.entries))
}
