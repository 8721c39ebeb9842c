package parquet

import (
	"math"
	"time"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/storage/internal/format"
)

// The first versions of Spark that wrote in the Gregorian calendar. Spark too compares them as text.
const (
	sparkGregorianVersion      = "3.0.0"
	sparkGregorianInt96Version = "3.1.0"
)

// hasHybridDates reports whether the file's dates before 1582 are Julian.
func (t tableFile) hasHybridDates() bool {
	switch {
	case t.has(hiveGregorianKey):
		return !t.saysTrue(hiveGregorianKey)
	case t.isOurs(), t.has(icebergKey):
		return false
	case t.has(sparkVersionKey):
		return t.isSparkLegacy(sparkGregorianVersion, sparkLegacyKey)
	case conf.ParquetReadGregorian.IsSet(t.settings):
		return !conf.ParquetReadGregorian.Get(t.settings)
	default: // no other library has a hybrid calendar
		return t.isByJava()
	}
}

func (t tableFile) isSparkLegacy(firstGregorian, key string) bool {
	return t.has(sparkVersionKey) && (t.keys[sparkVersionKey] < firstGregorian || t.has(key))
}

// clockOf returns what makes local times of a leaf's timestamps, or nil if they are that already.
func (t tableFile) clockOf(l *leaf) (*clock, error) {
	switch {
	case l.physical == spec.Int64 && l.isInstant:
		return t.machineClock(t.isSparkLegacy(sparkGregorianVersion, sparkLegacyKey))
	case l.physical == spec.Int64:
		return nil, nil
	case t.isOurs() && t.saysTrue(hiveLegacyZoneKey):
		return &clock{zone: time.UTC, isHybrid: true}, nil
	case t.isOurs(), !t.isByJava() && conf.ParquetSkipZones.Get(t.settings):
		return nil, nil
	case t.has(sparkVersionKey):
		return t.machineClock(t.isSparkLegacy(sparkGregorianInt96Version, sparkLegacyInt96Key))
	default:
		return t.hiveClock()
	}
}

// machineClock shows instants in the machine's zone, as Hive does. Spark may have written them by the rules of java.util.
func (t tableFile) machineClock(isSparkLegacy bool) (*clock, error) {
	c := &clock{zone: time.Local}
	if !isSparkLegacy {
		return c, nil
	}
	legacyZone, err := t.zoneUnder(sparkZoneKey)
	c.legacyZone = legacyZone
	return c, err
}

// hiveClock undoes what Hive does on writing an INT96: it goes from its own zone to UTC, and counts hybrid days.
func (t tableFile) hiveClock() (*clock, error) {
	zone, err := t.zoneUnder(hiveZoneKey)
	if err != nil {
		return nil, err
	}
	c := &clock{zone: zone, isHybrid: true}
	saysNothing := !t.has(hiveLegacyZoneKey) && !t.has(hiveZoneKey)
	if t.saysTrue(hiveLegacyZoneKey) || saysNothing && conf.ParquetLegacyZones.Get(t.settings) {
		c.legacyZone = zone
	}
	return c, nil
}

// zoneUnder returns the zone that a key of the footer names, or else the machine's.
func (t tableFile) zoneUnder(key string) (*time.Location, error) {
	if !t.has(key) {
		return time.Local, nil
	}
	zone, known := javatime.Zone(t.keys[key])
	if !known {
		return nil, diag.Errorf("its %s is %q, which is no time zone", key, t.keys[key])
	}
	return zone, nil
}

const (
	// legacyEnd is the start of 1900. Before it, java.util gives every zone today's standard offset.
	legacyEnd = -2208988800
	// maxJump is more than the local times of a clock ever fall back by, in seconds.
	maxJump = 2 * types.SecondsPerDay
)

// clock turns stored instants into local times. It is for one goroutine.
type clock struct {
	zone       *time.Location
	isHybrid   bool           // the date in UTC is of the hybrid calendar
	legacyZone *time.Location // if set, the writer went from this zone to UTC by the rules and the calendar of java.util

	// The stored seconds in a period all move by one offset.
	from, to, offset int64
}

func (c *clock) convert(timestamps []types.Int128) {
	for i := range timestamps {
		seconds := &timestamps[i].Hi
		if *seconds < c.from || *seconds >= c.to {
			c.enterPeriod(*seconds)
		}
		*seconds += c.offset
	}
}

// enterPeriod finds the period that holds a stored second. Before 1900 that may be just the one second.
func (c *clock) enterPeriod(stored int64) {
	isRebased := c.isHybrid || c.legacyZone != nil
	instant := stored
	if isRebased && stored < legacyEnd {
		instant = c.gregorianInstant(stored)
	}
	moment := time.Unix(instant, 0).In(c.zone)
	_, offset := moment.Zone()
	c.offset = instant - stored + int64(offset)
	start, end := moment.ZoneBounds()
	c.from = secondsOr(start, math.MinInt64)
	c.to = secondsOr(end, math.MaxInt64)
	switch {
	case isRebased && stored < legacyEnd:
		c.from, c.to = stored, stored+1
	case isRebased:
		c.from = max(c.from, legacyEnd)
	}
}

func secondsOr(moment time.Time, unbounded int64) int64 {
	if moment.IsZero() {
		return unbounded
	}
	return moment.Unix()
}

func (c *clock) gregorianInstant(stored int64) int64 {
	if c.legacyZone == nil {
		return format.SecondsFromHybrid(stored)
	}
	local := format.SecondsFromHybrid(stored + legacyOffset(c.legacyZone))
	return javatime.Instant(types.Int128{Hi: local}, c.legacyZone).Unix()
}

// legacyOffset is the offset that java.util gives a zone before 1900.
func legacyOffset(zone *time.Location) int64 {
	const earlier = legacyEnd - maxJump
	return earlier - javatime.LegacyInstant(types.Int128{Hi: earlier}, zone).Unix()
}

// bounds converts the least and the greatest of some stored timestamps. Local times jump back between periods,
// so bounds that lie in different ones are widened.
func (c *clock) bounds(least, greatest types.Int128) (low, high types.Int128) {
	both := []types.Int128{least, greatest}
	c.convert(both)
	if least.Hi < c.from {
		both[0].Hi -= maxJump
		both[1].Hi += maxJump
	}
	return both[0], both[1]
}
