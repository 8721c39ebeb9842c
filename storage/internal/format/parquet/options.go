package parquet

import (
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/meta"
)

// settingsOf returns the settings about Parquet that hold for a table. As in Hive, its properties override the session's.
func (f *Format) settingsOf(table *meta.Table) conf.Settings {
	settings := conf.Settings{}
	for _, source := range []map[string]string{f.env.Settings, table.SerDeProperties, table.Properties} {
		for key, value := range source {
			if strings.HasPrefix(key, "parquet.") || strings.HasPrefix(key, "hive.parquet.") {
				settings[key] = value
			}
		}
	}
	return settings
}

// readOptions is how a table reads its files.
type readOptions struct {
	table    *meta.Table
	settings conf.Settings
	warn     func(text string)
	// isDeclared is false for parquet.`path`, whose columns are those of the files.
	isDeclared bool
	byPosition bool
}

func (f *Format) readOptionsOf(table *meta.Table) *readOptions {
	o := &readOptions{table: table, settings: f.settingsOf(table), warn: f.env.Warn, isDeclared: table.Kind != meta.Path}
	o.byPosition = o.isDeclared && conf.ParquetByPosition.Get(o.settings)
	return o
}
