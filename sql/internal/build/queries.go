package build

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

func queryActions() map[int]action {
	return map[int]action{
		grammar.HiveParserRULE_queryStatement: queryStatement,
		grammar.HiveParserRULE_query:          query,
		grammar.HiveParserRULE_with:           makes(ast.CTE),
		grammar.HiveParserRULE_commonTable:    commonTable,
		grammar.HiveParserRULE_union:          union,
		grammar.HiveParserRULE_setOperator:    setOperator,
		grammar.HiveParserRULE_selectQuery:    selectQuery,
		grammar.HiveParserRULE_fromQuery:      fromQuery,
		grammar.HiveParserRULE_branch:         branch,
		grammar.HiveParserRULE_valuesQuery:    valuesQuery,
		grammar.HiveParserRULE_nestedQuery:    nestedQuery,
		grammar.HiveParserRULE_insertInto:     makes(ast.InsertInto),
		grammar.HiveParserRULE_overwrite:      makes(ast.Destination),
		grammar.HiveParserRULE_directory:      directory,
		grammar.HiveParserRULE_table:          makes(ast.Tab),
		grammar.HiveParserRULE_update:         makes(ast.Update),
		grammar.HiveParserRULE_deletion:       makes(ast.Delete),
		grammar.HiveParserRULE_merge:          makes(ast.Merge),
		grammar.HiveParserRULE_changedTable:   makes(ast.TabRef),
		grammar.HiveParserRULE_assignments:    makes(ast.SetColumns),
		grammar.HiveParserRULE_assignment:     assignment,
		grammar.HiveParserRULE_matched:        makes(ast.Matched),
		grammar.HiveParserRULE_notMatched:     makes(ast.NotMatched),
		grammar.HiveParserRULE_onlyIf:         makes(ast.Where),
		grammar.HiveParserRULE_values:         makes(ast.Values),
		grammar.HiveParserRULE_row:            row,
		grammar.HiveParserRULE_tableName:      makes(ast.TabName),
		grammar.HiveParserRULE_columnNames:    makes(ast.TabColName),
	}
}

// toClient is the destination of a plain query.
func toClient(pos diag.Pos) *ast.Node {
	return node(ast.Destination, pos, node(ast.Dir, pos, node(ast.TmpFile, pos)))
}

func isDestination(n *ast.Node) bool { return n.Is(ast.Destination) || n.Is(ast.InsertInto) }

func goesToClient(insert *ast.Node) bool { return insert.Child(0).Child(0).Has(ast.TmpFile) }

// mustOnlyRead refuses a FROM-first insert.
func mustOnlyRead(q *ast.Node) {
	if insert := q.Find(ast.Insert); insert != nil && !goesToClient(insert) {
		refuse(diag.At(insert.Pos, "INSERT cannot be inside another query or INSERT"))
	}
}

// selectAll makes SELECT * FROM source, followed by the clauses.
func selectAll(source *ast.Node, clauses ...*ast.Node) *ast.Node {
	pos := source.Pos
	insert := node(ast.Insert, pos, toClient(pos), node(ast.Select, pos, node(ast.SelExpr, pos, node(ast.AllColRef, pos))))
	insert.Children = append(insert.Children, clauses...)
	return node(ast.Query, pos, node(ast.From, pos, source), insert)
}

func (p *phrase) wrap(q *ast.Node, clauses ...*ast.Node) *ast.Node {
	return selectAll(node(ast.Subquery, q.Pos, q, p.madeUpAlias()), clauses...)
}

// under puts q within the scope of a WITH clause.
func (p *phrase) under(cte, q *ast.Node) *ast.Node {
	if q.Has(ast.CTE) {
		q = p.wrap(q)
	}
	q.Children = append(q.Children, cte)
	return q
}

func query(p *phrase) *ast.Node {
	made := p.nodes[len(p.nodes)-1]
	mustOnlyRead(made)
	if len(p.nodes) == 2 {
		made = p.under(p.nodes[0], made)
	}
	made.Source = p.source()
	return made
}

func queryStatement(p *phrase) *ast.Node {
	made := p.nodes[len(p.nodes)-1]
	for _, part := range slices.Backward(p.nodes[:len(p.nodes)-1]) {
		if part.Is(ast.CTE) {
			made = p.under(part, made)
			continue
		}
		mustOnlyRead(made)
		if made.IsSetOperation() || made.Has(ast.CTE) && p.nodes[0].Is(ast.CTE) {
			made = p.wrap(made)
		}
		insert := made.Find(ast.Insert)
		insert.Children[0] = part
		insert.Pos = part.Pos
	}
	made.Pos = p.first.pos
	return made
}

func commonTable(p *phrase) *ast.Node {
	last := len(p.nodes) - 1
	return node(ast.Subquery, p.first.pos, append([]*ast.Node{p.nodes[last]}, p.nodes[:last]...)...)
}

