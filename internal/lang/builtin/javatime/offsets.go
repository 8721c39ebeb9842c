package javatime

import (
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// Offsets remembers the offsets of a zone where its clocks are not about to jump. It serves one goroutine.
type Offsets struct {
	zone *time.Location
	// From the second finalFrom on, if hasFinal is set, the offset is final for ever.
	hasFinal         bool
	finalFrom, final int64
	stretches        *[rememberedStretches]stretch // by their numbers
}

// stretch is about three days.
type stretch struct {
	number        int64
	offset        int32
	known, steady bool
}

const (
	stretchBits         = 18
	rememberedStretches = 4096 // which make 34 years
	// margin is more than any rule for local times looks around one.
	margin = 2 * types.SecondsPerDay
)

// steady returns the zone's offset at a second, and reports whether it is the same for a margin around that.
func (o *Offsets) steady(zone *time.Location, seconds int64) (offset int64, ok bool) {
	if zone == o.zone && o.hasFinal && seconds >= o.finalFrom {
		return o.final, true
	}
	return o.lookUp(zone, seconds)
}

func (o *Offsets) lookUp(zone *time.Location, seconds int64) (offset int64, ok bool) {
	const farSeconds = 1 << 40
	if seconds < -farSeconds || seconds > farSeconds {
		return 0, false
	}
	if zone != o.zone {
		*o = Offsets{zone: zone}
	}
	number := seconds >> stretchBits
	place := number & (rememberedStretches - 1)
	if o.stretches != nil && o.stretches[place].known && o.stretches[place].number == number {
		return int64(o.stretches[place].offset), o.stretches[place].steady
	}
	start := number << stretchBits
	offset = offsetAt(zone, start-margin)
	_, end := time.Unix(start-margin, 0).In(zone).ZoneBounds()
	if end.IsZero() {
		o.hasFinal = true
		o.finalFrom = start
		o.final = offset
		return offset, true
	}
	ok = end.Unix() > start+1<<stretchBits+margin
	if o.stretches == nil {
		o.stretches = new([rememberedStretches]stretch)
	}
	o.stretches[place] = stretch{number: number, offset: int32(offset), known: true, steady: ok}
	return offset, ok
}

// ToUTC returns the TIMESTAMP in UTC of the [Instant] of a local one.
func (o *Offsets) ToUTC(local types.Int128, zone *time.Location) types.Int128 {
	if offset, ok := o.steady(zone, local.Hi); ok {
		return types.Int128{Lo: local.Lo, Hi: local.Hi - offset}
	}
	return types.TimestampOf(Instant(local, zone).UTC())
}

// FromUTC returns what the clocks in a zone show at a TIMESTAMP in UTC.
func (o *Offsets) FromUTC(t types.Int128, zone *time.Location) types.Int128 {
	if offset, ok := o.steady(zone, t.Hi); ok {
		return types.Int128{Lo: t.Lo, Hi: t.Hi + offset}
	}
	return types.TimestampOf(t.Time().In(zone))
}
