// Package regex holds the functions that take a regular expression.
package regex

import (
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name:    "rlike",
		ID:      fn.Rlike,
		Aliases: []string{"regexp"},
		Doc:     "s RLIKE pattern tests whether a Java regular expression matches anywhere in s. As in Hive, an empty one never does.",
		Scalar:  fn.Takes(param.String, param.String).Returns(types.Boolean, rlike),
	}, {
		Name:   "regexp_extract",
		ID:     fn.RegexpExtract,
		Doc:    "regexp_extract(s, pattern[, group]) is a group, by default 1, of the first match in s, or else empty.",
		Scalar: fn.Takes(param.String, param.String).Optional(param.Int).Then(bindExtract),
	}, {
		Name: "regexp_replace",
		ID:   fn.RegexpReplace,
		Doc:  "regexp_replace(s, pattern, replacement) replaces every match in s. In the replacement, $1 is the first group.",
		Scalar: fn.Takes(param.String, param.String, param.String).
			Returns(types.String, fn.WithPattern(1, newReplacer, replaceMatches)),
	}, {
		Name:   "split",
		ID:     fn.Split,
		Doc:    "split(s, pattern) is an array of the parts of s between the matches of a regular expression.",
		Scalar: fn.Takes(param.String, param.String).Then(bindSplit),
	}, {
		Name: "str_to_map",
		Doc: "str_to_map(s[, between, within]) splits s into entries, and each into a key and a value, " +
			"by regular expressions that default to ',' and ':'. It is empty if s is NULL.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.String).Optional(param.String, param.String).Then(bindStrToMap),
	}}
}

// matcherOf makes a worker's matcher of what a function of package javaregex compiles.
func matcherOf(compile func(string) (*javaregex.Regexp, error)) func(string) (*javaregex.Matcher, error) {
	return func(source string) (*javaregex.Matcher, error) {
		re, err := compile(source)
		if err != nil {
			return nil, err
		}
		return re.NewMatcher(), nil
	}
}

func newMatcher(source string) (*javaregex.Matcher, error) {
	return matcherOf(javaregex.Compile)(source)
}

func rlike(call fn.Call) (func() fn.Kernel, error) {
	if conf.GoogleRegexEngine.Get(call.Settings()) {
		return fn.WithPattern(1, matcherOf(javaregex.CompileRE2), matches)(call)
	}
	return fn.WithPattern(1, matcherOf(javaregex.CompileTest), matches)(call)
}

func matches(r *fn.Row, m *javaregex.Matcher) {
	found, err := m.Matches(r.Context(), r.Text(0))
	if r.Check(err) {
		r.SetBool(found && r.Text(1) != "")
	}
}

// replacer is a worker's regexp_replace for one pattern. It remembers the replacement that it read last.
type replacer struct {
	*javaregex.Matcher
	template    string
	replacement *javaregex.Replacement
}

func newReplacer(source string) (*replacer, error) {
	m, err := newMatcher(source)
	return &replacer{Matcher: m}, err
}

func (p *replacer) use(template string) (err error) {
	if p.replacement == nil || template != p.template {
		p.template = strings.Clone(template)
		p.replacement, err = p.ParseReplacement(template)
	}
	return err
}

func replaceMatches(r *fn.Row, p *replacer) {
	text := r.Text(0)
	p.Reset(r.Context(), text)
	if !p.Find() {
		r.Check(p.Err())
		r.SetPart(0, len(text))
		return
	}
	if !r.Check(p.use(r.Text(2))) { // as in Java, a faulty replacement counts only if there is a match
		return
	}
	result := r.Buffer()
	done := 0
	for more := true; more; more = p.Find() {
		match := p.Match()
		result = append(result, text[done:match.Start()]...)
		if !r.Fits(int64(len(result))+p.replacement.Len(match)) || r.Stopped() {
			return
		}
		result = p.replacement.Append(result, text, match)
		done = match.End()
	}
	if r.Check(p.Err()) {
		r.SetBuffer(append(result, text[done:]...))
	}
}
