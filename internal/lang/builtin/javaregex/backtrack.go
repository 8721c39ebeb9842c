package javaregex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// frame is something to undo or to try when a search fails. What it holds depends on its instruction:
//
//	opSplit         the place from which to try the other way
//	opRun           the end that was tried last, and the earliest end
//	opLazyRun       the end that was tried last, and how many more characters it may take
//	opSave, opCopy  what the slot held before
//
// A frame without an instruction marks where the search of a subpattern began.
type frame struct {
	in        *inst
	at, limit int32
}

func (f frame) restoresSlot() bool { return f.in != nil && (f.in.op == opSave || f.in.op == opCopy) }

func (m *Matcher) push(in *inst, at, limit int) {
	m.stack = append(m.stack, frame{in, int32(at), int32(limit)})
}

// failed stands for the place of a step that does not match.
const failed = -1

// run follows the program from an instruction and a place, in Java's order, and returns the end of the first match.
func (m *Matcher) run(in *inst, at int) int {
	text := m.text
	for {
		next := in.next
		switch in.op {
		case opMatch:
			return at
		case opLiteral:
			if len(in.text) == 1 {
				at = placeIf(at < len(text) && text[at] == in.text[0], at+1)
			} else {
				at = m.matchLiteral(in.text, at)
			}
		case opChar:
			size := in.class.width(text, at)
			at = placeIf(size > 0, at+size)
		case opRun:
			at = m.matchRun(in, at)
		case opLazyRun:
			at = m.matchLazyRun(in, at)
		case opSplit:
			next, at = m.choose(in, at)
		case opSave:
			m.setSlot(in, at)
		case opCopy:
			m.setSlot(in, m.slots[in.from])
		case opProgress:
			if m.slots[in.slot] == at {
				next = in.other
			}
		case opReach:
			at = placeIf(m.slots[in.slot] == at, at)
		case opAnchor:
			at = placeIf(in.node.anchor.holds(text, at, m.lastEnd), at)
		case opAtomic:
			at = m.runSubpattern(in, at)
		case opAhead:
			found := m.runSubpattern(in, at) != failed
			at = placeIf(found != in.node.negated, at)
		case opBehind:
			at = placeIf(m.matchesBehind(in, at) != in.node.negated, at)
		case opReference:
			at = m.matchReference(in.node, at)
		}
		if at == failed {
			next, at = m.backtrack()
			if at == failed {
				return failed
			}
		}
		in = next
	}
}

func placeIf(ok bool, at int) int {
	if ok {
		return at
	}
	return failed
}

// backtrack returns the latest way that has not been tried.
func (m *Matcher) backtrack() (next *inst, at int) {
	for len(m.stack) > 0 && m.step() {
		top := m.stack[len(m.stack)-1]
		if top.in == nil {
			break
		}
		m.stack = m.stack[:len(m.stack)-1]
		switch top.in.op {
		case opSplit:
			return top.in.other, int(top.at)
		case opRun:
			at = m.giveBack(top.in, m.charBefore(int(top.at)), int(top.limit))
		case opLazyRun:
			at = m.takeMore(top.in, int(top.at), int(top.limit))
		default:
			m.slots[top.in.slot] = int(top.at)
			continue
		}
		if at != failed {
			return top.in.next, at
		}
	}
	return nil, failed
}

func (m *Matcher) charBefore(at int) int {
	if m.text[at-1] < utf8.RuneSelf {
		return at - 1
	}
	_, size := utf8.DecodeLastRuneInString(m.text[:at])
	return at - size
}

func (m *Matcher) setSlot(in *inst, value int) {
	if len(m.stack) > 0 {
		m.push(in, m.slots[in.slot], 0)
	}
	m.slots[in.slot] = value
}

func (m *Matcher) matchLiteral(literal string, at int) int {
	if at >= len(m.text) || m.text[at] != literal[0] {
		return failed
	}
	m.steps += len(literal) / bytesPerStep
	return placeIf(strings.HasPrefix(m.text[at:], literal), at+len(literal))
}

// choose leaves a frame only if the next byte allows both ways.
func (m *Matcher) choose(in *inst, at int) (*inst, int) {
	switch {
	case !m.step() || !m.isNew(in, at):
		return nil, failed
	case !in.next.canStartAt(m.text, at):
		return in.other, at
	case in.other.canStartAt(m.text, at):
		m.push(in, at, 0)
	}
	return in.next, at
}

