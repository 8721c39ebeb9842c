package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/storage"
)

// runScripts is the command without a subcommand.
func (a *app) runScripts() error {
	if a.stdinIsTerminal && len(a.texts)+len(a.files) == 0 {
		return a.inSession(context.Background(), a.runShell)
	}
	scripts, err := a.scripts()
	if err != nil {
		return err
	}
	return interruptibly(func(ctx context.Context) error {
		return a.inSession(ctx, func(s *engine.Session) error { return a.runAll(ctx, s, scripts, a.execute) })
	})
}

// scripts reads what -e or -f gave, or else standard input.
func (a *app) scripts() ([]engine.Script, error) {
	if len(a.texts) == 0 && (len(a.files) == 0 || slices.Equal(a.files, []string{"-"})) {
		text, err := io.ReadAll(a.stdin)
		return []engine.Script{engine.Decode("", text)}, err
	}
	scripts, err := readScripts(a.files)
	for _, text := range a.texts {
		scripts = append(scripts, engine.Script{Text: text})
	}
	return scripts, err
}

func readScripts(files []string) (scripts []engine.Script, err error) {
	scripts = make([]engine.Script, len(files))
	for i, file := range files {
		if scripts[i], err = engine.ReadScript(file); err != nil {
			return nil, err
		}
	}
	return scripts, nil
}

// open starts a session with the variables and settings of the command line.
func (a *app) open(options storage.Options) (*engine.Session, error) {
	s, err := engine.Open(a.warehouse, options)
	if err != nil {
		return nil, err
	}
	s.Warn = a.warn
	for _, pair := range a.variables {
		key, value, _ := strings.Cut(pair, "=")
		s.Variables[key] = value
	}
	for _, pair := range a.settings {
		key, value, _ := strings.Cut(pair, "=")
		if err := s.Configure(strings.TrimSpace(key), strings.TrimSpace(value)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// inSession opens the warehouse, follows --database and -i, and then does the work.
func (a *app) inSession(ctx context.Context, work func(*engine.Session) error) (err error) {
	s, err := a.open(storage.Options{})
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := s.Close(); err == nil {
			err = closeErr
		}
	}()
	if a.database != "" {
		if err := s.Do(ctx, "USE "+engine.QuoteName(a.database)); err != nil {
			_, message := diag.Split(err)
			return diag.Errorf("--database: %s", message)
		}
	}
	scripts, err := readScripts(a.initFiles)
	if err != nil {
		return err
	}
	err = a.runAll(ctx, s, scripts, a.execute)
	if ignored := errors.Is(err, errReported) && conf.IgnoreErrors.Get(s.Settings); err != nil && !ignored {
		return err
	}
	return cmp.Or(work(s), err)
}

// runner does something with a statement.
type runner func(ctx context.Context, s *engine.Session, statement engine.Statement) error

// runAll stops at the first failure unless hive.cli.errors.ignore is set. Even then, the command fails in the end.
func (a *app) runAll(ctx context.Context, s *engine.Session, scripts []engine.Script, run runner) (outcome error) {
	for _, script := range scripts {
		err := s.Each(script, func(statement engine.Statement, err error) error {
			if err == nil {
				a.onStatement(s)
				err = run(ctx, s, statement)
			}
			switch flushErr := a.stdout.Flush(); {
			case ctx.Err() != nil:
				return ctx.Err()
			case errors.Is(flushErr, syscall.EPIPE):
				return flushErr
			case flushErr != nil:
				return diag.Errorf("cannot write the output: %w", flushErr)
			case err == nil:
				return nil
			}
			a.reportFailure(statement, err)
			if outcome = errReported; conf.IgnoreErrors.Get(s.Settings) {
				return nil
			}
			return outcome
		})
		if errors.Is(err, engine.ErrQuit) && outcome != nil {
			return outcome
		} else if err != nil {
			return err
		}
	}
	return outcome
}

func (a *app) execute(ctx context.Context, s *engine.Session, statement engine.Statement) error {
	result, err := s.Execute(ctx, statement)
	if err != nil {
		return err
	}
	_, err = a.print(result, a.format, conf.PrintHeader.Get(s.Settings))
	return err
}

// print writes a result and closes it.
func (a *app) print(result *engine.Result, format string, header bool) (rows int, err error) {
	if len(result.Columns()) == 0 {
		return 0, result.Drain(nil)
	}
	if result.Plan != nil && result.Plan.Explain != nil {
		format, header = render.Hive, false // a plan is text, JSON or HTML already
	}
	writer := render.New(format, a.stdout, result.Columns(), header)
	err = result.Drain(func(batch *vec.Batch) error {
		rows += batch.Len
		return writer.Write(batch)
	})
	if err != nil {
		return rows, err
	}
	return rows, writer.Finish()
}
