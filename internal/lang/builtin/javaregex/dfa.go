package javaregex

import (
	"context"
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// isRegular reports whether a DFA can run a pattern.
func isRegular(tree *node) bool {
	return !tree.any(func(n *node) bool {
		switch n.kind {
		case atomicNode, aheadNode, behindNode, referenceNode:
			return true
		case anchorNode:
			return n.anchor.kind != textStart && n.anchor.kind != textEnd && n.anchor.kind != lastLineEnd
		default:
			return n.greed == possessive
		}
	})
}

// dfa tells whether a text has a match, with one look-up for each character. It builds its states as the texts need them,
// and starts afresh when they fill maxDFABytes.
type dfa struct {
	program *program
	// The characters from one of bounds up to the next behave alike, and share a column. One more column is for the end.
	bounds       []rune
	asciiColumns [utf8.RuneSelf]uint8
	lineBreaks   charSet // of the pattern's $
	// restart has the threads of a match that starts at a place after the first. Every state has them besides its own.
	restart []thread

	table   []state            // a row for each state
	threads map[state][]thread // of each state
	states  map[string]state   // by their threads
	starts  [2]state           // at the start of a text, and later
	bytes   int
	// read counts the bytes of the texts since the states were last cleared.
	read     int
	thrashes bool // the states have been cleared before they paid
}

// state is the offset of a row in the table, or one of the three below.
type state int32

const (
	unknown state = -iota
	matched
	dead
)

const maxDFABytes = 2 << 20

// thread is an instruction's id, and below that how many bytes of a literal or characters of a run it has matched.
type thread uint64

func newThread(in *inst, progress int) thread { return thread(in.id)<<32 | thread(progress) }

func newDFA(p *program) *dfa {
	d := &dfa{program: p, bounds: []rune{0}}
	seen := map[*class]bool{}
	for _, in := range p.insts {
		for _, c := range in.text {
			d.bounds = append(d.bounds, c, c+1)
		}
		if in.class != nil && !seen[in.class] {
			seen[in.class] = true
			for _, r := range in.class.set {
				d.bounds = append(d.bounds, r[0], r[1]+1)
			}
		}
		if in.op == opAnchor {
			d.lineBreaks = d.lineBreaks.union(in.node.anchor.lineBreaks)
		}
	}
	slices.Sort(d.bounds)
	d.bounds = slices.Compact(d.bounds)
	for c := range d.asciiColumns {
		d.asciiColumns[c] = uint8(d.column(rune(c)))
	}
	var restart closure
	restart.add(p.entry, 0)
	d.restart = restart.threads
	d.clear()
	return d
}

func (d *dfa) clear() {
	d.table = append(d.table[:0], unknown) // so that no row has that offset
	d.threads = map[state][]thread{}
	d.states = map[string]state{}
	d.starts = [2]state{}
	d.bytes = 0
	d.read = 0
}

func (d *dfa) column(c rune) int {
	at, found := slices.BinarySearch(d.bounds, c)
	if found {
		return at
	}
	return at - 1
}

func (d *dfa) endColumn() int { return len(d.bounds) }

// canRead leaves out the texts in which $ matches before the end, or the start is the end.
func (d *dfa) canRead(text string) bool {
	last, size := utf8.DecodeLastRuneInString(text)
	return size > 0 && !d.lineBreaks.has(last)
}

// matches reports whether a match starts at a place or later.
func (d *dfa) matches(ctx context.Context, text string, at int) (bool, error) {
	d.read += len(text)
	current := d.start(at)
	for current > unknown {
		current, at = d.skipKnownASCII(current, text[:min(len(text), at+stepsBetweenChecks)], at)
		column, size := d.endColumn(), 0
		if at < len(text) {
			var c rune
			c, size = utf8.DecodeRuneInString(text[at:])
			column = d.column(c)
		}
		next := d.table[int(current)+column]
		if (next == unknown || len(text) > stepsBetweenChecks) && ctx.Err() != nil {
			return false, ctx.Err()
		}
		if next == unknown {
			next = d.addTransition(current, column)
		}
		current = next
		at += size
	}
	return current == matched, nil
}

// skipKnownASCII follows the transitions from row to row for as long as it can.
func (d *dfa) skipKnownASCII(current state, text string, at int) (state, int) {
	table := d.table
	for ; at < len(text) && text[at] < utf8.RuneSelf; at++ {
		next := table[int(current)+int(d.asciiColumns[text[at]%utf8.RuneSelf])]
		if next <= unknown {
			break
		}
		current = next
	}
	return current, at
}

func (d *dfa) start(at int) state {
	kind := min(at, 1)
	if d.starts[kind] == unknown {
		c := closure{atStart: at == 0}
		c.add(d.program.entry, 0)
		d.starts[kind] = d.stateOf(&c)
	}
	return d.starts[kind]
}

func (d *dfa) addTransition(from state, column int) state {
	c := closure{atEnd: column == d.endColumn()}
	for _, t := range slices.Concat(d.threads[from], d.restart) {
		in := d.program.insts[t>>32]
		progress := int(uint32(t))
		if c.atEnd {
			c.add(in, progress)
		} else {
			c.advance(in, progress, d.bounds[column])
		}
	}
	if d.bytes > maxDFABytes {
		const bytesThatPayForState = 100
		d.thrashes = d.read < bytesThatPayForState*len(d.states)
		d.clear()
		return d.stateOf(&c)
	}
	to := d.stateOf(&c)
	d.table[int(from)+column] = to
	return to
}

func (d *dfa) stateOf(c *closure) state {
	const bytesPerState = 128 // in the maps
	switch {
	case c.matched:
		return matched
	case len(c.threads)+len(d.restart) == 0 || c.atEnd:
		return dead
	}
	slices.Sort(c.threads)
	var key []byte
	for _, t := range c.threads {
		key = binary.LittleEndian.AppendUint64(key, uint64(t))
	}
	if known, found := d.states[string(key)]; found {
		return known
	}
	added := state(len(d.table))
	d.table = append(d.table, make([]state, d.endColumn()+1)...)
	d.threads[added] = c.threads
	d.states[string(key)] = added
	d.bytes += 4*d.endColumn() + 2*len(key) + bytesPerState
	return added
}

// closure collects the threads that wait for a character, or for the end of the text, at one place.
type closure struct {
	atStart, atEnd bool
	seen           map[thread]bool
	threads        []thread
	matched        bool
}

// advance adds what follows if a thread takes a character.
func (c *closure) advance(in *inst, progress int, char rune) {
	switch {
	case in.op == opLiteral:
		if wanted, size := utf8.DecodeRuneInString(in.text[progress:]); wanted == char {
			c.add(in, progress+size)
		}
	case in.class == nil || !in.class.set.has(char):
	case in.op == opChar:
		c.add(in.next, 0)
	case in.most == unbounded:
		c.add(in, min(progress+1, in.least))
	default:
		c.add(in, progress+1)
	}
}

func (c *closure) add(in *inst, progress int) {
	t := newThread(in, progress)
	if c.seen[t] {
		return
	}
	if c.seen == nil {
		c.seen = map[thread]bool{}
	}
	c.seen[t] = true
	waits, goesOn := false, true
	switch in.op {
	case opMatch:
		c.matched = true
		return
	case opLiteral:
		waits = progress < len(in.text)
		goesOn = !waits
	case opChar:
		waits, goesOn = true, false
	case opRun, opLazyRun:
		waits, goesOn = progress < in.most, progress >= in.least
	case opSplit:
		c.add(in.other, 0)
	case opAnchor:
		waits = in.node.anchor.kind != textStart
		goesOn = waits && c.atEnd || !waits && c.atStart
	}
	if waits {
		c.threads = append(c.threads, t)
	}
	if goesOn {
		c.add(in.next, 0)
	}
}
