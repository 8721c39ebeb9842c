package layout

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
)

// Foreign is a table whose format keeps its own record of which files are live. Reading all its files would give
// wrong rows, and adding or deleting any would damage it. Its folder's layout gives it away, whatever the DDL says.
type Foreign struct {
	Kind string // with its article, such as "an Iceberg"
	Root string
	// Readable is set if its files are its rows all the same.
	Readable bool
}

const (
	deltaLake = "a Delta Lake"
	hudi      = "a Hudi"
	iceberg   = "an Iceberg"
	paimon    = "a Paimon"
	acid      = "a transactional (ACID)"
	streaming = "a Spark streaming"
	// Warehouse is the kind of a folder that holds a warehouse of minihive's.
	Warehouse = "a warehouse"
)

// MetadataFolder is where a warehouse keeps its catalog, locks, journal and statistics.
const MetadataFolder = ".minihive"

// logFolders are the names that give a table away to any path below it.
var logFolders = []struct{ name, kind string }{{"_delta_log", deltaLake}, {".hoodie", hudi}}

func (f *Foreign) unreadable(path string) error {
	const advice = "its files alone would give wrong rows, so export it as plain Parquet"
	waysToRead := map[string]string{
		acid:      "query that whole folder",
		iceberg:   "read it as iceberg.`" + f.Root + "`, or declare it STORED BY ICEBERG",
		deltaLake: "read it as delta.`" + f.Root + "`, or declare it STORED BY 'io.delta.hive.DeltaStorageHandler'",
	}
	if way, canBeRead := waysToRead[f.Kind]; canBeRead {
		return diag.InFile(path, "belongs to %s table at %s, whose files alone would give wrong rows", f.Kind, f.Root).Hint("%s", way)
	}
	if path == f.Root {
		return diag.InFile(path, "holds %s table, which minihive cannot read", f.Kind).Hint(advice)
	}
	return diag.InFile(path, "is part of %s table at %s, which minihive cannot read", f.Kind, f.Root).Hint(advice)
}

// Unwritable is the error for a statement that would change path.
func (f *Foreign) Unwritable(path string) *diag.Error {
	return diag.Errorf("refusing to change %s: that would damage %s table at %s, which keeps its own record of its files", path, f.Kind, f.Root).
		Hint("change it with the engine that wrote it")
}

// foreignAmong judges a folder by its entries.
func (l *Lister) foreignAmong(ctx context.Context, folder string, entries []vfs.Info) (*Foreign, error) {
	var names []string
	for _, entry := range entries {
		if entry.Kind == vfs.Folder {
			names = append(names, entry.Name())
		}
	}
	for _, log := range logFolders {
		if slices.Contains(names, log.name) {
			return &Foreign{Kind: log.kind, Root: folder}, nil
		}
	}
	if slices.Contains(names, "metadata") {
		if foreign, err := l.icebergAt(ctx, folder); foreign != nil || err != nil {
			return foreign, err
		}
	}
	switch {
	case slices.ContainsFunc(names, isACIDFolder):
		return &Foreign{Kind: acid, Root: folder}, nil
	case slices.Contains(names, "snapshot") && slices.Contains(names, "manifest") && slices.Contains(names, "schema"):
		return &Foreign{Kind: paimon, Root: folder}, nil
	case slices.Contains(names, MetadataFolder):
		return &Foreign{Kind: Warehouse, Root: folder, Readable: true}, nil
	case slices.Contains(names, "_spark_metadata"):
		return &Foreign{Kind: streaming, Root: folder, Readable: true}, nil
	default:
		return nil, nil
	}
}

// isACIDFolder reports whether name is a prefix and then a write id, which Hive pads to seven digits.
func isACIDFolder(name string) bool {
	const idDigits = 7
	for _, prefix := range []string{"base_", "delta_", "delete_delta_"} {
		rest, found := strings.CutPrefix(name, prefix)
		id, _, _ := strings.Cut(rest, "_")
		if found && len(id) == idDigits && strings.Trim(id, "0123456789") == "" {
			return true
		}
	}
	return false
}

func (l *Lister) icebergAt(ctx context.Context, folder string) (*Foreign, error) {
	entries, err := l.files.List(ctx, vfs.Join(folder, "metadata"))
	if err != nil {
		return nil, unlessAbsent(err)
	}
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".gz"), ".metadata.json") {
			return &Foreign{Kind: iceberg, Root: folder}, nil
		}
	}
	return nil, nil
}

// unlessAbsent drops the errors that say no more than that a marker is not to be found. A user may well have
// no right to look at the folders above a table.
func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

func (l *Lister) refuseIfInForeign(ctx context.Context, path string) error {
	foreign, err := l.foreignAround(ctx, path)
	if foreign != nil {
		return foreign.unreadable(path)
	}
	return err
}

