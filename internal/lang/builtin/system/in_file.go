package system

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

func bindInFile(call fn.Call) (*fn.Scalar, error) {
	name, err := call.Constant(1)
	if err != nil {
		return nil, err
	}
	if call.Context.Files == nil {
		return nil, call.Errorf("may not read files here")
	}
	file := &lineSet{path: resolve(call.Settings(), name.Str)}
	return call.Gives(types.Boolean, fn.EachRow(file.contains))
}

// lineSet is the lines of a file. It is read when the first row comes, and shared by all workers.
type lineSet struct {
	path  string
	read  sync.Once
	lines map[string]bool
	err   error
}

func (s *lineSet) contains(r *fn.Row) {
	s.read.Do(func() { s.lines, s.err = readLines(r.Context(), r.Call, s.path) })
	if r.Check(s.err) {
		r.SetBool(s.lines[r.Text(0)])
	}
}

// resolve prefers a file from ADD FILE, as Hive does.
func resolve(settings conf.Settings, path string) string {
	for _, added := range conf.AddedFiles.Get(settings) {
		if filepath.Base(added) == filepath.Base(path) {
			return added
		}
	}
	return vfs.UnderRoot(conf.Root.Get(settings), path)
}

func readLines(ctx context.Context, call fn.Call, path string) (map[string]bool, error) {
	const bytesPerLine = 48 // that the set takes
	content, err := vfs.ReadFile(ctx, call.Context.Files, path)
	if err != nil {
		return nil, err
	}
	size := len(content) + bytesPerLine*bytes.Count(content, []byte("\n"))
	if err := call.CheckValueSize(int64(size)); err != nil {
		return nil, err
	}
	set := map[string]bool{}
	for line := range strings.Lines(strings.TrimPrefix(fn.AsText(content), "\ufeff")) {
		set[strings.TrimRight(line, "\r\n")] = true
	}
	return set, nil
}
