// Command minihive runs HiveQL over Parquet files. See docs/cli.md.
package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"runtime/pprof"
	"syscall"

	"golang.org/x/term"

	_ "github.com/minihive/minihive/cmd/minihive/internal/warm" // for what it starts
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

// Exit statuses. The last two are those of a shell for a process that the signal ends.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 128 + 2
	exitBrokenPipe  = 128 + 13
)

const outputBufferSize = 64 << 10

// errReported ends a command whose failure has already been written.
var errReported = errors.New("failed")

// app is one run of the command.
type app struct {
	options
	program string // the name under which the binary was started
	client  client // nil unless it stands in for hive or beeline
	runsDFS bool

	stdin  io.Reader
	stdout *bufio.Writer
	stderr *messages
	// Which of the streams are a terminal.
	stdinIsTerminal, stdoutIsTerminal, stderrIsTerminal bool

	// onStatement is told of the settings under which a statement is about to run.
	onStatement func(*engine.Session)
}

func main() {
	surviveBrokenPipes()
	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	a.program = programName()
	a.onStatement = tuneCollector()
	os.Exit(a.main(os.Args[1:]))
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{
		stdin:            stdin,
		stdout:           bufio.NewWriterSize(stdout, outputBufferSize),
		stderr:           &messages{out: stderr},
		stdinIsTerminal:  isTerminal(stdin),
		stdoutIsTerminal: isTerminal(stdout),
		stderrIsTerminal: isTerminal(stderr),
		onStatement:      func(*engine.Session) {},
	}
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// main has two halves: parse turns the arguments into options and a command, and run carries that out.
func (a *app) main(args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			a.failf("internal error: %v; please report it", cause)
			status = exitFailed
		}
	}()
	c, err := a.parseAsProgram(args)
	if err != nil {
		a.failf("%v", err)
		a.stderr.printf("Run %s --help for the usage.", a.helpName(c))
		return a.clientStatus(exitUsage)
	}
	return a.clientStatus(a.exitStatus(a.run(c)))
}

func (a *app) run(c command) error {
	if a.cpuProfile != "" {
		stop, err := startProfile(a.cpuProfile)
		if err != nil {
			return err
		}
		defer stop()
	}
	err := untilTerminated(func(ctx context.Context) error {
		if c.handlesCtrlC {
			return c.run(a, ctx)
		}
		return untilCtrlC(ctx, func(ctx context.Context) error { return c.run(a, ctx) })
	})
	flushErr := a.flush()
	if err != nil {
		return err
	}
	return flushErr
}

func (a *app) exitStatus(err error) int {
	switch {
	case err == nil || errors.Is(err, engine.ErrQuit):
		return 0
	case errors.Is(err, syscall.EPIPE):
		return exitBrokenPipe
	case errors.Is(err, context.Canceled):
		a.failf("interrupted")
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailed
	}
	a.failf("%v", err)
	return exitFailed
}

func startProfile(name string) (stop func(), err error) {
	file, err := os.Create(name)
	if err != nil {
		return nil, diag.Errorf("cannot write the profile: %w", err)
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		file.Close()
		return nil, diag.Errorf("cannot profile: %w", err)
	}
	return func() {
		pprof.StopCPUProfile()
		file.Close()
	}, nil
}
