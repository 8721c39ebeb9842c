package iceberg

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/lake"
)

const (
	latestVersion    = 2
	maxMetadataBytes = 1 << 30
	noSnapshot       = -1
)

// metadata is a metadata file.
type metadata struct {
	FormatVersion     int                  `json:"format-version"`
	Location          string               `json:"location"`
	Properties        map[string]string    `json:"properties"`
	Schemas           []*schema            `json:"schemas"`
	CurrentSchemaID   int                  `json:"current-schema-id"`
	Specs             []partitionSpec      `json:"partition-specs"`
	Snapshots         []*snapshot          `json:"snapshots"`
	CurrentSnapshotID int64                `json:"current-snapshot-id"`
	SnapshotLog       []logEntry           `json:"snapshot-log"`
	References        map[string]reference `json:"refs"`

	// Version 1 may have only these.
	OnlySchema *schema          `json:"schema"`
	OnlySpec   []partitionField `json:"partition-spec"`
}

type snapshot struct {
	ID           int64    `json:"snapshot-id"`
	SchemaID     *int     `json:"schema-id"`
	ManifestList string   `json:"manifest-list"`
	Manifests    []string `json:"manifests"` // in place of the list, in version 1
}

type logEntry struct {
	SnapshotID int64 `json:"snapshot-id"`
	Millis     int64 `json:"timestamp-ms"`
}

type reference struct {
	SnapshotID int64  `json:"snapshot-id"`
	Type       string `json:"type"`
}

func readMetadata(ctx context.Context, files vfs.FS, path string) (*metadata, error) {
	text, err := vfs.ReadFile(ctx, files, path)
	if err != nil {
		return nil, err
	}
	m := &metadata{CurrentSnapshotID: noSnapshot}
	err = decodeJSON(text, m)
	switch {
	case m.FormatVersion > latestVersion:
		return nil, diag.InFile(path, "Iceberg's format version %d is not supported, only 1 and 2 are", m.FormatVersion)
	case err != nil:
		return nil, diag.InFile(path, "is not Iceberg metadata: %w", err)
	case m.FormatVersion < 1 || slices.Contains(m.Schemas, nil) || slices.Contains(m.Snapshots, nil):
		return nil, diag.InFile(path, "is not Iceberg metadata")
	}
	if len(m.Schemas) == 0 && m.OnlySchema != nil {
		m.Schemas = []*schema{m.OnlySchema}
		m.CurrentSchemaID = m.OnlySchema.ID
	}
	if len(m.Specs) == 0 {
		m.Specs = []partitionSpec{{Fields: m.OnlySpec}}
	}
	return m, nil
}

// decodeJSON reads text that may be compressed.
func decodeJSON(text []byte, into any) error {
	const gzipMagic = "\x1f\x8b"
	if !bytes.HasPrefix(text, []byte(gzipMagic)) {
		return json.Unmarshal(text, into)
	}
	plain, err := gzip.NewReader(bytes.NewReader(text))
	if err != nil {
		return err
	}
	return json.NewDecoder(io.LimitReader(plain, maxMetadataBytes)).Decode(into)
}

// findSnapshot returns the snapshot that a request names, and the schema to read it with.
// A snapshot of the past has its own schema. The head of a branch has the table's.
func (m *metadata) findSnapshot(request lake.Request) (found *snapshot, schemaID int, err error) {
	id, isPast := m.CurrentSnapshotID, false
	reference, isReference := m.References[request.Version]
	switch {
	case isReference:
		id, isPast = reference.SnapshotID, reference.Type != "branch"
	case request.Version != "" && request.Version != "main":
		isPast = true
		id, err = strconv.ParseInt(request.Version, 10, 64)
		if err != nil {
			return nil, 0, diag.Errorf("the Iceberg table has no tag or branch %s", request.Version)
		}
	case !request.Time.IsZero():
		isPast = true
		id, err = m.snapshotAt(request.Time)
		if err != nil {
			return nil, 0, err
		}
	case id == noSnapshot:
		return nil, m.CurrentSchemaID, nil
	}
	i := slices.IndexFunc(m.Snapshots, func(s *snapshot) bool { return s.ID == id })
	if i < 0 {
		return nil, 0, diag.Errorf("the Iceberg table has no snapshot %d", id)
	}
	found = m.Snapshots[i]
	if !isPast {
		return found, m.CurrentSchemaID, nil
	}
	return found, *cmp.Or(found.SchemaID, &m.CurrentSchemaID), nil
}

// snapshotAt follows the log, which also knows of rollbacks.
func (m *metadata) snapshotAt(moment time.Time) (int64, error) {
	for _, entry := range slices.Backward(m.SnapshotLog) {
		if entry.Millis <= moment.UnixMilli() {
			return entry.SnapshotID, nil
		}
	}
	return 0, diag.Errorf("the Iceberg table has no snapshot from %s or earlier", moment.Format(time.DateTime))
}

func (m *metadata) findSchema(id int) *schema {
	i := slices.IndexFunc(m.Schemas, func(s *schema) bool { return s.ID == id })
	if i < 0 {
		return nil
	}
	return m.Schemas[i]
}
