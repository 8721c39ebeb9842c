// Package javaregex runs Java's regular expressions.
//
// A pattern is parsed into a tree, and compiled to a program. A prefilter skips to the places where a match may start.
// From there a backtracking search finds Java's match and its groups, and a memo keeps its time linear. Where only the
// existence of a match counts and backtracking proves costly, a lazy DFA takes over.
package javaregex

import (
	"fmt"
	"slices"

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
	isOneRun    bool   // the pattern is a class, perhaps with a + after it
	isRegular   bool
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

// CompileTest is Compile for a pattern that serves only for Matches, which can then do without some of it.
func CompileTest(source string) (*Regexp, error) {
	tree, names, err := parse(source)
	if err != nil {
		return nil, patternError(source, err)
	}
	if !tree.hasReferences() {
		tree = tree.withoutOptionalEnds()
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
	terms := append(tree.terms(nil), sequence()) // so that there is a first
	re.onlyAtStart = terms[0].kind == anchorNode && terms[0].anchor.kind == textStart
	if terms[0].isEndlessRun() && !tree.hasReferences() {
		re.leadingRun = newClass(terms[0].body.set)
	}
	// A pattern that starts with ^ mostly fails sooner than a prefilter can, unless it has something like .* in it.
	skipsAnything := func(term *node) bool { return term.isEndlessRun() && term.body.set.has(' ') && term.body.set.has('"') }
	if !re.onlyAtStart || slices.ContainsFunc(terms, skipsAnything) {
		re.prefilter = newPrefilter(tree)
	}
	isRun := tree.isEndlessRun() && tree.least == 1 && tree.greed != lazy
	re.isOneRun = (isRun || tree.kind == setNode) && len(names) == 0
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
