package delta

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/lake"
)

// exactDigits is how many digits of a decimal survive a writer that passes bounds through a DOUBLE.
const exactDigits = 15

// metrics implements lake.Metrics over the JSON statistics of a file, which may be empty.
type metrics struct {
	stats   string
	columns []column
}

func (m metrics) count(path string) int64 {
	count := gjson.Get(m.stats, path)
	if count.Type != gjson.Number {
		return -1
	}
	return count.Int()
}

func (m metrics) rows() int64 { return m.count("numRecords") }

func (metrics) MayHold(int, types.Value) bool { return true }

func (m metrics) Column(place int) meta.FooterColumn {
	c := m.columns[place]
	name := gjson.Escape(c.physicalName)
	summary := meta.FooterColumn{Nulls: m.count("nullCount." + name)}
	switch {
	case c.Type.IsNested():
		return meta.FooterColumn{Nulls: -1}
	case c.Type.IsFloating(), c.Type == types.Binary: // writers disagree on NaN, and on how to spell bytes
		return summary
	case c.Type.Kind == types.KindDecimal && c.Type.Precision > exactDigits:
		return summary
	}
	summary.Min = c.bound(gjson.Get(m.stats, "minValues."+name))
	summary.Max = c.bound(gjson.Get(m.stats, "maxValues."+name))
	// Writers cut texts short, and timestamps down to milliseconds.
	switch {
	case c.Type == types.String && summary.Max.Valid:
		summary.Max = format.PastPrefix(summary.Max.Str)
	case c.Type == types.Timestamp && summary.Max.Valid:
		summary.Max = lake.Shift(summary.Max, time.Millisecond)
	}
	if c.isInstant {
		summary.Min, summary.Max = lake.LocalBounds(summary.Min, summary.Max)
	}
	return summary
}

// bound leaves an instant in UTC. It is NULL if it is missing or cannot be read.
func (c column) bound(recorded gjson.Result) types.Value {
	text := recorded.Raw
	if recorded.Type == gjson.String {
		text = recorded.Str
	}
	if recorded.Type == gjson.Null {
		return types.Null
	}
	if c.isInstant {
		moment, err := time.Parse(time.RFC3339Nano, text)
		if err != nil {
			return types.Null
		}
		return types.WideValue(types.TimestampOf(moment.UTC()))
	}
	value, ok := types.ParseText(c.Type, []byte(text))
	if !ok {
		return types.Null
	}
	return value
}
