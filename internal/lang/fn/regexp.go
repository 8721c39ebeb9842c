package fn

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
)

func regexpFunctions() []*Function {
	return []*Function{{
		Name:    "rlike",
		ID:      Rlike,
		Aliases: []string{"regexp"},
		Doc:     "s RLIKE pattern tests whether a Java regular expression matches anywhere in s. As in Hive, an empty one never does.",
		Scalar: takes(aString, aString).returns(types.Boolean, withRegexp(func(r *row, re *javaregex.Regexp) error {
			found, err := re.Match(r.text(0))
			r.setBool(found && r.text(1) != "")
			return err
		})),
	}, {
		Name:   "regexp_extract",
		Doc:    "regexp_extract(s, pattern[, group]) is a group, by default 1, of the first match in s, or else empty.",
		Scalar: takes(aString, aString).optional(anInt).returns(types.String, withRegexp(extractGroup)),
	}, {
		Name:   "regexp_replace",
		Doc:    "regexp_replace(s, pattern, replacement) replaces every match in s. In the replacement, $1 is the first group.",
		Scalar: takes(aString, aString, aString).returns(types.String, withRegexp(replaceMatches)),
	}, {
		Name: "split",
		Doc:  "split(s, pattern) is an array of the parts of s between the matches of a regular expression.",
		Scalar: takes(aString, aString).returns(types.Array(types.String), withPattern(1, newSplitter, func(r *row, s *splitter) {
			var parts []string
			parts, r.err = s.split(r.text(0), -1)
			for _, part := range parts {
				r.addText(part)
			}
		})),
	}, {
		Name: "str_to_map",
		Doc: "str_to_map(s[, between, within]) splits s into entries, and each into a key and a value, " +
			"by regular expressions that default to ',' and ':'.",
		Scalar: takes(aString).optional(aString, aString).returns(types.Map(types.String, types.String), eachRowWith(newMapParser)),
	}}
}

func withRegexp(f func(r *row, re *javaregex.Regexp) error) code {
	return withPattern(1, javaregex.Compile, func(r *row, re *javaregex.Regexp) {
		if err := f(r, re); err != nil {
			r.err = fmt.Errorf("%s: %w", r.call.Name, err)
		}
	})
}

func extractGroup(r *row, re *javaregex.Regexp) error {
	matches, err := re.Find(r.text(0), 1)
	if len(matches) == 0 {
		return err
	}
	group := r.intOr(2, 1)
	if group < 0 || group > int64(re.Groups()) {
		return fmt.Errorf("the pattern %q has no group %d; group 0 is the whole match", r.text(1), group)
	}
	r.setTextOrNull(javaregex.Group(r.text(0), matches[0], int(group)), matches[0][2*group] >= 0)
	return nil
}

func replaceMatches(r *row, re *javaregex.Regexp) error {
	text, result, done := r.text(0), r.buffer(), 0
	matches, err := re.Find(text, -1)
	for _, match := range matches {
		if result, err = re.Expand(append(result, text[done:match[0]]...), r.text(2), text, match); err != nil {
			return err
		}
		done = match[1]
	}
	r.setBuffer(append(result, text[done:]...))
	return err
}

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

// split makes that many cuts at most, or all if cuts is negative. Its result is good until the next call.
func (s *splitter) split(text string, cuts int) ([]string, error) {
	s.parts = s.parts[:0]
	if s.literal != "" {
		for at := strings.Index(text, s.literal); at >= 0 && len(s.parts) != cuts; at = strings.Index(text, s.literal) {
			s.parts, text = append(s.parts, text[:at]), text[at+len(s.literal):]
		}
		s.parts = append(s.parts, text)
		return s.parts, nil
	}
	matches, err := s.re.Find(text, -1)
	done := 0
	for _, match := range matches {
		if match[1] > 0 && len(s.parts) != cuts { // an empty match at the start makes no part
			s.parts, done = append(s.parts, text[done:match[0]]), match[1]
		}
	}
	s.parts = append(s.parts, text[done:])
	return s.parts, err
}

func newMapParser() func(*row) {
	betweens, withins := patternCache[*splitter]{compile: newSplitter}, patternCache[*splitter]{compile: newSplitter}
	return func(r *row) {
		between, err1 := betweens.get(r.textOr(1, ","))
		within, err2 := withins.get(r.textOr(2, ":"))
		if r.err = cmp.Or(err1, err2); r.err == nil {
			r.err = parseMap(r, between, within)
		}
	}
}

func parseMap(r *row, between, within *splitter) error {
	entries, err := between.split(r.text(0), -1)
	for len(entries) > 1 && entries[len(entries)-1] == "" {
		entries = entries[:len(entries)-1]
	}
	var items []types.Value
	for _, entry := range entries {
		pair, err := within.split(entry, 1)
		if err != nil {
			return err
		}
		value := types.Null
		if len(pair) == 2 {
			value = types.StringValue(pair[1])
		}
		items = putEntry(items, types.StringValue(pair[0]), value)
	}
	r.setValue(types.NestedValue(items...))
	return err
}
