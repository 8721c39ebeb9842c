// Package javaregex runs Java's regular expressions.
//
// A pattern is parsed into a tree, and compiled to a program. A prefilter skips to the places where a match may start.
// From there a backtracking search finds Java's match and its groups, and a memo keeps its time linear. Where only the
// existence of a match counts and backtracking proves costly, a lazy DFA takes over.
package javaregex

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
)

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	source  string
	names   []string // of the groups, from 1
	tree    *node
	program *program

	prefilter   *prefilter // or nil; each Matcher has a copy
	onlyAtStart bool
	leadingRun  *class // of the run without a limit that starts the pattern, if one does
	isRegular   bool
	matchers    sync.Pool
}

// Match holds the start and end, in bytes, of a whole match and then of every group; or -1 for a group that took no part.
type Match []int

// Start is where the match begins.
func (m Match) Start() int { return m[0] }

// End is where the match ends.
func (m Match) End() int { return m[1] }

// Bounds returns the start and end of group n, and reports whether that took part.
func (m Match) Bounds(n int) (start, end int, ok bool) { return m[2*n], m[2*n+1], m[2*n] >= 0 }

// Group returns the text of group n, and reports whether that took part.
func (m Match) Group(text string, n int) (string, bool) {
	if m[2*n] < 0 {
		return "", false
	}
	return text[m[2*n]:m[2*n+1]], true
}

// Compile reads a pattern in Java's syntax.
func Compile(source string) (*Regexp, error) {
	tree, names, err := parse(source)
	if err != nil {
		return nil, patternError(source, err)
	}
	return newRegexp(source, tree, names)
}

func patternError(source string, err error) error {
	return fmt.Errorf("the regular expression %.200q %w", source, err)
}

func newRegexp(source string, tree *node, names []string) (*Regexp, error) {
	program, err := compile(tree, len(names))
	if err != nil {
		return nil, patternError(source, err)
	}
	re := &Regexp{source: source, names: names, tree: tree, program: program, isRegular: isRegular(tree)}
	if terms := tree.terms(nil); len(terms) > 0 {
		first := terms[0]
		re.onlyAtStart = first.kind == anchorNode && first.anchor.kind == textStart
		isRun := first.kind == repeatNode && first.body.kind == setNode && first.most == unbounded
		if isRun && !tree.hasReferences() {
			re.leadingRun = newClass(first.body.set)
		}
	}
	if !re.onlyAtStart {
		re.prefilter = newPrefilter(tree)
	}
	return re, nil
}

// Groups counts the capturing groups.
func (re *Regexp) Groups() int { return len(re.names) }

// Literal returns the one text that the pattern matches, if it is as simple as that and has no groups.
func (re *Regexp) Literal() (string, bool) { return re.tree.text, re.tree.kind == literalNode }

// Bytes returns the bytes that the pattern matches, if every match is one ASCII character.
func (re *Regexp) Bytes() (byteset.Set, bool) {
	set, isSet := re.tree.asSet()
	return set.firstBytes(), isSet && set.isASCII()
}

// First returns the first match in text, or nil. For many texts, a Matcher is faster.
func (re *Regexp) First(ctx context.Context, text string) (Match, error) {
	m, ok := re.matchers.Get().(*Matcher)
	if !ok {
		m = re.NewMatcher()
	}
	defer re.matchers.Put(m)
	m.Reset(ctx, text)
	if !m.Find() {
		return nil, m.Err()
	}
	return slices.Clone(m.Match()), nil
}
