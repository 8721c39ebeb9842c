package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// TableFunction yields only the Columns that it generates, all of them.
type TableFunction struct {
	Fn      *fn.Function
	Bound   *fn.Table
	Args    []*expr.Expr
	Columns []expr.ColID
	// Outer yields a row of NULLs for an input row that generates none.
	Outer bool
}

// Kind is UDTF.
func (*TableFunction) Kind() Kind                      { return UDTF }
func (t *TableFunction) cols([]*Op) []expr.ColID       { return slices.Clone(t.Columns) }
func (t *TableFunction) exprs(visit func(**expr.Expr)) { visitList(t.Args, visit) }

// LateralForward starts a lateral view, which always has this shape, with nothing added inside it:
//
//	LVJ
//	 ├──────── LVF ── input
//	 └─ UDTF ───┘
type LateralForward struct {
	passThrough
	noExprs
}

// Kind is LVF.
func (*LateralForward) Kind() Kind { return LVF }

// LateralJoin pairs each row of its LVF (input 0) with the rows that its UDTF (input 1) generated from it.
type LateralJoin struct{ noExprs }

// Kind is LVJ.
func (*LateralJoin) Kind() Kind { return LVJ }

func (*LateralJoin) cols(inputs []*Op) []expr.ColID {
	return append(inputs[0].Cols(), inputs[1].Cols()...)
}
