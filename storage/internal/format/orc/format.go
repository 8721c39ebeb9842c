// Package orc reads and writes ORC files, a column at a time and straight from and to vectors.
//
// A file is a row of stripes, and then a tail that describes them. A stripe holds a few streams for each column, and an
// index that says where each group of 10,000 rows starts in them. A scan sees a stripe as a split, and a row group as a page.
//
// Reading goes down from Format, which parses tails, through a cursor over one stripe, to a tree of column readers for each
// column that is wanted. Writing goes down from a writer to a tree of column writers.
package orc

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

const classPrefix = "org.apache.hadoop.hive.ql.io.orc."

// Definition declares the format.
var Definition = format.Definition{
	Traits: meta.Traits{
		Name:              meta.ORC,
		Title:             "ORC",
		Aliases:           []string{"ORCFILE"},
		SerDe:             classPrefix + "OrcSerde",
		InputFormat:       classPrefix + "OrcInputFormat",
		OutputFormat:      classPrefix + "OrcOutputFormat",
		PathPrefix:        "orc",
		Magic:             message.Magic,
		Footers:           true,
		NamedColumns:      true,
		PositionalColumns: true,
		Members:           true,
		MachineZone:       true,
		Unions:            true,
		ACIDEvents:        true,
		Settings: []string{
			conf.OrcPositional.Key, conf.OrcPositionalLevels.Key, conf.OrcCaseSensitive.Key, conf.OrcProlepticDefault.Key,
			conf.TimeZone.Key,
		},
	},
	New: func(env format.Env) format.Format { return &Format{env: env} },
}

// Format implements format.Format, and parses each file's tail once.
type Format struct {
	env   format.Env
	tails format.Footers[file]
}

func (f *Format) open(data *format.File) (*file, error) {
	parsed, err := f.tails.Of(data, readTail)
	if err != nil {
		return nil, nameFile(data.Path, err)
	}
	return parsed, nil
}

// Schema returns a file's columns in their natural types.
func (f *Format) Schema(data *format.File) (types.Type, error) {
	file, err := f.open(data)
	if err != nil {
		return types.Void, err
	}
	return file.rowStruct().natural, nil
}

// Summarize takes its figures from the statistics of the whole file.
func (f *Format) Summarize(table *meta.Table, data *format.File) (meta.Footer, error) {
	file, err := f.open(data)
	if err != nil {
		return meta.Footer{}, err
	}
	options := newReadOptions(f.env, table)
	footer := meta.Footer{Rows: file.Rows, Exact: file.ACID == nil, Columns: make([]meta.FooterColumn, len(table.Columns))}
	for place, stored := range options.matchColumns(file) {
		footer.Columns[place] = options.summarize(file, stored, table.Columns[place].Type)
		footer.RawSize += footer.Columns[place].RawSize
	}
	return footer, nil
}

func (o *readOptions) summarize(file *file, stored *node, to types.Type) meta.FooterColumn {
	if stored == nil {
		return meta.FooterColumn{Nulls: file.Rows}
	}
	summary := meta.FooterColumn{Nulls: -1}
	stored.walk(func(n *node) { summary.RawSize += n.rawSize(file.statistics(n)) })
	bound, err := o.bind(stored, to, meta.NoChildren(), nil)
	if err != nil || to.IsNested() { // a column of the wrong type is an error only for a statement that reads it
		return summary
	}
	bounder := newBounder(file, bound, o)
	statistics := file.statistics(stored)
	zone := bounder.zone(statistics, file.Rows, ofManyGroups)
	summary.Min = zone.Min
	summary.Max = zone.Max
	if values := statistics.Values; values.IsSet && values.Value <= file.Rows && bounder.keepsNulls {
		summary.Nulls = file.Rows - values.Value
	}
	return summary
}
