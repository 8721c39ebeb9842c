package eval

import (
	"context"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// marker marks the rows for which a condition is TRUE. To a filter FALSE and NULL are alike, so AND and OR work on whole
// words of marks, and it is cheaper to test every row than to gather those that are still undecided.
type marker func(ctx context.Context, in *vec.Batch, marks vec.Marks) error

// maxMarkedTerms is the length of an OR from which passing over the rows already decided pays.
const maxMarkedTerms = 32

func worthMarking(e *expr.Expr) bool {
	if _, isRange := rangeOf(e); isRange || isNullTest(e) {
		return true
	}
	return e.Op == expr.OpOr && soleTextColumn(e) == nil && !e.Any(needsFewRows)
}

// needsFewRows reports whether a node may be costly, or may fail on a row that an earlier term guards.
func needsFewRows(node *expr.Expr) bool {
	return node.Op == expr.OpCall || node.Op == expr.OpCast || node.Op == expr.OpOr && len(node.Args) > maxMarkedTerms
}

func isNullTest(e *expr.Expr) bool {
	return (e.Op == expr.OpIsNull || e.Op == expr.OpIsNotNull) && e.Args[0].Op == expr.OpColumn
}

func (c compiler) marker(e *expr.Expr) marker {
	if r, isRange := rangeOf(e); isRange {
		return c.rangeMarker(r)
	}
	switch {
	case isNullTest(e):
		return nullMarker(c.position(e.Args[0].Col), e.Op == expr.OpIsNull)
	case e.Op == expr.OpAnd && soleTextColumn(e) == nil:
		return c.andMarker(e.Args)
	case e.Op == expr.OpOr && soleTextColumn(e) == nil:
		return c.orMarker(e.Args)
	default:
		return c.generalMarker(e)
	}
}

func (c compiler) generalMarker(e *expr.Expr) marker {
	projection := c.projection(e)
	return func(ctx context.Context, in *vec.Batch, marks vec.Marks) error {
		values, err := projection.evalOne(ctx, in)
		if err != nil {
			return err
		}
		marks.SetBools(values.Bools())
		marks.SetNulls(values.Validity(), in.Len, false)
		return nil
	}
}

// andMarker makes one test of the comparisons of each column with constants, and runs those tests first.
func (c compiler) andMarker(terms []*expr.Expr) marker {
	var ranges []intRange
	var markers []marker
	for _, term := range terms {
		if r, isRange := rangeOf(term); isRange {
			ranges = intersectRange(ranges, r)
		} else {
			markers = append(markers, c.marker(term))
		}
	}
	for _, r := range ranges {
		markers = slices.Insert(markers, 0, c.rangeMarker(r))
	}
	var more vec.Marks
	return func(ctx context.Context, in *vec.Batch, marks vec.Marks) error {
		err := markers[0](ctx, in, marks)
		for i := 1; i < len(markers) && err == nil && anyMarked(marks); i++ {
			more = more.Resized(in.Len)
			err = markers[i](ctx, in, more)
			for w, word := range more {
				marks[w] &= word
			}
		}
		return err
	}
}

func anyMarked(marks vec.Marks) bool {
	return slices.ContainsFunc(marks, func(word uint64) bool { return word != 0 })
}

func (c compiler) orMarker(terms []*expr.Expr) marker {
	markers := make([]marker, len(terms))
	for i, term := range terms {
		markers[i] = c.marker(term)
	}
	var more vec.Marks
	return func(ctx context.Context, in *vec.Batch, marks vec.Marks) error {
		err := markers[0](ctx, in, marks)
		for i := 1; i < len(markers) && err == nil; i++ {
			more = more.Resized(in.Len)
			err = markers[i](ctx, in, more)
			for w, word := range more {
				marks[w] |= word
			}
		}
		return err
	}
}

func nullMarker(position int, wantsNulls bool) marker {
	return func(_ context.Context, in *vec.Batch, marks vec.Marks) error {
		if wantsNulls {
			clear(marks)
		} else {
			marks.SetAll(in.Len)
		}
		marks.SetNulls(in.Cols[position].Validity(), in.Len, wantsNulls)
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
	column, op, constant, ok := e.AsBound()
	if !ok || op == expr.OpNe || column.Op != expr.OpColumn || column.Type.Layout() != types.Int64s {
		return intRange{}, false
	}
	x := constant.Value.Int()
	if x == math.MinInt64 || x == math.MaxInt64 { // its neighbour would overflow
		return intRange{}, false
	}
	switch op {
	case expr.OpLt:
		return intRange{column.Col, math.MinInt64, x - 1}, true
	case expr.OpLe:
		return intRange{column.Col, math.MinInt64, x}, true
	case expr.OpGt:
		return intRange{column.Col, x + 1, math.MaxInt64}, true
	case expr.OpGe:
		return intRange{column.Col, x, math.MaxInt64}, true
	default:
		return intRange{column.Col, x, x}, true
	}
}

// intersectRange narrows the range of r's column in a list, or adds r if there is none.
func intersectRange(ranges []intRange, r intRange) []intRange {
	i := slices.IndexFunc(ranges, func(other intRange) bool { return other.column == r.column })
	if i < 0 {
		return append(ranges, r)
	}
	ranges[i].low = max(ranges[i].low, r.low)
	ranges[i].high = min(ranges[i].high, r.high)
	return ranges
}

func (c compiler) rangeMarker(r intRange) marker {
	position := c.position(r.column)
	return func(_ context.Context, in *vec.Batch, marks vec.Marks) error {
		column := in.Cols[position]
		marks.SetRange(column.Int64s(), r.low, r.high)
		marks.SetNulls(column.Validity(), in.Len, false)
		return nil
	}
}
