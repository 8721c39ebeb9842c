// Package iceberg reads the metadata of Apache Iceberg tables, in format versions 1 and 2.
//
// A metadata file lists snapshots. A snapshot has a list of manifests, and a manifest lists data files or delete files.
package iceberg

import (
	"context"
	"encoding/json"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/storage/internal/lake"
)

// table is one snapshot of a table.
type table struct {
	*metadata
	env      *lake.Env
	paths    relocation
	snapshot *snapshot // nil if nothing has been written
	columns  []*field
}

// Load is a lake.Loader. It reads only the metadata file.
func Load(ctx context.Context, env *lake.Env, request lake.Request) (*lake.Snapshot, error) {
	path, err := findMetadata(ctx, env, request)
	if err != nil {
		return nil, err
	}
	parsed, err := readMetadata(ctx, env.Files, path)
	if err != nil {
		return nil, err
	}
	t := &table{metadata: parsed, env: env}
	t.paths, err = newRelocation(env, request, path, parsed)
	if err != nil {
		return nil, err
	}
	loaded, err := t.choose(request)
	if err != nil {
		return nil, diag.InFile(path, "%w", err)
	}
	return loaded, nil
}

// choose takes the snapshot that a request names, and its schema.
func (t *table) choose(request lake.Request) (*lake.Snapshot, error) {
	chosen, schemaID, err := t.findSnapshot(request)
	if err != nil {
		return nil, err
	}
	t.snapshot = chosen
	schema := t.findSchema(schemaID)
	if schema == nil {
		return nil, diag.Errorf("the Iceberg table has no schema %d", schemaID)
	}
	t.columns, err = t.fieldsOf(schema)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal([]any{schema, t.Properties[nameMappingKey]})
	loaded := &lake.Snapshot{SchemaText: string(text), List: t.list}
	for _, column := range t.columns {
		loaded.Columns = append(loaded.Columns, column.Field)
	}
	return loaded, err
}
