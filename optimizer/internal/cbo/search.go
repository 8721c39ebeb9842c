package cbo

import (
	"context"

	"github.com/minihive/minihive/internal/model/ir"
)

// searcher finds the cheapest equivalent of each operator, once. It makes new operators and changes none.
type searcher struct {
	*estimator
	winners map[*ir.Op]*ir.Op
}

// candidate is a whole plan.
type candidate struct {
	builds map[*ir.Op]int // the build side of each join
	sinks  []*ir.Op
	cost   float64
}

// search optimizes the statement's graph as it stands, which it leaves alone.
func search(ctx context.Context, statement *ir.Statement, evidence *Evidence) (candidate, error) {
	s := &searcher{newEstimator(ctx, statement, evidence), map[*ir.Op]*ir.Op{}}
	plan := candidate{builds: s.builds}
	for _, sink := range s.graph.Sinks {
		plan.sinks = append(plan.sinks, s.best(sink))
	}
	if err := ctx.Err(); err != nil {
		return plan, err
	}
	plan.cost = s.total(plan.sinks)
	return plan, s.err
}

func (s *searcher) best(op *ir.Op) *ir.Op {
	winner := s.winners[op]
	if winner == nil {
		winner = s.explore(op)
		s.winners[op] = winner
		s.shared[winner] = s.shared[op]
	}
	return winner
}

func (s *searcher) explore(op *ir.Op) *ir.Op {
	if s.graph.Interrupted() {
		return op
	}
	if group, ok := op.Desc.(*ir.GroupBy); ok && s.leadsToJoin(op.Inputs[0]) {
		return s.aggregateOverJoins(group, op.Inputs[0])
	}
	if op.Kind() != ir.RS && op.Kind() != ir.SEL && s.startsRegion(op) {
		r := s.newRegion(op)
		return r.restore(r.search().emit(), op)
	}
	inputs := make([]*ir.Op, len(op.Inputs))
	for i, input := range op.Inputs {
		inputs[i] = s.best(input)
	}
	return s.graph.NewOp(op.Desc, inputs...)
}

// belowExchange looks through a plain RS.
func (s *searcher) belowExchange(op *ir.Op) *ir.Op {
	if op.IsPlainExchange() && !s.shared[op] {
		return op.Inputs[0]
	}
	return op
}
