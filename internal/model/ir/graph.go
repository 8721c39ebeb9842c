package ir

import (
	"iter"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Graph is the operators of one statement.
type Graph struct {
	Sinks []*Op // the FS operators
	// Inputs lists the tables and views that the statement names, as binding met them.
	Inputs []*Input
	// Done is closed if optimization is interrupted. Rewrites then stop where they are, and the graph is of no more use.
	Done <-chan struct{}

	columns     []Column
	inputByName map[string]*Input
	nextOp      int
}

// Column is what is known of a column id. Names are only for printing.
type Column struct {
	Table, Name string // Table is an alias, or empty
	Type        types.Type
	// Origin is set for a column that a scan reads, and for copies of it. Lineage finds the origins of any other.
	Origin *Origin
}

// NewColumn makes a fresh column id.
func (g *Graph) NewColumn(column Column) expr.ColID {
	g.columns = append(g.columns, column)
	return expr.ColID(len(g.columns))
}

// CopyColumn makes a fresh id for what a column holds.
func (g *Graph) CopyColumn(id expr.ColID) expr.ColID { return g.NewColumn(g.Column(id)) }

// Column describes a column id.
func (g *Graph) Column(id expr.ColID) Column { return g.columns[id-1] }

// Ref is an expression for a column.
func (g *Graph) Ref(id expr.ColID) *expr.Expr { return expr.Column(id, g.Column(id).Type) }

// PassOn lists outputs that hand columns on unchanged.
func (g *Graph) PassOn(ids []expr.ColID) []Output {
	outputs := make([]Output, len(ids))
	for i, id := range ids {
		outputs[i] = Output{ID: id, Expr: g.Ref(id)}
	}
	return outputs
}

// Types lists the types of columns.
func (g *Graph) Types(ids []expr.ColID) []types.Type {
	list := make([]types.Type, len(ids))
	for i, id := range ids {
		list[i] = g.Column(id).Type
	}
	return list
}

// NewOp makes an operator with the next free number. It is part of the graph once a sink depends on it.
func (g *Graph) NewOp(desc Desc, inputs ...*Op) *Op {
	g.nextOp++
	return &Op{ID: g.nextOp - 1, Inputs: inputs, Desc: desc}
}

// NewExchange puts a plain RS on an operator.
func (g *Graph) NewExchange(input *Op) *Op { return g.NewOp(&ReduceSink{}, input) }

// Renumber numbers the given operators, which are all of the graph's, from 0.
func (g *Graph) Renumber(order []*Op) {
	for i, op := range order {
		op.ID = i
	}
	g.nextOp = len(order)
}

// Ops lists every operator once, each after its inputs.
func (g *Graph) Ops() []*Op { return Below(g.Sinks...) }

// Interrupted reports whether Done is closed.
func (g *Graph) Interrupted() bool {
	select {
	case <-g.Done:
		return true
	default:
		return false
	}
}

// BottomUp yields every operator after its inputs, until the statement is interrupted.
func (g *Graph) BottomUp() iter.Seq[*Op] { return g.untilInterrupted(g.Ops()) }

// TopDown yields every operator before its inputs, until the statement is interrupted.
func (g *Graph) TopDown() iter.Seq[*Op] {
	ops := g.Ops()
	slices.Reverse(ops)
	return g.untilInterrupted(ops)
}

func (g *Graph) untilInterrupted(ops []*Op) iter.Seq[*Op] {
	return func(yield func(*Op) bool) {
		for _, op := range ops {
			if g.Interrupted() || !yield(op) {
				return
			}
		}
	}
}

// Below lists roots and every operator that they depend on once, each after its inputs.
func Below(roots ...*Op) []*Op {
	const usual = 48 // operators in a statement; growing a map costs more than the walk
	ops := make([]*Op, 0, usual)
	seen := make(map[*Op]bool, usual)
	var visit func(*Op)
	visit = func(op *Op) {
		if seen[op] {
			return
		}
		seen[op] = true
		for _, input := range op.Inputs {
			visit(input)
		}
		ops = append(ops, op)
	}
	for _, root := range roots {
		visit(root)
	}
	return ops
}

// Consumers maps each operator to those that read it, as the graph stands now.
type Consumers map[*Op][]*Op

// Consumers walks the graph to find who reads whom.
func (g *Graph) Consumers() Consumers { return ConsumersAmong(g.Ops()) }

// ConsumersAmong is Consumers for those who have the list of operators already.
func ConsumersAmong(ops []*Op) Consumers {
	consumers := make(Consumers, len(ops))
	for _, op := range ops {
		for _, input := range op.Inputs {
			consumers[input] = append(consumers[input], op)
		}
	}
	return consumers
}

// Shared reports whether op runs once for several consumers. The two branches of a lateral view count as one.
func (c Consumers) Shared(op *Op) bool { return len(c[op]) > 1 && op.Kind() != LVF }

// Format spells e with the columns' bare names.
func (g *Graph) Format(e *expr.Expr) string {
	return e.Format(func(id expr.ColID) string { return g.Column(id).Name })
}
