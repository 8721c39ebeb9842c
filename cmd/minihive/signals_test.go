//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
)

const temporaryTable = "CREATE TEMPORARY TABLE scratch AS SELECT 1 AS a;"

// inEmptyTemporaryFolder moves the test to a new folder, and returns another that the command takes for temporary files.
func inEmptyTemporaryFolder(t *testing.T) string {
	inFolder(t)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	return temporary
}

// startUntilFirstLine starts a process, and waits for its first line of output.
func startUntilFirstLine(t *testing.T, cmd *exec.Cmd) (stdout io.Closer, stderr *strings.Builder) {
	t.Helper()
	stderr = &strings.Builder{}
	cmd.Stderr = stderr
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(pipe).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return pipe, stderr
}

func send(t *testing.T, cmd *exec.Cmd, sig os.Signal) {
	t.Helper()
	if err := cmd.Process.Signal(sig); err != nil {
		t.Fatal(err)
	}
}

func expectStatus(t *testing.T, cmd *exec.Cmd, want int) {
	t.Helper()
	_ = cmd.Wait() // its error only repeats the status
	if cmd.ProcessState.ExitCode() != want {
		t.Errorf("got %s, want status %d", cmd.ProcessState, want)
	}
}

// terminationSignals leaves out SIGHUP if the tests run under nohup, since the command would inherit that.
func terminationSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{syscall.SIGTERM}
	}
	return []os.Signal{syscall.SIGTERM, syscall.SIGHUP}
}

func TestSignalsEndAScriptAndCleanUp(t *testing.T) {
	temporary := inEmptyTemporaryFolder(t)
	for _, sig := range append(terminationSignals(), os.Interrupt) {
		cmd := process(t, "-e", temporaryTable+"SELECT 'started';"+endless)
		_, stderr := startUntilFirstLine(t, cmd)
		send(t, cmd, sig)
		expectStatus(t, cmd, exitInterrupted)
		if stderr.String() != "FAILED: interrupted\n" {
			t.Errorf("%s: %q", sig, stderr)
		}
		expectEmpty(t, temporary)
	}
}

func TestSignalsEndAnIdleShellAndCleanUp(t *testing.T) {
	temporary := inEmptyTemporaryFolder(t)
	for _, sig := range terminationSignals() {
		term, cmd := startShell(t)
		term.send(temporaryTable+"\r", "OK in", "default> ")
		send(t, cmd, sig)
		expectStatus(t, cmd, exitInterrupted)
		expectEmpty(t, temporary)
	}
}

func TestAScriptUnderNohupOutlivesSIGHUP(t *testing.T) {
	inFolder(t)
	const slow = "SELECT TRANSFORM (a) USING 'sleep 0.3' AS (b) FROM (SELECT 1 AS a) t"
	cmd := process(t, "-e", "SELECT 'started';"+slow)
	cmd.Args = append([]string{"sh", "-c", `trap '' HUP; exec "$@"`, "sh"}, cmd.Args...)
	cmd.Path = "/bin/sh"
	startUntilFirstLine(t, cmd)
	send(t, cmd, syscall.SIGHUP)
	expectStatus(t, cmd, 0)
}

func TestAClosedPipeEndsAScriptQuietly(t *testing.T) {
	inFolder(t)
	cmd := process(t, "-e", "SELECT explode(split(space(999999), ' '))")
	stdout, stderr := startUntilFirstLine(t, cmd)
	if err := stdout.Close(); err != nil {
		t.Fatal(err)
	}
	expectStatus(t, cmd, exitBrokenPipe)
	if stderr.Len() > 0 {
		t.Errorf("it printed %q", stderr)
	}
}
