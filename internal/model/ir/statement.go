package ir

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// Statement is a statement on its way from binding to execution. It has either a Graph or a Command.
type Statement struct {
	Env     *access.Env
	Graph   *Graph
	Command *Command
	// Explain is set if the statement is to be shown, and not run unless Explain.Analyze.
	Explain *Explain
	// Stages is the task graph, once physical planning has made it.
	Stages []*Stage
	// Warnings are likely mistakes in a statement that is valid. EXPLAIN and check show them; ordinary runs do not.
	Warnings []diag.Warning
	// Placements says where each predicate ended. The optimizer fills it only for EXPLAIN.
	Placements []Placement
	// Transforms names, in order, the optimizer's transforms that ran.
	Transforms []string
	// Rules names, once each, the transforms and their steps that ran and that conf.RulesOff can leave out.
	Rules []string
	// Fetch is set if the rows go from a scan to the user with no exchange between, so that a fetch task is enough.
	Fetch bool
}

// Placement is a conjunct, the operator that tests it, and why it is there and no lower.
type Placement struct {
	Conjunct *expr.Expr
	Op       *Op
	Reason   string
}

// ExplainForm is the word after EXPLAIN.
type ExplainForm uint8

// The forms of EXPLAIN.
const (
	ExplainStages ExplainForm = iota
	ExplainAST
	ExplainLogical
	ExplainCBO
	ExplainCBOCost
	ExplainFormatted
	ExplainHTML
	ExplainUnoptimized // ExplainLogical for a graph that has no estimates yet
	ExplainDependency
)

// Explain says how to show a statement.
type Explain struct {
	Form    ExplainForm
	Analyze bool
	AST     string // the indented TOK_ tree, for ExplainAST
}

// Stage is a task of the physical plan.
type Stage struct {
	Name      string // such as Stage-1
	Work      string // such as Map, Reduce, Move or Stats
	Ops       []*Op  // each after its inputs
	DependsOn []*Stage
	Writes    *meta.Target // if it stages files on this machine, for a Move stage to commit
	Detail    string       // what a stage without operators does, or the SQL sent to another engine
}
