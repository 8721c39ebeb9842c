package format

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

// Hive 2 and Spark 2 count days in the hybrid calendar of java.util, which is Julian before 15 October 1582. Their files
// mean the date as it is written, so reading one keeps the year, month and day, and changes the number.

// FirstGregorianDay is 15 October 1582. From then on the calendars agree.
const FirstGregorianDay = -141427

// DateFromHybrid returns the DATE that a day of the hybrid calendar stands for. A later day never gives an earlier DATE,
// but a Julian 29 February that the Gregorian calendar lacks gives the same as the day after it.
func DateFromHybrid(days int64) int64 {
	if days >= FirstGregorianDay {
		return days
	}
	return types.DaysFromCivil(javatime.HybridDate(days))
}

// DateToHybrid is the inverse of DateFromHybrid. The hybrid calendar lacks 5 to 14 October 1582.
func DateToHybrid(date int64) (days int64, exists bool) {
	if date >= FirstGregorianDay {
		return date, true
	}
	days = javatime.HybridDays(types.CivilFromDays(date))
	return days, days < FirstGregorianDay
}

// SecondsFromHybrid is DateFromHybrid for the seconds of a TIMESTAMP.
func SecondsFromHybrid(seconds int64) int64 {
	days, timeOfDay := types.FloorDiv(seconds, types.SecondsPerDay)
	return DateFromHybrid(days)*types.SecondsPerDay + timeOfDay
}
