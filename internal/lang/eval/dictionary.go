package eval

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// soleTextColumn returns the column of text that e is a pure function of, if there is just one and e is worth a table.
func soleTextColumn(e *expr.Expr) (column *expr.Expr) {
	if isNullTest(e) {
		return nil
	}
	if e.Any(func(node *expr.Expr) bool {
		if node.Op != expr.OpColumn {
			return node.Op == expr.OpCall && node.Fn.Volatile
		}
		if column == nil {
			column = node
		}
		return node.Col != column.Col || node.Type.Layout() != types.Views
	}) {
		return nil
	}
	return column
}

// perEntry computes a function of one column once for each entry of its dictionary, when that is less work.
type perEntry struct {
	position   int
	projection *Projection
	in         vec.Batch

	dict    *vec.Dictionary
	rows    int             // seen with dict so far
	failed  bool            // an entry, perhaps one that no row has, gave an error
	results *vec.Dictionary // for each entry, and last for NULL
	codes   []int32
	out     *vec.Vector
}

func newPerEntry(e, column *expr.Expr, position int) *perEntry {
	return &perEntry{
		position:   position,
		projection: newProjection([]*expr.Expr{e}, []expr.ColID{column.Col}, true),
		in:         vec.Batch{Cols: make([]*vec.Vector, 1)},
		out:        vec.New(e.Type),
	}
}

func (p *perEntry) run(in *vec.Batch) (*vec.Vector, error) {
	column := in.Cols[p.position]
	dict, codes := column.Codes()
	if dict != p.dict {
		p.dict, p.rows, p.failed, p.results = dict, 0, false, nil
	}
	p.rows += in.Len
	if dict != nil && p.results == nil && !p.failed && dict.Values.Len() <= p.rows {
		p.failed = p.tabulate() != nil
	}
	if p.results == nil {
		return p.compute(column)
	}
	if column.MayHaveNulls() {
		p.codes = append(p.codes[:0], codes...)
		codes = p.codes
		for i := range codes {
			if column.IsNull(i) {
				codes[i] = int32(dict.Values.Len())
			}
		}
	}
	p.out.GatherCodes(p.results, codes)
	return p.out, nil
}

func (p *perEntry) compute(column *vec.Vector) (*vec.Vector, error) {
	p.in.Cols[0], p.in.Len = column, column.Len()
	out, err := p.projection.Eval(&p.in)
	if err != nil {
		return nil, err
	}
	return out.Cols[0], nil
}

func (p *perEntry) tabulate() error {
	entries, results, part := p.dict.Values, vec.New(p.out.Type), vec.New(p.dict.Values.Type)
	for from := 0; from < entries.Len(); from += vec.BatchRows {
		part.Slice(entries, from, min(from+vec.BatchRows, entries.Len()))
		values, err := p.compute(part)
		if err != nil {
			return err
		}
		results.Append(values)
	}
	ofNull, err := p.compute(vec.Of(entries.Type, types.Null))
	if err != nil {
		return err
	}
	results.Append(ofNull)
	p.results = &vec.Dictionary{Values: results}
	return nil
}
