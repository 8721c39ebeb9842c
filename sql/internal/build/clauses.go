package build

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

func clauseActions() map[int]action {
	return map[int]action{
		grammar.HiveParserRULE_select:          selectClause,
		grammar.HiveParserRULE_selectItem:      selectItem,
		grammar.HiveParserRULE_allColumns:      makes(ast.AllColRef),
		grammar.HiveParserRULE_transformInput:  makes(ast.ExprList),
		grammar.HiveParserRULE_transform:       transform,
		grammar.HiveParserRULE_transformFormat: makes(ast.Serde),
		grammar.HiveParserRULE_transformOutput: transformOutput,
		grammar.HiveParserRULE_outputColumn:    makes(ast.TabCol),
		grammar.HiveParserRULE_from:            makes(ast.From),
		grammar.HiveParserRULE_source:          source,
		grammar.HiveParserRULE_join:            makes(group),
		grammar.HiveParserRULE_joinOperator:    joinOperator,
		grammar.HiveParserRULE_using:           makes(ast.Using),
		grammar.HiveParserRULE_sourceItem:      func(p *phrase) *ast.Node { return attach(p.nodes[0], p.nodes[1:]...) },
		grammar.HiveParserRULE_tableReference:  makes(ast.TabRef),
		grammar.HiveParserRULE_asOf:            asOf,
		grammar.HiveParserRULE_derivedTable:    derivedTable,
		grammar.HiveParserRULE_valuesTable:     derivedTable,
		grammar.HiveParserRULE_lateralView:     lateralView,
		grammar.HiveParserRULE_lateralValues:   lateralValues,
		grammar.HiveParserRULE_bucketSample:    makes(ast.BucketSample),
		grammar.HiveParserRULE_splitSample:     splitSample,
		grammar.HiveParserRULE_where:           makes(ast.Where),
		grammar.HiveParserRULE_groupBy:         groupBy,
		grammar.HiveParserRULE_groupingSet:     makesList(ast.GroupingSet),
		grammar.HiveParserRULE_having:          makes(ast.Having),
		grammar.HiveParserRULE_windows:         makes(ast.Windows),
		grammar.HiveParserRULE_namedWindow:     makes(ast.WindowDef),
		grammar.HiveParserRULE_qualify:         makes(ast.Qualify),
		grammar.HiveParserRULE_orderBy:         makesSortKeys(ast.OrderBy),
		grammar.HiveParserRULE_clusterBy:       makesList(ast.ClusterBy),
		grammar.HiveParserRULE_distributeBy:    makesList(ast.DistributeBy),
		grammar.HiveParserRULE_sortBy:          makesSortKeys(ast.SortBy),
		grammar.HiveParserRULE_sortKey:         sortKey,
		grammar.HiveParserRULE_limit:           limit,
	}
}

func selectClause(p *phrase) *ast.Node {
	switch {
	case p.has(grammar.HiveLexerDISTINCT):
		return p.whole(ast.SelectDistinct)
	case p.nodes[0].Is(ast.ExprList):
		script := p.nodes[1]
		script.Children = slices.Insert(script.Children, 0, p.nodes[0])
		return node(ast.Select, p.first.pos, node(ast.SelExpr, p.first.pos, script))
	}
	return p.whole(ast.Select)
}

func selectItem(p *phrase) *ast.Node {
	if len(p.nodes) > 1 && p.nodes[0].Is(ast.AllColRef) {
		refuse(diag.At(p.nodes[1].Pos, "syntax error: * cannot have an alias").Hint("is a comma or FROM missing?"))
	}
	made := p.whole(ast.SelExpr)
	made.Source = p.source()
	return made
}

// transform moves the output columns, which are written before the output's format, to the end.
func transform(p *phrase) *ast.Node {
	if len(p.nodes) == 4 {
		p.nodes[2], p.nodes[3] = p.nodes[3], p.nodes[2]
	}
	return p.whole(ast.Transform)
}

// transformOutput gives all the columns a type if any has one.
func transformOutput(p *phrase) *ast.Node {
	if !slices.ContainsFunc(p.nodes, func(column *ast.Node) bool { return column.Child(1) != nil }) {
		for i, column := range p.nodes {
			p.nodes[i] = column.Child(0)
		}
		return p.whole(ast.TabColName)
	}
	for _, column := range p.nodes {
		if column.Child(1) == nil {
			column.Children = append(column.Children, leaf(ast.TypeName, column.Pos, "string"))
		}
	}
	return p.whole(ast.TabColList)
}

func source(p *phrase) *ast.Node {
	made := p.nodes[0]
	for _, next := range p.nodes[1:] {
		if isLateralView(next) {
			made = attach(made, next)
			continue
		}
		join := next.Children[0]
		rest := next.Children[1:] // the right side, then perhaps a condition and lateral views
		firstView := min(len(rest), 2)
		join.Children = append([]*ast.Node{made}, rest[:firstView]...)
		made = attach(join, rest[firstView:]...)
	}
	return made
}

func joinOperator(p *phrase) *ast.Node {
	switch {
	case p.has(grammar.HiveLexerSEMI):
		return p.whole(ast.LeftSemiJoin)
	case p.has(grammar.HiveLexerANTI):
		return p.whole(ast.LeftAntiJoin)
	case p.has(grammar.HiveLexerLEFT):
		return p.whole(ast.LeftOuterJoin)
	case p.has(grammar.HiveLexerRIGHT):
		return p.whole(ast.RightOuterJoin)
	case p.has(grammar.HiveLexerFULL):
		return p.whole(ast.FullOuterJoin)
	case p.has(grammar.HiveLexerCROSS):
		return p.whole(ast.CrossJoin)
	}
	return p.whole(ast.Join)
}

