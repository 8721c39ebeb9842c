package project

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

// maxValueBytes stops variables that double one another.
const maxValueBytes = 16 << 20

// fragment is a part of a shell word's value.
type fragment struct {
	text string
	pos  diag.Pos
	// verbatim is set if the text stands at pos, and is not the value of something there.
	verbatim bool
}

func (f fragment) posAt(offset int) diag.Pos {
	if f.verbatim {
		return f.pos.Advance(f.text[:offset])
	}
	return f.pos
}

type value []fragment

func (v value) String() string {
	var text strings.Builder
	for _, f := range v {
		text.WriteString(f.text)
	}
	return text.String()
}

// shellReader follows a shell script from top to bottom, and runs nothing. What only a run could tell, such as an
// argument or the output of a command, becomes an undefined Hive variable.
type shellReader struct {
	engine.Script
	variables map[string]value
	scripts   []Script
}

func scriptsInShell(script engine.Script) ([]Script, error) {
	if lower := strings.ToLower(script.Text); !strings.Contains(lower, "hive") && !strings.Contains(lower, "beeline") {
		return nil, nil
	}
	script.Text = strings.ReplaceAll(script.Text, "\r\n", "\n")
	file, err := syntax.NewParser().Parse(strings.NewReader(script.Text), script.File)
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		return nil, diag.At(posOf(fault.Pos), "cannot read the shell script: %s", fault.Text)
	}
	if err != nil {
		return nil, diag.Errorf("cannot read the shell script: %w", err)
	}
	r := &shellReader{Script: script, variables: map[string]value{}}
	syntax.Walk(file, r.visit)
	return r.scripts, nil
}

func posOf(pos syntax.Pos) diag.Pos { return diag.Pos{Line: int(pos.Line()), Column: int(pos.Col())} }

func (r *shellReader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		if node.Name != nil && !node.Naked {
			r.assign(node)
		}
	case *syntax.WordIter:
		delete(r.variables, node.Name.Value)
	case *syntax.Stmt:
		if call, ok := node.Cmd.(*syntax.CallExpr); ok {
			r.readCall(call, node.Redirs)
		}
	}
	return true
}

func (r *shellReader) assign(assignment *syntax.Assign) {
	name := assignment.Name.Value
	assigned := r.word(assignment.Value, name)
	if assignment.Append {
		assigned = slices.Concat(r.variables[name], assigned)
	}
	isUnknown := len(assigned) == 1 && !assigned[0].verbatim && strings.HasPrefix(assigned[0].text, "${")
	if isUnknown || assignment.Array != nil || len(assigned.String()) > maxValueBytes {
		delete(r.variables, name)
	} else {
		r.variables[name] = assigned
	}
}

// word returns a word's value. What is unknown in it is named after purpose.
func (r *shellReader) word(word *syntax.Word, purpose string) value {
	if word == nil {
		return value{}
	}
	return r.parts(word.Parts, purpose, "")
}

// Within double quotes and here-documents, a backslash escapes only these.
const (
	escapableInQuotes   = "$`\"\\\n"
	escapableInDocument = "$`\\\n"
)

func (r *shellReader) parts(parts []syntax.WordPart, purpose, escapable string) value {
	joined := value{}
	for _, part := range parts {
		pos := posOf(part.Pos())
		switch part := part.(type) {
		case *syntax.Lit:
			joined = append(joined, unescape(part.Value, pos, escapable)...)
		case *syntax.SglQuoted:
			joined = append(joined, fragment{part.Value, pos.Advance("'"), true})
		case *syntax.DblQuoted:
			joined = append(joined, r.parts(part.Parts, purpose, escapableInQuotes)...)
		case *syntax.ParamExp:
			joined = append(joined, r.parameter(part, purpose)...)
		case *syntax.CmdSubst:
			joined = append(joined, r.output(part, purpose)...)
		default:
			joined = append(joined, unknown(purpose, pos)...)
		}
	}
	return joined
}

func unknown(name string, pos diag.Pos) value { return value{{text: "${" + name + "}", pos: pos}} }

// unescape drops the backslashes before the escapable characters, which are all if none are given.
func unescape(text string, pos diag.Pos, escapable string) value {
	var pieces value
	start := 0
	for at := 0; at+1 < len(text); at++ {
		if text[at] == '\\' && (escapable == "" || strings.IndexByte(escapable, text[at+1]) >= 0) {
			pieces = append(pieces, fragment{text[start:at], pos, true})
			pos = pos.Advance(text[start : at+1])
			at++
			start = at
		}
	}
	return append(pieces, fragment{text[start:], pos, true})
}

