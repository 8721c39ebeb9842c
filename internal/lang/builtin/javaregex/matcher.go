package javaregex

import (
	"context"
	"unicode/utf8"
)

// Matcher searches one text after another for a pattern, without allocating. It serves one goroutine.
type Matcher struct {
	*Regexp
	prefilter *prefilter // or nil
	dfa       *dfa       // nil until backtracking has proved costly
	// excess is by how much the steps of Matches have lately exceeded what the DFA would have cost.
	excess int

	ctx     context.Context
	text    string
	from    int // where the next search starts
	lastEnd int
	err     error

	slots            []int
	stack            []frame
	steps, nextCheck int
	memo             []uint64
}

// NewMatcher makes a Matcher, which must be Reset before it finds anything.
func (re *Regexp) NewMatcher() *Matcher {
	m := &Matcher{Regexp: re, slots: make([]int, re.program.slots)}
	if re.prefilter != nil {
		m.prefilter = new(*re.prefilter)
	}
	return m
}

// Reset starts on a text. A long search ends with an error soon after ctx does.
func (m *Matcher) Reset(ctx context.Context, text string) {
	m.ctx = ctx
	m.text = text
	m.from = 0
	m.lastEnd = 0
	m.err = nil
	m.steps = 0
	m.planCheck()
	m.memo = nil
	if m.prefilter != nil {
		m.prefilter.landmark.Reset()
	}
}

// Err returns what has ended the search of this text early.
func (m *Matcher) Err() error { return m.err }

// Match lends what Find has just found.
func (m *Matcher) Match() Match { return m.slots[:2*m.Groups()+2] }

// Find looks for the next match. As in Java, an empty match may directly follow another.
func (m *Matcher) Find() bool {
	if m.isOneRun {
		return m.findRun()
	}
	for at := m.from; at <= len(m.text); {
		first, last, found := m.candidates(at)
		if !found {
			break
		}
		for at = first; at <= last; {
			if !m.program.entry.canStartAt(m.text, at) || isInsideChar(m.text, at) {
				at++
				continue
			}
			if m.matchesAt(at) {
				return m.err == nil
			}
			if !m.step() {
				return false
			}
			at = m.nextStart(at)
		}
	}
	return false
}

// findRun is Find for the commonest patterns to replace or split at, such as \s+ and [^0-9], which need no backtracking.
func (m *Matcher) findRun() bool {
	text, run := m.text, m.program.entry
	for at := m.prefilter.landmark.Next(text, m.from); at >= 0; at = m.prefilter.landmark.Next(text, at) {
		end := at + run.class.width(text, at)
		if end == at || isInsideChar(text, at) {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
			continue
		}
		if run.op == opRun {
			end = run.class.skipAll(text, end)
		}
		m.slots[0], m.slots[1] = at, end
		m.from = end
		return true
	}
	return false
}

// candidates returns the next range of places at which a match may start.
func (m *Matcher) candidates(from int) (first, last int, found bool) {
	switch {
	case m.onlyAtStart:
		return 0, 0, from == 0 && (m.prefilter == nil || m.prefilter.landmark.Next(m.text, 0) >= 0)
	case m.prefilter == nil:
		return from, len(m.text), true
	default:
		return m.prefilter.next(m.text, from)
	}
}

func (m *Matcher) matchesAt(start int) bool {
	m.stack = m.stack[:0]
	for i := 2; i < len(m.slots); i++ {
		m.slots[i] = -1
	}
	m.steps += len(m.slots) / bytesPerStep
	end := m.run(m.program.entry, start)
	if end == failed {
		return false
	}
	m.slots[0], m.slots[1] = start, end
	m.lastEnd = end
	m.from = end
	if end == start {
		m.from++
	}
	if m.memo != nil {
		m.forget(end)
	}
	return true
}

// nextStart returns where to try after a place has failed.
func (m *Matcher) nextStart(at int) int {
	if m.leadingRun != nil { // a later start within the run could only try the same ends again
		return max(m.leadingRun.skipAll(m.text, at), at+1)
	}
	if at < len(m.text) && m.text[at] >= utf8.RuneSelf {
		_, size := utf8.DecodeRuneInString(m.text[at:])
		return at + size
	}
	return at + 1
}

func isInsideChar(text string, at int) bool {
	return at < len(text) && !utf8.RuneStart(text[at]) && continuesChar(text, at)
}

// continuesChar reports whether a byte that starts no character belongs to a valid one.
func continuesChar(text string, at int) bool {
	for start := at - 1; start >= 0 && start > at-utf8.UTFMax; start-- {
		if utf8.RuneStart(text[start]) {
			_, size := utf8.DecodeRuneInString(text[start:])
			return start+size > at
		}
	}
	return false
}

const (
	// The DFA reads about so many bytes in the time of one step.
	dfaBytesPerStep = 3
	// excessForDFA is about what building the first states of a DFA costs.
	excessForDFA = 4096
)

// Matches reports whether the pattern matches anywhere in text. It backtracks for as long as that is cheaper than the DFA.
func (m *Matcher) Matches(ctx context.Context, text string) (bool, error) {
	m.Reset(ctx, text)
	if m.prefersDFA(text) {
		first, _, found := m.candidates(0)
		if !found {
			return false, nil
		}
		for isInsideChar(text, first) {
			first++
		}
		return m.dfa.matches(ctx, text, first)
	}
	found := m.Find()
	m.excess = max(0, m.excess+m.steps-len(text)/dfaBytesPerStep)
	return found, m.err
}

func (m *Matcher) prefersDFA(text string) bool {
	isLong := len(text) > stepsBetweenChecks // for which a memo may be too large
	if m.dfa == nil && m.isRegular && (m.excess > excessForDFA || isLong) {
		m.dfa = newDFA(m.program)
	}
	return m.dfa != nil && (isLong || !m.dfa.thrashes) && m.dfa.canRead(text)
}
