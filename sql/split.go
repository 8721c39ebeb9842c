package sql

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/base/diag"
)

const byteOrderMark = "\uFEFF"

// Split cuts a script at the semicolons that are outside strings, quoted names and comments.
// A piece has no semicolon, and no space or comment at either end. Empty statements are left out.
func Split(script string) []Piece {
	var pieces []Piece
	rest := strings.TrimPrefix(script, byteOrderMark)
	pos := diag.Pos{Line: 1, Column: 1}
	for {
		start := skipBlank(rest)
		if start == len(rest) {
			return pieces
		}
		pos = pos.Advance(rest[:start])
		rest = rest[start:]
		textEnd, end := statementEnd(rest)
		if textEnd > 0 {
			pieces = append(pieces, Piece{Text: rest[:textEnd], Line: pos.Line, Column: pos.Column})
		}
		pos = pos.Advance(rest[:end])
		rest = rest[end:]
	}
}

// skipBlank returns the length of the space and comments that text starts with.
func skipBlank(text string) int {
	at := 0
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(r) || r == '\uFEFF' {
			at += size
		} else if comment := commentLength(text[at:]); comment > 0 {
			at += comment
		} else {
			break
		}
	}
	return at
}

// commentLength is 0 for a comment that is never closed, so that the parser meets and reports it.
func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "--"):
		return lineLength(text)
	case strings.HasPrefix(text, "/*"):
		if inner := strings.Index(text[2:], "*/"); inner >= 0 {
			return inner + len("/**/")
		}
	}
	return 0
}

func lineLength(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

// statementEnd returns where the first statement's text ends, and where the statement after it may start.
func statementEnd(text string) (textEnd, end int) {
	freeForm := isFreeForm(text)
	for at := 0; at < len(text); {
		rest := text[at:]
		c := rest[0]
		switch {
		case c == ';':
			return textEnd, at + 1
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			at++
			continue
		case strings.HasPrefix(rest, "--"):
			at += lineLength(rest)
			continue
		case strings.HasPrefix(rest, "/*") && !freeForm:
			if size := commentLength(rest); size > 0 {
				at += size
				continue
			}
			at = len(text)
		case c == '\'' || c == '"' || c == '`':
			at += quotedLength(rest, freeForm)
		case strings.HasPrefix(rest, `\;`):
			at += 2
		default:
			at++
		}
		textEnd = at
	}
	return textEnd, len(text)
}

// isFreeForm reports whether text is a command whose argument is not SQL, and so may hold "/*" or a lone quote.
func isFreeForm(text string) bool {
	end := strings.IndexAny(text[:min(len(text), len("source "))], " \t\r\n")
	switch strings.ToLower(text[:max(end, 0)]) {
	case "set", "add", "source", "dfs":
		return true
	}
	return text[0] == '!'
}

// quotedLength measures the quoted text at the start. In a free-form command, a quote must close on its line to count.
func quotedLength(text string, freeForm bool) int {
	quote := text[0]
	if freeForm {
		text = text[:lineLength(text)]
	}
	for at := 1; at < len(text); at++ {
		switch {
		case text[at] == quote:
			return at + 1
		case text[at] == '\\' && quote != '`':
			at++
		}
	}
	if freeForm {
		return 1
	}
	return len(text)
}
