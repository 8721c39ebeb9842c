package javaregex

import (
	"errors"

	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
)

// program is a pattern as a graph of instructions.
type program struct {
	entry *inst
	insts []*inst // by id
	// slots counts the places that a search keeps: the bounds of the match, those of each group, and then its own.
	slots int
	// branches counts the instructions that a memo covers.
	branches int
}

type opcode uint8

const (
	opMatch     opcode = iota // ends the pattern, or the body of an atomic group or a look-around
	opLiteral                 // text
	opChar                    // one character of class
	opRun                     // from least to most characters of class, as many as possible
	opLazyRun                 // the same, as few as possible
	opSplit                   // tries next, and then other
	opSave                    // puts the place in slot
	opCopy                    // puts the slot `from` in slot
	opProgress                // goes to other instead of next if the place is still the one in slot
	opReach                   // fails unless the place is the one in slot
	opAnchor                  // node's
	opAtomic                  // runs other, and never goes back into it
	opAhead                   // the same, and then returns to its place
	opBehind                  // runs other from least to most characters back
	opReference               // node's
)

type inst struct {
	op opcode
	// From this instruction on, a match can go on only with a byte of first, or at the end of the text if atEnd is set.
	atEnd      bool
	first      byteset.Set
	firstTable *byteset.Table // the same, once the program is complete
	// givesBack is set if a shorter run may lead to a match where the longest does not.
	givesBack   bool
	next, other *inst
	text        string
	class       *class
	lazyStops   *byteset.Set // the bytes that a lazy run cannot pass without a closer look
	least, most int
	slot, from  int
	node        *node

	id     int
	branch int // its number in a memo, or -1
	loop   int // the slot that has the start of the innermost repetition that can be empty, or -1
}

func (in *inst) canStartAt(text string, at int) bool {
	if at < len(text) {
		return in.firstTable[text[at]]
	}
	return in.atEnd
}

// startsLike lets in start wherever other can.
func (in *inst) startsLike(other *inst) {
	in.first = in.first.Union(other.first)
	in.atEnd = in.atEnd || other.atEnd
}

func (in *inst) startsAnywhere() {
	in.first = byteset.All()
	in.atEnd = true
}

// maxInstructions bounds what counts such as (ab){1000} unfold to.
const maxInstructions = 1 << 19

// compiler works from the end of a pattern to its start, so that each instruction knows what follows it.
type compiler struct {
	program
	classes       map[*node]*class
	hasReferences bool
	// memoizes is set where failing from an instruction and a place once means failing there always.
	memoizes bool
	loop     int // as in an inst
	emitted  int // nodes
}

func compile(tree *node, groups int) (*program, error) {
	c := &compiler{program: program{slots: 2 * (groups + 1)}, classes: map[*node]*class{}, loop: -1}
	c.hasReferences = tree.hasReferences()
	c.memoizes = !c.hasReferences && !tree.any(func(n *node) bool { return n.kind == anchorNode && n.anchor.kind == lastMatchEnd })
	c.entry = c.emit(tree, c.end())
	if c.isFull() {
		return nil, errors.New("is too long once its counts are written out")
	}
	c.makeTables()
	return &c.program, nil
}

func (p *program) makeTables() {
	tables := map[byteset.Set]*byteset.Table{}
	for _, in := range p.insts {
		if tables[in.first] == nil {
			tables[in.first] = in.first.Table()
		}
		in.firstTable = tables[in.first]
	}
}

func (c *compiler) isFull() bool { return max(len(c.insts), c.emitted) > maxInstructions }

func (c *compiler) add(in inst) *inst {
	in.id = len(c.insts)
	in.loop = c.loop
	in.branch = -1
	if c.memoizes && (in.op == opSplit || in.op == opRun || in.op == opLazyRun) {
		in.branch = c.branches
		c.branches++
	}
	c.insts = append(c.insts, &in)
	return &in
}

// addEmpty adds an instruction that matches no character.
func (c *compiler) addEmpty(in inst) *inst {
	in.startsLike(in.next)
	return c.add(in)
}

func (c *compiler) end() *inst {
	end := c.add(inst{op: opMatch})
	end.startsAnywhere()
	return end
}

