package engine

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/engine/dfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// FileShell runs Hadoop's file commands under the session's settings.
func (s *Session) FileShell(out io.Writer) *dfs.Shell {
	return &dfs.Shell{Files: s.Warehouse.FileSystem(s.Settings), Out: out, Root: conf.Root.Get(s.Settings)}
}

// runDFS runs a dfs statement, whose rows are the lines that the command prints.
func (s *Session) runDFS(ctx context.Context, statement Statement) (*Result, error) {
	_, text := firstWord(statement.Text)
	args, err := dfs.Words(text)
	if err != nil {
		return nil, err
	}
	var out boundedText
	if err := s.FileShell(&out).Run(ctx, args); err != nil {
		return nil, err
	}
	if out.text.Len() == 0 {
		return &Result{Rows: meta.NoRows()}, nil
	}
	lines := strings.Split(strings.TrimSuffix(out.text.String(), "\n"), "\n")
	return &Result{Rows: meta.TextRows("DFS Output", lines)}, nil
}

type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	const limit = 64 << 20
	if b.text.Len()+len(p) > limit {
		return 0, errors.New("a dfs statement prints at most 64 MB; use -get")
	}
	return b.text.Write(p)
}
