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

// dictionaryMemo computes a function of one column once for each entry of its dictionary, when that is less work.
type dictionaryMemo struct {
	position   int
	projection *Projection
	in         vec.Batch

	dict    *vec.Dictionary
	rows    int             // seen with dict so far
	failed  bool            // an entry, perhaps one that no row has, gave an error, or the results were too large
	results *vec.Dictionary // for each entry, and last for NULL
	codes   []int32
	out     *vec.Vector
}

func (c compiler) newDictionaryMemo(e, column *expr.Expr) *dictionaryMemo {
	inner := compiler{layout: []expr.ColID{column.Col}, kernels: c.kernels, meter: c.meter, onDictionary: true}
	return &dictionaryMemo{
		position:   c.position(column.Col),
		projection: inner.projection(e),
		in:         vec.Batch{Cols: make([]*vec.Vector, 1)},
		out:        vec.New(e.Type),
	}
}

func (m *dictionaryMemo) run(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
	column := in.Cols[m.position]
	dict, codes := column.Codes()
	if dict != m.dict {
		m.switchTo(dict)
	}
	m.rows += in.Len
	pays := dict != nil && dict.Values.Len() <= m.rows
	if pays && m.results == nil && !m.failed {
		err := m.computeEntries(ctx, max(in.Len, 1))
		m.failed = err != nil || m.results == nil
	}
	if m.results == nil {
		return m.compute(ctx, column)
	}
	if column.MayHaveNulls() {
		codes = m.withNullCode(codes, column)
	}
	m.out.GatherCodes(m.results, codes)
	return m.out, nil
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
	m.in.Cols[0] = column
	m.in.Len = column.Len()
	return m.projection.evalOne(ctx, &m.in)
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
