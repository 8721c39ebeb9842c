package delta

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// action is a line of a commit or a row of a checkpoint. Other kinds do not matter to a reader.
type action struct {
	Add        *fileAction `json:"add"`
	Remove     *fileAction `json:"remove"`
	Sidecar    *fileAction `json:"sidecar"`
	Metadata   *metadata   `json:"metaData"`
	Protocol   *protocol   `json:"protocol"`
	CommitInfo *commitInfo `json:"commitInfo"`
}

type fileAction struct {
	Path             string            `json:"path"`
	PartitionValues  map[string]string `json:"partitionValues"`
	Size             int64             `json:"size"`
	ModificationTime int64             `json:"modificationTime"`
	Stats            string            `json:"stats"`
	DeletionVector   *deletionVector   `json:"deletionVector"`
}

type metadata struct {
	Format struct {
		Provider string `json:"provider"`
	} `json:"format"`
	SchemaString     string            `json:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns"`
	Configuration    map[string]string `json:"configuration"`
}

type protocol struct {
	MinReaderVersion int      `json:"minReaderVersion"`
	ReaderFeatures   []string `json:"readerFeatures"`
}

type commitInfo struct {
	InCommitTimestamp int64 `json:"inCommitTimestamp"`
}

// checkpointColumns are the actions that a checkpoint is read for. Its remove actions are only for vacuuming.
var checkpointColumns = [][2]string{
	{"add", "struct<path:string,partitionValues:map<string,string>,size:bigint,modificationTime:bigint,stats:string," +
		"deletionVector:struct<storageType:string,pathOrInlineDv:string,offset:bigint,sizeInBytes:bigint,cardinality:bigint>>"},
	{"sidecar", "struct<path:string>"},
	{"metaData", "struct<format:struct<provider:string>,schemaString:string,partitionColumns:array<string>,configuration:map<string,string>>"},
	{"protocol", "struct<minReaderVersion:int,readerFeatures:array<string>>"},
}

// readActions reads a commit, or a part of a checkpoint.
func (t *table) readActions(ctx context.Context, file vfs.Info) ([]action, error) {
	if strings.HasSuffix(file.Path, ".parquet") {
		return t.readParquetActions(ctx, file.Path)
	}
	text, err := vfs.ReadListed(ctx, t.env.Files, file)
	if err != nil {
		return nil, err
	}
	var actions []action
	lines := json.NewDecoder(bytes.NewReader(text))
	for {
		var next action
		err := lines.Decode(&next)
		if errors.Is(err, io.EOF) {
			return actions, nil
		}
		if err != nil {
			return nil, diag.InFile(file.Path, "is not a Delta commit: %w", err)
		}
		actions = append(actions, next)
	}
}

// readParquetActions turns each row into the JSON that a commit would have for it.
func (t *table) readParquetActions(ctx context.Context, path string) (actions []action, err error) {
	var keys []lake.Key
	var members []types.Field
	for _, column := range checkpointColumns {
		columnType, err := types.Parse(column[1])
		if err != nil {
			return nil, err
		}
		keys = append(keys, lake.Key{Field: lake.Named(column[0], columnType)})
		members = append(members, types.Field{Name: column[0], Type: columnType})
	}
	rowType := types.Struct(members...)
	values := make([]types.Value, len(members))
	var text []byte
	err = t.env.ReadRows(ctx, path, meta.Parquet, keys, func(columns []*vec.Vector, rows int) error {
		for row := range rows {
			for i, column := range columns {
				values[i] = column.Value(row)
			}
			text = types.AppendJSON(text[:0], rowType, types.NestedValue(values...))
			var next action
			if err := json.Unmarshal(text, &next); err != nil {
				return diag.InFile(path, "is not a Delta checkpoint: %w", err)
			}
			actions = append(actions, next)
		}
		return ctx.Err()
	})
	return actions, err
}
