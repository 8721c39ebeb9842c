package project

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql"
)

// Script is SQL that runs in one session: a file, or one call of hive in a shell script.
type Script struct {
	engine.Script
	// Database and Variables are what a call of hive gives on its command line.
	Database  string
	Variables map[string]string

	fragments []fragment // of a shell script, which together make Text
}

// Read returns the SQL in a file. A shell script may hold none, or several scripts.
func Read(file string) ([]Script, error) {
	script, err := engine.ReadScript(file)
	if err != nil {
		return nil, err
	}
	if IsShell(file) {
		return scriptsInShell(script)
	}
	return []Script{{Script: script}}, nil
}

// IsShell reports whether a file is named as a shell script.
func IsShell(file string) bool { return endsInAny(file, shellEndings) }

// PosInFile finds a place of Text in the script's file.
func (s Script) PosInFile(pos diag.Pos) diag.Pos {
	if s.fragments == nil {
		return pos
	}
	offset := engine.Offset(s.Text, diag.Pos{Line: 1, Column: 1}, pos)
	for _, f := range s.fragments {
		if offset < len(f.text) {
			return f.posAt(offset)
		}
		offset -= len(f.text)
	}
	last := s.fragments[len(s.fragments)-1]
	return last.posAt(len(last.text))
}

var definitionFlag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s(?:-d|--?define|--?hivevar|--?hiveconf)[ =]+["']?([\w.]+)=("[^"]*"|'[^']*'|[^\s"']*)`)
})

// ExampleValues returns the values that the script's comments give to variables, as in "-- hive -d dt=2024-03-01".
func (s Script) ExampleValues() map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(s.Text) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "--")
		if !isComment {
			continue
		}
		for _, match := range definitionFlag().FindAllStringSubmatch(" "+comment, -1) {
			values[match[1]] = strings.Trim(match[2], `"'`)
		}
	}
	return values
}

// Trees parses each statement once, however often it is met. It is safe for concurrent use.
type Trees struct{ parsed sync.Map }

// Of returns the tree of a statement, which must not be changed.
func (t *Trees) Of(ctx context.Context, statement engine.Statement) (*ast.Node, error) {
	parse := sync.OnceValues(func() (*ast.Node, error) { return statement.TreeContext(ctx) })
	first, _ := t.parsed.LoadOrStore(statement.Piece, parse)
	return first.(func() (*ast.Node, error))()
}

// Statements lists those of a script, as they are written.
func Statements(script engine.Script) []engine.Statement {
	var statements []engine.Statement
	for _, piece := range sql.Split(script.Text) {
		statements = append(statements, engine.Statement{Piece: piece, File: script.File})
	}
	return statements
}
