// Package qb is the first phase of semantic analysis: it sorts the tree of a query into Hive's query block.
package qb

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// FileNameColumn is Hive's virtual column for the path of a row's file.
const FileNameColumn = "input__file__name"

// QB is a query block: the sources, computation and destinations of one SELECT.
type QB struct {
	// Aliases names the sources in the order written.
	Aliases []string
	// AliasToTabs holds the TabName of each source that is a table, a view or a CTE.
	AliasToTabs map[string]*ast.Node
	// AliasToSubq holds the query of each derived table.
	AliasToSubq map[string]*ast.Node
	// MetaData holds the tables and views among AliasToTabs, once the catalog has been asked.
	MetaData map[string]*meta.Table
	// UsesFileName is set if the block names the virtual column, which is only scanned if so.
	UsesFileName bool
	ParseInfo
}

// ParseInfo is the parts of a block's tree, by what they do.
type ParseInfo struct {
	// AliasToSrc holds each source's own node: a TabRef, Subquery or Values.
	AliasToSrc map[string]*ast.Node
	// JoinExpr is the FROM clause, untouched. It is nil if there is none.
	JoinExpr *ast.Node
	// Destinations has one entry, unless the statement is a multi-insert.
	Destinations []*Clauses
}

// Clauses is what one destination computes from a block's sources. A clause that is absent is nil.
type Clauses struct {
	Destination, Select, Where, GroupBy, Having, Windows, Qualify *ast.Node
	OrderBy, ClusterBy, DistributeBy, SortBy, Limit               *ast.Node
	// LateralViews are those of one branch of a multi-insert.
	LateralViews []*ast.Node
}

// Analyze makes the block of a Query node. This is Hive's doPhase1.
func Analyze(query *ast.Node) (*QB, error) {
	block := &QB{
		AliasToTabs: map[string]*ast.Node{},
		AliasToSubq: map[string]*ast.Node{},
		MetaData:    map[string]*meta.Table{},
		ParseInfo:   ParseInfo{AliasToSrc: map[string]*ast.Node{}, JoinExpr: query.Find(ast.From).Child(0)},
	}
	query.Walk(func(n *ast.Node) bool {
		if n.Is(ast.Identifier) && strings.EqualFold(n.Text, FileNameColumn) {
			block.UsesFileName = true
		}
		return n == query || !n.IsQuery()
	})
	for _, insert := range query.FindAll(ast.Insert) {
		block.Destinations = append(block.Destinations, clausesOf(insert))
	}
	return block, block.addSources(block.JoinExpr)
}

// Alias is the name by which a TabRef or Subquery is known. Values has none.
func Alias(source *ast.Node) string {
	switch {
	case source.Is(ast.Subquery):
		return source.Child(1).Name()
	case source.Has(ast.Identifier):
		return source.Find(ast.Identifier).Name()
	case source.Is(ast.TabRef):
		name := source.Child(0)
		return name.Child(len(name.Children) - 1).Name()
	default:
		return ""
	}
}

func (b *QB) addSources(n *ast.Node) error {
	switch {
	case n == nil:
		return nil
	case n.Is(ast.TabRef), n.Is(ast.Subquery), n.Is(ast.Values):
		return b.addSource(n)
	case n.Is(ast.LateralView), n.Is(ast.LateralViewOuter):
		return b.addSources(n.Child(1))
	}
	if err := b.addSources(n.Child(0)); err != nil {
		return err
	}
	return b.addSources(n.Child(1))
}

func (b *QB) addSource(n *ast.Node) error {
	alias := Alias(n)
	if b.AliasToSrc[alias] != nil {
		return diag.At(n.Pos, "two tables in FROM are named %s", alias).Hint("give one of them an alias of its own")
	}
	b.Aliases = append(b.Aliases, alias)
	b.AliasToSrc[alias] = n
	switch n.Kind {
	case ast.TabRef:
		b.AliasToTabs[alias] = n.Child(0)
	case ast.Subquery:
		b.AliasToSubq[alias] = n.Child(0)
	}
	return nil
}

func clausesOf(insert *ast.Node) *Clauses {
	clauses := &Clauses{Destination: insert.Child(0), Select: insert.Child(1)}
	for _, n := range insert.Children {
		switch n.Kind {
		case ast.LateralView, ast.LateralViewOuter:
			clauses.LateralViews = append(clauses.LateralViews, n)
		case ast.Where:
			clauses.Where = n
		case ast.GroupBy, ast.RollupGroupBy, ast.CubeGroupBy, ast.GroupingSets:
			clauses.GroupBy = n
		case ast.Having:
			clauses.Having = n
		case ast.Windows:
			clauses.Windows = n
		case ast.Qualify:
			clauses.Qualify = n
		case ast.OrderBy:
			clauses.OrderBy = n
		case ast.ClusterBy:
			clauses.ClusterBy = n
		case ast.DistributeBy:
			clauses.DistributeBy = n
		case ast.SortBy:
			clauses.SortBy = n
		case ast.Limit:
			clauses.Limit = n
		}
	}
	return clauses
}

// OrderingClauses lists those of ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY that are present.
func (c *Clauses) OrderingClauses() []*ast.Node {
	all := []*ast.Node{c.OrderBy, c.ClusterBy, c.DistributeBy, c.SortBy}
	return slices.DeleteFunc(all, func(n *ast.Node) bool { return n == nil })
}

// OnlyOrderAndLimit returns the clauses that apply to the rows of a table function or TRANSFORM in the SELECT list.
func (c *Clauses) OnlyOrderAndLimit() *Clauses {
	return &Clauses{
		Select: c.Select, Limit: c.Limit,
		OrderBy: c.OrderBy, ClusterBy: c.ClusterBy, DistributeBy: c.DistributeBy, SortBy: c.SortBy,
	}
}
