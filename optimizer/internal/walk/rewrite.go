package walk

import "github.com/minihive/minihive/internal/model/ir"

// Rewrite visits every operator after its inputs, and puts what change returns in its place. change is told who reads
// whom, and that stays true as operators are replaced. It stops early if the statement is interrupted.
func Rewrite(g *ir.Graph, change func(op *ir.Op, consumers ir.Consumers) *ir.Op) {
	ops := g.Ops()
	consumers := ir.ConsumersAmong(ops)
	replaced := map[*ir.Op]*ir.Op{}
	for _, op := range ops {
		if g.Interrupted() {
			return
		}
		for i, input := range op.Inputs {
			if replacement := replaced[input]; replacement != nil {
				op.Inputs[i] = replacement
			}
		}
		if replacement := change(op, consumers); replacement != op {
			replaced[op] = replacement
			consumers[replacement] = consumers[op]
		}
	}
}
