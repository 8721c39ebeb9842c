package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"syscall"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/meta"
)

// printf writes to standard output. A failure stays in the buffer, and is reported when that is flushed.
func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

// printLine writes a line in which no name or value can drive the terminal.
func (a *app) printLine(format string, args ...any) {
	a.printf("%s\n", render.Printable(fmt.Sprintf(format, args...)))
}

func (a *app) flush() error {
	err := a.stdout.Flush()
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return err
	}
	return diag.Errorf("cannot write the output: %w", err)
}

// printResult writes a statement's result as the command line and the session ask, and closes it.
func (a *app) printResult(result *engine.Result, settings conf.Settings) (rows int, err error) {
	if b, isBeeline := a.client.(*beeline); isBeeline {
		return drainTo(b.writer(result.Columns(), settings), result)
	}
	format := a.format
	if format == render.CSV && !conf.GuardCSV.Get(settings) {
		format = render.UnguardedCSV
	}
	return a.print(result, format, conf.PrintHeader.Get(settings))
}

// print writes a result in a given format, and closes it.
func (a *app) print(result *engine.Result, format string, header bool) (rows int, err error) {
	if isPlan(result) { // it is text, JSON or HTML already
		format, header = render.Hive, false
	}
	return drainTo(render.New(format, a.stdout, result.Columns(), header), result)
}

func drainTo(writer render.Writer, result *engine.Result) (rows int, err error) {
	if len(result.Columns()) == 0 {
		return 0, result.Drain(nil)
	}
	err = result.Drain(func(batch *vec.Batch) error {
		rows += batch.Len
		return writer.Write(batch)
	})
	if err != nil {
		return rows, err
	}
	return rows, writer.Finish()
}

func isPlan(result *engine.Result) bool { return result.Plan != nil && result.Plan.Explain != nil }

// printRows writes rows of the command's own, with a header.
func (a *app) printRows(format string, columns []types.Field, rows [][]types.Value) error {
	_, err := a.print(&engine.Result{Rows: meta.ListRows(columns, rows)}, format, true)
	return err
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
