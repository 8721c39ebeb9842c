package decorrelate

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// domain rewrites a correlated plan so that it yields at once its rows for every distinct value of the outer columns
// that it reads. Each row carries that value as its tag.
type domain struct {
	*rewriter
	cols   []expr.ColID // the outer columns
	values *ir.Op       // their distinct values
	done   map[*ir.Op]tagged
	err    error
}

// tagged is an operator whose rows carry a value of the domain, in the order of domain.cols.
type tagged struct {
	op  *ir.Op
	tag []expr.ColID
}

// overDomain rewrites plan in place, and returns the conditions that match its rows to the outer ones.
func (r *rewriter) overDomain(plan *ir.Op) (*ir.Op, []*expr.Expr, error) {
	d := &domain{rewriter: r, cols: Reads(plan).Keep(r.outer.Cols()), done: map[*ir.Op]tagged{}}
	d.shareOuter()
	result := d.push(plan)
	return result.op, d.sameTag(d.cols, result.tag), d.err
}

// shareOuter makes the outer query feed both the domain and the final join. Running it twice would not do, since
// rand() or LIMIT may give other rows the second time.
func (d *domain) shareOuter() {
	source := d.outer
	cols := source.Cols()
	renamed := d.rename(source, cols)
	var all, read []ir.Output
	for _, id := range cols {
		all = append(all, ir.Output{ID: id, Expr: renamed[id]})
	}
	for _, id := range d.cols {
		read = append(read, ir.Output{ID: d.g.CopyColumn(id), Expr: renamed[id]})
	}
	d.outer = d.g.NewOp(&ir.Select{Outputs: all}, source)
	values := d.g.NewOp(&ir.Select{Outputs: read}, source)
	d.values = d.g.NewOp(&ir.GroupBy{Keys: d.g.PassOn(values.Cols())}, d.g.NewExchange(values))
}

// scan is a new reader of the domain.
func (d *domain) scan() tagged {
	outputs := d.g.PassOn(d.values.Cols())
	for i := range outputs {
		outputs[i].ID = d.g.CopyColumn(outputs[i].ID)
	}
	op := d.g.NewOp(&ir.Select{Outputs: outputs}, d.values)
	return tagged{op, op.Cols()}
}

func (d *domain) sameTag(a, b []expr.ColID) []*expr.Expr {
	equalities := make([]*expr.Expr, len(a))
	for i := range a {
		equalities[i] = expr.Compare(expr.OpNullSafeEq, d.g.Ref(a[i]), d.g.Ref(b[i]))
	}
	return equalities
}

// localize returns a function that makes an expression read a tag in place of the outer columns.
func (d *domain) localize(tag []expr.ColID) func(*expr.Expr) *expr.Expr {
	refs := map[expr.ColID]*expr.Expr{}
	for i, id := range d.cols {
		refs[id] = d.g.Ref(tag[i])
	}
	return func(e *expr.Expr) *expr.Expr { return e.Substitute(refs) }
}

func (d *domain) refs(ids []expr.ColID) []*expr.Expr { return ir.OutputExprs(d.g.PassOn(ids)) }

func (d *domain) refuse(op *ir.Op, what string) tagged {
	d.err = diag.At(d.Pos, "a subquery cannot use columns of the outer query in or below %s", what).
		Hint("write it as a join")
	return tagged{op, d.cols}
}

func (d *domain) push(op *ir.Op) tagged {
	result, ok := d.done[op]
	if !ok {
		result = d.rewrite(op)
		d.done[op] = result
	}
	return result
}

func (d *domain) rewrite(op *ir.Op) tagged {
	if !d.correlated[op] && op.Kind() != ir.RS { // an exchange stays right below its consumer
		return d.pairWith(op, nil)
	}
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		if !d.correlated[op.Inputs[0]] {
			return d.pairWith(op.Inputs[0], desc.Pred.Conjuncts())
		}
		return d.pushThrough(op)
	case *ir.ReduceSink:
		return d.pushThrough(op)
	case *ir.Select:
		return d.pushSelect(op, desc)
	case *ir.Window:
		result := d.pushThrough(op)
		desc.Partition = append(d.refs(result.tag), desc.Partition...)
		return result
	case *ir.GroupBy:
		return d.pushGroupBy(op, desc)
	case *ir.Join:
		return d.pushJoin(op, desc)
	case *ir.Union:
		return d.pushUnion(op, desc)
	case *ir.Limit:
		return d.pushLimit(op, desc)
	case *ir.TableFunction:
		return d.pushLateral(op.Inputs[0], op)
	case *ir.LateralJoin:
		return d.pushLateral(op.Inputs[0].Inputs[0], op.Inputs[1])
	case *ir.Script:
		return d.refuse(op, "TRANSFORM")
	default:
		return d.refuse(op, "VALUES")
	}
}

// pairWith joins an uncorrelated operator with the domain.
func (d *domain) pairWith(op *ir.Op, on []*expr.Expr) tagged {
	values := d.scan()
	join := d.join(&ir.Join{Type: ir.InnerJoin, On: on}, op, values.op)
	join.RewriteExprs(d.localize(values.tag))
	return tagged{join, values.tag}
}

// pushThrough tags the input of op, and makes op read the tag.
func (d *domain) pushThrough(op *ir.Op) tagged {
	input := d.push(op.Inputs[0])
	op.Inputs[0] = input.op
	op.RewriteExprs(d.localize(input.tag))
	return tagged{op, input.tag}
}

// rename gives fresh ids to columns throughout plan, and returns a reference to each under its old id.
func (d *domain) rename(plan *ir.Op, ids []expr.ColID) map[expr.ColID]*expr.Expr {
	refs := map[expr.ColID]*expr.Expr{}
	for _, id := range ids {
		refs[id] = d.g.Ref(d.g.CopyColumn(id))
	}
	for _, op := range ir.Below(plan) {
		op.RewriteExprs(func(e *expr.Expr) *expr.Expr { return e.Substitute(refs) })
		for _, id := range op.DefinedColumns() {
			if ref, ok := refs[*id]; ok {
				*id = ref.Col
			}
		}
	}
	return refs
}
