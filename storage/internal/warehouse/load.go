package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

func (t *txn) Load(ctx context.Context, target meta.Target, pattern string, keep bool) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	w, err := t.beginWrite(ctx, meta.WriteSpec{Target: target})
	if err != nil || t.warehouse.inMemory {
		return err
	}
	sources, err := t.filesToLoad(ctx, target.Table, pattern)
	if err != nil {
		return err
	}
	w.loads = true
	f, taken := w.only, map[string]bool{}
	staged := make([]string, len(sources))
	for i, source := range sources {
		if !keep && lake.Within(lake.Real(source.Path), lake.Real(f.path)) {
			return diag.InFile(source.Path, "is in the folder of %s already", target.Table.FullName())
		}
		name := freeName(filepath.Base(source.Path), func(name string) bool {
			return taken[name] || !f.overwrite && lake.Exists(filepath.Join(f.path, name))
		})
		taken[name] = true
		if staged[i], err = t.stageFile(f, func(string) string { return name }); err != nil {
			return err
		}
		if !keep {
			t.staged.dropped = append(t.staged.dropped, deletion{path: source.Path, loaded: true})
		}
	}
	return lake.Parallel(sources, func(i int, source meta.File) error {
		// A file that is about to lose its old name need not be copied, unless that name is only a link to it.
		if info, err := os.Lstat(source.Path); !keep && err == nil && info.Mode().IsRegular() && os.Link(source.Path, staged[i]) == nil {
			return nil
		}
		return cmp.Or(lake.Fault(copyFile(source.Path, staged[i])), ctx.Err())
	})
}

// filesToLoad lists the files that pattern names, and checks that they are in the table's format.
func (t *txn) filesToLoad(ctx context.Context, table *meta.Table, pattern string) ([]meta.File, error) {
	path, err := t.locations.Resolve(pattern)
	if err != nil {
		return nil, err
	}
	files, _, err := lake.Expand(path)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, diag.InFile(path, "holds no file to load").Hint("names that start with _ or . do not count")
	}
	_, err = t.Footers(ctx, table, files)
	return files, err
}

// freeName keeps a file's name if it can, and else numbers it as Hive does. It never returns one that readers would skip.
func freeName(name string, taken func(string) bool) string {
	if lake.Hidden(name) {
		name = "part" + strings.NewReplacer("._COPYING_", "", "_$folder$", "").Replace(name)
	}
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for copies := 1; taken(name); copies++ {
		name = fmt.Sprintf("%s_copy_%d%s", stem, copies, extension)
	}
	return name
}

func copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return cmp.Or(err, out.Close())
}
