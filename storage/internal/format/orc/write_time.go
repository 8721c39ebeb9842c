package orc

import (
	"fmt"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// storeDays brings dates into the file's calendar.
func (c *columnWriter) storeDays(dates []int64) (err error) {
	for i, days := range dates {
		dates[i], err = c.storeDay(days)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *columnWriter) storeDay(days int64) (int64, error) {
	if days >= format.FirstGregorianDay {
		return days, nil
	}
	c.file.hasEarlyDays = true
	if c.file.calendar != message.HybridCalendar {
		return days, nil
	}
	hybrid, exists := format.DateToHybrid(days)
	if !exists {
		return 0, diag.Errorf("%s holds %s, a day that the change from the Julian calendar skipped", c.path, types.AppendDate(nil, days)).
			Hint("set %s=true", conf.OrcProleptic.Key)
	}
	return hybrid, nil
}

// writtenZone is a time zone in which a stripe can be written, as hours east of UTC.
//
// Readers take the last second before 1970, in UTC, for the first one after, unless its fraction is under a millisecond.
// Another zone moves that gap to another time of day.
type writtenZone int64

const writtenZones writtenZone = 15

func (z writtenZone) name() string {
	if z == 0 {
		return "UTC"
	}
	return fmt.Sprintf("Etc/GMT-%d", z)
}

func (z writtenZone) offset() int64 { return int64(z) * 60 * 60 }

func (z writtenZone) isInGap(timestamp types.Int128) bool {
	return timestamp.Hi == z.offset()-1 && timestamp.Lo >= nanosPerMilli
}

// holds reports whether no timestamp in some vectors lies in the zone's gap.
func (z writtenZone) holds(columns []*vec.Vector) bool {
	for _, v := range columns {
		if v.Type == types.Timestamp && slices.ContainsFunc(v.Int128s(), z.isInGap) {
			return false
		}
		for i := range v.Type.Fields() {
			if !z.holds([]*vec.Vector{v.Child(i)}) {
				return false
			}
		}
	}
	return true
}

type timestampWriter struct {
	column         *columnWriter
	seconds, nanos *outStream
}

func (w *timestampWriter) write(v *vec.Vector, rows []int32) error {
	c := w.column
	values := v.Int128s()
	low := int64(math.MaxInt64)
	high := int64(math.MinInt64)
	zone := c.file.zone
	if c.kind == message.Instant {
		zone = 0
	}
	for _, row := range rows {
		value := values[row]
		if zone.isInGap(value) { // only an instant can be, since no other zone can be chosen for it
			return diag.Errorf("%s holds an instant in the last second before 1970, which ORC cannot store", c.path)
		}
		if value.Hi < format.FirstGregorianDay*types.SecondsPerDay {
			days, timeOfDay := types.FloorDiv(value.Hi, types.SecondsPerDay)
			stored, err := c.storeDay(days)
			if err != nil {
				return err
			}
			value.Hi = stored*types.SecondsPerDay + timeOfDay
		}
		w.add(value, zone)
		millis := millisOf(value)
		low = min(low, millis)
		high = max(high, millis)
		if c.hasBloomFilters {
			c.addHash(hashInteger(millis))
		}
	}
	c.group().addBounds(types.IntValue(low), types.IntValue(high))
	return nil
}

func (w *timestampWriter) add(value types.Int128, zone writtenZone) {
	seconds := value.Hi - epochInUTC // the zone's offset cancels out, since the epoch is in that zone too
	if value.Hi < zone.offset() && value.Lo >= nanosPerMilli {
		seconds++ // readers take it off again
	}
	w.seconds.add(seconds)
	w.nanos.add(encodeNanos(int64(value.Lo)))
}

// encodeNanos counts them in the greatest of nanoUnits that divides them.
func encodeNanos(nanos int64) int64 {
	if nanos == 0 || nanos%100 != 0 {
		return nanos << 3
	}
	nanos /= 100
	unit := int64(1)
	for nanos%10 == 0 {
		nanos /= 10
		unit++
	}
	return nanos<<3 | unit
}
