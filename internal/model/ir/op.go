// Package ir is the graph of Hive's operators that every phase after parsing works on.
//
// Rows flow from an operator's Inputs to it. "Below" means nearer the scans.
package ir

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// Kind is Hive's short name for an operator.
type Kind string

// The kinds of operator.
const (
	TS    Kind = "TS"
	FIL   Kind = "FIL"
	SEL   Kind = "SEL"
	RS    Kind = "RS"
	JOIN  Kind = "JOIN"
	GBY   Kind = "GBY"
	PTF   Kind = "PTF"
	LIM   Kind = "LIM"
	UDTF  Kind = "UDTF"
	LVF   Kind = "LVF"
	LVJ   Kind = "LVJ"
	SCR   Kind = "SCR"
	UNION Kind = "UNION"
	FS    Kind = "FS"
)

// Kinds lists them all, so that a test can hold each phase to every one.
func Kinds() []Kind {
	return []Kind{TS, FIL, SEL, RS, JOIN, GBY, PTF, LIM, UDTF, LVF, LVJ, SCR, UNION, FS}
}

// Op is an operator. One with several consumers runs once, and each consumer is then a SEL that gives fresh ids to
// the columns (an LVF apart), so that no operator ever sees one id twice.
type Op struct {
	ID     int
	Inputs []*Op
	Desc   Desc
	Est    Estimate
	Actual *Actual // set by EXPLAIN ANALYZE
}

// Desc is what an operator does.
type Desc interface {
	Kind() Kind
	// cols lists the output columns, given the inputs.
	cols(inputs []*Op) []expr.ColID
	// exprs visits the place of every expression.
	exprs(visit func(**expr.Expr))
}

// Estimate is what the optimizer expects an operator to yield.
type Estimate struct {
	Rows  float64
	Cost  float64 // of the operator and all below it
	Basis string  // where Rows came from, for EXPLAIN CBO COST
	// Missing names the columns of a scan that have no statistics.
	Missing []string
	// Signature identifies the operator's rows across statements, and Scanned is the rows of all the tables below it.
	Signature uint64
	Scanned   float64
}

// Actual is what an operator did.
type Actual struct {
	Rows         atomic.Int64
	Nanos        atomic.Int64 // in this operator alone, summed over workers
	SpilledBytes atomic.Int64
	Scan         *meta.ScanCounts // for a TS of a table
}

// Kind is the kind of the operator's Desc.
func (op *Op) Kind() Kind { return op.Desc.Kind() }

// String gives a name such as FIL[9].
func (op *Op) String() string { return fmt.Sprintf("%s[%d]", op.Kind(), op.ID) }

// Cols lists the operator's output columns. They are derived, so a rewrite cannot leave them stale.
func (op *Op) Cols() []expr.ColID { return op.Desc.cols(op.Inputs) }

// ColSet is Cols as a set.
func (op *Op) ColSet() expr.ColSet { return expr.SetOf(op.Cols()...) }

// Exprs lists the operator's expressions, which are all that it reads of its inputs beyond the columns that it passes on.
func (op *Op) Exprs() []*expr.Expr {
	var list []*expr.Expr
	op.Desc.exprs(func(e **expr.Expr) { list = append(list, *e) })
	return list
}

// Volatile reports whether any of the operator's expressions is.
func (op *Op) Volatile() bool { return slices.ContainsFunc(op.Exprs(), (*expr.Expr).Volatile) }

// RewriteExprs replaces each of the operator's expressions, in place.
func (op *Op) RewriteExprs(change func(*expr.Expr) *expr.Expr) {
	op.Desc.exprs(func(e **expr.Expr) { *e = change(*e) })
}

// Output is a column that an operator computes. If Expr is just a column, ID may be that column's own.
type Output struct {
	ID   expr.ColID
	Expr *expr.Expr
}

func outputIDs(outputs []Output) []expr.ColID {
	ids := make([]expr.ColID, len(outputs))
	for i, output := range outputs {
		ids[i] = output.ID
	}
	return ids
}

// OutputExprs lists the expressions of outputs.
func OutputExprs(outputs []Output) []*expr.Expr {
	exprs := make([]*expr.Expr, len(outputs))
	for i, output := range outputs {
		exprs[i] = output.Expr
	}
	return exprs
}

func visitList(list []*expr.Expr, visit func(**expr.Expr)) {
	for i := range list {
		visit(&list[i])
	}
}

func visitOutputs(list []Output, visit func(**expr.Expr)) {
	for i := range list {
		visit(&list[i].Expr)
	}
}

func visitKeys(list []expr.SortKey, visit func(**expr.Expr)) {
	for i := range list {
		visit(&list[i].Expr)
	}
}

// passThrough is embedded by operators whose columns are those of their input.
type passThrough struct{}

func (passThrough) cols(inputs []*Op) []expr.ColID { return inputs[0].Cols() }

// noExprs is embedded by operators that compute nothing.
type noExprs struct{}

func (noExprs) exprs(func(**expr.Expr)) {}
