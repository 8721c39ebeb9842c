package op

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
)

// Script pipes rows through one run of a shell command, in their order. They are spooled first, so that the
// command's input and output can flow while no other pipeline runs.
func Script(rt *pipeline.Runtime, input pipeline.Stream, desc *ir.Script, columns []types.Type, added []string) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		spool := NewSpool(rt, input)
		chunks, err := spool.fill()
		if err != nil {
			return err
		}
		defer spool.rows.Release()
		ctx, stop := context.WithCancel(rt.Context)
		defer stop()
		command, complaints := shell(ctx, desc.Command), &tail{}
		command.Stderr, command.WaitDelay = complaints, time.Second
		if len(added) > 0 {
			defer func() { _ = os.RemoveAll(command.Dir) }()
			if err := workAmong(command, added); err != nil {
				return diag.Errorf("cannot give the added files to the TRANSFORM script: %w", err)
			}
		}
		stdin, stdout, err := start(command)
		if err != nil {
			return diag.Errorf("cannot start the TRANSFORM script %q: %w", desc.Command, err)
		}
		// A child of the shell may outlive it and hold the pipe open.
		defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
		var feeding errgroup.Group
		feeding.Go(func() error { return feed(stdin, delimited.New(desc.In), chunks) })
		if err = collect(rt, resource.WaitingReader(rt.Context, stdout), desc, columns, emit); err != nil {
			stop()
		}
		exit, feedErr := command.Wait(), feeding.Wait()
		switch {
		case rt.Context.Err() != nil:
			return rt.Context.Err()
		case err != nil:
			return err
		case exit != nil:
			return diag.Errorf("the TRANSFORM script %q failed with %w", desc.Command, exit).Hint("%s", complaints.advice())
		default:
			return feedErr
		}
	}
}

func shell(ctx context.Context, line string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.CommandContext(ctx, "cmd", "/C", line)
	}
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// workAmong runs a command as Hive does after ADD FILE: in a folder of those files, which is also on its PATH.
func workAmong(command *exec.Cmd, files []string) (err error) {
	if command.Dir, err = os.MkdirTemp("", "minihive-script-"); err != nil {
		return err
	}
	command.Env = append(command.Environ(), "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+command.Dir)
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(command.Dir, filepath.Base(file)), content, 0o700); err != nil {
			return err
		}
	}
	return nil
}

func start(command *exec.Cmd) (stdin io.WriteCloser, stdout io.ReadCloser, err error) {
	if stdin, err = command.StdinPipe(); err != nil {
		return nil, nil, err
	}
	if stdout, err = command.StdoutPipe(); err != nil {
		return nil, nil, err
	}
	return stdin, stdout, command.Start()
}

// feed writes rows to a script. One that stops reading early, as head does, is judged by its exit status alone.
func feed(stdin io.WriteCloser, format *delimited.Format, chunks []spill.Chunk) (err error) {
	defer diag.Recover(&err)
	defer func() { _ = stdin.Close() }()
	var reader spill.Reader
	var text []byte
	for _, chunk := range chunks {
		batch, err := reader.Read(chunk)
		if err != nil {
			return err
		}
		text = text[:0]
		for row := range batch.Len {
			text = append(format.AppendRow(text, batch.Cols, row), '\n')
		}
		if n, _ := stdin.Write(text); n < len(text) {
			break
		}
	}
	return nil
}

func collect(rt *pipeline.Runtime, stdout io.Reader, desc *ir.Script, columns []types.Type, emit pipeline.Emit) error {
	properties := map[string]string{"serialization.last.column.takes.rest": strconv.FormatBool(desc.RestInLast)}
	maps.Copy(properties, desc.Out)
	format, batch, lines := delimited.New(properties), vec.NewBatch(columns), bufio.NewScanner(stdout)
	lines.Buffer(nil, math.MaxInt32)
	for more := true; more; batch.Reset(0) {
		for more = lines.Scan(); more; more = lines.Scan() {
			if format.AppendLine(batch, lines.Bytes()); batch.Len == rt.BatchRows {
				break
			}
		}
		if batch.Len > 0 {
			if err := emit(0, batch); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}

// tail keeps the end of what a script writes to its standard error.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const most = 2000
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-most):]
	return len(p), nil
}

func (t *tail) advice() string {
	if text := bytes.TrimSpace(t.text); len(text) > 0 {
		return "it wrote: " + string(text)
	}
	return "it wrote nothing to its standard error"
}
