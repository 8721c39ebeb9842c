package orc

import (
	"math"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

const (
	// firstGregorianDay is 15 October 1582. In the hybrid calendar the day before it is the Julian 4 October.
	firstGregorianDay = -141427
	// firstSkippedDay is the Gregorian 5 October 1582, the first of the ten dates that the hybrid calendar lacks.
	firstSkippedDay = firstGregorianDay - 10

	// The Julian calendar is simplest in years that start in March, since a leap day then ends a cycle of four.
	julianMarchOfYear0 = -719470
	daysPerJulianCycle = 4*365 + 1
)

// fromHybrid returns the DATE that has the year, month and day that the hybrid calendar gives to a day.
// A Julian 29 February that the Gregorian calendar lacks becomes 1 March.
func fromHybrid(days int64) int64 {
	if days >= firstGregorianDay || days < math.MinInt32 {
		return days
	}
	cycle, dayOfCycle := types.FloorDiv(days-julianMarchOfYear0, daysPerJulianCycle)
	yearOfCycle := min(dayOfCycle/365, 3)
	dayOfYear := dayOfCycle - 365*yearOfCycle
	return types.DaysFromCivil(int(4*cycle+yearOfCycle), int(time.March), 1) + dayOfYear
}

// toHybrid is the inverse of fromHybrid. It reports whether the hybrid calendar has the date.
func toHybrid(days int64) (hybrid int64, exists bool) {
	if days >= firstSkippedDay {
		return days, days >= firstGregorianDay
	}
	year, month, _ := types.CivilFromDays(days)
	if month < int(time.March) {
		year--
	}
	dayOfYear := days - types.DaysFromCivil(year, int(time.March), 1)
	cycle, yearOfCycle := types.FloorDiv(int64(year), 4)
	return julianMarchOfYear0 + cycle*daysPerJulianCycle + yearOfCycle*365 + dayOfYear, true
}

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
