package main

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/rivo/uniseg"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

const eraseLine = "\r\x1b[K"

// messages is standard error. It spells out control characters, so that no name or value can drive the terminal.
type messages struct {
	out io.Writer

	mutex       sync.Mutex // workers warn too
	statusShown bool
}

// printf writes a message and ends its line. Any further lines are indented, so that none can pass for another message.
func (m *messages) printf(format string, args ...any) {
	var lines []string
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		lines = append(lines, render.Printable(line))
	}
	m.showStatus("")
	m.mutex.Lock()
	defer m.mutex.Unlock()
	fmt.Fprintln(m.out, strings.Join(lines, "\n  "))
}

// showStatus replaces the line of status, which the next message erases.
func (m *messages) showStatus(text string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.statusShown || text != "" {
		fmt.Fprint(m.out, eraseLine+render.Printable(text))
	}
	m.statusShown = text != ""
}

func (a *app) failf(format string, args ...any) {
	if a.isBeeline() {
		a.stderr.printf("Error: FAILED: "+format, args...)
	} else {
		a.stderr.printf("FAILED: "+format, args...)
	}
}

func (a *app) warn(warning diag.Warning) {
	if a.silent {
		return
	}
	oneLine := render.Printable(warning.Text)
	if warning.Pos.Known() {
		a.stderr.printf("Warning: line %s: %s", warning.Pos, oneLine)
	} else {
		a.stderr.printf("Warning: %s", oneLine)
	}
}

// reportFailure writes an error, and under it the line at fault. One without a position gets that of its statement.
func (a *app) reportFailure(statement engine.Statement, err error) {
	pos, message := diag.Split(err)
	var quoted []string
	if pos.Known() {
		quoted = excerpt(statement, pos)
	} else {
		pos = statement.Pos()
	}
	lines := []string{message}
	if statement.File != "" {
		lines = append(lines, fmt.Sprintf("--> %s:%s", statement.File, pos))
	}
	a.failf("line %s: %s", pos, strings.Join(append(lines, quoted...), "\n"))
}

// excerpt is the statement's line at pos, cut to fit a terminal, and a line with a caret under pos.
func excerpt(statement engine.Statement, pos diag.Pos) []string {
	const reach = 60 // characters on each side
	before, after, ok := cutAt(statement, pos)
	if !ok {
		return nil
	}
	if len(before) > reach {
		before = append([]rune("…"), before[len(before)-reach:]...)
	}
	if len(after) > reach {
		after = append(after[:reach], '…')
	}
	indent := uniseg.StringWidth(render.Printable(string(before)))
	return []string{string(before) + string(after), strings.Repeat(" ", indent) + "^"}
}

// cutAt returns the statement's line at pos, in two parts. It fails if pos lies outside the statement.
func cutAt(statement engine.Statement, pos diag.Pos) (before, after []rune, ok bool) {
	lines := strings.Split(statement.Text, "\n")
	index := pos.Line - statement.Line
	if index < 0 || index >= len(lines) {
		return nil, nil, false
	}
	line := []rune(strings.ReplaceAll(strings.TrimRight(lines[index], "\r"), "\t", " "))
	column := pos.Column - 1
	if index == 0 {
		column -= statement.Column - 1 // the statement may start in the middle of a line
	}
	if column < 0 || column > len(line) {
		return nil, nil, false
	}
	return line[:column], line[column:], true
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
