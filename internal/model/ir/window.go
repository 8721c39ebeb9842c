package ir

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Window adds to its input a column for each call, all over one partitioning and order.
type Window struct {
	Partition []*expr.Expr
	Order     []expr.SortKey
	Calls     []WindowCall
	// TopN, if not 0, lets the operator drop the rows for which the ranking function TopBy is above it. The calls' results
	// for the other rows stay the same.
	TopN  int64
	TopBy fn.ID
}

// WindowCall is a call OVER a window. Exactly one of Window and Aggregate is set.
type WindowCall struct {
	ID        expr.ColID
	Fn        *fn.Function
	Window    *fn.Window
	Aggregate *fn.Aggregate
	Args      []*expr.Expr
	Distinct  bool
	Frame     Frame
}

// Frame is the rows that a call sees. The zero Frame is the whole partition.
type Frame struct {
	Range      bool // RANGE, not ROWS
	Start, End Bound
}

// BoundKind is the kind of one end of a frame.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded BoundKind = iota
	CurrentRow
	Preceding
	Following
)

// Bound is one end of a frame. With RANGE there is one order key, and Offset is in its units: whole numbers, days
// for a DATE and seconds for a TIMESTAMP.
type Bound struct {
	Kind   BoundKind
	Offset int64
}

// Kind is PTF.
func (*Window) Kind() Kind { return PTF }

func (w *Window) cols(inputs []*Op) []expr.ColID {
	ids := inputs[0].Cols()
	for _, call := range w.Calls {
		ids = append(ids, call.ID)
	}
	return ids
}

func (w *Window) exprs(visit func(**expr.Expr)) {
	visitList(w.Partition, visit)
	visitKeys(w.Order, visit)
	for _, call := range w.Calls {
		visitList(call.Args, visit)
	}
}