// foreignAround looks for a table in the folders above path, with its links resolved.
func (l *Lister) foreignAround(ctx context.Context, path string) (*Foreign, error) {
	resolved, err := l.resolver.Resolve(ctx, path)
	if err != nil {
		return nil, err
	}
	l.probeAllAbove(ctx, resolved)
	for below := range vfs.Upward(resolved) {
		folder := vfs.Dir(below)
		if folder == below {
			break
		}
		if isACIDFolder(vfs.Base(below)) {
			return &Foreign{Kind: acid, Root: folder}, nil
		}
		if foreign, err := l.markedAbove(ctx, folder, vfs.Base(below)); foreign != nil || err != nil {
			return foreign, err
		}
	}
	return nil, nil
}

// probeAllAbove asks about the folders above a remote path side by side. markedAbove remembers the answers.
func (l *Lister) probeAllAbove(ctx context.Context, path string) {
	if vfs.Scheme(path) == "" {
		return
	}
	paths := slices.Collect(vfs.Upward(path))
	_ = resource.ForEach(ctx, resource.IO, len(paths)-1, func(ctx context.Context, _, i int) error {
		_, err := l.markedAbove(ctx, paths[i+1], vfs.Base(paths[i]))
		return err
	})
}

// markedAbove asks whether a folder is the root of a table that owns its entry of that name. It asks once for each folder.
func (l *Lister) markedAbove(ctx context.Context, folder, name string) (*Foreign, error) {
	type question struct {
		folder  string
		iceberg bool // an Iceberg table owns only these two folders
	}
	asked := question{folder, name == "data" || name == "metadata"}
	answer, found := l.logs.Load(asked)
	if !found {
		answer, _ = l.logs.LoadOrStore(asked, sync.OnceValues(func() (*Foreign, error) {
			return l.probe(context.WithoutCancel(ctx), folder, asked.iceberg)
		}))
	}
	return answer.(func() (*Foreign, error))()
}

func (l *Lister) probe(ctx context.Context, folder string, mayBeIceberg bool) (*Foreign, error) {
	var logs []string
	for _, log := range logFolders {
		logs = append(logs, vfs.Join(folder, log.name))
	}
	found, err := vfs.Each(ctx, logs, func(ctx context.Context, path string) (bool, error) {
		info, err := l.files.Stat(ctx, path)
		return err == nil && info.Kind == vfs.Folder, unlessAbsent(err)
	})
	if err != nil {
		return nil, err
	}
	if i := slices.Index(found, true); i >= 0 {
		return &Foreign{Kind: logFolders[i].kind, Root: folder}, nil
	}
	if mayBeIceberg {
		return l.icebergAt(ctx, folder)
	}
	return nil, nil
}

// sampledPartitions is how many key=value folders on each level are looked into before a table gets new files.
const sampledPartitions = 2

// ForeignAt returns the table that new files in a folder would damage, if any. The folder need not exist.
func (l *Lister) ForeignAt(ctx context.Context, folder string) (*Foreign, error) {
	foreign, err := l.findForeign(ctx, folder, func(subfolders []vfs.Info) []vfs.Info {
		// A partitioned ACID table shows only in its partitions.
		partitions := slices.DeleteFunc(subfolders, func(entry vfs.Info) bool { return !strings.Contains(entry.Name(), "=") })
		return partitions[:min(len(partitions), sampledPartitions)]
	})
	if foreign != nil && foreign.Kind == Warehouse {
		return nil, nil
	}
	return foreign, err
}

// ForeignUnder returns the table, or the Warehouse, that deleting or moving a file or folder would damage, if any.
func (l *Lister) ForeignUnder(ctx context.Context, path string) (*Foreign, error) {
	return l.findForeign(ctx, path, func(subfolders []vfs.Info) []vfs.Info {
		return slices.DeleteFunc(subfolders, func(entry vfs.Info) bool { return entry.LinkTarget != "" })
	})
}

// findForeign looks above path, and then level by level in the subfolders that choose picks.
func (l *Lister) findForeign(ctx context.Context, path string, choose func([]vfs.Info) []vfs.Info) (*Foreign, error) {
	if foreign, err := l.foreignAround(ctx, path); foreign != nil || err != nil {
		return foreign, err
	}
	type finding struct {
		foreign    *Foreign
		subfolders []vfs.Info
	}
	inspect := func(ctx context.Context, folder vfs.Info) (finding, error) {
		entries, err := l.files.List(ctx, folder.Path)
		if errors.Is(err, fs.ErrNotExist) {
			return finding{}, nil
		}
		if err != nil {
			return finding{}, err
		}
		foreign, err := l.foreignAmong(ctx, folder.Path, entries)
		subfolders := slices.DeleteFunc(entries, func(entry vfs.Info) bool {
			return entry.Kind != vfs.Folder || strings.HasPrefix(entry.Name(), ".") // such as the staging folders of jobs
		})
		return finding{foreign, choose(subfolders)}, err
	}
	level := []vfs.Info{{Path: path}}
	for len(level) > 0 {
		findings, err := resource.Map(ctx, resource.IO, level, inspect)
		if err != nil {
			return nil, err
		}
		level = nil
		for _, found := range findings {
			if found.foreign != nil {
				return found.foreign, nil
			}
			level = append(level, found.subfolders...)
		}
	}
	return nil, nil
}
