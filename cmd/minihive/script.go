package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

// scriptCommand is minihive with no subcommand.
func scriptCommand() command {
	return command{
		operands: "[-e SQL | -f FILE]",
		description: "minihive runs HiveQL over files on this machine.\n" +
			"With neither -e nor -f it reads standard input, or opens a shell on a terminal.",
		example: "minihive -e 'SELECT city, count(*) FROM parquet.`sales/` GROUP BY city'\n" +
			"minihive -f daily.hql -d dt=2024-03-02",
		sharedFlags:  "execute file init warehouse root database hivevar hiveconf format silent verbose cpuprofile version help",
		run:          (*app).runScripts,
		handlesCtrlC: true,
	}
}

func (a *app) runScripts(ctx context.Context) error {
	a.runsDFS = true
	if a.stdinIsTerminal && len(a.texts) == 0 && len(a.files) == 0 {
		return a.runShell(ctx)
	}
	handle := a.execute
	if a.client != nil {
		handle = a.executeAsClient
	}
	return untilCtrlC(ctx, func(ctx context.Context) error { return a.eachStatement(ctx, handle) })
}

// handler does something with a statement.
type handler func(ctx context.Context, s *engine.Session, statement engine.Statement) error

// execute is the handler that runs a statement and prints its rows.
func (a *app) execute(ctx context.Context, s *engine.Session, statement engine.Statement) error {
	a.echo(statement)
	result, err := s.Execute(ctx, statement)
	if err != nil {
		return err
	}
	_, err = a.printResult(result, s.Settings)
	return err
}

// echo prints a statement if -v asks for that, but never a secret.
func (a *app) echo(statement engine.Statement) {
	if !a.verbose {
		return
	}
	before, value, assigns := strings.Cut(statement.Text, "=")
	if assigns && statement.Verb() == "set" {
		key := strings.TrimSpace(before[len("set"):])
		a.printf("%s=%s\n", before, conf.Shown(key, value))
	} else {
		a.printf("%s\n", statement.Text)
	}
}

// eachStatement opens a session, and handles the statements of -e, -f or standard input in it.
func (a *app) eachStatement(ctx context.Context, handle handler) error {
	scripts, err := cancellable(ctx, a.scripts)
	if err != nil {
		return err
	}
	return a.inSession(ctx, func(s *engine.Session) error { return a.runAll(ctx, s, scripts, handle) })
}

// scripts reads what -e or -f gave, or else standard input.
func (a *app) scripts() ([]engine.Script, error) {
	switch {
	case len(a.texts) > 0:
		var scripts []engine.Script
		for _, text := range a.texts {
			scripts = append(scripts, engine.Script{Text: text})
		}
		return scripts, nil
	case len(a.files) == 0 || slices.Equal(a.files, []string{"-"}):
		text, err := io.ReadAll(a.stdin)
		return []engine.Script{engine.Decode("", text)}, err
	}
	return readScripts(a.files)
}

func readScripts(files []string) ([]engine.Script, error) {
	var scripts []engine.Script
	for _, file := range files {
		script, err := engine.ReadScript(file)
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, script)
	}
	return scripts, nil
}

// runAll stops at the first failure unless hive.cli.errors.ignore is set. Even then, it fails in the end.
func (a *app) runAll(ctx context.Context, s *engine.Session, scripts []engine.Script, handle handler) error {
	run := scriptRun{app: a, ctx: ctx, session: s, handle: handle}
	err := run.all(scripts)
	reachedEnd := err == nil || errors.Is(err, engine.ErrQuit)
	if reachedEnd && run.failed {
		return errReported
	}
	return err
}

func (a *app) goesOnAfterFailure(s *engine.Session) bool {
	return a.force || conf.IgnoreErrors.Get(s.Settings)
}

// scriptRun is scripts being handled in one session.
type scriptRun struct {
	*app
	ctx     context.Context
	session *engine.Session
	handle  handler

	failed, warnedOfEncoding bool
}

func (r *scriptRun) all(scripts []engine.Script) error {
	for _, script := range scripts {
		if r.client != nil {
			script.Text = r.client.translate(script.Text)
		}
		if err := r.session.Each(script, r.statement); err != nil {
			return err
		}
	}
	return nil
}

// statement handles a statement, unless it comes with an error already. It returns an error to end the run.
func (r *scriptRun) statement(statement engine.Statement, err error) error {
	if err == nil {
		r.warnOfEncoding(statement)
		r.onStatement(r.session)
		err = r.handle(r.ctx, r.session, statement)
	}
	flushErr := r.flush()
	switch {
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case flushErr != nil:
		return flushErr
	case err == nil:
		r.failed = r.failed && r.client == nil // Hive's commands report only on their last statement
		return nil
	}
	r.reportFailure(statement, err)
	r.failed = true
	if r.goesOnAfterFailure(r.session) {
		return nil
	}
	return errReported
}

// warnOfEncoding speaks of the first statement that is not UTF-8. A filter on its strings would silently match nothing.
func (r *scriptRun) warnOfEncoding(statement engine.Statement) {
	if r.warnedOfEncoding || utf8.ValidString(statement.Text) {
		return
	}
	r.warnedOfEncoding = true
	r.warn(diag.Warning{
		Pos:  statement.Pos(),
		Text: "this statement is not in UTF-8, so its strings will not equal the same text in tables; save the script as UTF-8",
	})
}