func (m *Matcher) matchRun(in *inst, at int) int {
	earliest, missing := in.class.skip(m.text, at, in.least)
	m.steps += 1 + (earliest-at)/bytesPerStep
	if missing > 0 || !m.isNew(in, earliest) {
		return failed
	}
	var end int
	switch {
	case in.least == in.most:
		return earliest
	case in.most != unbounded:
		end, _ = in.class.skip(m.text, earliest, in.most-in.least)
	case m.memo == nil:
		end = in.class.skipAll(m.text, earliest)
	default:
		end = m.skipNew(in, earliest)
	}
	m.steps += max(end-earliest, 0) / bytesPerStep
	if !in.givesBack {
		return end
	}
	return m.giveBack(in, end, earliest)
}

// skipNew is skipAll up to a place from which the run has failed before.
func (m *Matcher) skipNew(in *inst, at int) int {
	for {
		size := in.class.width(m.text, at)
		if size == 0 {
			return at
		}
		if !m.isNew(in, at+size) {
			return placeIf(in.givesBack, at)
		}
		at += size
		m.steps++
	}
}

// giveBack returns the last place from earliest to end at which what follows a run can start.
func (m *Matcher) giveBack(in *inst, end, earliest int) int {
	text, at := m.text, end
	if !in.next.canStartAt(text, at) {
		first := in.next.firstTable
		for at--; at >= earliest && (!first[text[at]] || isInsideChar(text, at)); {
			at--
		}
	}
	m.steps += (end - at) / 2
	if at < earliest {
		return failed
	}
	if at > earliest {
		m.push(in, at, earliest)
	}
	return at
}

func (m *Matcher) matchLazyRun(in *inst, at int) int {
	end, missing := in.class.skip(m.text, at, in.least)
	m.steps += 1 + (end-at)/bytesPerStep
	if missing > 0 || !m.isNew(in, end) {
		return failed
	}
	if !in.next.canStartAt(m.text, end) {
		return m.takeMore(in, end, in.most-in.least)
	}
	m.push(in, end, in.most-in.least)
	return end
}

// takeMore lengthens a lazy run to the next place at which what follows can start.
func (m *Matcher) takeMore(in *inst, at, allowed int) int {
	for allowed > 0 {
		size := in.class.width(m.text, at)
		at += size
		allowed--
		if size > 0 && in.most == unbounded && m.memo == nil {
			skipped := in.lazyStops.Index(m.text[at:])
			at += skipped
			m.steps += skipped / bytesPerStep
		}
		m.steps++
		if size == 0 || in.most == unbounded && !m.isNew(in, at) {
			break
		}
		if in.next.canStartAt(m.text, at) {
			m.push(in, at, allowed)
			return at
		}
	}
	return failed
}

// runSubpattern runs the body of an instruction. Of its frames it keeps only those that restore slots.
func (m *Matcher) runSubpattern(in *inst, at int) int {
	base := len(m.stack)
	m.push(nil, 0, 0)
	end := m.run(in.other, at)
	kept := m.stack[:base]
	for _, f := range m.stack[base:] {
		if f.restoresSlot() {
			kept = append(kept, f)
		}
	}
	m.stack = kept
	return end
}

// matchesBehind tries the nearest start first, as Java does.
func (m *Matcher) matchesBehind(in *inst, at int) bool {
	m.slots[in.slot] = at
	for back := 0; back <= in.most && m.step(); back++ {
		if back >= in.least && m.runSubpattern(in, at) != failed {
			return true
		}
		if at == 0 {
			break
		}
		at = m.charBefore(at)
	}
	return false
}

func (m *Matcher) matchReference(reference *node, at int) int {
	group, tookPart := Match(m.slots).Group(m.text, reference.group)
	m.steps += len(group)
	for _, wanted := range group {
		c, size := utf8.DecodeRuneInString(m.text[at:])
		if size == 0 || c != wanted && (max(c, wanted) > reference.lastFolded || foldCase(c) != foldCase(wanted)) {
			return failed
		}
		at += size
	}
	return placeIf(tookPart, at)
}

func foldCase(c rune) rune { return unicode.ToLower(unicode.ToUpper(c)) }
