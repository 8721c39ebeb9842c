package iceberg

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

const metadataFolder = "metadata"

func isMetadataFile(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".metadata.json")
}

// findMetadata returns the metadata file that a request names, or else the table's newest.
func findMetadata(ctx context.Context, env *lake.Env, request lake.Request) (string, error) {
	path, err := env.Resolve(cmp.Or(request.MetadataLocation, request.Location))
	if err != nil || request.MetadataLocation != "" || isMetadataFile(path) {
		return path, err
	}
	entries, err := env.Files.List(ctx, vfs.Join(path, metadataFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	byVersion := map[int][]string{}
	newest := -1
	for _, entry := range entries {
		if version, ok := versionOf(entry.Name()); ok {
			byVersion[version] = append(byVersion[version], entry.Path)
			newest = max(newest, version)
		}
	}
	if newest < 0 {
		return "", diag.InFile(path, "holds no Iceberg table: there is no numbered metadata/*.metadata.json")
	}
	// A commit that lost a race leaves a twin of the newest. A table that was dropped and made again leaves one of the first.
	for _, twins := range [][]string{byVersion[newest], byVersion[0]} {
		if len(twins) > 1 {
			return "", diag.InFile(path, "only Iceberg's catalog knows whether %s or %s counts", vfs.Base(twins[0]), vfs.Base(twins[1])).
				Hint("name the current metadata file in the table property %s", meta.MetadataLocationKey)
		}
	}
	return byVersion[newest][0], nil
}

// versionOf reads a name such as v3.metadata.json or 00003-uuid.metadata.json.
func versionOf(name string) (version int, ok bool) {
	if !isMetadataFile(name) {
		return 0, false
	}
	name = strings.TrimPrefix(name, "v")
	version, err := strconv.Atoi(name[:strings.IndexAny(name, "-.")])
	return version, err == nil
}

// relocation finds the files of a table that may have been moved, since Iceberg records absolute paths.
type relocation struct {
	env          *lake.Env
	recordedRoot string
	root         string
}

func newRelocation(env *lake.Env, request lake.Request, metadataPath string, m *metadata) (r relocation, err error) {
	r = relocation{env: env, recordedRoot: withoutScheme(strings.TrimRight(m.Location, "/"))}
	folder := vfs.Dir(metadataPath)
	switch {
	case vfs.Base(folder) == metadataFolder && m.Properties["write.metadata.path"] == "":
		r.root = vfs.Dir(folder)
	case request.MetadataLocation != "" && withoutScheme(request.Location) != r.recordedRoot || isMetadataFile(request.Location):
		r.root, err = env.Resolve(m.Location) // the metadata lies apart, and says nothing of a move
	default:
		r.root, err = env.Resolve(request.Location)
	}
	return r, err
}

// withoutScheme makes file:/a, file:///a and /a alike, and s3://b/a and s3a://b/a.
func withoutScheme(location string) string {
	scheme := vfs.Scheme(location)
	if scheme == "" {
		return location
	}
	return "/" + strings.TrimLeft(location[len(scheme)+len(":"):], "/")
}

// resolve returns where a file is now.
func (r relocation) resolve(recorded string) (string, error) {
	relative, isInside := strings.CutPrefix(withoutScheme(recorded), r.recordedRoot+"/")
	if !isInside || r.recordedRoot == "" {
		return r.env.Resolve(recorded)
	}
	return vfs.Join(r.root, strings.TrimLeft(relative, "/")), nil
}
