package build

import (
	"slices"
	"strings"
	"sync"

	"github.com/minihive/minihive/sql/internal/grammar"
)

// spellings lists the words of the tokens that have other words than their own name.
var spellings = map[int]string{
	grammar.HiveLexerANY:               "any some",
	grammar.HiveLexerARCHIVE:           "archive unarchive",
	grammar.HiveLexerCONSTRAINT_OPTION: "enable disable validate novalidate rely norely enforced",
	grammar.HiveLexerDATABASE:          "database schema",
	grammar.HiveLexerDATABASES:         "databases schemas",
	grammar.HiveLexerEXCEPT:            "except minus",
	grammar.HiveLexerINNER_TREATMENT:   "ignore respect",
	grammar.HiveLexerOUTER_TREATMENT:   "",
	grammar.HiveLexerNILADIC:           "current_date current_timestamp current_user",
	grammar.HiveLexerRLIKE:             "rlike regexp",
	grammar.HiveLexerTRANSACTIONS:      "transactions compactions locks",
	grammar.HiveLexerTRANSACTION_END:   "commit rollback",
	grammar.HiveLexerUNIT: "year quarter month week day hour minute second " +
		"years months weeks days hours minutes seconds",
	grammar.HiveLexerUNSUPPORTED_OBJECT: "index indexes role roles resource trigger pool connector scheduled conf principals",
	grammar.HiveLexerUNSUPPORTED_VERB:   "grant revoke export import lock unlock repl kill",
}

type tokenNames struct {
	literals, symbols []string // by type
	keywords          map[string]int
}

// vocabulary is what the generated lexer knows of its tokens.
var vocabulary = sync.OnceValue(func() (v tokenNames) {
	lexer := grammar.NewHiveLexer(nil)
	v.literals = lexer.LiteralNames
	v.symbols = lexer.SymbolicNames
	v.keywords = make(map[string]int, 2*grammar.HiveLexerINTEGER)
	for kind := firstReserved; kind < grammar.HiveLexerINTEGER; kind++ {
		words, ok := spellings[kind]
		if !ok {
			words = strings.ToLower(v.symbols[kind])
		}
		for word := range strings.FieldsSeq(words) {
			v.keywords[word] = kind
		}
	}
	return v
})

// The lexer's grammar lists the reserved words first, then those that depend on their neighbours, then the rest.
const (
	firstReserved = grammar.HiveLexerALL
	lastReserved  = grammar.HiveLexerWITH
	firstName     = grammar.HiveLexerABORT
)

func isReserved(kind int) bool { return kind >= firstReserved && kind <= lastReserved }

func isKeyword(kind int) bool { return kind >= firstReserved && kind < grammar.HiveLexerINTEGER }

func isName(kind int) bool {
	return kind == grammar.HiveLexerWORD || kind == grammar.HiveLexerQUOTED || isKeyword(kind) && kind >= firstName
}

// markKeywords gives keywords their types. After a dot or before a colon, a word can only be a name.
func markKeywords(tokens []*token) {
	keywords := vocabulary().keywords
	previous := 0
	for i, t := range tokens {
		if t.kind == grammar.HiveLexerWORD && previous != grammar.HiveLexerDOT && tokens[i+1].kind != grammar.HiveLexerCOLON {
			if kind, ok := keywords[t.lower()]; ok && isKeywordHere(kind, previous, tokens[i+1:]) {
				t.kind = kind
			}
		}
		if t.kind == grammar.HiveLexerINNER_TREATMENT && tokens[i+2].kind != grammar.HiveLexerCLOSE {
			t.kind = grammar.HiveLexerOUTER_TREATMENT
		}
		previous = t.kind
	}
}

// isKeywordHere settles the words that could be aliases, so that the parser need not look ahead after every expression.
func isKeywordHere(kind, previous int, following []*token) bool {
	next := following[0]
	switch kind {
	case grammar.HiveLexerCLUSTER, grammar.HiveLexerDISTRIBUTE, grammar.HiveLexerSORT:
		return next.lower() == "by"
	case grammar.HiveLexerINNER_TREATMENT:
		return next.lower() == "nulls"
	case grammar.HiveLexerWITHIN:
		return next.lower() == "group" && following[1].kind == grammar.HiveLexerOPEN
	case grammar.HiveLexerLIMIT:
		return next.kind == grammar.HiveLexerINTEGER || next.kind == grammar.HiveLexerQUESTION
	case grammar.HiveLexerANY:
		compares := previous >= grammar.HiveLexerEQUAL && previous <= grammar.HiveLexerGREATER_OR_EQUAL
		matches := previous == grammar.HiveLexerLIKE || previous == grammar.HiveLexerRLIKE
		return next.kind == grammar.HiveLexerOPEN && (compares || matches)
	}
	return true
}

// spellIntervals supplies the word INTERVAL where Hive lets it be left out: before "3 days" and "(3) days".
func spellIntervals(tokens []*token) []*token {
	spelt := make([]*token, 0, len(tokens))
	for i, t := range tokens {
		start := quantityBefore(tokens, i)
		if t.kind == grammar.HiveLexerUNIT && start > 0 && startsOperand(tokens[:start]) {
			word := *tokens[start]
			word.kind = grammar.HiveLexerINTERVAL
			spelt = slices.Insert(spelt, len(spelt)-(i-start), &word)
		}
		spelt = append(spelt, t)
	}
	return spelt
}

// quantityBefore returns where the literal before token i starts, with its parentheses if it has any, or 0.
func quantityBefore(tokens []*token, i int) int {
	isLiteral := func(t *token) bool {
		return t.kind == grammar.HiveLexerINTEGER || t.kind == grammar.HiveLexerNUMBER || t.kind == grammar.HiveLexerSTRING
	}
	if i > 1 && isLiteral(tokens[i-1]) {
		return i - 1
	}
	inParentheses := i > 3 && tokens[i-3].kind == grammar.HiveLexerOPEN && tokens[i-1].kind == grammar.HiveLexerCLOSE
	if inParentheses && isLiteral(tokens[i-2]) {
		return i - 3
	}
	return 0
}

// startsOperand is false if what follows the tokens belongs to them, as in count(1) or INTERVAL -1.
func startsOperand(before []*token) bool {
	last := len(before) - 1
	kind := before[last].kind
	if isName(kind) || kind == grammar.HiveLexerIN || kind == grammar.HiveLexerSTRING || kind == grammar.HiveLexerDOT {
		return false
	}
	for last > 0 && (before[last].kind == grammar.HiveLexerDASH || before[last].kind == grammar.HiveLexerPLUS) {
		last--
	}
	return before[last].kind != grammar.HiveLexerINTERVAL
}
