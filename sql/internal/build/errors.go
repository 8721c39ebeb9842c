package build

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/antlr4-go/antlr/v4"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/sql/internal/grammar"
)

// failure ends a parse: with an action's own error, or at a token that does not fit.
type failure struct {
	err      error
	at       *token
	expected []int // nil if the parser was looking ahead
}

// giveUp is the error strategy that stops at the first error.
type giveUp struct {
	*antlr.DefaultErrorStrategy
	source *replay
}

func (giveUp) Sync(antlr.Parser) {}

func (g giveUp) RecoverInline(parser antlr.Parser) antlr.Token {
	g.ReportError(parser, nil)
	return nil
}

func (g giveUp) ReportError(parser antlr.Parser, _ antlr.RecognitionException) {
	stop := &failure{at: g.source.furthest}
	if parser.GetCurrentToken() != stop.at {
		panic(stop)
	}
	for _, interval := range parser.GetExpectedTokens().GetIntervals() {
		for kind := interval.Start; kind < interval.Stop; kind++ {
			stop.expected = append(stop.expected, kind)
		}
	}
	panic(stop)
}

// commonWords are those whose misspelling passes for an alias, so that the error shows a token later.
var commonWords = []string{"FROM", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "JOIN", "UNION", "LATERAL", "BETWEEN", "DISTINCT"}

func (f *failure) explain(tokens []*token) error {
	if f.err != nil {
		return f.err
	}
	index := slices.Index(tokens, f.at)
	if f.expected == nil {
		f.expected = probe(tokens[:index], f.at, tokens[len(tokens)-1])
	}
	message := "syntax error at " + describe(f.at)
	if wanted := summarize(f.expected); wanted != "" {
		message += ": expected " + wanted
	}
	return diag.At(f.at.pos, "%s", message).Hint("%s", f.advice(tokens, index))
}

// advice guesses what the user meant, or returns nothing. The token at fault has that index.
func (f *failure) advice(tokens []*token, index int) string {
	previous := &token{}
	if index > 0 {
		previous = tokens[index-1]
	}
	unclosed := lastUnclosed(tokens)
	endsPhrase := f.at.kind == antlr.TokenEOF || isReserved(f.at.kind)
	wantsName := slices.Contains(f.expected, grammar.HiveLexerWORD)
	switch {
	case unclosed != nil && unclosed.offset < f.at.offset && endsPhrase:
		return fmt.Sprintf("the '(' at %s is never closed", unclosed.pos)
	case isReserved(f.at.kind) && wantsName && previous.kind == grammar.HiveLexerCOMMA:
		return fmt.Sprintf("remove the comma before it, or write `%s` if it is a name", f.at.text)
	case isReserved(f.at.kind) && wantsName:
		return fmt.Sprintf("if %s is a name, write `%[1]s`", f.at.text)
	case f.at.kind == grammar.HiveLexerSTRING && (wantsName || previous.kind == grammar.HiveLexerAS):
		return "quotes make a string; backticks make a name"
	default:
		return f.spellingAdvice(previous)
	}
}

func (f *failure) spellingAdvice(previous *token) string {
	const shortestCommonWord = len("FROM")
	if previous.kind == grammar.HiveLexerWORD && len(previous.text) >= shortestCommonWord {
		if word := misspelt(previous.text, commonWords); word != "" {
			return fmt.Sprintf("did you mean %s for %s?", word, previous.text)
		}
	}
	if previous.lower() == "limit" || f.at.lower() == "limit" {
		return "LIMIT takes a whole number, after the other clauses"
	}
	if f.at.kind == grammar.HiveLexerWORD {
		if word := misspelt(f.at.text, append(keywordsOf(f.expected), commonWords...)); word != "" {
			return fmt.Sprintf("did you mean %s?", word)
		}
	}
	return ""
}

func lastUnclosed(tokens []*token) *token {
	closers := 0
	for _, t := range slices.Backward(tokens) {
		switch t.kind {
		case grammar.HiveLexerCLOSE:
			closers++
		case grammar.HiveLexerOPEN, grammar.HiveLexerQUERY_OPEN:
			if closers == 0 {
				return t
			}
			closers--
		}
	}
	return nil
}

// misspelt returns the word that text is one typing slip away from, or nothing.
func misspelt(text string, words []string) string {
	const shortest = 3
	if len(text) < shortest {
		return ""
	}
	for _, word := range words {
		if oneSlipApart(strings.ToUpper(text), word) {
			return word
		}
	}
	return ""
}

