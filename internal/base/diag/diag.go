// Package diag makes the errors that users read: where, what, and what to do.
package diag

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Pos is a place in a script. Both numbers start at 1; the zero Pos is nowhere.
type Pos struct{ Line, Column int }

// Known reports whether p is a place at all.
func (p Pos) Known() bool { return p.Line > 0 }

func (p Pos) String() string { return fmt.Sprintf("%d:%d", p.Line, p.Column) }

// Advance returns the place after text, which starts at p.
func (p Pos) Advance(text string) Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p = Pos{Line: p.Line + strings.Count(text, "\n"), Column: 1}
		text = text[last+1:]
	}
	p.Column += utf8.RuneCountInString(text)
	return p
}

// Error is a fault in a statement or in a data file.
type Error struct {
	Pos    Pos
	File   string // the data file at fault, if any
	Cause  error
	Advice string
}

// Errorf makes an error with no place. Like At and InFile, it understands %w.
func Errorf(format string, args ...any) *Error {
	return &Error{Cause: fmt.Errorf(format, args...)}
}

// At makes an error about a place in the script.
func At(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Cause: fmt.Errorf(format, args...)}
}

// InFile makes an error about a data file.
func InFile(path, format string, args ...any) *Error {
	return &Error{File: path, Cause: fmt.Errorf(format, args...)}
}

// Locate gives err the position pos, unless it is nil or already has one.
func Locate(err error, pos Pos) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok && known.Pos.Known() {
		return err
	}
	return &Error{Pos: pos, Cause: err}
}

// Split returns the position of err, which is the zero Pos if it has none, and its text without that.
func Split(err error) (Pos, string) {
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		if known, ok := errors.AsType[*Error](cause); ok && known.Pos.Known() {
			return known.Pos, strings.Replace(err.Error(), "line "+known.Pos.String()+": ", "", 1)
		}
	}
	return Pos{}, err.Error()
}

// Hint adds what the user can do about the error.
func (e *Error) Hint(format string, args ...any) *Error {
	e.Advice = fmt.Sprintf(format, args...)
	return e
}

// Message is the error's text without its position.
func (e *Error) Message() string {
	var text strings.Builder
	if e.File != "" {
		text.WriteString(e.File + ": ")
	}
	text.WriteString(e.Cause.Error())
	if e.Advice != "" {
		text.WriteString("; " + e.Advice)
	}
	return text.String()
}

func (e *Error) Error() string {
	if e.Pos.Known() {
		return "line " + e.Pos.String() + ": " + e.Message()
	}
	return e.Message()
}

func (e *Error) Unwrap() error { return e.Cause }

// Warning is something a user should know about a statement that still runs.
type Warning struct {
	Pos  Pos
	Text string
}
