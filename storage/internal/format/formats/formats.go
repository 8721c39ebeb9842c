// Package formats lists the file formats that minihive has.
package formats

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/avro"
	"github.com/minihive/minihive/storage/internal/format/hadoop"
	"github.com/minihive/minihive/storage/internal/format/orc"
	"github.com/minihive/minihive/storage/internal/format/parquet"
	"github.com/minihive/minihive/storage/internal/format/text"
)

// All is the list. The conformance test covers every entry.
var All = []format.Definition{
	parquet.Definition,
	orc.Definition,
	avro.Definition,
	hadoop.SequenceFile,
	hadoop.RCFile,
	text.Definition,
	text.LZO,
	text.CSV,
	text.JSON,
}

// tableFormats keep their rows in files of the formats above. Package lake reads them.
var tableFormats = []meta.Traits{
	{
		Name: meta.Iceberg, Title: "Iceberg", PathPrefix: "iceberg",
		SerDe:        "org.apache.iceberg.mr.hive.HiveIcebergSerDe",
		InputFormat:  "org.apache.iceberg.mr.hive.HiveIcebergInputFormat",
		OutputFormat: "org.apache.iceberg.mr.hive.HiveIcebergOutputFormat",
		Snapshots:    true, TableSchemas: true, Footers: true, NamedColumns: true, Members: true, MachineZone: true,
	},
	{
		Name: meta.Delta, Title: "Delta", PathPrefix: "delta",
		SerDe:        "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
		InputFormat:  "io.delta.hive.DeltaInputFormat",
		OutputFormat: "io.delta.hive.DeltaOutputFormat",
		Snapshots:    true, TableSchemas: true, Footers: true, NamedColumns: true, Members: true, MachineZone: true,
	},
}

func init() {
	for _, definition := range All {
		meta.DeclareFormat(definition.Traits)
	}
	for _, traits := range tableFormats {
		meta.DeclareFormat(traits)
	}
}

// Set is the formats as one statement uses them. It is safe for concurrent use.
type Set struct {
	env     format.Env
	mutex   sync.Mutex
	started map[meta.Format]format.Format
}

// NewSet starts no format until it is asked for.
func NewSet(env format.Env) *Set {
	return &Set{env: env, started: map[meta.Format]format.Format{}}
}

// Of returns the format of a table's files.
func (s *Set) Of(table *meta.Table) (format.Format, error) {
	if err := CheckSupported(table); err != nil {
		return nil, err
	}
	if err := table.CheckWritable(); err != nil { // those who read such a table ask for the formats of its files
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.started[table.Format] == nil {
		i := slices.IndexFunc(All, func(definition format.Definition) bool { return definition.Name == table.Format })
		s.started[table.Format] = All[i].New(s.env)
	}
	return s.started[table.Format], nil
}

// ReadSettings picks out the settings that change what any format reads from a table's files.
// The machine's time zone counts as one.
func ReadSettings(table *meta.Table, settings conf.Settings) map[string]string {
	picked := map[string]string{}
	if table.Traits().MachineZone && slices.ContainsFunc(table.Columns, isTimestamp) {
		if offsets := localOffsets(); offsets != "" {
			picked["TZ"] = offsets
		}
		// The first release ignored the zone that other writers name, so its statistics of their files must count as absent.
		if !table.OwnsFiles() {
			picked["writer zones"] = "heeded"
		}
	}
	for _, definition := range All {
		for _, key := range definition.Settings {
			if value, set := settings[key]; set {
				picked[key] = value
			}
		}
	}
	return picked
}

// CheckSupported refuses a view, a table in a format that minihive lacks, and one whose format cannot hold its columns.
func CheckSupported(table *meta.Table) error {
	if table.Kind == meta.View {
		return diag.Errorf("%s is a view, not a table", table.FullName())
	}
	if lacking := table.Unsupported(); lacking != "" {
		return diag.Errorf("%s is stored with %s, which minihive does not have", table.FullName(), lacking).
			Hint("convert it to Parquet or text")
	}
	return table.CheckTypes()
}
