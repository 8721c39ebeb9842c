// Command minihive runs HiveQL over Parquet files. See docs/cli.md.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"syscall"

	"github.com/spf13/pflag"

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

// errReported ends a command whose failure has already been written.
var errReported = errors.New("failed")

// app is one run of the command.
type app struct {
	options
	stdin  io.Reader
	stdout *bufio.Writer
	stderr io.Writer
	// Which of the streams are a terminal.
	stdinIsTerminal, stdoutIsTerminal, stderrIsTerminal bool

	stderrLock  sync.Mutex // workers warn too
	statusShown bool
	// onStatement is told of the settings under which a statement is about to run.
	onStatement func(*engine.Session)
}

// subcommand is a first argument that does something other than run a script.
type subcommand struct {
	name, arguments, summary string
	run                      func(a *app, ctx context.Context) error
}

func subcommands() []subcommand {
	return []subcommand{
		{"analyze", "DIR|FILE", "statistics of a Parquet directory, with no DDL", (*app).analyze},
		{"demo", "", "one query on sample data: its plans and costs with ppd and the CBO on and off", (*app).demo},
		{"compare", "", "run the queries of -e or -f under the four ppd/CBO settings; prove the rows equal", (*app).compare},
		{"check", "PATH…", "parse and resolve scripts without reading data", (*app).check},
		{"version", "", "print the version", (*app).version},
	}
}

func main() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe becomes an error, so that we can clean up
	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	a.onStatement = tuneCollector()
	os.Exit(a.main(os.Args[1:]))
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{
		stdin: stdin, stdout: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr, onStatement: func(*engine.Session) {},
		stdinIsTerminal: isTerminal(stdin), stdoutIsTerminal: isTerminal(stdout), stderrIsTerminal: isTerminal(stderr),
	}
}

func (a *app) main(args []string) (status int) {
	defer func() {
		if cause := recover(); cause != nil {
			a.errorf("FAILED: internal error: %v; please report it\n", cause)
			status = exitFailed
		}
	}()
	run, err := a.parse(args)
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		a.errorf("FAILED: %v\nRun minihive --help for the commands and flags.\n", err)
		return exitUsage
	}
	if err == nil {
		err = a.profiled(run)
	}
	if flushErr := a.stdout.Flush(); err == nil {
		err = flushErr
	}
	return a.exitStatus(err)
}

func (a *app) exitStatus(err error) int {
	switch {
	case err == nil || errors.Is(err, engine.ErrQuit) || errors.Is(err, pflag.ErrHelp):
		return 0
	case errors.Is(err, syscall.EPIPE):
		return exitBrokenPipe
	case errors.Is(err, context.Canceled):
		a.errorf("FAILED: interrupted\n")
		return exitInterrupted
	case !errors.Is(err, errReported):
		a.errorf("FAILED: %v\n", err)
	}
	return exitFailed
}

func (a *app) profiled(run func(*app) error) error {
	if a.cpuProfile != "" {
		file, err := os.Create(a.cpuProfile)
		if err != nil {
			return diag.Errorf("cannot write the profile: %w", err)
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return diag.Errorf("cannot profile: %w", err)
		}
		defer pprof.StopCPUProfile()
	}
	return run(a)
}

// interruptibly runs work with a context that Ctrl-C cancels. A second Ctrl-C ends the process.
func interruptibly(work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Canceled
	}
	return err
}

func (a *app) errorf(format string, args ...any) {
	a.showStatus("")
	a.stderrLock.Lock()
	defer a.stderrLock.Unlock()
	fmt.Fprintf(a.stderr, format, args...)
}

// printf writes to standard output. A failure stays in the buffer, and is reported when that is flushed.
func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

func (a *app) version(context.Context) error {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	a.printf("minihive %s\n", version)
	return nil
}