func (r *shellReader) parameter(p *syntax.ParamExp, purpose string) value {
	if p.Param == nil {
		return unknown(purpose, posOf(p.Pos()))
	}
	name := p.Param.Value
	isPlain := p.Exp == nil && p.Slice == nil && p.Repl == nil && p.Index == nil && !p.Length && !p.Excl
	known, isKnown := r.variables[name]
	switch {
	case isKnown && isPlain:
		return known
	case !isPlain:
		name = fmt.Sprintf("%s_at_line_%d", name, p.Pos().Line())
	}
	return unknown(name, posOf(p.Pos()))
}

// output knows that of $(cat <<END … END) alone.
func (r *shellReader) output(substitution *syntax.CmdSubst, purpose string) value {
	if len(substitution.Stmts) == 1 {
		only := substitution.Stmts[0]
		call, isCall := only.Cmd.(*syntax.CallExpr)
		if isCall && len(call.Args) == 1 && call.Args[0].Lit() == "cat" {
			if document := r.input(only.Redirs); document != nil {
				return document
			}
		}
	}
	return unknown(purpose, posOf(substitution.Pos()))
}

// input returns the here-document among redirections, or nil.
func (r *shellReader) input(redirections []*syntax.Redirect) value {
	for _, redirection := range redirections {
		document := redirection.Hdoc
		switch {
		case redirection.Op == syntax.WordHdoc:
			return r.word(redirection.Word, "output")
		case document == nil:
		case redirection.Word.Lit() == "": // the delimiter is quoted, so nothing is expanded
			return value{{document.Lit(), posOf(document.Pos()), true}}
		default:
			return r.parts(document.Parts, "output", escapableInDocument)
		}
	}
	return nil
}

// readCall notes the SQL that a command gives to hive or beeline, if it does.
func (r *shellReader) readCall(call *syntax.CallExpr, redirections []*syntax.Redirect) {
	words := make([]value, len(call.Args))
	for i, arg := range call.Args {
		words[i] = r.word(arg, "output")
	}
	client := slices.IndexFunc(words, namesClient)
	if client < 0 || client > 0 && !slices.Contains(launchers, words[0].String()) {
		return
	}
	script := Script{Variables: map[string]string{}}
	text := r.input(redirections)
	for i := client + 1; i+1 < len(words); i++ {
		argument := words[i+1].String()
		switch strings.TrimLeft(words[i].String(), "-") {
		case "e":
			text = slices.Concat(text, words[i+1], value{{text: "\n;", pos: posOf(call.Args[i+1].End())}})
		case "database":
			script.Database = argument
		case "u":
			script.Database = cmp.Or(script.Database, databaseInURL(argument))
		case "d", "define", "hivevar":
			script.define("hivevar:", argument)
		case "hiveconf":
			script.define("hiveconf:", argument)
		}
	}
	if len(text) > 0 {
		script.Script = engine.Script{File: r.File, Text: text.String()}
		script.fragments = text
		r.scripts = append(r.scripts, script)
	}
}

// launchers are the commands that run the one among their arguments.
var launchers = []string{"sudo", "nohup", "exec", "env", "nice", "timeout", "command"}

// namesClient is true of hive, /opt/hive/bin/beeline, an unknown $HIVE, and a variable that holds "beeline -u …".
func namesClient(word value) bool {
	const longest = 4096
	text := word.String()
	program, _, _ := strings.Cut(text[:min(len(text), longest)], " ")
	name := strings.ToLower(path.Base(program))
	isVariable := strings.HasPrefix(name, "${")
	return name == "hive" || name == "beeline" || isVariable && (strings.Contains(name, "hive") || strings.Contains(name, "beeline"))
}

// databaseInURL reads jdbc:hive2://host:10000/database;options.
func databaseInURL(url string) string {
	_, rest, _ := strings.Cut(url, "://")
	_, rest, _ = strings.Cut(rest, "/")
	return rest[:strings.IndexAny(rest+";", ";?#")]
}

// define leaves a variable undefined if its value is unknown.
func (s Script) define(namespace, pair string) {
	name, given, isPair := strings.Cut(pair, "=")
	if isPair && !strings.Contains(given, "${") {
		s.Variables[namespace+name] = given
	}
}
