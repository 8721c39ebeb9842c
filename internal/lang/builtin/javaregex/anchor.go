package javaregex

import (
	"unicode"
	"unicode/utf8"
)

// anchor tests a place in a text, and matches no character.
type anchor struct {
	kind       anchorKind
	lineBreaks charSet
	isWord     func(rune) bool
}

type anchorKind uint8

const (
	textStart anchorKind = iota
	textEnd
	lineStart
	lineEnd
	lastLineEnd // the end of the text, or the place before a line break that ends it
	wordEdge
	notWordEdge
	lastMatchEnd
)

func (a *anchor) holds(text string, at, lastEnd int) bool {
	switch a.kind {
	case textStart:
		return at == 0
	case textEnd:
		return at == len(text)
	case lineStart:
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		return at < len(text) && (at == 0 || a.lineBreaks.has(before) && !a.splitsCRLF(text, at))
	case lineEnd:
		return at == len(text) || a.breakLength(text, at) > 0
	case lastLineEnd:
		return at == len(text) || a.breakLength(text, at) == len(text)-at
	case wordEdge, notWordEdge:
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		isEdge := a.isWord(before) != a.isWord(after)
		return isEdge == (a.kind == wordEdge)
	default:
		return at == lastEnd
	}
}

// breakLength is the length of the line break that starts at a place, or 0.
func (a *anchor) breakLength(text string, at int) int {
	c, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case !a.lineBreaks.has(c) || a.splitsCRLF(text, at):
		return 0
	case a.splitsCRLF(text, at+1):
		return len("\r\n")
	default:
		return size
	}
}

// splitsCRLF reports whether a place lies between the two characters of one line break.
func (a *anchor) splitsCRLF(text string, at int) bool {
	return at > 0 && at < len(text) && text[at-1:at+1] == "\r\n" && a.lineBreaks.has('\r')
}

// isJavaWord tells the characters of a word for \b, which unlike \w goes beyond ASCII.
func isJavaWord(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c >= utf8.RuneSelf && unicode.Is(unicode.Mn, c)
}
