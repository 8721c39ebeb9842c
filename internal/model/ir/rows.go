package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// Filter keeps the rows for which Pred is TRUE.
type Filter struct {
	passThrough
	Pred *expr.Expr
	// Sampling marks the predicate of a TABLESAMPLE, which never moves.
	Sampling bool
}

// Kind is FIL.
func (*Filter) Kind() Kind                      { return FIL }
func (f *Filter) exprs(visit func(**expr.Expr)) { visit(&f.Pred) }

// Select computes its outputs, which have different ids, and passes on nothing else.
type Select struct{ Outputs []Output }

// Kind is SEL.
func (*Select) Kind() Kind                      { return SEL }
func (s *Select) cols([]*Op) []expr.ColID       { return outputIDs(s.Outputs) }
func (s *Select) exprs(visit func(**expr.Expr)) { visitOutputs(s.Outputs, visit) }

// ReduceSink is an exchange, where one stage ends and the next begins.
//
// One with no keys serves the JOIN, GBY or PTF right above it, whose keys say what is needed. Those operators hash or
// sort for themselves, so adding or removing such an exchange never changes an answer.
//
// One with keys is the statement's own ORDER BY, SORT BY or DISTRIBUTE BY. Rows with equal Partition values come out
// together, sorted by Order. FIL, SEL, LIM, SCR, lateral views and FS keep that order.
type ReduceSink struct {
	passThrough
	Partition []*expr.Expr
	Order     []expr.SortKey
	// TopN, if not 0, says that no more than that many rows of the order will be used.
	TopN int64
}

// Kind is RS.
func (*ReduceSink) Kind() Kind { return RS }

// Plain reports whether the exchange only serves the operator above it.
func (r *ReduceSink) Plain() bool { return len(r.Partition)+len(r.Order) == 0 }

// IsPlainExchange reports whether op is an RS that only serves the operator above it.
func (op *Op) IsPlainExchange() bool {
	exchange, ok := op.Desc.(*ReduceSink)
	return ok && exchange.Plain()
}

func (r *ReduceSink) exprs(visit func(**expr.Expr)) {
	visitList(r.Partition, visit)
	visitKeys(r.Order, visit)
}

// Limit skips Offset rows and keeps the next Count.
type Limit struct {
	passThrough
	noExprs
	Offset, Count int64
}

// Kind is LIM.
func (*Limit) Kind() Kind { return LIM }

// Union is UNION ALL. Branches[i][j] computes Columns[j], in its exact type, from input i.
type Union struct {
	Columns  []expr.ColID
	Branches [][]*expr.Expr
}

// Kind is UNION.
func (*Union) Kind() Kind                { return UNION }
func (u *Union) cols([]*Op) []expr.ColID { return slices.Clone(u.Columns) }

func (u *Union) exprs(visit func(**expr.Expr)) {
	for _, branch := range u.Branches {
		visitList(branch, visit)
	}
}

// Script is TRANSFORM … USING: it writes Args to Command as delimited text, and reads Columns back in their types.
type Script struct {
	Command string
	Args    []*expr.Expr
	Columns []expr.ColID
	// In and Out hold the row formats under Hive's keys, such as field.delim.
	In, Out map[string]string
	// RestInLast is set when there is no AS: the last column takes the rest of each line.
	RestInLast bool
}

// Kind is SCR.
func (*Script) Kind() Kind                      { return SCR }
func (s *Script) cols([]*Op) []expr.ColID       { return slices.Clone(s.Columns) }
func (s *Script) exprs(visit func(**expr.Expr)) { visitList(s.Args, visit) }

// FileSink delivers Exprs, under Names, to a table or a directory, or to the user if Target is nil.
type FileSink struct {
	Names  []string
	Exprs  []*expr.Expr
	Target *meta.Target
}

// Kind is FS.
func (*FileSink) Kind() Kind                      { return FS }
func (*FileSink) cols([]*Op) []expr.ColID         { return nil }
func (f *FileSink) exprs(visit func(**expr.Expr)) { visitList(f.Exprs, visit) }
