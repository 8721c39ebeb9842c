package build

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

// termActions are those of literals, calls, windows and types.
func termActions() map[int]action {
	return map[int]action{
		grammar.HiveParserRULE_name:            name,
		grammar.HiveParserRULE_interval:        interval,
		grammar.HiveParserRULE_unit:            unit,
		grammar.HiveParserRULE_number:          number,
		grammar.HiveParserRULE_integer:         number,
		grammar.HiveParserRULE_strings:         stringLiteral,
		grammar.HiveParserRULE_string:          stringLiteral,
		grammar.HiveParserRULE_constant:        constant,
		grammar.HiveParserRULE_parameter:       parameter,
		grammar.HiveParserRULE_caseExpression:  caseExpression,
		grammar.HiveParserRULE_cast:            cast,
		grammar.HiveParserRULE_exists:          makes(ast.Exists),
		grammar.HiveParserRULE_niladic:         func(p *phrase) *ast.Node { return call(p.first.lower(), p.first.pos) },
		grammar.HiveParserRULE_named:           named,
		grammar.HiveParserRULE_reservedCall:    reservedCall,
		grammar.HiveParserRULE_tableFunction:   func(p *phrase) *ast.Node { return functionCall(p.nodes[0], p.nodes[1]) },
		grammar.HiveParserRULE_scalarSubquery:  makes(ast.ScalarSubquery),
		grammar.HiveParserRULE_parenthesized:   parenthesized,
		grammar.HiveParserRULE_call:            makes(group),
		grammar.HiveParserRULE_functionName:    functionName,
		grammar.HiveParserRULE_arguments:       arguments,
		grammar.HiveParserRULE_innerTreatment:  nullTreatment,
		grammar.HiveParserRULE_outerTreatment:  nullTreatment,
		grammar.HiveParserRULE_withinGroup:     makes(ast.WithinGroup),
		grammar.HiveParserRULE_window:          makes(ast.WindowSpec),
		grammar.HiveParserRULE_windowPartition: makesList(ast.DistributeBy),
		grammar.HiveParserRULE_windowOrder:     makesSortKeys(ast.OrderBy),
		grammar.HiveParserRULE_frame:           frame,
		grammar.HiveParserRULE_bound:           bound,
		grammar.HiveParserRULE_listType:        makes(ast.ListType),
		grammar.HiveParserRULE_mapType:         makes(ast.MapType),
		grammar.HiveParserRULE_structType:      makes(ast.StructType),
		grammar.HiveParserRULE_structField:     makes(ast.TabCol),
		grammar.HiveParserRULE_unionType:       makes(ast.UnionType),
		grammar.HiveParserRULE_simpleType:      simpleType,
	}
}

func named(p *phrase) *ast.Node {
	switch {
	case len(p.nodes) == 1:
		made := p.whole(ast.TableOrCol)
		made.Source = p.first.text // tells DEFAULT from `default`
		return made
	case p.nodes[1].Is(group):
		return functionCall(p.nodes[0], p.nodes[1])
	}
	return typedLiteral(p)
}

func reservedCall(p *phrase) *ast.Node {
	return functionCall(leaf(ast.Identifier, p.first.pos, p.first.text), p.nodes[0])
}

func caseExpression(p *phrase) *ast.Node {
	// Each keyword but CASE and END is followed by one expression; one more is the subject.
	if len(p.nodes) > len(p.tokens)-2 {
		return call("case", p.first.pos, p.nodes...)
	}
	return call("when", p.first.pos, p.nodes...)
}

func cast(p *phrase) *ast.Node {
	p.nodes[0], p.nodes[1] = p.nodes[1], p.nodes[0]
	return p.whole(ast.Cast)
}

func parenthesized(p *phrase) *ast.Node {
	if len(p.nodes) == 1 {
		return p.nodes[0]
	}
	row := call("struct", p.first.pos, p.nodes...)
	if p.builder.rows == nil {
		p.builder.rows = map[*ast.Node]bool{}
	}
	p.builder.rows[row] = true
	return row
}

// unparenthesize returns a and b for the list "(a, b)", and any other list as it is.
func (p *phrase) unparenthesize(list []*ast.Node) []*ast.Node {
	if len(list) == 1 && p.builder.rows[list[0]] {
		return list[0].Arguments()
	}
	return list
}

