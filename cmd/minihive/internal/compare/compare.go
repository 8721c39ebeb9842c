// Package compare measures what the optimizer is worth on a query, and checks that it keeps the rows.
// It runs the query under the four ppd/CBO settings, or without each rule in turn.
package compare

import (
	"context"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
)

// Switches are the two settings that are compared.
type Switches struct{ PPD, CBO bool }

// All lists the four combinations, the unoptimized one first.
var All = []Switches{{false, false}, {true, false}, {false, true}, {true, true}}

// Apply returns a fork of s with the switches set.
func (w Switches) Apply(s *engine.Session) *engine.Session {
	fork := s.Fork()
	fork.Settings[conf.PPD.Key] = strconv.FormatBool(w.PPD)
	fork.Settings[conf.CBO.Key] = strconv.FormatBool(w.CBO)
	return fork
}

// Run is what a query cost under one combination.
type Run struct {
	Switches
	Cost
}

// Query runs a query that only reads, under every combination.
func Query(ctx context.Context, s *engine.Session, query *ast.Node) ([]Run, error) {
	var runs []Run
	for _, switches := range All {
		fork := switches.Apply(s)
		if len(runs) > 0 {
			fork.Warn = ignoreWarning // once is enough
		}
		cost, err := measure(ctx, fork, query)
		if err != nil {
			return nil, err
		}
		runs = append(runs, Run{switches, cost})
		runs[len(runs)-1].compareWith(runs[0].Cost)
	}
	return runs, nil
}

// Explain wraps a query in EXPLAIN with one option.
func Explain(query *ast.Node, option string) *ast.Node {
	return &ast.Node{Kind: ast.Explain, Pos: query.Pos, Children: []*ast.Node{query, {Kind: ast.ExplainOption, Text: option}}}
}

// Queries returns what a statement reads: itself, the SELECT of an INSERT or CTAS, or each branch of a multi-insert.
func Queries(statement *ast.Node) []*ast.Node {
	switch {
	case statement.Is(ast.Explain):
		return Queries(statement.Child(0))
	case statement.Is(ast.CreateTable):
		return Queries(statement.Find(ast.As).Child(0))
	case statement.IsSetOperation():
		return []*ast.Node{statement}
	case !statement.Is(ast.Query):
		return nil
	}
	shared := slices.DeleteFunc(slices.Clone(statement.Children), func(n *ast.Node) bool { return n.Is(ast.Insert) })
	var queries []*ast.Node
	for _, insert := range statement.FindAll(ast.Insert) {
		children := append(slices.Clone(shared), toClient(insert))
		queries = append(queries, &ast.Node{Kind: ast.Query, Pos: insert.Pos, Children: children})
	}
	return queries
}

// toClient replaces a branch's destination, its first child, by that of a plain SELECT.
func toClient(insert *ast.Node) *ast.Node {
	temporary := &ast.Node{Kind: ast.Dir, Children: []*ast.Node{{Kind: ast.TmpFile}}}
	children := slices.Clone(insert.Children)
	children[0] = &ast.Node{Kind: ast.Destination, Children: []*ast.Node{temporary}}
	return &ast.Node{Kind: ast.Insert, Pos: insert.Pos, Children: children}
}
