package orc

import (
	"math"
	"time"
)

const (
	// epochInUTC is 1 January 2015, from which timestamps count their seconds. It is midnight in the writer's zone.
	epochInUTC = 1420070400
	// firstJavaTransition is 1 January 1900. Before it, Java's writer takes a zone to have had today's standard offset.
	firstJavaTransition = -2208988800
)

// clock turns moments into what the clocks of a writer's zone showed.
type clock struct {
	zone   *time.Location
	isJava bool
	epoch  int64
	// The zone has this offset from the first second up to the second, which saves most lookups.
	offset, from, to int64
}

func newClock(zone *time.Location, isJava bool) *clock {
	return &clock{zone: zone, isJava: isJava, epoch: time.Date(2015, time.January, 1, 0, 0, 0, 0, zone).Unix()}
}

// isUTC reports whether the zone has never had an offset.
func (c *clock) isUTC() bool {
	start, end := time.Unix(c.epoch, 0).In(c.zone).ZoneBounds()
	return c.epoch == epochInUTC && start.IsZero() && end.IsZero()
}

// local converts seconds since 1970.
func (c *clock) local(seconds int64) int64 {
	if seconds < c.from || seconds >= c.to {
		c.lookUp(seconds)
	}
	return seconds + c.offset
}

func (c *clock) lookUp(seconds int64) {
	c.from = math.MinInt64
	c.to = math.MaxInt64
	if c.isJava && seconds < firstJavaTransition {
		c.offset = standardOffset(c.zone)
		c.to = firstJavaTransition
		return
	}
	moment := time.Unix(seconds, 0).In(c.zone)
	_, offset := moment.Zone()
	c.offset = int64(offset)
	start, end := moment.ZoneBounds()
	if !start.IsZero() {
		c.from = start.Unix()
	}
	if !end.IsZero() {
		c.to = end.Unix()
	}
	if c.isJava {
		c.from = max(c.from, firstJavaTransition)
	}
}

// standardOffset is a zone's offset under its latest rules, without summer time.
func standardOffset(zone *time.Location) int64 {
	const lastYearOfRules = 2037
	_, inJanuary := time.Date(lastYearOfRules, time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, inJuly := time.Date(lastYearOfRules, time.July, 1, 0, 0, 0, 0, zone).Zone()
	return int64(min(inJanuary, inJuly))
}
