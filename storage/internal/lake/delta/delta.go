// Package delta reads the log of Delta Lake tables, up to reader version 3.
//
// A version of a table is a checkpoint, if there is one, and the actions of the commits after it.
package delta

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

const latestReaderVersion = 3

// readerFeatures are those that this package knows. A column of the type variant is refused by itself.
var readerFeatures = []string{
	"columnMapping", "deletionVectors", "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck",
	"typeWidening", "typeWidening-preview", "variantType", "variantType-preview",
}

// table is one version of a table.
type table struct {
	env      *lake.Env
	root     string
	protocol *protocol
	metadata *metadata
	files    map[fileKey]*fileAction
	columns  []column
}

// fileKey tells logical files apart. A commit may remove a file and add it again with another deletion vector.
type fileKey struct {
	path   string
	vector deletionVector
}

// Load is a lake.Loader.
func Load(ctx context.Context, env *lake.Env, request lake.Request) (*lake.Snapshot, error) {
	root, err := env.Resolve(request.Location)
	if err != nil {
		return nil, err
	}
	t := &table{env: env, root: root, files: map[fileKey]*fileAction{}}
	if err := t.replay(ctx, request); err != nil {
		return nil, err
	}
	if err := t.checkProtocol(); err != nil {
		return nil, diag.InFile(root, "%w", err)
	}
	t.columns, err = t.metadata.columns()
	if err != nil {
		return nil, diag.InFile(root, "%w", err)
	}
	snapshot := &lake.Snapshot{SchemaText: t.metadata.SchemaString, List: t.list}
	for _, column := range t.columns {
		snapshot.Columns = append(snapshot.Columns, column.Field)
	}
	return snapshot, nil
}

// apply takes the actions of one commit or of a part of a checkpoint.
func (t *table) apply(actions []action) {
	for _, a := range actions {
		t.protocol = cmp.Or(a.Protocol, t.protocol)
		t.metadata = cmp.Or(a.Metadata, t.metadata)
		if a.Remove != nil {
			delete(t.files, a.Remove.key())
		}
		if a.Add != nil {
			t.files[a.Add.key()] = a.Add
		}
	}
}

func (f *fileAction) key() fileKey {
	key := fileKey{path: unescape(f.Path)}
	if v := f.DeletionVector; v != nil {
		key.vector = deletionVector{StorageType: v.StorageType, PathOrInline: v.PathOrInline, Offset: v.Offset}
	}
	return key
}

// unescape undoes the log's escapes. A writer that made none may have left a bare percent sign.
func unescape(uri string) string {
	path, err := url.PathUnescape(uri)
	if err != nil {
		return uri
	}
	return path
}

func (t *table) checkProtocol() error {
	switch {
	case t.protocol == nil || t.metadata == nil:
		return diag.Errorf("the Delta log lacks a protocol or a metaData action")
	case t.protocol.MinReaderVersion > latestReaderVersion:
		return diag.Errorf("Delta's reader version %d is not supported, only 1 to %d are", t.protocol.MinReaderVersion, latestReaderVersion)
	case !strings.EqualFold(cmp.Or(t.metadata.Format.Provider, "parquet"), "parquet"):
		return diag.Errorf("Delta tables of %s files are not supported", t.metadata.Format.Provider)
	}
	for _, feature := range t.protocol.ReaderFeatures {
		if !slices.Contains(readerFeatures, feature) {
			return diag.Errorf("the Delta feature %s is not supported", feature)
		}
	}
	return nil
}

// resolve returns the file that the log names by a URI, which may be relative to a folder.
func (t *table) resolve(folder, uri string) (string, error) {
	path := unescape(uri)
	if vfs.Scheme(uri) != "" || strings.HasPrefix(path, "/") {
		return t.env.Resolve(path)
	}
	return vfs.Join(folder, path), nil
}

func (t *table) list(context.Context) (*lake.Listing, error) {
	listing := &lake.Listing{}
	byAge := func(a, b *fileAction) int {
		return cmp.Or(cmp.Compare(a.ModificationTime, b.ModificationTime), strings.Compare(a.Path, b.Path))
	}
	for _, add := range slices.SortedFunc(maps.Values(t.files), byAge) {
		file, err := t.dataFile(add)
		if err != nil {
			return nil, err
		}
		listing.Files = append(listing.Files, file)
	}
	return listing, nil
}

func (t *table) dataFile(add *fileAction) (*lake.DataFile, error) {
	path, err := t.resolve(t.root, add.Path)
	if err != nil {
		return nil, err
	}
	if add.Size <= 0 {
		return nil, diag.InFile(path, "is in the Delta log without its size")
	}
	recorded := metrics{add.Stats, t.columns}
	file := &lake.DataFile{
		Path: path, Size: add.Size, Format: meta.Parquet, Rows: recorded.rows(), Metrics: recorded,
		Stamp: xxh3.Hash(fmt.Append(nil, add.key(), add.ModificationTime, add.PartitionValues)),
	}
	if len(t.metadata.PartitionColumns) > 0 {
		file.Constants = map[int]types.Value{}
	}
	for place, column := range t.columns {
		if !column.isPartitionKey {
			continue
		}
		file.Constants[place], err = column.partitionValue(add.PartitionValues)
		if err != nil {
			return nil, diag.InFile(path, "%w", err)
		}
	}
	if vector := add.DeletionVector; vector != nil {
		file.Positions = []lake.Positions{t.positionsOf(vector)}
		file.DeletedRows = vector.Cardinality
	}
	return file, nil
}
