package javaregex

import (
	"context"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/minihive/minihive/internal/base/diag"
)

// A search calls visit with the first limit matches in text, until it returns false. Nothing interrupts it in between.
type search func(text string, limit int, visit func(Match) bool) error

const allMatches = -1

// linearEngine is Go's.
type linearEngine struct {
	compiled     *regexp.Regexp
	literal      string // the one text that matches, if there is just one
	matchesEmpty bool   // this engine would skip an empty match that directly follows another
	looksBack    bool   // a search cannot start in the middle of a text without seeing what lies before
	quickLength  int    // of the longest text that one search is sure to be quick on
}

// quickSteps is about how many steps the engine takes in a tenth of a second.
const quickSteps = 1 << 23

func newLinearEngine(pattern string) (*linearEngine, error) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	tree, _ := syntax.Parse(pattern, syntax.Perl)
	e := &linearEngine{
		compiled: compiled, matchesEmpty: matchesEmpty(tree), looksBack: looksBack(tree), quickLength: quickSteps / stepsPerByte(tree),
	}
	if tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 {
		e.literal = string(tree.Rune)
	}
	return e, nil
}

func matchesEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, matchesEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || matchesEmpty(re.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !matchesEmpty(part) })
	default:
		return true
	}
}

func looksBack(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpBeginText, syntax.OpBeginLine, syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return true
	default:
		return slices.ContainsFunc(re.Sub, looksBack)
	}
}

// stepsPerByte is about the size of the program for a pattern, all of which may run for each byte.
func stepsPerByte(re *syntax.Regexp) int {
	steps := 1
	if re.Op == syntax.OpLiteral {
		steps = len(re.Rune)
	}
	for _, part := range re.Sub {
		steps += stepsPerByte(part) * max(re.Min, re.Max, 1)
	}
	return steps
}

func (e *linearEngine) isQuickFor(text string) bool { return len(text) <= e.quickLength }

// each finds all matches in a text that one search is quick on.
func (e *linearEngine) each(ctx context.Context, text string, visit func(Match) bool) error {
	if e.looksBack && len(text)*len(text) > e.quickLength { // they come all at once, and each may read to the end
		return searchAside(ctx, e.search, text, allMatches, visit)
	}
	if err := e.search(text, allMatches, func(match Match) bool { return ctx.Err() == nil && visit(match) }); err != nil {
		return err
	}
	return ctx.Err()
}

func (e *linearEngine) search(text string, limit int, visit func(Match) bool) error {
	if e.looksBack || limit != allMatches {
		for _, match := range e.compiled.FindAllStringSubmatchIndex(text, limit) {
			if !visit(match) {
				break
			}
		}
		return nil
	}
	for done := 0; ; {
		match := Match(e.compiled.FindStringSubmatchIndex(text[done:]))
		for i, place := range match {
			if place >= 0 {
				match[i] += done
			}
		}
		if match == nil || !visit(match) {
			return nil
		}
		done = match.End()
	}
}

// How long the backtracking engine may look for one match: first on the caller's goroutine, and then aside.
const (
	hastyLimit        = 100 * time.Millisecond
	backtrackingLimit = 10 * time.Second
)

// backtrackingEngine is compiled on first use, once for each time limit.
type backtrackingEngine struct {
	source         string
	hasty, patient func() (*regexp2.Regexp, error)
}

func newBacktrackingEngine(source, pattern string) *backtrackingEngine {
	withLimit := func(limit time.Duration) func() (*regexp2.Regexp, error) {
		return sync.OnceValues(func() (*regexp2.Regexp, error) {
			compiled, err := regexp2.Compile(pattern)
			if err != nil {
				return nil, fmt.Errorf("the regular expression %.200q is not valid", source)
			}
			compiled.MatchTimeout = limit
			return compiled, nil
		})
	}
	return &backtrackingEngine{source: source, hasty: withLimit(hastyLimit), patient: withLimit(backtrackingLimit)}
}

// hastyLength is that of the longest text which the engine decodes quickly. Its time limit does not cover that.
const hastyLength = 1 << 20

func (e *backtrackingEngine) each(ctx context.Context, text string, limit int, visit func(Match) bool) error {
	hasty, err := e.hasty()
	if err != nil {
		return err
	}
	visited := 0
	if len(text) <= hastyLength {
		timeout := backtrack(hasty, text, limit, func(match Match) bool {
			visited++
			return ctx.Err() == nil && visit(match)
		})
		if timeout == nil {
			return ctx.Err()
		}
	}
	return searchAside(ctx, e.searchPatiently, text, limit, func(match Match) bool {
		visited--
		return visited >= 0 || visit(match)
	})
}

func (e *backtrackingEngine) searchPatiently(text string, limit int, visit func(Match) bool) error {
	patient, err := e.patient()
	if err != nil {
		return err
	}
	if timeout := backtrack(patient, text, limit, visit); timeout != nil {
		return fmt.Errorf("the regular expression %.200q backtracks too much on a text of %d bytes; simplify it", e.source, len(text))
	}
	return nil
}

// backtrack is a search that fails only by running out of time.
func backtrack(engine *regexp2.Regexp, text string, limit int, visit func(Match) bool) error {
	match, err := engine.FindStringMatch(text)
	for count := 1; match != nil && visit(placesOf(match)) && count != limit; count++ {
		match, err = engine.FindNextMatch(match)
	}
	return err
}

func placesOf(match *regexp2.Match) Match {
	var places Match
	for _, group := range match.Groups() {
		if len(group.Captures) == 0 {
			places = append(places, -1, -1)
			continue
		}
		start, length := group.ByteRange()
		places = append(places, start, start+length)
	}
	return places
}

// searchAside runs a search that may be long on a goroutine of its own, so that the caller can stop waiting when ctx
// ends. Neither engine can be interrupted, so the search then goes on alone until its next match or its end.
func searchAside(ctx context.Context, run search, text string, limit int, visit func(Match) bool) error {
	const matchesAhead = 1024
	text = strings.Clone(text) // the caller's memory may be reused meanwhile
	matches := make(chan Match, matchesAhead)
	abandoned := make(chan struct{})
	defer close(abandoned)
	var err error
	go func() {
		defer close(matches)
		defer diag.Recover(&err)
		err = run(text, limit, func(match Match) bool {
			select {
			case matches <- match:
				return true
			case <-abandoned:
				return false
			}
		})
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case match, more := <-matches:
			if !more {
				return err
			}
			if !visit(match) {
				return nil
			}
		}
	}
}
