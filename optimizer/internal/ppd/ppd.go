// Package ppd is predicate pushdown. Its law: a conjunct may go below an operator only if the rows that it drops
// there could not have added to, or changed, a row that it would have kept above.
//
// The walk meets each operator after its consumers. They have left it candidates: conjuncts over its output columns.
// It rewrites those that may pass in the columns of its inputs, and the rest become a new FIL on top of it.
package ppd

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// processor is how one kind of operator treats its candidates. Only obstacle is required.
type processor struct {
	rule string // Hive's name for it; empty for the default processor
	kind ir.Kind
	// prepare sees the candidates first, and may change them and the operator.
	prepare  func(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr
	obstacle obstacleFunc
	// forward hands on the conjuncts that met no obstacle. Without it they go to the first input as they are.
	forward func(p *pusher, op *ir.Op, conjuncts []*expr.Expr)
}

// obstacleFunc says why a conjunct cannot go below op, or nothing if it can.
type obstacleFunc func(p *pusher, op *ir.Op, conjunct *expr.Expr) string

var processors = []processor{
	{"R1", ir.FIL, prepareFilter, filterObstacle, nil},
	{"R2", ir.PTF, prepareWindow, windowObstacle, nil},
	{"R3", ir.JOIN, prepareJoin, joinObstacle, forwardJoin},
	{"R4", ir.TS, prepareScan, barrier("it is the scan"), nil},
	{"R5", ir.SCR, nil, barrier("a script may make any rows of those that it is given"), nil},
	{"R6", ir.LIM, nil, barrier("below a limit it would change which rows are taken"), nil},
	{"R7", ir.UDTF, nil, barrier(generatedColumns), nil},
	{"R8", ir.LVF, nil, noObstacle, nil},
	{"R9", ir.LVJ, nil, lateralObstacle, nil},
	{"R10", ir.RS, prepareExchange, exchangeObstacle, nil},
	{"R11", ir.GBY, prepareGroupBy, groupByObstacle, forwardRewritten},
	{"", ir.SEL, prepareSelect, selectObstacle, forwardRewritten},
	{"", ir.UNION, nil, rewriteObstacle, forwardRewritten},
	{"", ir.FS, nil, noObstacle, nil},
}

func processorFor(kind ir.Kind) *processor {
	for i := range processors {
		if processors[i].kind == kind {
			return &processors[i]
		}
	}
	return nil
}

func barrier(reason string) obstacleFunc {
	return func(*pusher, *ir.Op, *expr.Expr) string { return reason }
}

func noObstacle(*pusher, *ir.Op, *expr.Expr) string { return "" }

// mode is which of the three users of the rules is at work.
type mode uint8

const (
	full mode = iota
	simple
	costBased
)

// pusher is the state of one walk. The graph's links stay as they are until it ends.
type pusher struct {
	g    *ir.Graph
	mode mode

	transitive, removeDuplicates, readerFilters, topN, belowWindows bool

	consumers  ir.Consumers
	columns    ir.ColSets
	definition map[*ir.Op][]map[expr.ColID]*expr.Expr
	volatility map[*ir.Op]bool

	candidates map[*ir.Op][]*expr.Expr
	admitted   map[*ir.Op][2][]*expr.Expr // what each join let through to each side
	wanted     map[*ir.Op][]*expr.Expr    // of a shared operator, by each consumer that wants less than all
	placed     map[*ir.Op]*ir.Op          // the new FIL on top of an operator
	dissolved  map[*ir.Op]bool
}

// PushDown is Hive's PredicatePushDown.
func PushDown(g *ir.Graph, settings conf.Settings) { newPusher(g, settings, full).run() }

// PushDownSimple is Hive's SimplePredicatePushDown, which follows the CBO. It moves only the filters that sit on a
// scan or on a window, so that those operators learn of them.
func PushDownSimple(g *ir.Graph, settings conf.Settings) { newPusher(g, settings, simple).run() }

// Sink is the CBO's use of the rules. It also makes outer joins inner, tests join keys for NULL, moves conjuncts into
// the conditions of inner joins, and passes windows. It tells the scans nothing.
func Sink(g *ir.Graph, settings conf.Settings) { newPusher(g, settings, costBased).run() }

func newPusher(g *ir.Graph, settings conf.Settings, m mode) *pusher {
	cbo := m == costBased
	return &pusher{
		g: g, mode: m,
		transitive:       cbo || conf.Transitivity.Get(settings),
		removeDuplicates: cbo || conf.RemoveDuplicateFilters.Get(settings),
		readerFilters:    !cbo && conf.PPDStorage.Get(settings) && conf.IndexFilter.Get(settings),
		topN:             !cbo && conf.LimitPushdownMemory.Get(settings) > 0,
		belowWindows:     cbo && conf.PPDWindowing.Get(settings),

		consumers:  g.Consumers(),
		columns:    ir.ColSets{},
		definition: map[*ir.Op][]map[expr.ColID]*expr.Expr{},
		volatility: map[*ir.Op]bool{},

		candidates: map[*ir.Op][]*expr.Expr{},
		admitted:   map[*ir.Op][2][]*expr.Expr{},
		wanted:     map[*ir.Op][]*expr.Expr{},
		placed:     map[*ir.Op]*ir.Op{},
		dissolved:  map[*ir.Op]bool{},
	}
}

func (p *pusher) run() {
	dispatcher := walk.Dispatcher{Default: func(op *ir.Op) { p.process(processorFor(op.Kind()), op) }}
	for i := range processors {
		with := &processors[i]
		if with.rule == "" {
			continue
		}
		process := func(op *ir.Op) { p.process(with, op) }
		dispatcher.Rules = append(dispatcher.Rules, walk.Rule{Name: with.rule, Pattern: string(with.kind) + "%", Process: process})
	}
	walk.Walk(p.g, dispatcher)
	walk.Rewrite(p.g, p.relink)
}

func (p *pusher) process(with *processor, op *ir.Op) {
	candidates := append(p.candidates[op], p.wantedByAny(op)...)
	delete(p.candidates, op) // in a long chain, each level has a list of its own
	if with.prepare != nil {
		candidates = with.prepare(p, op, candidates)
	}
	var passing, stopped []*expr.Expr
	for _, conjunct := range withoutRedundant(candidates) {
		if with.obstacle(p, op, conjunct) == "" {
			passing = append(passing, conjunct)
		} else {
			stopped = append(stopped, conjunct)
		}
	}
	if len(stopped) > 0 {
		p.placed[op] = p.g.NewOp(&ir.Filter{Pred: expr.And(stopped...)}, op)
	}
	if with.forward != nil {
		with.forward(p, op, passing)
	} else if len(passing) > 0 {
		p.pass(op.Inputs[0], passing...)
	}
}

func (p *pusher) pass(to *ir.Op, conjuncts ...*expr.Expr) {
	p.candidates[to] = append(p.candidates[to], conjuncts...)
}

func (p *pusher) relink(op *ir.Op, _ ir.Consumers) *ir.Op {
	switch {
	case p.dissolved[op]:
		return op.Inputs[0]
	case p.placed[op] != nil:
		return p.placed[op]
	default:
		return op
	}
}

func (p *pusher) cols(op *ir.Op) expr.ColSet { return p.columns.Of(op) }

// cached spares the rules from working out again, for each of thousands of conjuncts, what they know of an operator.
func cached[T any](known map[*ir.Op]T, op *ir.Op, compute func(*ir.Op) T) T {
	value, ok := known[op]
	if !ok {
		value = compute(op)
		known[op] = value
	}
	return value
}
