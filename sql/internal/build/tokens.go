package build

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/antlr4-go/antlr/v4"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/sql/internal/grammar"
)

// token is a token of the lexer with its final type, and its place in the script.
type token struct {
	antlr.Token
	kind   int
	text   string
	offset int
	pos    diag.Pos
}

func (t *token) GetTokenType() int { return t.kind }

func (t *token) lower() string { return strings.ToLower(t.text) }

func (t *token) end() int { return t.offset + len(t.text) }

// cursor turns the lexer's character indexes, which only grow, into byte offsets.
type cursor struct {
	text          string
	index, offset int
}

func (c *cursor) seek(index int) int {
	for ; c.index < index && c.offset < len(c.text); c.index++ {
		_, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
	}
	return c.offset
}

// tokenize returns the statement's tokens as the parser wants them.
func tokenize(ctx context.Context, text string, pos diag.Pos) ([]*token, error) {
	tokens, err := lex(ctx, text, pos)
	if err != nil {
		return nil, err
	}
	tokens = joinCharsetLiterals(tokens, text)
	markKeywords(tokens)
	tokens = spellIntervals(tokens)
	return tokens, markParentheses(tokens)
}

// lex returns the lexer's tokens, ending with EOF. Semicolons at the end are dropped.
func lex(ctx context.Context, text string, pos diag.Pos) ([]*token, error) {
	lexer := grammar.NewHiveLexer(antlr.NewInputStream(text))
	at := cursor{text: text}
	previousStart := 0
	var tokens []*token
	for ctx.Err() == nil {
		raw := lexer.NextToken()
		start := at.seek(raw.GetStart())
		end := at.seek(raw.GetStop() + 1)
		pos = pos.Advance(text[previousStart:start])
		previousStart = start
		next := &token{Token: raw, kind: raw.GetTokenType(), text: text[start:end], offset: start, pos: pos}
		switch {
		case next.kind == grammar.HiveLexerSTRAY:
			return nil, strayError(next, text[start:])
		case next.kind == antlr.TokenEOF:
			return append(withoutFinalSemicolons(tokens), next), nil
		case len(tokens) == maxTokens:
			return nil, diag.At(pos, "the statement has more than %d tokens", maxTokens).Hint("load the data from a file")
		}
		tokens = append(tokens, next)
	}
	return nil, ctx.Err()
}

func withoutFinalSemicolons(tokens []*token) []*token {
	for len(tokens) > 0 && tokens[len(tokens)-1].kind == grammar.HiveLexerSEMICOLON {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// markParentheses marks those that open a query, and refuses nesting so deep that recursion would be costly.
func markParentheses(tokens []*token) error {
	var open []int // indexes of the tokens that began what is not yet closed
	for i, t := range tokens {
		switch t.kind {
		case grammar.HiveLexerOPEN, grammar.HiveLexerOPEN_BRACKET, grammar.HiveLexerCASE:
			open = append(open, i)
		case grammar.HiveLexerLESS:
			if i > 0 && startsNestedType(tokens[i-1].kind) {
				open = append(open, i)
			}
		case grammar.HiveLexerGREATER:
			open = closeIf(tokens, open, grammar.HiveLexerLESS)
		case grammar.HiveLexerEND:
			open = closeIf(tokens, open, grammar.HiveLexerCASE)
		case grammar.HiveLexerCLOSE, grammar.HiveLexerCLOSE_BRACKET:
			open = closeIf(tokens, open, grammar.HiveLexerLESS)
			if len(open) > 0 {
				markEnclosing(tokens, open[len(open)-1], tokens[i+1].kind)
				open = open[:len(open)-1]
			}
		case grammar.HiveLexerSELECT, grammar.HiveLexerFROM, grammar.HiveLexerWITH, grammar.HiveLexerVALUES:
			if i > 0 && tokens[i-1].kind == grammar.HiveLexerOPEN {
				tokens[i-1].kind = grammar.HiveLexerQUERY_OPEN
			}
		}
		if len(open) > maxNesting {
			return diag.At(t.pos, "the statement is nested more than %d deep", maxNesting).Hint("cut it into views or CTEs")
		}
	}
	return nil
}

func closeIf(tokens []*token, open []int, kind int) []int {
	if len(open) > 0 && tokens[open[len(open)-1]].kind == kind {
		return open[:len(open)-1]
	}
	return open
}

func startsNestedType(kind int) bool {
	return kind == grammar.HiveLexerARRAY || kind == grammar.HiveLexerMAP || kind == grammar.HiveLexerSTRUCT ||
		kind == grammar.HiveLexerUNIONTYPE
}

// markEnclosing decides about the first parenthesis of "((SELECT …)" by what follows the second one's end.
func markEnclosing(tokens []*token, inner, follower int) {
	if inner == 0 || tokens[inner].kind != grammar.HiveLexerQUERY_OPEN || tokens[inner-1].kind != grammar.HiveLexerOPEN {
		return
	}
	switch follower {
	case grammar.HiveLexerCLOSE:
		if inner > 1 && (isName(tokens[inner-2].kind) || tokens[inner-2].kind == grammar.HiveLexerVALUES) {
			return // the argument of a call, as in abs((SELECT 1))
		}
		fallthrough
	case grammar.HiveLexerUNION, grammar.HiveLexerINTERSECT, grammar.HiveLexerEXCEPT,
		grammar.HiveLexerORDER, grammar.HiveLexerLIMIT:
		tokens[inner-1].kind = grammar.HiveLexerQUERY_OPEN
	}
}

// replay hands finished tokens to the parser. The lexer is there only for the methods that ANTLR does not export.
type replay struct {
	antlr.Lexer
	tokens   []*token
	furthest *token // that the parser has looked at, which is where a syntax error lies
}

func (r *replay) NextToken() antlr.Token {
	r.furthest = r.tokens[0]
	if len(r.tokens) > 1 {
		r.tokens = r.tokens[1:]
	}
	return r.furthest
}