func (c *compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

// emit returns the instruction that matches n and then goes on to next.
func (c *compiler) emit(n *node, next *inst) *inst {
	c.emitted++
	if c.isFull() {
		return next
	}
	switch n.kind {
	case sequenceNode:
		for i := len(n.parts) - 1; i >= 0; i-- {
			next = c.emit(n.parts[i], next)
		}
		return next
	case choiceNode:
		rest := c.emit(n.parts[len(n.parts)-1], next)
		for i := len(n.parts) - 2; i >= 0; i-- {
			rest = c.split(c.emit(n.parts[i], next), rest)
		}
		return rest
	case literalNode:
		return c.add(inst{op: opLiteral, text: n.text, first: byteset.Of(n.text[:1]), next: next})
	case setNode:
		class := c.classOf(n)
		return c.add(inst{op: opChar, class: class, first: class.firstBytes, next: next})
	case repeatNode:
		if n.body.kind == setNode {
			return c.run(n, next)
		}
		return c.repeat(n, next)
	case groupNode:
		return c.group(n, next)
	case anchorNode:
		return c.anchor(n, next)
	case referenceNode:
		reference := c.add(inst{op: opReference, node: n, next: next})
		reference.startsAnywhere()
		return reference
	default:
		return c.subpattern(n, next)
	}
}

func (c *compiler) classOf(n *node) *class {
	if c.classes[n] == nil {
		c.classes[n] = newClass(n.set)
	}
	return c.classes[n]
}

func (c *compiler) split(preferred, other *inst) *inst {
	split := c.addEmpty(inst{op: opSplit, next: preferred, other: other})
	split.startsLike(other)
	return split
}

func (c *compiler) run(n *node, next *inst) *inst {
	class := c.classOf(n.body)
	run := inst{op: opRun, class: class, least: n.least, most: n.most, first: class.firstBytes, node: n, next: next}
	// In `\d+;` no shorter run is followed by the semicolon, so even a lazy one must take all.
	run.givesBack = n.greed != possessive && n.least < n.most && class.firstBytes.Overlaps(next.first)
	if n.greed == lazy && run.givesBack {
		run.op = opLazyRun
		run.lazyStops = new(class.stops.Union(next.first).Union(byteset.NonASCII()))
	}
	if n.least == 0 {
		run.startsLike(next)
	}
	return c.add(run)
}

// repeat writes the body out for each repetition that is counted, and makes a loop of the last if there is no limit.
func (c *compiler) repeat(n *node, exit *inst) *inst {
	either := func(again *inst) (preferred, other *inst) {
		if n.greed == lazy {
			return exit, again
		}
		return again, exit
	}
	next, required := exit, n.least
	if n.most == unbounded {
		loop := c.addEmpty(inst{op: opSplit, next: exit})
		loop.first = loop.first.Union(n.body.prefix().sets[0])
		again := c.repetition(n.body, loop, exit)
		loop.next, loop.other = either(again)
		next = loop
		if required > 0 {
			next = again
			required--
		}
	}
	for count := n.least; n.most != unbounded && count < n.most && !c.isFull(); count++ {
		next = c.split(either(c.repetition(n.body, next, exit)))
	}
	for ; required > 0 && !c.isFull(); required-- {
		next = c.repetition(n.body, next, exit)
	}
	return next
}

// repetition emits a body once. As in Java, one that has matched nothing is the last.
func (c *compiler) repetition(body *node, next, exit *inst) *inst {
	if least, _ := body.length(); least > 0 {
		return c.emit(body, next)
	}
	outer := c.loop
	c.loop = c.newSlot()
	check := c.addEmpty(inst{op: opProgress, slot: c.loop, next: next, other: exit})
	check.startsLike(exit)
	start := c.save(c.loop, c.emit(body, check))
	c.loop = outer
	return start
}

func (c *compiler) save(slot int, next *inst) *inst {
	return c.addEmpty(inst{op: opSave, slot: slot, next: next})
}

func (c *compiler) group(n *node, next *inst) *inst {
	start := 2 * n.group
	next = c.save(start+1, next)
	if c.hasReferences { // one inside the group must still see its last match
		pending := c.newSlot()
		next = c.addEmpty(inst{op: opCopy, slot: start, from: pending, next: next})
		start = pending
	}
	return c.save(start, c.emit(n.body, next))
}

func (c *compiler) anchor(n *node, next *inst) *inst {
	in := c.addEmpty(inst{op: opAnchor, node: n, next: next})
	if kind := n.anchor.kind; kind == textEnd || kind == lineEnd || kind == lastLineEnd {
		in.first = n.anchor.lineBreaks.firstBytes()
	}
	return in
}

// subpattern emits an atomic group or a look-around, whose body is a search of its own.
func (c *compiler) subpattern(n *node, next *inst) *inst {
	in := inst{node: n, next: next}
	end := c.end()
	switch n.kind {
	case atomicNode:
		in.op = opAtomic
	case aheadNode:
		in.op = opAhead
	default:
		in.op = opBehind
		in.slot = c.newSlot()
		in.least, in.most = n.body.length()
		end = c.addEmpty(inst{op: opReach, slot: in.slot, next: end})
	}
	memoizes := c.memoizes
	c.memoizes = false
	in.other = c.emit(n.body, end)
	c.memoizes = memoizes
	if in.op == opAtomic {
		in.startsLike(in.other)
		return c.add(in)
	}
	return c.addEmpty(in)
}
