package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
)

// Clone returns a graph with copies of g's operators, which can be rewritten while g stays as it is.
func (g *Graph) Clone() *Graph {
	clone := *g
	clone.columns = slices.Clip(g.columns)
	clone.Sinks = nil
	cloner := NewCloner(&clone)
	for _, sink := range g.Sinks {
		clone.Sinks = append(clone.Sinks, cloner.Clone(sink))
	}
	return &clone
}

// Cloner copies operators, with all that lies below them.
type Cloner struct {
	graph *Graph
	// Copies maps each operator to its copy. One that is mapped to itself beforehand is shared, and not copied.
	Copies map[*Op]*Op
	// renamed maps the ids that have been replaced. If it is nil, copies keep the ids of columns and operators.
	renamed map[expr.ColID]*expr.Expr
}

// NewCloner makes a cloner whose copies are to take the place of the originals, and so keep their ids.
func NewCloner(g *Graph) *Cloner { return &Cloner{graph: g, Copies: map[*Op]*Op{}} }

// NewRenamingCloner makes a cloner whose copies have fresh ids, so that they can stand beside the originals.
func NewRenamingCloner(g *Graph) *Cloner {
	return &Cloner{graph: g, Copies: map[*Op]*Op{}, renamed: map[expr.ColID]*expr.Expr{}}
}

// Clone returns the copy of op.
func (c *Cloner) Clone(op *Op) *Op {
	if done := c.Copies[op]; done != nil {
		return done
	}
	inputs := make([]*Op, len(op.Inputs))
	for i, input := range op.Inputs {
		inputs[i] = c.Clone(input)
	}
	clone := c.graph.NewOp(CopyDesc(op.Desc), inputs...)
	c.Copies[op] = clone
	if c.renamed == nil {
		clone.ID = op.ID
	} else {
		c.renameColumns(clone)
	}
	return clone
}

func (c *Cloner) renameColumns(op *Op) {
	op.RewriteExprs(c.Rename)
	for _, id := range op.DefinedColumns() {
		if *id == 0 {
			continue
		}
		if c.renamed[*id] == nil {
			c.renamed[*id] = c.graph.Ref(c.graph.CopyColumn(*id))
		}
		*id = c.renamed[*id].Col
	}
	if scan, ok := op.Desc.(*TableScan); ok {
		for i, conjunct := range scan.Partitions.Conjuncts {
			scan.Partitions.Conjuncts[i] = c.Rename(conjunct)
		}
	}
}

// Rename makes e read the columns of the copies.
func (c *Cloner) Rename(e *expr.Expr) *expr.Expr { return e.Substitute(c.renamed) }

// DefinedColumns lists the places where op names the columns that it makes. An unused place holds 0.
func (op *Op) DefinedColumns() []*expr.ColID {
	itself := func(id *expr.ColID) *expr.ColID { return id }
	output := func(output *Output) *expr.ColID { return &output.ID }
	switch d := op.Desc.(type) {
	case *TableScan:
		ids := places(d.Partitions.Keys, itself)
		for i := range d.Columns {
			ids = append(ids, &d.Columns[i].ID)
		}
		return ids
	case *Values:
		return places(d.Columns, itself)
	case *Select:
		return places(d.Outputs, output)
	case *Join:
		return []*expr.ColID{&d.Mark}
	case *GroupBy:
		aggs := places(d.Aggs, func(agg *AggCall) *expr.ColID { return &agg.ID })
		return slices.Concat(places(d.Keys, output), aggs, []*expr.ColID{&d.GroupingID})
	case *Window:
		return places(d.Calls, func(call *WindowCall) *expr.ColID { return &call.ID })
	case *Union:
		return places(d.Columns, itself)
	case *TableFunction:
		return places(d.Columns, itself)
	case *Script:
		return places(d.Columns, itself)
	default:
		return nil
	}
}

func places[T any](list []T, place func(*T) *expr.ColID) []*expr.ColID {
	ids := make([]*expr.ColID, len(list))
	for i := range list {
		ids[i] = place(&list[i])
	}
	return ids
}

// CopyDesc copies a Desc and its lists, so that either can be changed in place.
func CopyDesc(desc Desc) Desc {
	switch d := desc.(type) {
	case *TableScan:
		d = new(*d)
		d.Columns = slices.Clone(d.Columns)
		d.Runtime = slices.Clone(d.Runtime)
		d.Partitions.Keys = slices.Clone(d.Partitions.Keys)
		d.Partitions.Conjuncts = slices.Clone(d.Partitions.Conjuncts)
		return d
	case *Values:
		return &Values{Columns: slices.Clone(d.Columns), Rows: cloneLists(d.Rows)}
	case *Filter:
		return new(*d)
	case *Select:
		return &Select{Outputs: slices.Clone(d.Outputs)}
	case *ReduceSink:
		d = new(*d)
		d.Partition = slices.Clone(d.Partition)
		d.Order = slices.Clone(d.Order)
		return d
	case *Join:
		d = new(*d)
		d.On = slices.Clone(d.On)
		d.In = slices.Clone(d.In)
		return d
	case *GroupBy:
		d = new(*d)
		d.Keys = slices.Clone(d.Keys)
		d.Aggs = slices.Clone(d.Aggs)
		d.Sets = slices.Clone(d.Sets)
		for i := range d.Aggs {
			d.Aggs[i].Args = slices.Clone(d.Aggs[i].Args)
		}
		return d
	case *Window:
		d = new(*d)
		d.Partition = slices.Clone(d.Partition)
		d.Order = slices.Clone(d.Order)
		d.Calls = slices.Clone(d.Calls)
		for i := range d.Calls {
			d.Calls[i].Args = slices.Clone(d.Calls[i].Args)
		}
		return d
	case *Limit:
		return new(*d)
	case *Union:
		return &Union{Columns: slices.Clone(d.Columns), Branches: cloneLists(d.Branches)}
	case *TableFunction:
		d = new(*d)
		d.Args = slices.Clone(d.Args)
		d.Columns = slices.Clone(d.Columns)
		return d
	case *Script:
		d = new(*d)
		d.Args = slices.Clone(d.Args)
		d.Columns = slices.Clone(d.Columns)
		return d
	case *FileSink:
		d = new(*d)
		d.Exprs = slices.Clone(d.Exprs)
		return d
	default:
		return desc // it has no fields
	}
}

func cloneLists(lists [][]*expr.Expr) [][]*expr.Expr {
	clone := make([][]*expr.Expr, len(lists))
	for i, list := range lists {
		clone[i] = slices.Clone(list)
	}
	return clone
}
