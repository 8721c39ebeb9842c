// Package hadoop reads and writes SequenceFiles, which hold a value for each row, and RCFiles, which hold groups of rows a
// column at a time. A SerDe gives the values their meaning: one of those of text tables, or Hive's binary one.
package hadoop

import (
	"errors"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/compress"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

const (
	binaryRowSerDe    = "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe"
	binaryColumnSerDe = "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe"
	textColumnSerDe   = "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe"
)

// SequenceFile declares that format.
var SequenceFile = format.Definition{
	Traits: meta.Traits{
		Name:         "SEQUENCEFILE",
		Title:        sequenceTitle,
		SerDe:        "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
		OtherSerDes:  []string{binaryRowSerDe},
		InputFormat:  "org.apache.hadoop.mapred.SequenceFileInputFormat",
		OutputFormat: "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat",
		Unions:       true,
		TextRows:     true,
		Settings:     serde.Settings,
	},
	New: func(env format.Env) format.Format { return sequenceFormat{base{env}} },
}

// RCFile declares that format.
var RCFile = format.Definition{
	Traits: meta.Traits{
		Name:         "RCFILE",
		Title:        columnarTitle,
		SerDe:        binaryColumnSerDe,
		OtherSerDes:  []string{textColumnSerDe},
		InputFormat:  "org.apache.hadoop.hive.ql.io.RCFileInputFormat",
		OutputFormat: "org.apache.hadoop.hive.ql.io.RCFileOutputFormat",
		Unions:       true,
		Settings:     serde.Settings,
	},
	New: func(env format.Env) format.Format { return columnarFormat{base{env}} },
}

// base is what the two formats share.
type base struct{ env format.Env }

func (base) Schema(*format.File) (types.Type, error) { return types.Void, errors.ErrUnsupported }

// outputCodec is nil if files are not to be compressed.
func (b base) outputCodec() (*compress.Codec, error) {
	switch settings := b.env.Settings; {
	case !conf.CompressOutput.Get(settings):
		return nil, nil
	case conf.OutputCodec.IsSet(settings):
		return compress.ByClass(conf.OutputCodec.Get(settings))
	default:
		return compress.Deflate, nil // since Hadoop needs a native library for gzip in these files
	}
}
