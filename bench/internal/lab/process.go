package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

const (
	shutdownTime   = 2 * time.Second // from the interrupt to the kill
	longestMessage = 600             // characters of a failed command's standard error
)

var errTimeout = errors.New("past the time limit")

// Process is a command that has ended.
type Process struct {
	Output    string
	Wall, CPU time.Duration
	Memory    float64 // peak resident bytes; 0 where the system does not tell
}

// Output runs a command, for as long as it takes, and returns what it printed.
func Output(ctx context.Context, command ...string) (string, error) {
	process, err := execute(ctx, command)
	return process.Output, err
}

// Exec runs a command under the time limit. If it fails, the error is what it wrote to standard error.
func (l *Lab) Exec(ctx context.Context, command ...string) (Process, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, l.Timeout, fmt.Errorf("%w of %s", errTimeout, l.Timeout))
	defer cancel()
	return execute(ctx, command)
}

func execute(ctx context.Context, command []string) (Process, error) {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets it remove its spill files
	cmd.WaitDelay = shutdownTime

	start := time.Now()
	err := cmd.Run()
	process := Process{Wall: time.Since(start), Output: stdout.String()}
	if state := cmd.ProcessState; state != nil {
		process.CPU = state.UserTime() + state.SystemTime()
		process.Memory = peakMemory(state)
	}
	switch {
	case ctx.Err() != nil:
		return process, context.Cause(ctx)
	case err != nil && stderr.Len() > 0:
		return process, fmt.Errorf("%.*s", longestMessage, strings.TrimSpace(stderr.String()))
	}
	return process, err
}
