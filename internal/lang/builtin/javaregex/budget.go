package javaregex

import "fmt"

// A search counts its steps. Once they are many for the length of the text, it starts a memo of the branches and places
// that it has tried, and tries none twice. Its time is then linear in that length. No memo covers a pattern with
// back-references, or the inside of a look-around or an atomic group, so there is a limit too.
const (
	// bytesPerStep is how many bytes of a run or a literal take about as long as one branch.
	bytesPerStep = 8
	// The memo starts after so many steps, and so many more for each byte of the text.
	stepsBeforeMemo, stepsPerByteBeforeMemo = 256, 4
	stepsBetweenChecks                      = 1 << 16
	// mostSteps take some seconds. A search may take that many more than a linear one can.
	mostSteps   = 1 << 29
	maxMemoBits = 1 << 29
	maxFrames   = 1 << 23
)

// step reports whether the search may go on.
func (m *Matcher) step() bool {
	m.steps++
	return m.steps < m.nextCheck || m.checkBudget()
}

func (m *Matcher) stepsWithoutMemo() int { return stepsBeforeMemo + stepsPerByteBeforeMemo*len(m.text) }

func (m *Matcher) checkBudget() bool {
	if m.err == nil {
		m.err = m.ctx.Err()
	}
	places := int64(len(m.text) + 1)
	linearSteps := stepsPerByteBeforeMemo * places * int64(len(m.program.insts))
	if m.err == nil && (int64(m.steps) > mostSteps+linearSteps || len(m.stack) > maxFrames) {
		m.err = fmt.Errorf("the regular expression %.200q backtracks too much on a text of %d bytes; simplify it", m.source, len(m.text))
	}
	if m.err != nil {
		return false
	}
	if m.memo == nil && m.steps >= m.stepsWithoutMemo() {
		m.startMemo()
	}
	m.planCheck()
	return true
}

func (m *Matcher) planCheck() {
	m.nextCheck = m.steps + stepsBetweenChecks
	if m.steps < m.stepsWithoutMemo() {
		m.nextCheck = min(m.nextCheck, m.stepsWithoutMemo())
	}
}

func (m *Matcher) startMemo() {
	if bits := int64(len(m.text)+1) * int64(m.program.branches); bits <= maxMemoBits {
		m.memo = make([]uint64, bits/64+1)
	}
}

// isNew reports whether a branch has not been tried at a place, and notes that now it has.
func (m *Matcher) isNew(in *inst, at int) bool { return m.memo == nil || m.note(in, at) }

func (m *Matcher) note(in *inst, at int) bool {
	// A repetition that has matched nothing so far goes on differently from one that has.
	if in.branch < 0 || in.loop >= 0 && m.slots[in.loop] == at {
		return true
	}
	bit := at*m.program.branches + in.branch
	word := &m.memo[bit/64]
	isNew := *word&(1<<(bit%64)) == 0
	*word |= 1 << (bit % 64)
	return isNew
}

// forget clears the memo at the end of a match. The branches there led to that match, and may lead to the next.
func (m *Matcher) forget(at int) {
	for bit := at * m.program.branches; bit < (at+1)*m.program.branches; bit++ {
		m.memo[bit/64] &^= 1 << (bit % 64)
	}
}
