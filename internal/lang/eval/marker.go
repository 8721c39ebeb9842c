package eval

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// marker marks the rows for which a condition is TRUE. To a filter FALSE and NULL are alike, so AND and OR work on whole
// words of marks, and it is cheaper to test every row than to gather those that are still open.
type marker func(in *vec.Batch, marks vec.Marks) error

// maxMarkedTerms is the length of an OR from which passing over the rows already decided pays.
const maxMarkedTerms = 32

func worthMarking(e *expr.Expr) bool {
	if _, ok := rangeOf(e); ok || isNullTest(e) {
		return true
	}
	// A call may be costly, or may fail on a row that an earlier term guards.
	return e.Op == expr.OpOr && soleTextColumn(e) == nil && !e.Any(func(node *expr.Expr) bool {
		return node.Op == expr.OpCall || node.Op == expr.OpCast || node.Op == expr.OpOr && len(node.Args) > maxMarkedTerms
	})
}

func isNullTest(e *expr.Expr) bool {
	return (e.Op == expr.OpIsNull || e.Op == expr.OpIsNotNull) && e.Args[0].Op == expr.OpColumn
}

func newMarker(e *expr.Expr, layout []expr.ColID) marker {
	switch r, isRange := rangeOf(e); {
	case isRange:
		return r.marker(layout)
	case isNullTest(e):
		return markNulls(position(layout, e.Args[0].Col), e.Op == expr.OpIsNull)
	case e.Op == expr.OpAnd && soleTextColumn(e) == nil:
		return markAll(e.Args, layout)
	case e.Op == expr.OpOr && soleTextColumn(e) == nil:
		markers := make([]marker, len(e.Args))
		for i, term := range e.Args {
			markers[i] = newMarker(term, layout)
		}
		return combine(markers, true)
	}
	projection := NewProjection([]*expr.Expr{e}, layout)
	return func(in *vec.Batch, marks vec.Marks) error {
		out, err := projection.Eval(in)
		if err == nil {
			marks.SetBools(out.Cols[0].Bools())
			marks.SetNulls(out.Cols[0].Validity(), in.Len, false)
		}
		return err
	}
}

// markAll is an AND, in which the comparisons of each column with constants are one test.
func markAll(terms []*expr.Expr, layout []expr.ColID) marker {
	var ranges []intRange
	var markers []marker
	for _, term := range terms {
		r, isRange := rangeOf(term)
		switch i := slices.IndexFunc(ranges, func(other intRange) bool { return other.column == r.column }); {
		case !isRange:
			markers = append(markers, newMarker(term, layout))
		case i < 0:
			ranges = append(ranges, r)
		default:
			ranges[i].low, ranges[i].high = max(ranges[i].low, r.low), min(ranges[i].high, r.high)
		}
	}
	for _, r := range ranges {
		markers = slices.Insert(markers, 0, r.marker(layout))
	}
	return combine(markers, false)
}

func combine(markers []marker, isOr bool) marker {
	var more vec.Marks
	return func(in *vec.Batch, marks vec.Marks) error {
		err := markers[0](in, marks)
		for i := 1; i < len(markers) && err == nil; i++ {
			if !isOr && !slices.ContainsFunc(marks, func(word uint64) bool { return word != 0 }) {
				break
			}
			more = more.Resized(in.Len)
			err = markers[i](in, more)
			for w, word := range more {
				if isOr {
					marks[w] |= word
				} else {
					marks[w] &= word
				}
			}
		}
		return err
	}
}

func markNulls(at int, wantsNulls bool) marker {
	return func(in *vec.Batch, marks vec.Marks) error {
		if marks.SetAll(in.Len); wantsNulls {
			clear(marks)
		}
		marks.SetNulls(in.Cols[at].Validity(), in.Len, wantsNulls)
		return nil
	}
}

// intRange holds for the values of a column of int64s from low to high.
type intRange struct {
	column    expr.ColID
	low, high int64
}

// rangeOf recognises the comparison of such a column with a constant.
func rangeOf(e *expr.Expr) (intRange, bool) {
	if !e.Op.IsComparison() || e.Op == expr.OpNe {
		return intRange{}, false
	}
	op, column, constant := e.Op, e.Args[0], e.Args[1]
	if column.Op == expr.OpLiteral {
		op, column, constant = op.Mirror(), constant, column
	}
	x := constant.Value.Int()
	if column.Op != expr.OpColumn || column.Type.Layout() != types.Int64s || constant.Op != expr.OpLiteral ||
		constant.IsNull() || x == math.MinInt64 || x == math.MaxInt64 {
		return intRange{}, false
	}
	r := intRange{column.Col, math.MinInt64, math.MaxInt64}
	if op != expr.OpLt && op != expr.OpLe {
		r.low = x + int64(vec.Bit(op == expr.OpGt))
	}
	if op != expr.OpGt && op != expr.OpGe {
		r.high = x - int64(vec.Bit(op == expr.OpLt))
	}
	return r, true
}

func (r intRange) marker(layout []expr.ColID) marker {
	at := position(layout, r.column)
	return func(in *vec.Batch, marks vec.Marks) error {
		marks.SetRange(in.Cols[at].Int64s(), r.low, r.high)
		marks.SetNulls(in.Cols[at].Validity(), in.Len, false)
		return nil
	}
}
