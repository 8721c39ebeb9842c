package orc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// settingsOf returns the session's settings with the table's ORC properties in their place, and the first bad property.
func settingsOf(env format.Env, table *meta.Table) (settings conf.Settings, bad error) {
	settings = conf.Settings{}
	maps.Copy(settings, env.Settings)
	for _, properties := range []map[string]string{table.SerDeProperties, table.Properties} {
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			if !strings.HasPrefix(key, "orc.") && !strings.HasPrefix(key, "hive.exec.orc.") {
				continue
			}
			if err := settings.Set(key, properties[key]); err != nil && bad == nil {
				bad = diag.Errorf("in the properties of %s: %w", table.FullName(), err)
			}
			if warning := conf.Warning(key, properties[key]); warning != "" {
				env.Warn(fmt.Sprintf("in the properties of %s, %s", table.FullName(), warning))
			}
		}
	}
	return settings, bad
}

// readOptions is how one table's files are read.
type readOptions struct {
	tableName string
	columns   []types.Field
	identity  *meta.Identity
	warn      func(text string)

	positionalLevels int  // the structs above this level may be matched by position
	forcesPositions  bool // and are, whatever their names say
	caseSensitive    bool
	// defaultCalendar is that of the files that name none, if a setting gives it.
	defaultCalendar message.Calendar
	// defaultZone is that of the stripes that name none.
	defaultZone string
}

func newReadOptions(env format.Env, table *meta.Table) *readOptions {
	settings, _ := settingsOf(env, table) // a bad property matters only to a write
	o := &readOptions{tableName: table.FullName(), identity: table.Identity, warn: env.Warn, defaultZone: conf.TimeZone.Get(settings)}
	for _, column := range table.Columns {
		o.columns = append(o.columns, types.Field{Name: column.Name, Type: column.Type})
	}
	if conf.OrcProlepticDefault.IsSet(settings) {
		o.defaultCalendar = calendarOf(conf.OrcProlepticDefault.Get(settings))
	}
	if table.Kind == meta.Path { // its columns were taken from the files' names
		return o
	}
	if conf.OrcPositional.Get(settings) {
		o.positionalLevels = conf.OrcPositionalLevels.Get(settings)
		o.forcesPositions = conf.OrcPositional.IsSet(settings)
	}
	o.caseSensitive = conf.OrcCaseSensitive.Get(settings)
	return o
}

func calendarOf(isProleptic bool) message.Calendar {
	if isProleptic {
		return message.ProlepticCalendar
	}
	return message.HybridCalendar
}

// isHybrid reports whether a file counts early days by the Julian calendar. Of the writers that do not say, only Java's does.
func (o *readOptions) isHybrid(f *file) bool {
	if calendar := cmp.Or(f.Calendar, o.defaultCalendar); calendar != message.UnknownCalendar {
		return calendar == message.HybridCalendar
	}
	return f.Writer == message.JavaWriter
}

// findZone looks up the time zone that a stripe names.
func (o *readOptions) findZone(name string) (*time.Location, error) {
	name = cmp.Or(name, o.defaultZone)
	if strings.EqualFold(name, conf.TimeZone.Default) {
		return time.Local, nil
	}
	zone, found := javatime.Zone(name)
	if !found {
		return nil, diag.Errorf("its timestamps are in the time zone %q, which is unknown", name)
	}
	return zone, nil
}

// writeOptions is how one table's files are written.
type writeOptions struct {
	compression stream.Compression
	thorough    bool // compress harder
	aligned     bool // pack integers in widths that suit a codec
	stripeSize  int
	stripeRows  int64
	// groupRows is the size of a row group, or 0 if there is no index.
	groupRows int64
	// dictionaryShare is the most distinct values, as a share of all, for which a column has a dictionary.
	dictionaryShare float64
	// checksDictionaryEarly gives up a dictionary if the stripe's first rows do not earn it.
	checksDictionaryEarly bool
	directColumns         []string
	bloomColumns          []string
	bloomErrorRate        float64
	// calendar is unknown if the file is to choose.
	calendar message.Calendar
}

func newWriteOptions(env format.Env, table *meta.Table) (*writeOptions, error) {
	settings, err := settingsOf(env, table)
	if err != nil {
		return nil, err
	}
	if columns := conf.OrcEncrypt.Get(settings); columns != "" {
		return nil, diag.Errorf("%s=%s asks for encrypted ORC columns, which are not supported", conf.OrcEncrypt.Key, columns)
	}
	o := &writeOptions{
		compression:           stream.Compression{Codec: stream.CodecNamed(conf.OrcCodec.Get(settings))},
		thorough:              conf.OrcCompressionStrategy.Get(settings) == "compression",
		stripeSize:            conf.OrcStripeSize.Get(settings),
		stripeRows:            int64(conf.OrcStripeRows.Get(settings)),
		dictionaryShare:       conf.OrcDictionaryThreshold.Get(settings),
		checksDictionaryEarly: conf.OrcDictionaryEarlyCheck.Get(settings),
		directColumns:         conf.OrcDirectColumns.Get(settings),
		bloomColumns:          conf.OrcBloomColumns.Get(settings),
		bloomErrorRate:        conf.OrcBloomErrorRate.Get(settings),
	}
	o.compression.ChunkSize = min(conf.OrcChunkSize.Get(settings), stream.MaxChunkSize)
	o.aligned = conf.OrcEncodingStrategy.Get(settings) == "speed" && o.compression.Codec != stream.None
	if conf.OrcCreateIndex.Get(settings) {
		o.groupRows = int64(conf.OrcRowGroupSize.Get(settings))
	}
	if conf.OrcProleptic.IsSet(settings) {
		o.calendar = calendarOf(conf.OrcProleptic.Get(settings))
	}
	return o, nil
}
