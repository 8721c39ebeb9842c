package build

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
)

// phrase is what one rule matched. Its slices are the builder's, and good only during the action.
type phrase struct {
	builder     *builder
	nodes       []*ast.Node // made by the rules within
	tokens      []*token    // matched by the rule itself
	first, last *token
}

// action makes a rule's node. If it returns nil, the phrase leaves no trace in the tree.
type action func(p *phrase) *ast.Node

// maxRules is more than the grammar has.
const maxRules = 512

// actions is indexed by rule.
var actions = sync.OnceValue(func() *[maxRules]action {
	all := new([maxRules]action)
	for _, part := range []map[int]action{queryActions(), clauseActions(), operatorActions(), termActions(), commandActions()} {
		for rule, act := range part {
			all[rule] = act
		}
	}
	return all
})

// Kinds that carry something up to an enclosing rule, and never reach the finished tree.
const (
	group  ast.Kind = "group"
	symbol ast.Kind = "symbol"
)

func node(kind ast.Kind, pos diag.Pos, children ...*ast.Node) *ast.Node {
	return &ast.Node{Kind: kind, Pos: pos, Children: slices.Clone(children)}
}

func leaf(kind ast.Kind, pos diag.Pos, text string) *ast.Node {
	return &ast.Node{Kind: kind, Pos: pos, Text: text}
}

func call(name string, pos diag.Pos, args ...*ast.Node) *ast.Node {
	return &ast.Node{Kind: ast.Function, Pos: pos, Children: append([]*ast.Node{leaf(ast.Identifier, pos, name)}, args...)}
}

// whole makes a node whose children are the phrase's nodes.
func (p *phrase) whole(kind ast.Kind) *ast.Node { return node(kind, p.first.pos, p.nodes...) }

func (p *phrase) token(kind int) *token {
	for _, t := range p.tokens {
		if t.kind == kind {
			return t
		}
	}
	return nil
}

func (p *phrase) has(kind int) bool { return p.token(kind) != nil }

// source is the phrase as written.
func (p *phrase) source() string {
	return p.builder.text[p.first.offset:p.last.end()]
}

func (p *phrase) madeUpAlias() *ast.Node {
	p.builder.madeUpAliases++
	return leaf(ast.Identifier, p.first.pos, ast.MadeUpAlias(p.builder.madeUpAliases))
}

// refuse ends the parse with an error that the grammar alone does not find.
func refuse(err *diag.Error) { panic(&failure{err: err}) }

// makes is the action of a rule whose nodes are the children of one node.
func makes(kind ast.Kind) action {
	return func(p *phrase) *ast.Node { return p.whole(kind) }
}

// makesText is the action of a rule whose last node is only wanted for its text.
func makesText(kind ast.Kind) action {
	return func(p *phrase) *ast.Node { return leaf(kind, p.first.pos, p.nodes[len(p.nodes)-1].Text) }
}

// makesWord is the action of a rule of one token.
func makesWord(kind ast.Kind) action {
	return func(p *phrase) *ast.Node { return leaf(kind, p.first.pos, p.first.lower()) }
}

// makesEmpty is the action of a rule whose content does not matter.
func makesEmpty(kind ast.Kind) action {
	return func(p *phrase) *ast.Node { return node(kind, p.first.pos) }
}

func dropped(*phrase) *ast.Node { return nil }
