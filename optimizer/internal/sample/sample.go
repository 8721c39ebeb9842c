// Package sample runs filters and joins on samples of tables, to see the skew and correlation that formulas miss.
//
// A Sample is weighted tuples, each made of one sampled row of every table that it covers. Nothing is read or computed
// until an Observation is asked for.
package sample

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
)

// maxRows keeps the place of a tuple within 16 bits.
const maxRows = 1 << 15

// Table is the sample of a table, or of some of its partitions.
type Table struct {
	name   string
	drawn  *rowSet
	lookup Lookup
	// lookedUp holds the rows that the keys of other tables refer to; nil where they cannot be had.
	lookedUp map[lookupKey]*rowSet
}

// Scan is one reading of a Table.
type Scan struct{ *Table }

// Lookup finds the rows of a scan in which a unique column has one of keys. It may return nil.
type Lookup func(index int, keys meta.Keys) *meta.Found

// Column is a column of a scan, by its index in the table.
type Column struct {
	Scan  *Scan
	Index int
}

// NewTable returns nil if rows is nil, or of no use. lookup may be nil.
func NewTable(name string, rows meta.Sample, lookup Lookup) *Table {
	if rows == nil || rows.Len() == 0 || rows.Len() > maxRows {
		return nil
	}
	return &Table{name: name, drawn: newRowSet(rows), lookup: lookup, lookedUp: map[lookupKey]*rowSet{}}
}

// Rows is what the table was made from.
func (t *Table) Rows() meta.Sample { return t.drawn.rows }

func (t *Table) isWhole() bool { return t.drawn.rows.Rate() >= 1 }

// Expr is an expression, and where the values of its columns are.
type Expr struct {
	*expr.Expr
	ids     []expr.ColID
	columns []Column
}

// Bind prepares e to run on samples. It reports false if locate does not find a column, or e must not run while planning.
func Bind(e *expr.Expr, locate func(expr.ColID) (Column, bool)) (Expr, bool) {
	isUsers := func(node *expr.Expr) bool { return node.Op == expr.OpCall && node.Fn.Has(fn.UserDefined) }
	if e.Volatile() || e.Any(isUsers) {
		return Expr{}, false
	}
	bound := Expr{Expr: e, ids: expr.Columns(e).List()}
	for _, id := range bound.ids {
		column, found := locate(id)
		if !found {
			return Expr{}, false
		}
		bound.columns = append(bound.columns, column)
	}
	return bound, len(bound.ids) > 0
}

// IsSampled reports whether the samples hold all of e's columns.
func (e Expr) IsSampled() bool {
	return !slices.ContainsFunc(e.columns, func(c Column) bool { return !c.Scan.Rows().Has(c.Index) })
}

// Sample stands for the rows of an operator.
type Sample struct {
	tuples func() *tuples // nil if they cannot be had

	// If it is of one table, these make it again from other rows.
	scan    *Scan
	filters []Expr
}

// All is the sample of all the rows that are scanned.
func (s *Scan) All() *Sample {
	return &Sample{scan: s, tuples: sync.OnceValue(func() *tuples {
		weights := slices.Repeat([]float32{float32(1 / s.drawn.rows.Rate())}, s.drawn.rows.Len())
		return newTuples(weights, []part{{scan: s, set: s.drawn}})
	})}
}

// Filter returns the sample of the rows that pass conjuncts.
func (s *Sample) Filter(conjuncts []Expr) *Sample {
	filtered := &Sample{tuples: sync.OnceValue(func() *tuples { return s.tuples().filter(conjuncts) })}
	if s.scan != nil {
		filtered.scan = s.scan
		filtered.filters = slices.Concat(s.filters, conjuncts)
	}
	return filtered
}

// Joined returns s, which may be nil, as the sample of a join whose other side is unknown. It is no longer one table's.
func (s *Sample) Joined() *Sample {
	if s == nil {
		return nil
	}
	return &Sample{tuples: s.tuples}
}

