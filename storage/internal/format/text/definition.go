package text

import (
	"errors"
	"fmt"
	"io"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// Definition declares the format.
var Definition = format.Definition{
	Traits: meta.Traits{
		Name:         meta.TextFile,
		Title:        "text",
		SerDe:        "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
		InputFormat:  "org.apache.hadoop.mapred.TextInputFormat",
		OutputFormat: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
		TextRows:     true,
	},
	New: func(env format.Env) format.Format { return files{env} },
}

// files implements format.Format.
type files struct{ env format.Env }

func (files) Schema(*format.File) (types.Type, error) { return types.Void, errors.ErrUnsupported }

func (files) Summarize(table *meta.Table, file *format.File) (meta.Footer, error) {
	lines, err := New(table)
	if err != nil {
		return meta.Footer{}, err
	}
	return lines.summarize(file)
}

func (f files) NewScan(request *format.Request) (format.Scan, error) {
	lines, err := New(request.Table)
	if err != nil {
		return nil, err
	}
	lines.request = request
	lines.warn = f.env.Warn
	return lines, nil
}

func (f files) NewEncoding(table *meta.Table) (format.Encoding, error) {
	lines, err := New(table)
	if err != nil {
		return format.Encoding{}, err
	}
	if table.RowFormat() == meta.RegexRows {
		return format.Encoding{}, diag.Errorf("%s has RegexSerDe, which can only be read", table.FullName()).Hint("use LOAD DATA")
	}
	compress := conf.CompressOutput.Get(f.env.Settings)
	unescaped := func(column meta.Column) error { return f.unescaped(table, column) }
	start := func(out io.Writer) format.Writer { return lines.NewWriter(out, compress, unescaped) }
	encoding := format.Encoding{NewEncoder: func() format.Encoder { return start }}
	if compress {
		encoding.Extension = ".gz"
	}
	return encoding, nil
}

// unescaped refuses, or warns of, a value that will not read back.
func (f files) unescaped(table *meta.Table, column meta.Column) error {
	fault := fmt.Sprintf("a value of column %s holds a line break or a separator, and will not read back as it is", column.Name)
	if conf.StrictText.Get(f.env.Settings) && table.Kind != meta.Path {
		return diag.Errorf("%s from %s", fault, table.FullName()).
			Hint(`use STORED AS PARQUET or ESCAPED BY '\\', or SET %s=false to write it all the same, as Hive does`, conf.StrictText.Key)
	}
	f.env.Warn(fault + `; ESCAPED BY '\\' would protect it`)
	return nil
}
