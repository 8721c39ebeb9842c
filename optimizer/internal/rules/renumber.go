package rules

import "github.com/minihive/minihive/internal/model/ir"

// Renumber numbers the operators as Hive would on analysing the CBO's plan again: each after its inputs, and the
// exchanges of a join only once both its sides are complete.
func Renumber(g *ir.Graph) {
	var order []*ir.Op
	seen := map[*ir.Op]bool{}
	var visit func(op *ir.Op)
	visit = func(op *ir.Op) {
		if seen[op] {
			return
		}
		seen[op] = true
		for i := range op.Inputs {
			visit(source(op, i))
		}
		for _, input := range op.Inputs {
			visit(input)
		}
		order = append(order, op)
	}
	for _, sink := range g.Sinks {
		visit(sink)
	}
	g.Renumber(order)
}
