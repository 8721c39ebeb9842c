package warehouse

import (
	"fmt"
	"io"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/text"
)

// textScan warns, when it ends, of the cells that did not parse.
type textScan struct {
	meta.Scan
	format *text.Format
	txn    *txn
}

func (s textScan) Close() error {
	for _, warning := range s.format.Warnings() {
		s.txn.warnOnce(warning)
	}
	return s.Scan.Close()
}

// warnOnce is for what a statement may come upon many times.
func (t *txn) warnOnce(warning string) {
	if _, told := t.warned.LoadOrStore(warning, true); !told {
		t.warn(warning)
	}
}

func (t *txn) textEncoding(table *meta.Table) (encoding, error) {
	format, err := text.New(table)
	if err != nil {
		return encoding{}, err
	}
	if table.RowFormat() == meta.RegexRows {
		return encoding{}, diag.Errorf("%s has RegexSerDe, which can only be read", table.FullName()).Hint("use LOAD DATA")
	}
	strict := conf.StrictText.Get(t.settings) && table.Kind != meta.Path
	spoilt := func(column meta.Column) error {
		fault := fmt.Sprintf("a value of column %s holds a line break or a separator, and will not read back as it is", column.Name)
		if strict {
			return diag.Errorf("%s from %s", fault, table.FullName()).
				Hint(`use STORED AS PARQUET or ESCAPED BY '\\', or SET %s=false to write it all the same, as Hive does`, conf.StrictText.Key)
		}
		t.warnOnce(fault + `; ESCAPED BY '\\' would protect it`)
		return nil
	}
	compress := conf.CompressOutput.Get(t.settings)
	start := func(out io.Writer) fileWriter { return format.NewWriter(out, compress, spoilt) }
	result := encoding{newEncoder: func() encoder { return start }}
	if compress {
		result.extension = ".gz"
	}
	return result, nil
}