// makesList is the action of a rule whose expressions may be in one pair of parentheses.
func makesList(kind ast.Kind) action {
	return func(p *phrase) *ast.Node { return node(kind, p.first.pos, p.unparenthesize(p.nodes)...) }
}

// functionName makes one identifier of database.function, as Hive does.
func functionName(p *phrase) *ast.Node {
	if len(p.nodes) == 1 {
		return p.nodes[0]
	}
	return leaf(ast.Identifier, p.first.pos, p.nodes[0].Text+"."+p.nodes[1].Text)
}

// arguments makes a group whose Text is the keyword that sets the list apart, if any.
func arguments(p *phrase) *ast.Node {
	made := p.whole(group)
	if len(p.tokens) > 0 && p.tokens[0].kind != grammar.HiveLexerCOMMA && p.tokens[0].kind != grammar.HiveLexerALL {
		made.Text = p.tokens[0].lower()
	}
	quantified := made.Text == "distinct" || p.has(grammar.HiveLexerALL)
	if quantified && (p.has(grammar.HiveLexerFROM) || p.has(grammar.HiveLexerTO)) {
		refuse(diag.At(made.Pos, "%s does not go with these arguments", p.first.text))
	}
	return made
}

// functionCall joins a name and the group of all that follows it.
func functionCall(name, rest *ast.Node) *ast.Node {
	made := node(ast.Function, name.Pos, name)
	clauses := rest.Children
	if len(clauses) > 0 && clauses[0].Kind == group {
		args := clauses[0]
		switch {
		case args.Text == "distinct":
			made.Kind = ast.FunctionDistinct
			made.Children = append(made.Children, args.Children...)
		case args.Text != "":
			made = keywordCall(name, args.Text, args.Children)
		case len(args.Children) == 1 && args.Child(0).Is(ast.AllColRef) && args.Child(0).Child(0) == nil:
			made.Kind = ast.FunctionStar
		default:
			made.Children = append(made.Children, args.Children...)
		}
		clauses = clauses[1:]
	}
	made.Children = append(made.Children, clauses...)
	return made
}

// extractors names the function for each field of extract.
var extractors = map[string]string{
	"year": "year", "quarter": "quarter", "month": "month", "week": "weekofyear", "day": "day", "dayofweek": "dayofweek",
	"dow": "dayofweek", "hour": "hour", "minute": "minute", "second": "second",
}

var trimmers = map[string]string{"from": "trim", "both": "trim", "leading": "ltrim", "trailing": "rtrim"}

// keywordCall rewrites standard SQL's calls with keywords between the arguments as plain ones.
func keywordCall(function *ast.Node, keyword string, args []*ast.Node) *ast.Node {
	name := function.Name()
	switch {
	case name == "extract" && keyword == "from" && len(args) == 2:
		extractor, ok := extractors[args[0].Child(0).Name()]
		if !ok || !args[0].Is(ast.TableOrCol) {
			refuse(diag.At(args[0].Pos, "extract needs one of year, quarter, month, week, day, dayofweek, hour, minute and second"))
		}
		return call(extractor, function.Pos, args[1])
	case (name == "substring" || name == "substr") && keyword == "from":
		return call(name, function.Pos, args...)
	case name == "floor" && keyword == "to":
		return call("floor_"+args[1].Text, function.Pos, args[0])
	case name == "trim" && trimmers[keyword] != "" && len(args) <= 2:
		slices.Reverse(args)
		return call(trimmers[keyword], function.Pos, args...)
	}
	refuse(diag.At(function.Pos, "%s takes no '%s' among its arguments", function.Text, keyword).Hint("is a ')' missing?"))
	return nil
}

func nullTreatment(p *phrase) *ast.Node {
	if p.first.lower() == "respect" {
		return nil
	}
	return node(ast.IgnoreNulls, p.first.pos)
}

func frame(p *phrase) *ast.Node {
	bounds := p.nodes
	if len(bounds) == 1 {
		bounds = []*ast.Node{bounds[0], node(ast.Current, p.first.pos)}
	}
	if p.first.kind == grammar.HiveLexerROWS {
		return node(ast.WindowRows, p.first.pos, bounds...)
	}
	return node(ast.WindowRange, p.first.pos, bounds...)
}

func bound(p *phrase) *ast.Node {
	switch p.last.kind {
	case grammar.HiveLexerPRECEDING:
		return p.whole(ast.Preceding)
	case grammar.HiveLexerFOLLOWING:
		return p.whole(ast.Following)
	}
	return p.whole(ast.Current)
}
