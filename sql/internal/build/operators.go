package build

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

func operatorActions() map[int]action {
	return map[int]action{
		grammar.HiveParserRULE_expression:  connective(ast.Or),
		grammar.HiveParserRULE_conjunction: connective(ast.And),
		grammar.HiveParserRULE_predicate:   predicate,
		grammar.HiveParserRULE_negation:    makesWord(symbol),
		grammar.HiveParserRULE_comparison:  comparison,
		grammar.HiveParserRULE_comparator:  comparator,
		grammar.HiveParserRULE_isTest:      isTest,
		grammar.HiveParserRULE_inTest:      inTest,
		grammar.HiveParserRULE_betweenTest: func(p *phrase) *ast.Node { return p.test(p.callOnSubject("between")) },
		grammar.HiveParserRULE_likeTest:    likeTest,
		grammar.HiveParserRULE_arithmetic:  arithmetic,
		grammar.HiveParserRULE_operator:    makesWord(symbol),
		grammar.HiveParserRULE_operand:     operand,
		grammar.HiveParserRULE_sign:        makesWord(symbol),
		grammar.HiveParserRULE_index:       makes(ast.Index),
		grammar.HiveParserRULE_field:       makes(ast.Dot),
	}
}

func operator(text string, pos diag.Pos, operands ...*ast.Node) *ast.Node {
	n := node(ast.Operator, pos, operands...)
	n.Text = text
	return n
}

func connective(kind ast.Kind) action {
	return func(p *phrase) *ast.Node { return connect(kind, p.nodes) }
}

func connect(kind ast.Kind, terms []*ast.Node) *ast.Node {
	if len(terms) == 1 {
		return terms[0]
	}
	return node(kind, terms[0].Pos, terms...)
}

// prefixes splits the symbols at the start of nodes from the rest.
func prefixes(nodes []*ast.Node) (symbols, rest []*ast.Node) {
	count := slices.IndexFunc(nodes, func(n *ast.Node) bool { return n.Kind != symbol })
	return nodes[:count], nodes[count:]
}

func negate(nots []*ast.Node, n *ast.Node) *ast.Node {
	for _, not := range slices.Backward(nots) {
		n = node(ast.Not, not.Pos, n)
	}
	return n
}

// A test such as "IN (1, 2)" is built before its subject is known. It travels as a group of the finished node
// and the placeholder within it, which apply overwrites.
func (p *phrase) test(made, subject *ast.Node) *ast.Node {
	if p.has(grammar.HiveLexerNOT) || p.has(grammar.HiveLexerBANG) {
		made = node(ast.Not, p.first.pos, made)
	}
	return node(group, p.first.pos, made, subject)
}

func apply(test, subject *ast.Node) *ast.Node {
	*test.Children[1] = *subject
	return test.Children[0]
}

func (p *phrase) callOnSubject(name string) (made, subject *ast.Node) {
	subject = &ast.Node{}
	return call(name, p.first.pos, append([]*ast.Node{subject}, p.nodes...)...), subject
}

// Marks on tests, for their precedence.
const (
	equality = "equality"
	postfix  = "postfix"
)

// predicate applies tests from the left, except that equality binds less tightly than the others, as in Hive.
// IS takes all that is before it, unless both sides have one: a IS NULL = b IS NULL.
func predicate(p *phrase) *ast.Node {
	nots, rest := prefixes(p.nodes)
	whole := rest[0]
	last := &whole // the operand that a tighter test applies to
	sawPostfix := false
	for _, test := range rest[1:] {
		switch {
		case test.Text == equality:
			whole = apply(test, whole)
			last = &whole.Children[1]
		case test.Text == postfix && !sawPostfix:
			whole = apply(test, whole)
			last = &whole
			sawPostfix = true
		default:
			*last = apply(test, *last)
		}
	}
	return negate(nots, whole)
}

func comparator(p *phrase) *ast.Node {
	switch p.first.kind {
	case grammar.HiveLexerDOUBLE_EQUAL:
		return leaf(symbol, p.first.pos, "=")
	case grammar.HiveLexerBANG_EQUAL:
		return leaf(symbol, p.first.pos, "<>")
	}
	return leaf(symbol, p.first.pos, p.first.text)
}

func comparison(p *phrase) *ast.Node {
	sign := p.nodes[0]
	subject := &ast.Node{}
	if p.has(grammar.HiveLexerQUERY_OPEN) {
		made := node(ast.AnySubquery, sign.Pos, p.nodes[1], subject)
		made.Text = sign.Text
		if p.has(grammar.HiveLexerALL) {
			made.Kind = ast.AllSubquery
		}
		return p.test(made, subject)
	}
	nots, rest := prefixes(p.nodes[1:])
	test := p.test(operator(sign.Text, sign.Pos, subject, negate(nots, rest[0])), subject)
	if sign.Text == "=" || sign.Text == "<>" || sign.Text == "<=>" {
		test.Text = equality
	}
	return test
}

