package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/peterh/liner"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/sql"
)

const shellHelp = `Statements end with a semicolon, and may take several lines.
  Tab       complete a keyword, function, table or column
  Up, Down  go through the history; Ctrl-R searches it
  Ctrl-C    stop the statement that is running, or drop the one being typed
  Ctrl-D    leave, as quit does
Try: SHOW TABLES;  SHOW FUNCTIONS;  SET -v;  SOURCE file.sql;  SELECT * FROM parquet.` + "`dir`" + ` LIMIT 10;
`

// shell is the command on a terminal.
type shell struct {
	*app
	session *engine.Session
	editor  *liner.State
	history string   // its file, or "" to keep none
	pending []string // the lines of a statement that has no semicolon yet
}

func (a *app) runShell(s *engine.Session) error {
	sh := &shell{app: a, session: s, editor: liner.NewLiner(), history: historyFile()}
	defer sh.editor.Close()
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // a Ctrl-C too many must not end the shell
	sh.editor.SetCtrlCAborts(true)
	sh.editor.SetMultiLineMode(true)
	sh.editor.SetTabCompletionStyle(liner.TabPrints)
	sh.editor.SetWordCompleter(func(line string, at int) (string, []string, string) {
		return complete(s, strings.Join(sh.pending, "\n"), line, at)
	})
	if file, err := os.Open(sh.history); err == nil {
		_, _ = sh.editor.ReadHistory(file) // what it could read is good enough
		file.Close()
	}
	if !a.silent {
		a.errorf("minihive, on the warehouse %s. Type help for help.\n", a.warehouse)
	}
	for {
		script, err := sh.read()
		if err == nil {
			err = sh.run(script)
		}
		if errors.Is(err, io.EOF) {
			a.printf("\n")
			return nil
		} else if err != nil {
			return err
		}
	}
}

// read returns lines that end with a semicolon.
func (sh *shell) read() (string, error) {
	for sh.pending = nil; ; {
		prompt := sh.session.Database + "> "
		if len(sh.pending) > 0 {
			prompt = strings.Repeat(" ", max(0, len(sh.session.Database)-1)) + "-> "
		}
		line, err := sh.editor.Prompt(prompt)
		if errors.Is(err, liner.ErrPromptAborted) {
			sh.pending = nil
			continue
		} else if err != nil {
			return "", err
		}
		switch word := strings.ToLower(strings.Trim(line, "; \t")); {
		case len(sh.pending) == 0 && (word == "quit" || word == "exit"):
			return "", engine.ErrQuit
		case len(sh.pending) == 0 && word == "help":
			sh.errorf("%s", shellHelp)
			continue
		}
		sh.pending = append(sh.pending, line)
		if text := strings.Join(sh.pending, "\n"); isFinished(text) {
			sh.remember(text)
			return text, nil
		}
	}
}

// isFinished reports whether a word after text would start a new statement.
func isFinished(text string) bool {
	pieces := sql.Split(text + "\nnext")
	return pieces[len(pieces)-1].Text == "next"
}

func historyFile() string {
	file, set := os.LookupEnv("MINIHIVE_HISTORY")
	if home, err := os.UserHomeDir(); !set && err == nil {
		return filepath.Join(home, ".minihive_history")
	}
	return file
}

// remember keeps a statement as one entry, unless a comment in it would then swallow the rest.
func (sh *shell) remember(text string) {
	entries := strings.Split(text, "\n")
	if !strings.Contains(text, "--") {
		entries = []string{strings.Join(entries, " ")}
	}
	if strings.TrimSpace(text) == "" {
		return
	}
	for _, entry := range entries {
		sh.editor.AppendHistory(entry)
	}
	// Appending lets shells share the file. Without a history, the shell is still of use.
	if file, err := os.OpenFile(sh.history, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(strings.Join(entries, "\n") + "\n")
		file.Close()
	}
}

// run returns only the errors that end the shell.
func (sh *shell) run(text string) error {
	err := interruptibly(func(ctx context.Context) error {
		return sh.runAll(ctx, sh.session, []engine.Script{{Text: text}}, sh.timed)
	})
	switch {
	case errors.Is(err, context.Canceled):
		sh.errorf("Interrupted.\n")
	case !errors.Is(err, errReported):
		return err
	}
	return nil
}

func (sh *shell) timed(ctx context.Context, s *engine.Session, statement engine.Statement) error {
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
	rows, err := sh.print(result, sh.format, conf.PrintHeader.Get(s.Settings))
	if err = cmp.Or(err, sh.stdout.Flush()); err != nil {
		return err
	}
	outcome := plural(rows, "row")
	if len(result.Columns()) == 0 || result.Plan.Explain != nil {
		outcome = "OK"
	}
	sh.errorf("%s in %.3f s\n", outcome, time.Since(start).Seconds())
	return nil
}
