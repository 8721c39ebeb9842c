//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// endless is a query that would run for hours.
const endless = "WITH n AS (SELECT posexplode(split(space(99999), ' ')) AS (i, s)) " +
	"SELECT count(*) FROM n a, n b, n c WHERE a.i + b.i + c.i < 0;"

func process(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1", "TERM=xterm", "MINIHIVE_HISTORY=history")
	return cmd
}

// terminal is the user's side of a shell.
type terminal struct {
	t      *testing.T
	file   *os.File
	output chan string
	unread string
}

func startShell(t *testing.T) (*terminal, *exec.Cmd) {
	cmd := process(t)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	term := &terminal{t: t, file: file, output: make(chan string, 1<<16)}
	go func() {
		defer close(term.output)
		buffer := make([]byte, 4096)
		for {
			n, err := file.Read(buffer)
			if err != nil {
				return
			}
			term.output <- string(buffer[:n])
		}
	}()
	term.send("", "default> ")
	return term, cmd
}

// send types keys, and waits for each of the texts in turn.
func (term *terminal) send(keys string, texts ...string) {
	term.t.Helper()
	if _, err := term.file.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
	for _, text := range texts {
		for !strings.Contains(term.unread, text) {
			select {
			case more := <-term.output:
				term.unread += more
				if more != "" {
					continue
				}
			case <-time.After(30 * time.Second):
			}
			term.t.Fatalf("after %q there is no %q in %q", keys, text, term.unread)
		}
		_, term.unread, _ = strings.Cut(term.unread, text)
	}
}

func TestShell(t *testing.T) {
	inFolder(t)
	const prompt = "\ndefault> "
	term, cmd := startShell(t)
	term.send("CREATE TABLE orchard (variety STRING); INSERT INTO orchard VALUES ('鸭梨;'), ('comice');\r",
		"OK in", "OK in", prompt)
	term.send("SELE\t varie\t\r", "SELECT variety", "\n      -> ")
	term.send("FROM orch\t ORDER BY 1;\r", "│ comice  │\r\n│ 鸭梨;   │", "2 rows in", prompt)
	term.send("SELECT nope;\r", "FAILED: line 1:8", prompt)
	term.send("SELECT 'dropped\r", "\n      -> ")
	term.send("too", "too")
	term.send("\x03", prompt)
	term.send(endless+"\r", " s  working")
	term.send("\x03", "Interrupted.", prompt)
	term.send("\x04")
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}

	term, cmd = startShell(t)
	term.send("\x1b[A\x1b[A\x1b[A\r", "SELECT variety FROM orchard ORDER BY 1;", "2 rows in", prompt)
	term.send("quit\r")
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
}
