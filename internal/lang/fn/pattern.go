package fn

import (
	"strings"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// WithPattern is EachRow for a function with an argument that must first be compiled, such as a regular expression.
// Each worker compiles for itself, so what compile returns may keep scratch space. A constant pattern is also compiled
// when the call is bound, so that a mistake in it is found before anything runs.
func WithPattern[P any](arg int, compile func(string) (P, error), f func(r *Row, pattern P)) Code {
	return func(call Call) (func() Kernel, error) {
		if source := call.Args[arg].Constant; source != nil && source.Valid {
			return withConstantPattern(call, source.Str, compile, f)
		}
		return EachRowWith(func() func(*Row) {
			cache := NewPatternCache(compile)
			return func(r *Row) {
				pattern, err := cache.Get(r.Text(arg))
				if r.Check(err) {
					f(r, pattern)
				}
			}
		})(call)
	}
}

// WithPatternOr is WithPattern for an argument that a call may leave out.
func WithPatternOr[P any](arg int, absent string, compile func(string) (P, error), f func(r *Row, pattern P)) Code {
	return func(call Call) (func() Kernel, error) {
		if arg >= len(call.Args) {
			return withConstantPattern(call, absent, compile, f)
		}
		return WithPattern(arg, compile, f)(call)
	}
}

func withConstantPattern[P any](call Call, source string, compile func(string) (P, error), f func(*Row, P)) (func() Kernel, error) {
	if _, err := compile(source); err != nil {
		return nil, call.wrap(err)
	}
	return EachRowWith(func() func(*Row) {
		pattern, _ := compile(source)
		return func(r *Row) { f(r, pattern) }
	})(call)
}

// PatternCache remembers what recent texts compiled to. It serves one goroutine.
type PatternCache[P any] struct {
	compile func(string) (P, error)
	recent  *simplelru.LRU[string, compiled[P]]
	last    compiled[P] // neighbouring rows mostly have one pattern, which then costs no hashing
}

type compiled[P any] struct {
	source  string
	pattern P
}

const maxCachedPatterns = 256

// NewPatternCache makes an empty cache.
func NewPatternCache[P any](compile func(string) (P, error)) *PatternCache[P] {
	recent, _ := simplelru.NewLRU[string, compiled[P]](maxCachedPatterns, nil) // which fails only for a size of 0
	return &PatternCache[P]{compile: compile, recent: recent}
}

// Get compiles source, unless that has been done lately. It does not keep source's memory.
func (c *PatternCache[P]) Get(source string) (P, error) {
	if source == c.last.source && c.recent.Len() > 0 {
		return c.last.pattern, nil
	}
	entry, found := c.recent.Get(source)
	if !found {
		source = strings.Clone(source)
		pattern, err := c.compile(source)
		if err != nil {
			return pattern, err
		}
		entry = compiled[P]{source, pattern}
		c.recent.Add(source, entry)
	}
	c.last = entry
	return entry.pattern, nil
}
