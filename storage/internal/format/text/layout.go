package text

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// tableLayout is how the rows of a table lie in its files.
type tableLayout struct {
	table   *meta.Table
	charset characterSet
	// fileLayout is that of files that are written, and of those that are read unless ofFile is set.
	fileLayout
	ofFile func(*format.File) (fileLayout, error)
}

// fileLayout is how the rows of one file lie in its text.
type fileLayout struct {
	serde          serde.SerDe
	ends           lineEnds
	header, footer int // how many lines to skip
}

func (l *tableLayout) of(file *format.File) (fileLayout, error) {
	if l.ofFile == nil {
		return l.fileLayout, nil
	}
	return l.ofFile(file)
}

// describeDeclared takes the layout from a table's SerDe and properties.
func describeDeclared(table *meta.Table, env format.Env) (*tableLayout, error) {
	properties := serde.PropertiesOf(table, env.Settings)
	layout, err := describeFiles(table, properties)
	if err != nil {
		return nil, err
	}
	layout.header, err = lineCount(properties, "skip.header.line.count")
	if err != nil {
		return nil, err
	}
	layout.footer, err = lineCount(properties, "skip.footer.line.count")
	if err != nil {
		return nil, err
	}
	layout.ends.delimiter = properties[conf.RecordDelimiter.Key]
	warnOfUnused(table, properties, env.Warn)
	layout.serde, err = serde.New(serde.Options{
		Table:           table,
		Properties:      properties,
		HoldsLineBreaks: strings.Trim(layout.ends.delimiter, "\r\n") != "" || len(layout.ends.delimiter) > 1,
		Warn:            env.Warn,
	})
	return layout, err
}

// describeFiles starts a layout with what every format of this package has.
func describeFiles(table *meta.Table, properties serde.Properties) (*tableLayout, error) {
	charset, err := characterSetNamed(properties["serialization.encoding"])
	return &tableLayout{table: table, charset: charset}, err
}

func describePlainJSON(table *meta.Table, _ format.Env) (*tableLayout, error) {
	layout, err := describeFiles(table, serde.PropertiesOf(table, nil))
	layout.serde = serde.NewPlainJSON(table)
	return layout, err
}

func lineCount(properties serde.Properties, key string) (int, error) {
	const most = 1 << 20
	count, err := strconv.Atoi(strings.TrimSpace(cmp.Or(properties[key], "0")))
	if err != nil || count < 0 || count > most {
		return 0, fmt.Errorf("%q is not a number of lines for %s", properties[key], key)
	}
	return count, nil
}

// warnOfUnused names the properties that have an effect in Hive, and none here.
func warnOfUnused(table *meta.Table, properties serde.Properties, warn func(string)) {
	switch end := properties["line.delim"]; end {
	case "", "\n", "10", "\r\n", properties[conf.RecordDelimiter.Key]:
	default:
		warn(fmt.Sprintf("line.delim=%q of %s has no effect: Hive would write that and not read it; "+
			"to end rows so, set the table property %s", end, table.FullName(), conf.RecordDelimiter.Key))
	}
	const maxLengthKey = "mapreduce.input.linerecordreader.line.maxlength"
	if value, set := properties[maxLengthKey]; set && conf.Warning(maxLengthKey, value) != "" {
		warn(conf.Warning(maxLengthKey, value))
	}
}

// isInferred reports whether the table's types were chosen from the files' first values.
func (l *tableLayout) isInferred() bool {
	return l.table.Kind == meta.Path && l.table.Traits().NamedColumns
}
