// Package parquet reads and writes Parquet files, a column at a time and straight from and to vectors.
//
// Reading goes down from Format, which parses footers, through a cursor over one row group and a column for each of the
// table's, to a valueReader, which decodes the pages of one leaf. The files named writer*.go go the other way.
package parquet

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

const classPrefix = "org.apache.hadoop.hive.ql.io.parquet."

// Definition declares the format.
var Definition = format.Definition{
	Traits: meta.Traits{
		Name:         meta.Parquet,
		Title:        "Parquet",
		Aliases:      []string{"PARQUETFILE"},
		SerDe:        classPrefix + "serde.ParquetHiveSerDe",
		InputFormat:  classPrefix + "MapredParquetInputFormat",
		OutputFormat: classPrefix + "MapredParquetOutputFormat",
		PathPrefix:   "parquet",
		Footers:      true,
		NamedColumns: true,
		Members:      true,
		MachineZone:  true,
		Settings: []string{
			conf.ParquetByPosition.Key, conf.ParquetSkipZones.Key, conf.ParquetLegacyZones.Key, conf.ParquetReadGregorian.Key,
		},
	},
	New: func(env format.Env) format.Format { return &Format{env: env} },
}

// Format implements format.Format, and parses each footer once.
type Format struct {
	env     format.Env
	footers format.Footers[file]
}

// footer's errors name the file.
func (f *Format) footer(listed *format.File) (*file, error) {
	parsed, err := f.footers.Of(listed, readFooter)
	if err != nil {
		return nil, inFile(listed.Path, err)
	}
	return parsed, nil
}