// ShareOf observes what share of the rows of whole are in s, which was filtered from it.
func (s *Sample) ShareOf(whole *Sample) Observation {
	all, passed := whole.tuples(), s.tuples()
	if passed == nil || all.len() == 0 {
		return Observation{}
	}
	grain := passed.noise() * passed.total / all.total
	if passed.len() == 0 {
		grain = all.noise()
	}
	return Observation{Made: true, Share: passed.total / all.total, Grain: grain}
}

// tuples is the contents of a Sample.
type tuples struct {
	weights []float32 // how many rows each stands for
	total   float64   // how many rows they all stand for
	typical float64   // the weight of the tuple that stands for a random one of those rows
	parts   []part
}

// part is the rows that one table gives to some tuples.
type part struct {
	scan *Scan
	set  *rowSet
	rows []int32 // for each tuple; nil if the tuples are all the rows of set, in order
}

func (p *part) row(place int32) int32 {
	if p.rows == nil {
		return place
	}
	return p.rows[place]
}

func newTuples(weights []float32, parts []part) *tuples {
	var sum, squares float64
	for _, weight := range weights {
		sum += float64(weight)
		squares += float64(weight) * float64(weight)
	}
	t := &tuples{weights: weights, parts: parts, total: sum}
	if sum > 0 {
		t.typical = squares / sum
	}
	return t
}

func (t *tuples) len() int { return len(t.weights) }

// noise is the share of the total by which the luck of one draw moves it. It is 0 if every row is there.
func (t *tuples) noise() float64 { return max(t.typical-1, 0) / max(t.total, 1) }

func (t *tuples) part(scan *Scan) *part {
	for i := range t.parts {
		if t.parts[i].scan == scan {
			return &t.parts[i]
		}
	}
	return nil
}

// pickParts returns the parts of the tuples at the given places.
func (t *tuples) pickParts(places []int32) []part {
	parts := slices.Clone(t.parts)
	for i := range parts {
		parts[i].rows = make([]int32, len(places))
		if t.parts[i].rows == nil {
			copy(parts[i].rows, places)
		} else {
			vec.Take(parts[i].rows, t.parts[i].rows, places)
		}
	}
	return parts
}

func (t *tuples) pick(places []int32) *tuples {
	weights := make([]float32, len(places))
	vec.Take(weights, t.weights, places)
	return newTuples(weights, t.pickParts(places))
}

// batch gathers the columns that exprs read, and names them. It returns nil if one is not there.
func (t *tuples) batch(exprs []Expr) (*vec.Batch, []expr.ColID) {
	batch := &vec.Batch{Len: t.len()}
	var layout []expr.ColID
	for _, e := range exprs {
		for i, id := range e.ids {
			if slices.Contains(layout, id) {
				continue
			}
			v := t.vector(e.columns[i])
			if v == nil {
				return nil, nil
			}
			batch.Cols = append(batch.Cols, v)
			layout = append(layout, id)
		}
	}
	return batch, layout
}

func (t *tuples) vector(c Column) *vec.Vector {
	p := t.part(c.Scan)
	if p == nil {
		return nil
	}
	column := p.set.column(c.Index)
	if column == nil || p.rows == nil {
		return column
	}
	gathered := vec.New(column.Type)
	gathered.Gather(column, p.rows)
	return gathered
}

// filter returns nil if the conjuncts cannot be tested, or fail on some row.
func (t *tuples) filter(conjuncts []Expr) *tuples {
	if t == nil || t.len() == 0 || len(conjuncts) == 0 {
		return t
	}
	batch, layout := t.batch(conjuncts)
	if batch == nil {
		return nil
	}
	plain := unbind(conjuncts)
	filter := eval.NewFilter(plain, layout)
	defer filter.Close()
	passed, err := filter.Select(expr.And(plain...).Planning(), batch)
	if err != nil {
		return nil
	}
	if len(passed) == t.len() {
		return new(*t)
	}
	return t.pick(passed)
}

func unbind(exprs []Expr) []*expr.Expr {
	plain := make([]*expr.Expr, len(exprs))
	for i, e := range exprs {
		plain[i] = e.Expr
	}
	return plain
}
