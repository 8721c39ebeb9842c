package engine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/sql"
)

// maxSourceDepth stops a script that sources itself.
const maxSourceDepth = 32

// ErrQuit is what [Session.Each] returns when the script says QUIT or EXIT.
var ErrQuit = errors.New("the script ended the session")

// Script is the text of statements, and its file if it has one.
type Script struct{ File, Text string }

// ReadScript reads a script from a file.
func ReadScript(file string) (Script, error) {
	text, err := os.ReadFile(file)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return Script{}, diag.InFile(file, "cannot read the script: %w", cause.Err)
	}
	return Decode(file, text), err
}

// Decode makes a script of bytes in UTF-8, or in the UTF-16 with a byte-order mark that Windows tools write.
func Decode(file string, text []byte) Script {
	if decoded, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), text); err == nil {
		text = decoded
	}
	return Script{File: file, Text: string(text)}
}

// Statement is a piece of a script, with its variables substituted.
type Statement struct {
	sql.Piece
	File string

	substitution *substitution // nil if there were no variables
}

// Pos is where the statement starts.
func (s Statement) Pos() diag.Pos { return diag.Pos{Line: s.Line, Column: s.Column} }

// Each calls visit for the statements of a script in turn, and for those of the scripts that it sources. A statement
// that cannot be made ready comes with the reason. Each stops at the first error that visit returns.
func (s *Session) Each(script Script, visit func(Statement, error) error) error {
	return s.each(script, visit, 0)
}

// Expand is Each for one statement of a script.
func (s *Session) Expand(statement Statement, visit func(Statement, error) error) error {
	return s.visitPiece(statement, visit, 0)
}

func (s *Session) each(script Script, visit func(Statement, error) error, depth int) error {
	for _, piece := range sql.Split(script.Text) {
		if err := s.visitPiece(Statement{Piece: piece, File: script.File}, visit, depth); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) visitPiece(statement Statement, visit func(Statement, error) error, depth int) error {
	if err := s.Substitute(&statement); err != nil {
		return visit(statement, err)
	}
	if err := s.checkAllowed(statement); err != nil {
		return visit(statement, err)
	}
	verb, rest := firstWord(statement.Text)
	switch {
	case verb == "" && rest == "": // an empty variable was all of it
		return nil
	case (verb == "quit" || verb == "exit") && rest == "":
		return ErrQuit
	case verb != "source":
		return visit(statement, nil)
	}
	sourced, err := source(s.underRoot(strings.Trim(rest, `'"`)), statement.File, depth)
	if err != nil {
		return visit(statement, err)
	}
	return s.each(sourced, visit, depth+1)
}

// source looks for a file in the working directory, as Hive does, and then beside the script that names it.
func source(file, from string, depth int) (Script, error) {
	if depth == maxSourceDepth {
		return Script{}, diag.Errorf("SOURCE is nested more than %d deep", maxSourceDepth).Hint("does %s source itself?", file)
	}
	script, err := ReadScript(file)
	if errors.Is(err, fs.ErrNotExist) && from != "" && !filepath.IsAbs(file) {
		if beside, besideErr := ReadScript(filepath.Join(filepath.Dir(from), file)); besideErr == nil {
			return beside, nil
		}
	}
	return script, err
}

// firstWord cuts off the letters that text starts with, in lower case.
func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '_' })
	return strings.ToLower(text[:len(text)-len(rest)]), strings.TrimSpace(rest)
}

// QuoteName makes any name safe to put in a statement.
func QuoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