func isTest(p *phrase) *ast.Node {
	subject := &ast.Node{}
	negated := p.has(grammar.HiveLexerNOT)
	if p.has(grammar.HiveLexerDISTINCT) {
		made := operator("<=>", p.first.pos, subject, p.nodes[0])
		if !negated {
			made = node(ast.Not, p.first.pos, made)
		}
		return node(group, p.first.pos, made, subject)
	}
	name := "is"
	if negated {
		name = "isnot"
	}
	if p.last.kind == grammar.HiveLexerUNKNOWN {
		name += "null"
	} else {
		name += p.last.lower()
	}
	test := node(group, p.first.pos, call(name, p.first.pos, subject), subject)
	test.Text = postfix
	return test
}

func inTest(p *phrase) *ast.Node {
	if p.has(grammar.HiveLexerQUERY_OPEN) {
		subject := &ast.Node{}
		return p.test(node(ast.InSubquery, p.first.pos, p.nodes[0], subject), subject)
	}
	return p.test(p.callOnSubject("in"))
}

func likeTest(p *phrase) *ast.Node {
	if p.has(grammar.HiveLexerESCAPE) {
		if !p.has(grammar.HiveLexerLIKE) {
			refuse(diag.At(p.token(grammar.HiveLexerESCAPE).pos, "ESCAPE goes only with LIKE"))
		}
		return p.test(p.callOnSubject("like"))
	}
	name := "rlike"
	if p.has(grammar.HiveLexerLIKE) {
		name = "like"
	}
	subject := &ast.Node{}
	var terms []*ast.Node
	for _, pattern := range p.nodes {
		terms = append(terms, operator(name, p.first.pos, subject, pattern))
	}
	if p.has(grammar.HiveLexerALL) {
		return p.test(connect(ast.And, terms), subject)
	}
	return p.test(connect(ast.Or, terms), subject)
}

// precedence is Hive's order of the binary operators.
func precedence(operator string) int {
	switch operator {
	case "^":
		return 6
	case "*", "/", "%", "div":
		return 5
	case "+", "-":
		return 4
	case "||":
		return 3
	case "&":
		return 2
	}
	return 1
}

func arithmetic(p *phrase) *ast.Node {
	made, _ := climbPrecedence(p.nodes, 0)
	return made
}

// climbPrecedence takes operands and operators in turn for as long as the operators bind more tightly than floor.
func climbPrecedence(nodes []*ast.Node, floor int) (left *ast.Node, rest []*ast.Node) {
	left, rest = nodes[0], nodes[1:]
	concatenating := false
	for len(rest) > 0 && precedence(rest[0].Text) > floor {
		sign := rest[0]
		var right *ast.Node
		right, rest = climbPrecedence(rest[1:], precedence(sign.Text))
		switch {
		case sign.Text != "||":
			left = operator(sign.Text, sign.Pos, left, right)
		case concatenating:
			left.Children = append(left.Children, right)
		default:
			left = call("concat", sign.Pos, left, right)
		}
		concatenating = sign.Text == "||"
	}
	return left, rest
}

func operand(p *phrase) *ast.Node {
	signs, rest := prefixes(p.nodes)
	made := rest[0]
	for _, suffix := range rest[1:] {
		switch len(suffix.Children) {
		case 0: // t.*
			made = node(ast.AllColRef, made.Pos, qualifier(made))
		case 1:
			made = node(suffix.Kind, made.Pos, made, suffix.Children[0])
		default: // db.f(x)
			database := qualifier(made).Child(0)
			name := leaf(ast.Identifier, made.Pos, database.Text+"."+suffix.Children[0].Text)
			made = functionCall(name, suffix.Children[1])
		}
	}
	return signed(signs, made)
}

// qualifier reads what was parsed as a column as the name of a table or a database.
func qualifier(n *ast.Node) *ast.Node {
	if n.Is(ast.Dot) && n.Child(0).Is(ast.TableOrCol) {
		return node(ast.TabName, n.Pos, n.Child(0).Child(0), n.Child(1))
	}
	if !n.Is(ast.TableOrCol) {
		refuse(diag.At(n.Pos, "syntax error: only a name can come before .* or a function's name"))
	}
	return node(ast.TabName, n.Pos, n.Child(0))
}

func signed(signs []*ast.Node, n *ast.Node) *ast.Node {
	for _, sign := range slices.Backward(signs) {
		n = operator(sign.Text, sign.Pos, n)
	}
	return n
}
