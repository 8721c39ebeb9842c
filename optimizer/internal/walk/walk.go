// Package walk is Hive's graph walker and its least-cost rule dispatcher.
package walk

import (
	"math"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/model/ir"
)

// Rule is a processor and the pattern that calls for it.
type Rule struct {
	Name string
	// Pattern lists kinds of operator, each followed by %. It is matched against the end of the walk's stack, so
	// "TS%FIL%" means a FIL reached from a TS.
	Pattern string
	Process func(op *ir.Op)
}

// cost is the length of the matched text, or -1.
func (r Rule) cost(stack []*ir.Op) int {
	rest := r.Pattern
	for _, op := range slices.Backward(stack) {
		rest = strings.TrimSuffix(rest, "%")
		start := strings.LastIndexByte(rest, '%') + 1
		if rest[start:] != string(op.Kind()) {
			break
		}
		rest = rest[:start]
		if rest == "" {
			return len(r.Pattern)
		}
	}
	return -1
}

// Dispatcher picks the processor for an operator.
type Dispatcher struct {
	Rules   []Rule
	Default func(op *ir.Op) // may be nil
}

// Dispatch fires, for the operator on top of the stack, the cheapest rule that matches, or the later of two as cheap.
func (d Dispatcher) Dispatch(stack []*ir.Op) {
	process := d.Default
	least := math.MaxInt
	for _, rule := range d.Rules {
		if cost := rule.cost(stack); cost >= 0 && cost <= least {
			process = rule.Process
			least = cost
		}
	}
	if process != nil {
		process(stack[len(stack)-1])
	}
}

// Walk starts at each scan in turn and goes depth first toward the sinks. It dispatches every operator once, after all
// its consumers. It follows the links that the graph had at the start, and dispatches no more once the statement is interrupted.
func Walk(g *ir.Graph, d Dispatcher) {
	ops := g.Ops()
	consumers := ir.ConsumersAmong(ops)
	seen := make(map[*ir.Op]bool, len(ops))
	var stack []*ir.Op
	var visit func(op *ir.Op)
	visit = func(op *ir.Op) {
		seen[op] = true
		stack = append(stack, op)
		for _, consumer := range consumers[op] {
			if !seen[consumer] {
				visit(consumer)
			}
		}
		if !g.Interrupted() {
			d.Dispatch(stack)
		}
		stack = stack[:len(stack)-1]
	}
	for _, op := range ops {
		if len(op.Inputs) == 0 {
			visit(op)
		}
	}
}
