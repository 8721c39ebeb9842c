package rules

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// RemoveEmptyBranches is Hive's NullScanOptimizer: what can yield no row is not run.
//
// An aggregate without keys, a grouping set and a script may all yield rows from none, so they stay.
func RemoveEmptyBranches(g *ir.Graph) {
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		if union, ok := op.Desc.(*ir.Union); ok {
			dropEmptyBranches(op, union)
		}
		if yieldsNothing(op) {
			return g.NewOp(&ir.Values{Columns: op.Cols()})
		}
		if join, ok := op.Desc.(*ir.Join); ok && join.Type == ir.AntiJoin && isEmpty(source(op, 1)) {
			return source(op, 0)
		}
		return op
	})
}

func isEmpty(op *ir.Op) bool {
	values, ok := op.Desc.(*ir.Values)
	return ok && len(values.Rows) == 0
}

func yieldsNothing(op *ir.Op) bool {
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		return desc.Pred.Op == expr.OpLiteral && !desc.Pred.IsTrue() || isEmpty(op.Inputs[0])
	case *ir.Limit:
		return desc.Count == 0 || isEmpty(op.Inputs[0])
	case *ir.ReduceSink:
		return !desc.Plain() && isEmpty(op.Inputs[0])
	case *ir.Select, *ir.Window, *ir.TableFunction:
		return isEmpty(source(op, 0))
	case *ir.GroupBy:
		return !desc.StableKeys().Empty() && isEmpty(source(op, 0))
	case *ir.LateralJoin:
		return isEmpty(op.Inputs[0].Inputs[0])
	case *ir.Join:
		left := isEmpty(source(op, 0))
		right := isEmpty(source(op, 1))
		return left && right || left && desc.DropsUnmatched(1) || right && desc.DropsUnmatched(0)
	default:
		return false
	}
}

// dropEmptyBranches leaves a union at least one branch, and makes a union of one a SEL.
func dropEmptyBranches(op *ir.Op, union *ir.Union) {
	var inputs []*ir.Op
	var branches [][]*expr.Expr
	for i, input := range op.Inputs {
		isLastChance := len(inputs) == 0 && i == len(op.Inputs)-1
		if !isEmpty(input) || isLastChance {
			inputs = append(inputs, input)
			branches = append(branches, union.Branches[i])
		}
	}
	op.Inputs = inputs
	union.Branches = branches
	if len(inputs) == 1 {
		op.Desc = &ir.Select{Outputs: union.Outputs(0)}
	}
}
