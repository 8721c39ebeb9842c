package op

import (
	"bufio"
	"bytes"
	"context"
	"errors"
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
		defer spool.rows.Release()
		chunks, err := spool.fill()
		if err != nil {
			return err
		}
		s := &script{rt: rt, desc: desc, columns: columns, added: added}
		return s.run(chunks, emit)
	}
}

type script struct {
	rt      *pipeline.Runtime
	desc    *ir.Script
	columns []types.Type // of its output
	added   []string     // by ADD FILE
}

func (s *script) run(input []spill.Chunk, emit pipeline.Emit) error {
	ctx, stop := context.WithCancel(s.rt.Context)
	defer stop()
	complaints := &tail{}
	command := shell(ctx, s.desc.Command)
	command.Stderr = complaints
	command.WaitDelay = pipeGrace
	if len(s.added) > 0 {
		defer func() { _ = os.RemoveAll(command.Dir) }()
		if err := workAmong(command, s.added); err != nil {
			return diag.Errorf("cannot give the added files to the TRANSFORM script: %w", err)
		}
	}
	stdin, stdout, err := start(command)
	if err != nil {
		return diag.Errorf("cannot start the TRANSFORM script %q: %w", s.desc.Command, err)
	}
	// A child of the shell may outlive it and hold the pipe open.
	stopWatching := context.AfterFunc(ctx, func() { _ = stdout.Close() })
	defer stopWatching()

	var feeding errgroup.Group
	feeding.Go(func() error { return feed(stdin, delimited.New(s.desc.In), input) })
	readErr := s.collect(resource.WaitingReader(s.rt.Context, stdout), emit)
	if readErr != nil {
		stop()
	}
	exitErr := resource.Wait(s.rt.Context, func(context.Context) error { return command.Wait() })
	feedErr := feeding.Wait()
	switch {
	case s.rt.Context.Err() != nil:
		return s.rt.Context.Err()
	case readErr != nil:
		return readErr
	case exitErr != nil:
		return diag.Errorf("the TRANSFORM script %q failed with %w", s.desc.Command, exitErr).Hint("%s", complaints.advice())
	default:
		return feedErr
	}
}

// pipeGrace is how long a script's children may keep its pipes open after it has ended.
const pipeGrace = 500 * time.Millisecond

func shell(ctx context.Context, line string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.CommandContext(ctx, "cmd", "/C", line)
	}
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// workAmong runs a command as Hive does after ADD FILE: in a folder of those files, which is also on its PATH.
func workAmong(command *exec.Cmd, files []string) error {
	dir, err := os.MkdirTemp("", "minihive-script-")
	if err != nil {
		return err
	}
	command.Dir = dir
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

func start(command *exec.Cmd) (io.WriteCloser, io.ReadCloser, error) {
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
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
	var rows []int32
	writer := format.NewWriter()
	for _, chunk := range chunks {
		batch, err := reader.Read(chunk)
		if err != nil {
			return err
		}
		rows = vec.Sequence(rows, 0, batch.Len)
		losses := make([]delimited.Loss, len(batch.Cols)) // as in Hive, the script gets what it gets
		text = writer.AppendRows(text[:0], batch.Cols, rows, losses)
		written, _ := stdin.Write(text)
		if written < len(text) {
			break
		}
	}
	return nil
}

// collect emits the rows that the script writes.
func (s *script) collect(stdout io.Reader, emit pipeline.Emit) error {
	properties := map[string]string{"serialization.last.column.takes.rest": strconv.FormatBool(s.desc.RestInLast)}
	maps.Copy(properties, s.desc.Out)
	batch := vec.NewBatch(s.columns)
	reader := delimited.New(properties).NewReader(len(batch.Cols))
	var pending delimited.Lines
	flush := func() error {
		reader.ReadAll(batch, pending)
		defer pending.Reset()
		return emit(0, batch)
	}
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, min(s.rt.MaxIndivisible(), math.MaxInt32))
	for lines.Scan() {
		pending.Add(lines.Bytes())
		if len(pending.Spans) < s.rt.BatchRows && len(pending.Text) < s.rt.BatchBytes() {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return s.rt.TooLarge("one line from the TRANSFORM script")
	}
	if lines.Err() != nil || len(pending.Spans) == 0 {
		return lines.Err()
	}
	return flush()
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
