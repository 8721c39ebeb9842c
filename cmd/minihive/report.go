package main

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

func (a *app) warn(warning diag.Warning) {
	if a.silent {
		return
	}
	text := render.Printable(warning.Text)
	if warning.Pos.Known() {
		text = fmt.Sprintf("line %s: %s", warning.Pos, text)
	}
	a.errorf("Warning: %s\n", text)
}

// reportFailure writes an error, and under it the line at fault. One without a position gets that of its statement.
func (a *app) reportFailure(statement engine.Statement, err error) {
	pos, message := diag.Split(err)
	exact := pos.Known()
	if !exact {
		pos = statement.Pos()
	}
	report := fmt.Sprintf("FAILED: line %s: %s\n", pos, message)
	if statement.File != "" {
		report += fmt.Sprintf("  --> %s:%s\n", statement.File, pos)
	}
	if exact {
		report += excerpt(statement, pos)
	}
	a.errorf("%s", report)
}

// excerpt is the statement's line at pos, cut to fit a terminal, over a caret.
func excerpt(statement engine.Statement, pos diag.Pos) string {
	const reach = 60 // characters on each side
	lines, index, column := strings.Split(statement.Text, "\n"), pos.Line-statement.Line, pos.Column-1
	if index == 0 {
		column = pos.Column - statement.Column
	}
	if index < 0 || index >= len(lines) {
		return ""
	}
	line := []rune(strings.ReplaceAll(strings.TrimRight(lines[index], "\r"), "\t", " "))
	if column < 0 || column > len(line) {
		return ""
	}
	before, after := string(line[:column]), string(line[column:])
	if column > reach {
		before = "…" + string(line[column-reach:column])
	}
	if len(line)-column > reach {
		after = string(line[column:column+reach]) + "…"
	}
	before = render.Printable(before)
	return fmt.Sprintf("  %s%s\n  %s^\n", before, render.Printable(after), strings.Repeat(" ", uniseg.StringWidth(before)))
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
