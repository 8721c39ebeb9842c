package delta

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/lake"
)

const (
	logFolder     = "_delta_log"
	sidecarFolder = "_sidecars"
	versionDigits = 20
)

// log is the files in a table's log folder, by version.
type log struct {
	commits     map[int64]vfs.Info
	checkpoints map[int64][]vfs.Info // the parts of one that is complete
	latest      int64
}

func (t *table) listLog(ctx context.Context) (*log, error) {
	entries, err := t.env.Files.List(ctx, vfs.Join(t.root, logFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	l := &log{commits: map[int64]vfs.Info{}, checkpoints: map[int64][]vfs.Info{}, latest: -1}
	unfinished := map[string][]vfs.Info{}
	for _, entry := range entries {
		l.add(entry, unfinished)
	}
	if l.latest < 0 {
		return nil, diag.InFile(t.root, "holds no Delta table: there is no commit in %s", logFolder)
	}
	return l, nil
}

// add takes N.json, N.checkpoint.parquet, N.checkpoint.UUID.json or .parquet, and N.checkpoint.PART.PARTS.parquet.
func (l *log) add(file vfs.Info, unfinished map[string][]vfs.Info) {
	words := strings.Split(file.Name(), ".")
	version, err := strconv.ParseInt(words[0], 10, 64)
	extension := words[len(words)-1]
	switch {
	case err != nil || len(words[0]) != versionDigits || extension != "json" && extension != "parquet":
		return
	case len(words) == 2 && extension == "json":
		l.commits[version] = file
	case words[1] != "checkpoint" || file.Size == 0:
		return
	case len(words) == 5:
		group := words[0] + "." + words[3]
		unfinished[group] = append(unfinished[group], file)
		if parts, _ := strconv.Atoi(words[3]); parts != len(unfinished[group]) {
			return
		}
		l.checkpoints[version] = unfinished[group]
	default:
		l.checkpoints[version] = []vfs.Info{file}
	}
	l.latest = max(l.latest, version)
}

// replay brings the table to the version that a request names.
func (t *table) replay(ctx context.Context, request lake.Request) error {
	l, err := t.listLog(ctx)
	if err != nil {
		return err
	}
	version, err := t.chooseVersion(ctx, l, request)
	if err != nil {
		return err
	}
	var commits []vfs.Info
	start := version
	for ; start >= 0 && l.checkpoints[start] == nil; start-- {
		commit, found := l.commits[start]
		if !found {
			return diag.InFile(t.root, "version %d of the Delta table cannot be read, since its log lacks commit %d", version, start)
		}
		commits = append(commits, commit)
	}
	slices.Reverse(commits)
	if err := t.applyCheckpoint(ctx, l.checkpoints[start]); err != nil {
		return err
	}
	changes, err := resource.Map(ctx, resource.IO, commits, t.readActions)
	for _, actions := range changes {
		t.apply(actions)
	}
	return err
}

// applyCheckpoint reads the parts of a checkpoint, and the sidecar files that they name.
func (t *table) applyCheckpoint(ctx context.Context, parts []vfs.Info) error {
	lists, err := resource.Map(ctx, resource.IO, parts, t.readActions)
	if err != nil {
		return err
	}
	actions := slices.Concat(lists...)
	var sidecars []string
	for i, a := range actions {
		actions[i].Remove = nil
		if a.Sidecar == nil {
			continue
		}
		path, err := t.resolve(vfs.Join(t.root, logFolder+"/"+sidecarFolder), a.Sidecar.Path)
		if err != nil {
			return err
		}
		sidecars = append(sidecars, path)
	}
	t.apply(actions)
	lists, err = resource.Map(ctx, resource.IO, sidecars, t.readParquetActions)
	t.apply(slices.Concat(lists...))
	return err
}

func (t *table) chooseVersion(ctx context.Context, l *log, request lake.Request) (int64, error) {
	switch {
	case request.Version != "":
		version, err := strconv.ParseInt(request.Version, 10, 64)
		if err != nil || version < 0 || version > l.latest {
			return 0, diag.InFile(t.root, "the Delta table has no version %s; its latest is %d", request.Version, l.latest)
		}
		return version, nil
	case !request.Time.IsZero():
		return t.versionAt(ctx, l, request.Time)
	default:
		return l.latest, nil
	}
}

// versionAt goes back from the latest commit. A commit's time is that of its file, unless the table keeps times in its commits.
func (t *table) versionAt(ctx context.Context, l *log, moment time.Time) (int64, error) {
	mayStateTime := true
	for _, version := range slices.Backward(slices.Sorted(maps.Keys(l.commits))) {
		commit := l.commits[version]
		millis := time.Unix(0, commit.ModTime).UnixMilli()
		if mayStateTime {
			actions, err := t.readActions(ctx, commit)
			if err != nil {
				return 0, err
			}
			mayStateTime = len(actions) > 0 && actions[0].CommitInfo != nil && actions[0].CommitInfo.InCommitTimestamp != 0
			if mayStateTime {
				millis = actions[0].CommitInfo.InCommitTimestamp
			}
		}
		if millis <= moment.UnixMilli() {
			return version, nil
		}
	}
	return 0, diag.InFile(t.root, "the Delta table has no version from %s or earlier", moment.Format(time.DateTime))
}
