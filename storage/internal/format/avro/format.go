// Package avro reads and writes Avro's container files.
//
// A library parses schemas, encodes their defaults, compresses blocks and frames the files that are written. Values go
// straight between a block's bytes and vectors, which keeps the order of a map's entries and skips the unused fields.
// BenchmarkDecode compares that with the library's decoder.
package avro

import (
	"fmt"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
)

const title = "Avro file"

// Definition declares the format.
var Definition = format.Definition{
	Traits: meta.Traits{
		Name:         "AVRO",
		Title:        "Avro",
		Aliases:      []string{"AVROFILE"},
		SerDe:        "org.apache.hadoop.hive.serde2.avro.AvroSerDe",
		InputFormat:  "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
		OutputFormat: "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat",
		PathPrefix:   "avro",
		Magic:        magic,
		NamedColumns: true,
		MachineZone:  true,
		Unions:       true,
		TableSchemas: true,
		Settings:     []string{conf.AvroProlepticDefault.Key, conf.AvroSkipConversion.Key},
	},
	New: func(env format.Env) format.Format { return &Format{env: env} },
}

// Format implements format.Format and format.Declarer.
type Format struct {
	env format.Env
	// fileSchemas has a func() (*schema, error) for each text, since a table's files mostly share one.
	fileSchemas sync.Map
}

// The properties by which a table names its schema.
const (
	literalKey = "avro.schema.literal"
	urlKey     = "avro.schema.url"
)

// property looks among the table's, and then among its SerDe's. As in Hive, "none" is no value.
func property(table *meta.Table, key string) string {
	value, set := table.Properties[key]
	if !set {
		value = table.SerDeProperties[key]
	}
	if value == "none" {
		return ""
	}
	return value
}

// SchemaText returns the schema that a table names, or nothing if it names none.
func (f *Format) SchemaText(table *meta.Table) (string, error) {
	literal := property(table, literalKey)
	url := property(table, urlKey)
	if literal != "" || url == "" {
		return literal, nil
	}
	text, err := f.env.ReadFile(url)
	if err != nil {
		return "", fmt.Errorf("the %s of %s cannot be read: %w", urlKey, table.FullName(), err)
	}
	if text == "" {
		return "", diag.InFile(url, "is empty, but should hold the Avro schema of %s", table.FullName())
	}
	return text, nil
}

// tableSchema is nil if the table names none.
func (f *Format) tableSchema(table *meta.Table) (*schema, error) {
	text, err := f.SchemaText(table)
	if text == "" {
		return nil, err
	}
	root, err := parseSchema(text)
	if err == nil && root.kind != recordKind {
		err = fmt.Errorf("it describes %s, not a record", root)
	}
	if err != nil {
		return nil, diag.Errorf("the Avro schema of %s is not valid: %w", table.FullName(), err)
	}
	return root, nil
}

// DeclaredColumns gives the fields of a table's schema the types that Hive does.
func (f *Format) DeclaredColumns(table *meta.Table) ([]meta.Column, error) {
	root, err := f.tableSchema(table)
	if root == nil {
		return nil, err
	}
	row, err := root.hiveType(hiveLogicalTypes)
	if err != nil {
		return nil, fmt.Errorf("in the Avro schema of %s: %w", table.FullName(), err)
	}
	columns := make([]meta.Column, len(root.fields))
	for i, member := range row.Fields() {
		columns[i] = meta.Column{Name: member.Name, Type: member.Type, Comment: root.fields[i].Doc}
	}
	return columns, nil
}

// Schema returns a file's columns, with all the logical types that minihive has.
func (f *Format) Schema(file *format.File) (types.Type, error) {
	head, err := f.readHeader(file, &meta.Counter{})
	if err != nil {
		return types.Void, err
	}
	row, err := head.schema.hiveType(allLogicalTypes)
	return row, container.NameFile(file, title, err)
}

// Summarize goes by the first block.
func (f *Format) Summarize(table *meta.Table, file *format.File) (meta.Footer, error) {
	head, err := f.readHeader(file, &meta.Counter{})
	if err != nil {
		return meta.Footer{}, err
	}
	var blocks container.Blocks
	blocks.OpenSplit(file, head.Header, format.Split{To: file.Size}, &meta.Counter{})
	var sample container.Sample
	if blocks.HasMore() {
		rows, data := head.readBlock(&blocks)
		sample = container.Sample{Rows: rows, StoredBytes: blocks.Offset() - head.Size, RawBytes: int64(len(data))}
	}
	return sample.Estimate(table, file, head.Header), container.NameFile(file, title, blocks.Err())
}
