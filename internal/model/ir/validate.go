package ir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Validate reports the first way in which the graph breaks this package's rules. Any error is a bug in minihive.
func (g *Graph) Validate() error {
	consumers := g.Consumers()
	for _, op := range g.Ops() {
		if err := errors.Join(g.validateColumns(op), g.validateShape(op, consumers)); err != nil {
			return fmt.Errorf("invalid plan at %s: %w", op, err)
		}
	}
	return nil
}

func (g *Graph) validateColumns(op *Op) error {
	var available expr.ColSet
	for _, input := range op.Inputs {
		available.Add(input.Cols()...)
	}
	for _, e := range op.Exprs() {
		if err := g.validateExpr(e, available); err != nil {
			return err
		}
	}
	var seen expr.ColSet
	for _, id := range op.Cols() {
		if seen.Has(id) {
			return fmt.Errorf("column %s comes out twice", g.Column(id).Name)
		}
		seen.Add(id)
	}
	return nil
}

func (g *Graph) validateExpr(e *expr.Expr, available expr.ColSet) error {
	switch {
	case e.Op == expr.OpColumn && !available.Has(e.Col):
		return fmt.Errorf("no input has the column %s", g.Format(e))
	case e.Op == expr.OpColumn && !types.Alike(e.Type, g.Column(e.Col).Type):
		return fmt.Errorf("column %s is %s, but is read as %s", g.Format(e), g.Column(e.Col).Type, e.Type)
	case e.Op.IsComparison() || e.Op == expr.OpNullSafeEq || e.Op == expr.OpIn:
		if slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !types.Alike(arg.Type, e.Args[0].Type) }) {
			return fmt.Errorf("%s compares unlike types", g.Format(e))
		}
	}
	for _, arg := range e.Args {
		if err := g.validateExpr(arg, available); err != nil {
			return err
		}
	}
	return nil
}

func (g *Graph) validateShape(op *Op, consumers Consumers) error {
	if consumers.Shared(op) && slices.ContainsFunc(consumers[op], func(c *Op) bool { return c.Kind() != SEL }) {
		return errors.New("a shared operator has a consumer that is not a SEL")
	}
	switch desc := op.Desc.(type) {
	case *Select:
		return g.validateOutputs(outputIDs(desc.Outputs), OutputExprs(desc.Outputs))
	case *GroupBy:
		return g.validateOutputs(outputIDs(desc.Keys), OutputExprs(desc.Keys))
	case *Union:
		for i, branch := range desc.Branches {
			if !expr.Columns(branch...).SubsetOf(op.Inputs[i].ColSet()) {
				return fmt.Errorf("branch %d reads another branch's columns", i)
			}
			if err := g.validateOutputs(desc.Columns, branch); err != nil {
				return err
			}
		}
	case *Join:
		if op.Inputs[0].ColSet().Intersects(op.Inputs[1].ColSet()) {
			return errors.New("both inputs have the same column")
		}
	case *LateralJoin:
		if op.Inputs[0].Kind() != LVF || op.Inputs[1].Kind() != UDTF || op.Inputs[1].Inputs[0] != op.Inputs[0] {
			return errors.New("a lateral view has lost its shape")
		}
	}
	return nil
}

func (g *Graph) validateOutputs(ids []expr.ColID, exprs []*expr.Expr) error {
	if !slices.EqualFunc(g.Types(ids), expr.Types(exprs), types.Alike) {
		return fmt.Errorf("columns of %v are computed as %v", g.Types(ids), expr.Types(exprs))
	}
	return nil
}
