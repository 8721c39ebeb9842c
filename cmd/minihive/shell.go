package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/peterh/liner"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/sql"
)

const shellHelp = `Statements end with a semicolon, and may take several lines.
Tab       complete a keyword, function, table or column
Up, Down  go through the history; Ctrl-R searches it
Ctrl-C    stop the statement that is running, or drop the one being typed
Ctrl-D    leave, as quit does
Try: SHOW TABLES;  SHOW FUNCTIONS;  SET -v;  SOURCE file.sql;  SELECT * FROM parquet.` + "`dir`" + ` LIMIT 10;`

// shell is the command on a terminal.
type shell struct {
	*app
	session *engine.Session
	editor  *liner.State
	pending []string // the lines of a statement that has no semicolon yet
}

func (a *app) runShell(ctx context.Context) error {
	return a.inSession(ctx, func(s *engine.Session) error {
		sh := newShell(a, s)
		defer sh.editor.Close()
		discard(os.Interrupt) // a Ctrl-C too many must not end the shell
		if !a.silent {
			a.stderr.printf("minihive, on the warehouse %s. Type help for help.", a.warehouse)
		}
		return sh.loop(ctx)
	})
}

func newShell(a *app, s *engine.Session) *shell {
	sh := &shell{app: a, session: s, editor: liner.NewLiner()}
	sh.editor.SetCtrlCAborts(true)
	sh.editor.SetMultiLineMode(true)
	sh.editor.SetTabCompletionStyle(liner.TabPrints)
	sh.editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		return complete(s, strings.Join(sh.pending, "\n"), line, cursor)
	})
	sh.loadHistory()
	return sh
}

func (sh *shell) loop(ctx context.Context) error {
	for {
		script, err := cancellable(ctx, sh.read)
		if errors.Is(err, io.EOF) {
			sh.printf("\n")
			return nil
		}
		if err != nil {
			return err
		}
		if err := sh.runScript(ctx, script); err != nil {
			return err
		}
	}
}

// read returns lines that end with a semicolon.
func (sh *shell) read() (string, error) {
	sh.pending = nil
	for {
		line, err := sh.editor.Prompt(sh.prompt())
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			sh.pending = nil
			continue
		case err != nil:
			return "", err
		case sh.isWord(line, "quit") || sh.isWord(line, "exit"):
			return "", engine.ErrQuit
		case sh.isWord(line, "help"):
			sh.stderr.printf("%s", shellHelp)
			continue
		}
		sh.pending = append(sh.pending, line)
		text := strings.Join(sh.pending, "\n")
		if isFinished(text) {
			sh.saveHistory(text)
			return text, nil
		}
	}
}

func (sh *shell) prompt() string {
	database := render.Printable(sh.session.Database)
	if len(sh.pending) == 0 {
		return database + "> "
	}
	return strings.Repeat(" ", max(0, len(database)-1)) + "-> "
}

// isWord reports whether a line is one of the shell's own words, which need no semicolon.
func (sh *shell) isWord(line, word string) bool {
	return len(sh.pending) == 0 && strings.EqualFold(strings.Trim(line, "; \t"), word)
}

// isFinished reports whether a word after text would start a new statement.
func isFinished(text string) bool {
	pieces := sql.Split(text + "\nnext")
	return pieces[len(pieces)-1].Text == "next"
}

// runScript returns only the errors that end the shell.
func (sh *shell) runScript(ctx context.Context, text string) error {
	err := untilCtrlC(ctx, func(ctx context.Context) error {
		return sh.runAll(ctx, sh.session, []engine.Script{{Text: text}}, sh.executeTimed)
	})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.Canceled):
		sh.stderr.printf("Interrupted.")
		return nil
	case errors.Is(err, errReported):
		return nil
	}
	return err
}

func (sh *shell) executeTimed(ctx context.Context, s *engine.Session, statement engine.Statement) error {
	if sh.silent || statement.IsLocal() {
		return sh.execute(ctx, s, statement)
	}
	start := time.Now()
	meter := sh.startMeter(start)
	defer meter.stop()
	result, err := meter.execute(ctx, s, statement)
	if err != nil {
		return err
	}
	rows, err := sh.printResult(result, s.Settings)
	if err != nil {
		return err
	}
	if err := sh.flush(); err != nil {
		return err
	}
	sh.stderr.printf("%s in %.3f s", describeOutcome(result, rows), time.Since(start).Seconds())
	return nil
}

func describeOutcome(result *engine.Result, rows int) string {
	if len(result.Columns()) == 0 || isPlan(result) {
		return "OK"
	}
	return plural(rows, "row")
}
