package lake

import (
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// LocalTime shows a TIMESTAMP in UTC as the machine's clock does, which is how instants are read from data files.
func LocalTime(utc types.Value) types.Value {
	if !utc.Valid {
		return utc
	}
	return types.WideValue(types.TimestampOf(utc.Num.Time().In(time.Local)))
}

// LocalBounds is LocalTime for the bounds of instants. It widens them if the clock may have been set back in between.
func LocalBounds(lower, upper types.Value) (localLower, localUpper types.Value) {
	if !lower.Valid || !upper.Valid {
		return types.Null, types.Null
	}
	_, nextChange := lower.Num.Time().In(time.Local).ZoneBounds()
	if nextChange.IsZero() || upper.Num.Time().Before(nextChange) {
		return LocalTime(lower), LocalTime(upper)
	}
	return Shift(lower, -24*time.Hour), Shift(upper, 24*time.Hour)
}

// Shift adds a duration to a TIMESTAMP that is not NULL.
func Shift(timestamp types.Value, by time.Duration) types.Value {
	return types.WideValue(types.TimestampOf(timestamp.Num.Time().Add(by)))
}
