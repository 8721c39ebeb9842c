package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Graph is the operators of one statement.
type Graph struct {
	Sinks   []*Op // the FS operators
	columns []Column
	nextOp  int
}

// Column is what is known of a column id. Names are only for printing.
type Column struct {
	Table, Name string // Table is an alias, or empty
	Type        types.Type
}

// NewColumn makes a fresh column id.
func (g *Graph) NewColumn(column Column) expr.ColID {
	g.columns = append(g.columns, column)
	return expr.ColID(len(g.columns))
}

// Column describes a column id.
func (g *Graph) Column(id expr.ColID) Column { return g.columns[id-1] }

// Ref is an expression for a column.
func (g *Graph) Ref(id expr.ColID) *expr.Expr { return expr.Column(id, g.Column(id).Type) }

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

// Renumber numbers the given operators, which are all of the graph's, from 0.
func (g *Graph) Renumber(order []*Op) {
	for i, op := range order {
		op.ID = i
	}
	g.nextOp = len(order)
}

// Ops lists every operator once, each after its inputs.
func (g *Graph) Ops() []*Op { return Below(g.Sinks...) }

// Below lists roots and every operator that they depend on once, each after its inputs.
func Below(roots ...*Op) []*Op {
	const usual = 48 // operators in a statement; growing a map costs more than the walk
	ops, seen := make([]*Op, 0, usual), make(map[*Op]bool, usual)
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

// Replace makes every consumer of old, other than replacement itself, read replacement.
func (g *Graph) Replace(old, replacement *Op) {
	for _, op := range g.Ops() {
		if i := slices.Index(op.Inputs, old); i >= 0 && op != replacement {
			op.Inputs[i] = replacement
		}
	}
}

// Format spells e with the columns' bare names.
func (g *Graph) Format(e *expr.Expr) string {
	return e.Format(func(id expr.ColID) string { return g.Column(id).Name })
}