var setOperators = map[int]struct{ distinct, all ast.Kind }{
	grammar.HiveLexerUNION:     {ast.UnionDistinct, ast.UnionAll},
	grammar.HiveLexerINTERSECT: {ast.IntersectDistinct, ast.IntersectAll},
	grammar.HiveLexerEXCEPT:    {ast.ExceptDistinct, ast.ExceptAll},
}

func setOperator(p *phrase) *ast.Node {
	if p.has(grammar.HiveLexerALL) {
		return p.whole(setOperators[p.first.kind].all)
	}
	return p.whole(setOperators[p.first.kind].distinct)
}

// union combines terms from the left. As in Hive, INTERSECT binds no more tightly than UNION and EXCEPT.
func union(p *phrase) *ast.Node {
	if len(p.nodes) == 1 {
		return p.finish(p.nodes[0])
	}
	var made *ast.Node
	var final []*ast.Node
	for i := 0; i < len(p.nodes); i += 2 {
		if len(final) > 0 {
			refuse(diag.At(final[0].Pos, "this clause can only follow the last query of a set operation").
				Hint("put its query in parentheses"))
		}
		var term *ast.Node
		term, final = splitFinalClauses(p.nodes[i])
		mustOnlyRead(term)
		if i > 0 {
			term = node(p.nodes[i-1].Kind, p.nodes[i-1].Pos, made, term)
		}
		made = term
	}
	if len(final) > 0 {
		return p.wrap(made, final...)
	}
	return made
}

func isFinalClause(n *ast.Node) bool {
	return n.Is(ast.OrderBy) || n.Is(ast.ClusterBy) || n.Is(ast.DistributeBy) || n.Is(ast.SortBy) || n.Is(ast.Limit)
}

func splitFinalClauses(term *ast.Node) (q *ast.Node, final []*ast.Node) {
	if term.Is(group) {
		return term.Children[0], term.Children[1:]
	}
	insert := term.Find(ast.Insert)
	if first := slices.IndexFunc(insert.Children, isFinalClause); first >= 0 {
		final = insert.Children[first:]
		insert.Children = insert.Children[:first:first]
	}
	return term, final
}

// nestedQuery makes a group of the query and the clauses after its parenthesis.
func nestedQuery(p *phrase) *ast.Node { return p.whole(group) }

// finish completes a term that stands alone. Clauses after "(SELECT …)" are the query's own if it has none.
func (p *phrase) finish(term *ast.Node) *ast.Node {
	if !term.Is(group) {
		return term
	}
	q, final := splitFinalClauses(term)
	insert := q.Find(ast.Insert)
	switch {
	case len(final) == 0:
		return q
	case insert == nil || slices.ContainsFunc(insert.Children, isFinalClause):
		return p.wrap(q, final...)
	}
	insert.Children = append(insert.Children, final...)
	return q
}

func selectQuery(p *phrase) *ast.Node {
	made := node(ast.Query, p.first.pos)
	insert := node(ast.Insert, p.first.pos, toClient(p.first.pos))
	for _, clause := range p.nodes {
		if clause.Is(ast.From) {
			made.Children = append(made.Children, clause)
		} else {
			insert.Children = append(insert.Children, clause)
		}
	}
	made.Children = append(made.Children, insert)
	return made
}

func branch(p *phrase) *ast.Node {
	made := p.whole(ast.Insert)
	if !isDestination(made.Children[0]) {
		made.Children = slices.Insert(made.Children, 0, toClient(made.Pos))
	}
	return made
}

func fromQuery(p *phrase) *ast.Node {
	from, branches := p.nodes[0], p.nodes[1:]
	for _, insert := range branches {
		if len(branches) > 1 && goesToClient(insert) {
			refuse(diag.At(insert.Pos, "each SELECT of a multi-insert needs its own INSERT"))
		}
		for len(branches) == 1 && isLateralView(insert.Child(2)) {
			from.Children[0] = attach(from.Children[0], insert.Children[2])
			insert.Children = slices.Delete(insert.Children, 2, 3)
		}
	}
	return p.whole(ast.Query)
}

func valuesQuery(p *phrase) *ast.Node { return selectAll(p.nodes[0], p.nodes[1:]...) }

func row(p *phrase) *ast.Node {
	made := makesList(ast.ExprList)(p)
	for i, value := range made.Children {
		made.Children[i] = valueOrDefault(value)
	}
	return made
}

func assignment(p *phrase) *ast.Node {
	last := len(p.nodes) - 1
	p.nodes[last] = valueOrDefault(p.nodes[last])
	return p.whole(ast.Assignment)
}

// valueOrDefault tells the word DEFAULT from a column that is named so in backticks.
func valueOrDefault(value *ast.Node) *ast.Node {
	if value.Is(ast.TableOrCol) && strings.EqualFold(value.Source, "default") {
		return node(ast.Default, value.Pos)
	}
	return value
}

func directory(p *phrase) *ast.Node {
	if p.nodes[0].Is(ast.Local) {
		p.nodes[0], p.nodes[1] = p.nodes[1], p.nodes[0]
	}
	return p.whole(ast.Dir)
}
