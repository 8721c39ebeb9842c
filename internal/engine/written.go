package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/base/diag"
)

// substitution is how a statement's text came from the one in its script.
type substitution struct {
	written string
	passes  [][]replacement
}

// replacement is a variable's place in the text before a pass, and its value's place after it.
type replacement struct{ oldStart, oldEnd, newStart, newEnd int }

// AsWritten returns the statement with its variables still in it.
func (s Statement) AsWritten() Statement {
	if s.substitution != nil {
		s.Text = s.substitution.written
		s.substitution = nil
	}
	return s
}

// WrittenPos finds a place of the statement in the script as it is written. One within a variable's value gives the
// variable's place, and the zero Pos gives the statement's.
func (s Statement) WrittenPos(pos diag.Pos) diag.Pos {
	switch {
	case !pos.Known():
		return s.Pos()
	case s.substitution == nil:
		return pos
	}
	offset := Offset(s.Text, s.Pos(), pos)
	for _, pass := range slices.Backward(s.substitution.passes) {
		offset = offsetBefore(pass, offset)
	}
	return s.Pos().Advance(s.substitution.written[:offset])
}

func offsetBefore(pass []replacement, offset int) int {
	for _, r := range slices.Backward(pass) {
		if offset >= r.newEnd {
			return r.oldEnd + offset - r.newEnd
		}
		if offset >= r.newStart {
			return r.oldStart
		}
	}
	return offset
}

// Offset returns the index of the byte at pos, in a text that begins at start.
func Offset(text string, start, pos diag.Pos) int {
	offset, column := 0, start.Column
	for range pos.Line - start.Line {
		offset += strings.IndexByte(text[offset:], '\n') + 1
		column = 1
	}
	for range pos.Column - column {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}
