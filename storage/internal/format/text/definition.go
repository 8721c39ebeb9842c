// Package text reads and writes files of lines. It undoes their compression and character set, cuts them into ranges and
// lines, and explains what is wrong with them. Package serde turns the lines into rows.
package text

import (
	"errors"
	"fmt"
	"maps"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/compress"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

const (
	lazySimpleSerDe  = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
	textOutputFormat = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
)

// Definition declares Hive's TEXTFILE.
var Definition = format.Definition{
	Traits: meta.Traits{
		Name:         meta.TextFile,
		Title:        "text",
		SerDe:        lazySimpleSerDe,
		InputFormat:  "org.apache.hadoop.mapred.TextInputFormat",
		OutputFormat: textOutputFormat,
		Unions:       true,
		TextRows:     true,
		Settings:     serde.Settings,
	},
	New: func(env format.Env) format.Format { return &textFormat{env: env, describe: describeDeclared} },
}

// LZO declares text under the input formats of hadoop-lzo. Those pass over any file but lzop's, so that is what it writes.
var LZO = format.Definition{
	Traits: meta.Traits{
		Name:              "LZOTEXT",
		Title:             "LZO text",
		SerDe:             lazySimpleSerDe,
		InputFormat:       "com.hadoop.mapred.DeprecatedLzoTextInputFormat",
		OtherInputFormats: []string{"LzoTextInputFormat"},
		OutputFormat:      textOutputFormat,
		Unions:            true,
		TextRows:          true,
		Settings:          serde.Settings,
	},
	New: func(env format.Env) format.Format {
		return &textFormat{env: env, describe: describeDeclared, codec: compress.Lzop}
	},
}

// CSV declares files with a header line. Hive has no such format.
var CSV = format.Definition{
	Traits: ownTraits("CSV", "csv", "CsvHeader", ".csv", ".tsv"),
	New: func(env format.Env) format.Format {
		headers := &headerCache{}
		return sampled{&textFormat{env: env, describe: headers.describe}, headers.sample}
	},
}

// JSON declares files with an object on each line, read by no SerDe's rules. Hive has no such format.
var JSON = format.Definition{
	Traits: ownTraits("JSON", "json", "JsonLines", ".json", ".jsonl", ".ndjson"),
	New: func(env format.Env) format.Format {
		return sampled{&textFormat{env: env, describe: describePlainJSON}, sampleJSON}
	},
}

// ownTraits has names for classes that do not exist, by which SHOW CREATE TABLE and a metastore tell the format.
func ownTraits(name meta.Format, prefix, class string, extensions ...string) meta.Traits {
	return meta.Traits{
		Name:         name,
		Title:        string(name),
		SerDe:        "minihive." + class + "SerDe",
		InputFormat:  "minihive." + class + "InputFormat",
		OutputFormat: "minihive." + class + "OutputFormat",
		PathPrefix:   prefix,
		Extensions:   extensions,
		NamedColumns: true,
	}
}

// textFormat implements format.Format.
type textFormat struct {
	env      format.Env
	describe func(table *meta.Table, env format.Env) (*tableLayout, error)
	codec    *compress.Codec // with which it always writes, if there is one
}

func (*textFormat) Schema(*format.File) (types.Type, error) { return types.Void, errors.ErrUnsupported }

func (f *textFormat) layoutOf(table *meta.Table, env format.Env) (*tableLayout, error) {
	layout, err := f.describe(table, env)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", table.FullName(), err)
	}
	return layout, nil
}

func (f *textFormat) Summarize(table *meta.Table, file *format.File) (meta.Footer, error) {
	layout, err := f.layoutOf(table, f.env)
	if err != nil {
		return meta.Footer{}, err
	}
	return summarize(layout, file)
}

func (f *textFormat) NewScan(request *format.Request) (format.Scan, error) {
	layout, err := f.layoutOf(request.Table, f.env)
	if err != nil {
		return nil, err
	}
	return &scan{layout: layout, request: request, env: f.env, splitBytes: splitBytes}, nil
}

func (f *textFormat) NewEncoding(table *meta.Table) (format.Encoding, error) {
	// A script sets the record delimiter for the files that it reads. As in Hive, it does not end the rows that it writes.
	env := f.env
	env.Settings = maps.Clone(env.Settings)
	env.Settings.Reset(conf.RecordDelimiter.Key)
	layout, err := f.layoutOf(table, env)
	if err != nil {
		return format.Encoding{}, err
	}
	codec, err := f.outputCodec()
	if err != nil {
		return format.Encoding{}, err
	}
	return newEncoding(layout, codec, env)
}

// outputCodec is nil if files are not to be compressed.
func (f *textFormat) outputCodec() (*compress.Codec, error) {
	if f.codec != nil || !conf.CompressOutput.Get(f.env.Settings) {
		return f.codec, nil
	}
	return compress.ByClass(conf.OutputCodec.Get(f.env.Settings))
}
