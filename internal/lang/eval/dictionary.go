package eval

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// soleTextColumn returns the column of text that e is a pure function of, if there is just one and e is worth a memo.
func soleTextColumn(e *expr.Expr) *expr.Expr {
	if isNullTest(e) {
		return nil
	}
	var column *expr.Expr
	dependsOnMore := e.Any(func(node *expr.Expr) bool {
		if node.Op != expr.OpColumn {
			return node.Op == expr.OpCall && node.Fn.Has(fn.Volatile)
		}
		if column == nil {
			column = node
		}
		return node.Col != column.Col || node.Type.Layout() != types.Views
	})
	if dependsOnMore {
		return nil
	}
	return column
}

func (c compiler) memoizes(e *expr.Expr) bool { return !c.onDictionary && soleTextColumn(e) != nil }

// memoized is the step for a function of one column of text. Without a dictionary, it shares its parts with other steps.
func (p *Projection) memoized(e *expr.Expr) step {
	column := soleTextColumn(e)
	position := p.position(column.Col)
	memo := &dictionaryMemo{
		compiler: compiler{layout: []expr.ColID{column.Col}, kernels: p.kernels, meter: p.meter, onDictionary: true},
		expr:     e,
		in:       vec.Batch{Cols: make([]*vec.Vector, 1)},
		out:      vec.New(e.Type),
	}
	p.onDictionary = true
	byRow := p.compile(e)
	p.onDictionary = false
	return func(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
		if result := memo.lookUp(ctx, in.Cols[position]); result != nil {
			return result, nil
		}
		return p.value(ctx, in, byRow)
	}
}

// dictionaryMemo computes a function of one column once for each entry of its dictionary, when that is less work.
type dictionaryMemo struct {
	compiler
	expr     *expr.Expr
	onValues *Projection // nil until a dictionary pays
	in       vec.Batch

	dict    *vec.Dictionary
	rows    int             // seen with dict so far
	failed  bool            // an entry, perhaps one that no row has, gave an error, or the results were too large
	results *vec.Dictionary // for each entry, and last for NULL
	codes   []int32
	out     *vec.Vector
}

// lookUp returns nil if the rows are better computed one by one.
func (m *dictionaryMemo) lookUp(ctx context.Context, column *vec.Vector) *vec.Vector {
	dict, codes := column.Codes()
	if dict != m.dict {
		m.switchTo(dict)
	}
	m.rows += column.Len()
	pays := dict != nil && dict.Values.Len() <= m.rows
	if pays && m.results == nil && !m.failed {
		err := m.computeEntries(ctx, max(column.Len(), 1))
		m.failed = err != nil || m.results == nil
	}
	if m.results == nil {
		return nil
	}
	if column.MayHaveNulls() {
		codes = m.withNullCode(codes, column)
	}
	m.out.GatherCodes(m.results, codes)
	m.meter.count(m.out)
	return m.out
}

func (m *dictionaryMemo) switchTo(dict *vec.Dictionary) {
	m.dict = dict
	m.rows = 0
	m.failed = false
	m.results = nil
}

// withNullCode copies codes, and points the column's NULLs at the result for NULL.
func (m *dictionaryMemo) withNullCode(codes []int32, column *vec.Vector) []int32 {
	m.codes = append(m.codes[:0], codes...)
	nullCode := int32(m.dict.Values.Len())
	for i := range m.codes {
		if column.IsNull(i) {
			m.codes[i] = nullCode
		}
	}
	return m.codes
}

func (m *dictionaryMemo) compute(ctx context.Context, column *vec.Vector) (*vec.Vector, error) {
	if m.onValues == nil {
		m.onValues = m.projection(m.expr)
	}
	m.in.Cols[0] = column
	m.in.Len = column.Len()
	return m.onValues.evalOne(ctx, &m.in)
}

// maxMemoBytes bounds the results that are kept for one dictionary.
const maxMemoBytes = 16 << 20

// computeEntries takes so many entries at a time. It leaves no results if they are too large.
func (m *dictionaryMemo) computeEntries(ctx context.Context, step int) error {
	entries := m.dict.Values
	results := vec.New(m.out.Type)
	part := vec.New(entries.Type)
	for from := 0; from < entries.Len(); from += step {
		part.Slice(entries, from, min(from+step, entries.Len()))
		values, err := m.compute(ctx, part)
		if err != nil {
			return err
		}
		results.Append(values)
		if results.Size() > maxMemoBytes {
			return nil
		}
	}
	ofNull, err := m.compute(ctx, vec.Of(entries.Type, types.Null))
	if err != nil {
		return err
	}
	results.Append(ofNull)
	m.results = &vec.Dictionary{Values: results}
	return nil
}
