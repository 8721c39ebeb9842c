// Package build runs the generated parser and makes the TOK_ tree, or a syntax error that a user can act on.
//
// No parse tree is kept. When the parser leaves a rule, the rule's action turns the nodes and tokens that were matched
// within it into one node, or none. A rule without an action hands its nodes on as they are.
package build

import (
	"context"
	"slices"
	"sync"

	"github.com/antlr4-go/antlr/v4"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

// Limits on a statement, far above real use.
const (
	maxBytes   = 16 << 20
	maxTokens  = 4_000_000
	maxNesting = 500    // of parentheses, brackets, CASE and types
	maxHeight  = 10_000 // of the tree, which a chain of operators, joins or unions also raises
)

// warmUp loads the parser's tables on another core, while the first statement is lexed.
var warmUp sync.Once

// Tree parses one statement that starts at pos.
func Tree(ctx context.Context, text string, pos diag.Pos) (*ast.Node, error) {
	if len(text) > maxBytes {
		return nil, diag.At(pos, "the statement is longer than %d MB", maxBytes>>20).Hint("load the data from a file")
	}
	warmUp.Do(func() { go grammar.HiveParserInit() })
	tokens, err := tokenize(ctx, text, pos)
	if err != nil {
		return nil, err
	}
	// SLL prediction is much the faster, but may refuse what LL accepts.
	b := &builder{ctx: ctx, text: text}
	stop := parse(tokens, antlr.PredictionModeSLL, b)
	if stop != nil && stop.err == nil {
		b = &builder{ctx: ctx, text: text}
		stop = parse(tokens, antlr.PredictionModeLL, b)
	}
	if stop != nil {
		return nil, stop.explain(tokens)
	}
	if !fits(b.nodes[0], maxHeight) {
		return nil, diag.At(pos, "the statement chains more than %d operators", maxHeight).Hint("cut it into several")
	}
	return b.nodes[0], nil
}

func fits(n *ast.Node, height int) bool {
	return height > 0 && !slices.ContainsFunc(n.Children, func(child *ast.Node) bool { return !fits(child, height-1) })
}

// parse runs the parser. ANTLR's Go runtime cannot be told to give up, so a failure unwinds it with a panic.
func parse(tokens []*token, mode int, listener antlr.ParseTreeListener) (stop *failure) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *failure:
			stop = cause
		default:
			panic(cause)
		}
	}()
	source := &replay{Lexer: grammar.NewHiveLexer(nil), tokens: tokens}
	parser := grammar.NewHiveParser(antlr.NewCommonTokenStream(source, antlr.TokenDefaultChannel))
	parser.BuildParseTrees = false
	parser.RemoveErrorListeners()
	parser.SetErrorHandler(giveUp{antlr.NewDefaultErrorStrategy(), source})
	parser.GetInterpreter().SetPredictionMode(mode)
	parser.AddParseListener(listener)
	parser.Root()
	return nil
}

// builder listens to the parser, and keeps the nodes and tokens of the rules that are still open.
type builder struct {
	antlr.BaseParseTreeListener
	ctx     context.Context
	text    string
	nodes   []*ast.Node
	tokens  []*token
	open    []mark
	current phrase

	madeUpAliases, parameters int
	rows                      map[*ast.Node]bool // the calls of struct that were written as (a, b)
}

// mark is where a rule's nodes and tokens begin.
type mark struct{ nodes, tokens int }

func (b *builder) EnterEveryRule(antlr.ParserRuleContext) {
	b.open = append(b.open, mark{len(b.nodes), len(b.tokens)})
}

func (b *builder) VisitTerminal(node antlr.TerminalNode) {
	if err := b.ctx.Err(); err != nil {
		panic(&failure{err: err})
	}
	b.tokens = append(b.tokens, node.GetSymbol().(*token))
}

func (b *builder) ExitEveryRule(rule antlr.ParserRuleContext) {
	from := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	if act := actions()[rule.GetRuleIndex()]; act != nil {
		b.current = phrase{
			builder: b, nodes: b.nodes[from.nodes:], tokens: b.tokens[from.tokens:],
			first: rule.GetStart().(*token), last: rule.GetStop().(*token),
		}
		made := act(&b.current)
		b.nodes = b.nodes[:from.nodes]
		if made != nil {
			b.nodes = append(b.nodes, made)
		}
	}
	b.tokens = b.tokens[:from.tokens]
}