// oneSlipApart reports whether two words differ by one letter added, dropped or changed, or by two swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return max(len(a), len(b)) == 1 || swapped
}

// probe finds what could follow a short prefix by trying each type of token: ANTLR does not tell once it has looked ahead.
func probe(prefix []*token, at, end *token) (expected []int) {
	const longestPrefix = 24
	if len(prefix) > longestPrefix {
		return nil
	}
	for kind := 1; kind < grammar.HiveLexerSEMICOLON; kind++ {
		trial := *at
		trial.kind = kind
		stop := parse(append(slices.Clone(prefix), &trial, end), antlr.PredictionModeSLL, &antlr.BaseParseTreeListener{})
		if stop == nil || stop.at == end {
			expected = append(expected, kind)
		}
	}
	return expected
}

func describe(t *token) string {
	const longest = 30
	runes := []rune(strings.Join(strings.Fields(t.text), " "))
	switch {
	case t.kind == antlr.TokenEOF:
		return "the end of the statement"
	case len(runes) > longest:
		return string(runes[:longest]) + "…"
	case t.kind == grammar.HiveLexerSTRING:
		return string(runes)
	default:
		return "'" + string(runes) + "'"
	}
}

// summarize words a set of token types, or returns "" if a list would be too long to help.
func summarize(kinds []int) string {
	const longestList = 12
	has := func(kind int) bool { return slices.Contains(kinds, kind) }
	switch {
	case slices.Equal(kinds, []int{antlr.TokenEOF}):
		return "" // any optional clause could have come too
	case has(grammar.HiveLexerCASE):
		return "an expression"
	case has(grammar.HiveLexerCREATE) && has(grammar.HiveLexerSELECT) && !has(grammar.HiveLexerQUOTED):
		return "a statement"
	case has(grammar.HiveLexerQUOTED):
		return "a name"
	case has(grammar.HiveLexerWORD) && has(grammar.HiveLexerSTRUCT):
		return "a type"
	}
	var words []string
	for _, kind := range kinds {
		if word := wording(kind); word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	last := len(words) - 1
	switch {
	case last < 0 || last >= longestList:
		return ""
	case last == 0:
		return words[0]
	default:
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
}

func wording(kind int) string {
	switch kind {
	case antlr.TokenEOF:
		return "the end of the statement"
	case grammar.HiveLexerQUERY_OPEN:
		return "a query in parentheses"
	case grammar.HiveLexerSTRING:
		return "a string"
	case grammar.HiveLexerINTEGER, grammar.HiveLexerNUMBER:
		return "a number"
	case grammar.HiveLexerWORD:
		return "a name"
	case grammar.HiveLexerUNIT:
		return "a unit such as DAY"
	case grammar.HiveLexerUNSUPPORTED_OBJECT, grammar.HiveLexerUNSUPPORTED_VERB, grammar.HiveLexerCONSTRAINT_OPTION,
		grammar.HiveLexerINNER_TREATMENT, grammar.HiveLexerOUTER_TREATMENT:
		return ""
	}
	if isKeyword(kind) {
		return vocabulary().symbols[kind]
	}
	return vocabulary().literals[kind]
}

func keywordsOf(kinds []int) (words []string) {
	if slices.Contains(kinds, grammar.HiveLexerQUOTED) {
		return nil // every keyword that may be a name is among them
	}
	for _, kind := range kinds {
		if isKeyword(kind) {
			words = append(words, vocabulary().symbols[kind])
		}
	}
	return words
}

// strayError explains a character that starts no token; rest is the text from there on.
func strayError(t *token, rest string) error {
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case r == '\'' || r == '"':
		return diag.At(t.pos, "syntax error: this string is never closed").
			Hint(`end it with %c, and write \%[1]c for one inside it`, r)
	case r == '`':
		return diag.At(t.pos, "syntax error: this quoted name is never closed").Hint("end it with `")
	case t.text == "/*":
		return diag.At(t.pos, "syntax error: this comment is never closed").Hint("end it with */")
	case strings.HasPrefix(rest, "${"):
		const longestShown = 80
		name, _, _ := strings.Cut(rest[len("${"):min(len(rest), longestShown)], "}")
		return diag.At(t.pos, "variable ${%s} is not defined", name).Hint("pass --hivevar NAME=VALUE, or SET hivevar:NAME=VALUE")
	case unicode.IsLetter(r):
		return diag.At(t.pos, "syntax error at %q", r).Hint("put a name with such letters in backticks")
	}
	return diag.At(t.pos, "syntax error: unexpected character %q (%[1]U)", r)
}
