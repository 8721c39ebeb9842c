package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/engine"
)

// client is one of Hive's commands, for which the binary stands in when it is linked under that name.
type client interface {
	// translate turns the client's own commands in a script into statements.
	translate(script string) string
	// intercept carries out a statement that is for the client itself, and reports whether it was one.
	intercept(statement engine.Statement) (bool, error)
	// summarize tells standard error of a statement that has succeeded.
	summarize(result *engine.Result, rows int, elapsed time.Duration)
}

// programName is the name under which the binary was started.
func programName() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// parseAsProgram is parse for the command that the binary is named after.
// Since Hive 3, hive is beeline. So a line that only beeline accepts is read as beeline's, whatever the name.
func (a *app) parseAsProgram(args []string) (command, error) {
	parse := a.parse
	switch a.program {
	case "hadoop", "hdfs":
		return a.parseHadoop(args)
	case "beeline":
		return a.parseBeeline(args)
	case "hive":
		parse = a.parseHive
	}
	c, err := parse(args)
	if err != nil && isBeelineLine(args) {
		a.options = options{}
		return a.parseBeeline(args)
	}
	return c, err
}

// executeAsClient is the handler that runs a statement, and prints what the client would.
func (a *app) executeAsClient(ctx context.Context, s *engine.Session, statement engine.Statement) error {
	if intercepted, err := a.client.intercept(statement); intercepted {
		return err
	}
	a.echo(statement)
	start := time.Now()
	result, err := s.Execute(ctx, statement)
	if err != nil {
		return err
	}
	rows, err := a.printResult(result, s.Settings)
	if err == nil {
		err = a.flush()
	}
	if err == nil && !a.silent {
		a.client.summarize(result, rows, time.Since(start))
	}
	return err
}

// helpName is what to type before --help.
func (a *app) helpName(c command) string {
	if a.isBeeline() {
		return "beeline"
	}
	return c.fullName()
}

// clientStatus swaps two statuses for beeline, which has them the other way round.
func (a *app) clientStatus(status int) int {
	switch {
	case a.isBeeline() && status == exitFailed:
		return exitUsage
	case a.isBeeline() && status == exitUsage:
		return exitFailed
	default:
		return status
	}
}