func derivedTable(p *phrase) *ast.Node {
	made := p.whole(ast.Subquery)
	if len(made.Children) == 1 {
		made.Children = append(made.Children, p.madeUpAlias())
	}
	return made
}

func isLateralView(n *ast.Node) bool { return n.Is(ast.LateralView) || n.Is(ast.LateralViewOuter) }

// attach stacks lateral views on a source.
func attach(source *ast.Node, views ...*ast.Node) *ast.Node {
	for _, view := range views {
		view.Children = append(view.Children, source)
		source = view
	}
	return source
}

func viewOf(kind ast.Kind, function, alias *ast.Node, columns []*ast.Node) *ast.Node {
	item := node(ast.SelExpr, function.Pos, function)
	item.Children = append(item.Children, columns...)
	item.Children = append(item.Children, node(ast.TabAlias, alias.Pos, alias))
	return node(kind, function.Pos, node(ast.Select, function.Pos, item))
}

func lateralView(p *phrase) *ast.Node {
	if p.has(grammar.HiveLexerOUTER) {
		return viewOf(ast.LateralViewOuter, p.nodes[0], p.nodes[1], p.nodes[2:])
	}
	return viewOf(ast.LateralView, p.nodes[0], p.nodes[1], p.nodes[2:])
}

// lateralValues rewrites LATERAL TABLE(VALUES (a, b), …) as a lateral view of inline(array(struct(a, b), …)).
func lateralValues(p *phrase) *ast.Node {
	var rows []*ast.Node
	for _, values := range p.nodes[0].Children {
		rows = append(rows, call("struct", values.Pos, values.Children...))
	}
	var columns []*ast.Node
	if len(p.nodes) > 2 {
		columns = p.nodes[2].Children
	}
	return viewOf(ast.LateralView, call("inline", p.first.pos, call("array", p.first.pos, rows...)), p.nodes[1], columns)
}

func asOf(p *phrase) *ast.Node {
	word := p.token(grammar.HiveLexerWORD)
	switch word.lower() {
	case "system_version":
		return p.whole(ast.AsOfVersion)
	case "system_time":
		return p.whole(ast.AsOfTime)
	}
	refuse(diag.At(word.pos, "FOR %s is not supported", word.text).Hint("write FOR SYSTEM_VERSION or FOR SYSTEM_TIME"))
	return nil
}

func splitSample(p *phrase) *ast.Node {
	made := p.whole(ast.SplitSample)
	if len(p.nodes) == 1 {
		made.Text = p.last.lower()
	} else {
		made.Text = "bytes"
		made.Children = []*ast.Node{leaf(ast.IntLiteral, made.Pos, strconv.FormatUint(sampleBytes(p.last), 10))}
	}
	return made
}

// sampleBytes reads a size such as 10M.
func sampleBytes(t *token) uint64 {
	text := t.lower()
	last := len(text) - 1
	power := strings.IndexByte("bkmg", text[last])
	size, err := strconv.ParseUint(text[:last], 10, 32)
	if power < 0 || err != nil {
		refuse(diag.At(t.pos, "%s is no size of a sample", t.text).Hint("write 10 PERCENT, 10 ROWS or 10M"))
	}
	return size << (10 * power)
}

func groupBy(p *phrase) *ast.Node {
	sets := slices.IndexFunc(p.nodes, func(n *ast.Node) bool { return n.Is(ast.GroupingSet) })
	switch {
	case sets >= 0:
		return node(ast.GroupingSets, p.first.pos, slices.Concat(p.unparenthesize(p.nodes[:sets]), p.nodes[sets:])...)
	case p.has(grammar.HiveLexerROLLUP):
		return makesList(ast.RollupGroupBy)(p)
	case p.has(grammar.HiveLexerCUBE):
		return makesList(ast.CubeGroupBy)(p)
	}
	return makesList(ast.GroupBy)(p)
}

func sortKey(p *phrase) *ast.Node {
	made := p.whole(ast.Asc)
	if p.has(grammar.HiveLexerDESC) {
		made.Kind = ast.Desc
	}
	switch {
	case p.has(grammar.HiveLexerFIRST):
		made.Children = append(made.Children, node(ast.NullsFirst, p.last.pos))
	case p.has(grammar.HiveLexerLAST):
		made.Children = append(made.Children, node(ast.NullsLast, p.last.pos))
	}
	return made
}

// makesSortKeys reads "ORDER BY (a, b)" as two keys, as Hive does.
func makesSortKeys(kind ast.Kind) action {
	return func(p *phrase) *ast.Node {
		if len(p.nodes) > 1 || !p.nodes[0].Is(ast.Asc) || len(p.nodes[0].Children) > 1 {
			return p.whole(kind)
		}
		made := node(kind, p.first.pos)
		for _, key := range p.unparenthesize(p.nodes[0].Children) {
			made.Children = append(made.Children, node(ast.Asc, key.Pos, key))
		}
		return made
	}
}

func limit(p *phrase) *ast.Node {
	if p.has(grammar.HiveLexerOFFSET) {
		slices.Reverse(p.nodes)
	}
	return p.whole(ast.Limit)
}
