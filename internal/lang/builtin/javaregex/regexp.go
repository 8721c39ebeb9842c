// Package javaregex runs Java's regular expressions. It translates a pattern for Go's linear-time engine where that means
// the same, and else for a backtracking one. What neither can honour is an error.
package javaregex

import (
	"context"
	"fmt"
	"unicode/utf8"
)

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	names        []string      // of the groups, from 1
	linear       *linearEngine // nil if the pattern needs backtracking
	plainOnly    bool          // linear agrees with Java only on one line of ASCII
	backtracking *backtrackingEngine
}

// Match holds the start and end, in bytes, of a whole match and then of every group; or -1 for a group that took no part.
type Match []int

// Start is where the match begins.
func (m Match) Start() int { return m[0] }

// End is where the match ends.
func (m Match) End() int { return m[1] }

// Group returns the text of group n, and reports whether that took part.
func (m Match) Group(text string, n int) (string, bool) {
	if m[2*n] < 0 {
		return "", false
	}
	return text[m[2*n]:m[2*n+1]], true
}

// Compile reads a pattern in Java's syntax.
func Compile(source string) (*Regexp, error) {
	t, err := translate(source)
	if err != nil {
		return nil, fmt.Errorf("the regular expression %.200q %w", source, err)
	}
	re := &Regexp{names: t.names, plainOnly: t.plainOnly, backtracking: newBacktrackingEngine(source, t.out.exact)}
	if !t.backtracks {
		re.linear, _ = newLinearEngine(t.out.linear) // which refuses a count that is very large
	}
	if re.linear == nil {
		_, err = re.backtracking.hasty()
	}
	return re, err
}

// CompileRE2 reads a pattern in the syntax of RE2 instead, which is Go's own. Such a pattern serves only for Matches.
func CompileRE2(source string) (*Regexp, error) {
	linear, err := newLinearEngine(source)
	return &Regexp{linear: linear}, err
}

// Groups counts the capturing groups.
func (re *Regexp) Groups() int { return len(re.names) }

// Literal returns the one text that the pattern matches, if it is as simple as that and has no groups.
func (re *Regexp) Literal() (string, bool) {
	if re.linear == nil || re.plainOnly || re.Groups() > 0 {
		return "", false
	}
	return re.linear.literal, re.linear.literal != ""
}

// isLinearFor reports whether the linear engine gives Java's answer for text.
func (re *Regexp) isLinearFor(text string) bool {
	return re.linear != nil && (!re.plainOnly || isPlainLine(text))
}

func isPlainLine(text string) bool {
	for _, c := range []byte(text) {
		if c >= utf8.RuneSelf || c == '\n' || c == '\r' {
			return false
		}
	}
	return true
}

// Matches reports whether the pattern matches anywhere in text.
func (re *Regexp) Matches(ctx context.Context, text string) (bool, error) {
	if re.isLinearFor(text) && re.linear.isQuickFor(text) {
		return re.linear.compiled.MatchString(text), nil
	}
	match, err := re.First(ctx, text)
	return match != nil, err
}

// First returns the first match in text, or nil.
func (re *Regexp) First(ctx context.Context, text string) (first Match, err error) {
	keep := func(match Match) bool {
		first = match
		return false
	}
	switch {
	case !re.isLinearFor(text):
		err = re.backtracking.each(ctx, text, 1, keep)
	case re.linear.isQuickFor(text):
		first = re.linear.compiled.FindStringSubmatchIndex(text)
	default:
		err = searchAside(ctx, re.linear.search, text, 1, keep)
	}
	return first, err
}

// Each calls visit with the matches in text, in order, until it returns false.
func (re *Regexp) Each(ctx context.Context, text string, visit func(Match) bool) error {
	switch {
	case !re.isLinearFor(text) || re.linear.matchesEmpty:
		return re.backtracking.each(ctx, text, allMatches, visit)
	case re.linear.isQuickFor(text):
		return re.linear.each(ctx, text, visit)
	default:
		return searchAside(ctx, re.linear.search, text, allMatches, visit)
	}
}
