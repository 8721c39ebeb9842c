package datetime

import (
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func clockFunctions() []*fn.Function {
	toUnixTime := fn.Overloads(
		fn.Takes(param.Temporal).Optional(param.String).Returns(types.BigInt, fn.EachRow(unixTimeOfTimestamp)),
		fn.Takes(param.String).Optional(param.String).Returns(types.BigInt, unixTimeOfText))
	return []*fn.Function{{
		Name:   "current_date",
		Doc:    "current_date is the date on which the statement began.",
		Scalar: fn.Takes().Returns(types.Date, fn.Constantly(currentDate)),
	}, {
		Name:   "current_timestamp",
		Doc:    "current_timestamp is the time at which the statement began.",
		Scalar: fn.Takes().Returns(types.Timestamp, fn.Constantly(currentTimestamp)),
	}, {
		Name:   "unix_timestamp",
		Doc:    "unix_timestamp([time[, pattern]]) is to_unix_timestamp, or with no argument the second at which the statement began.",
		Scalar: fn.Overloads(fn.Takes().Returns(types.BigInt, fn.Constantly(currentUnixTime)), toUnixTime),
	}, {
		Name:   "to_unix_timestamp",
		Doc:    "to_unix_timestamp(time[, pattern]) counts the seconds from 1970 UTC to a local time. It is NULL if a string does not fit.",
		Scalar: toUnixTime,
	}, {
		Name:   "from_unixtime",
		Doc:    "from_unixtime(seconds[, pattern]) writes the local time that many seconds after 1970 began in UTC.",
		Scalar: fn.Takes(param.BigInt).Optional(param.String).Returns(types.String, fromUnixTime),
	}, {
		Name:   "date_format",
		Doc:    "date_format(time, pattern) writes a date, timestamp or string by one of Java's patterns, such as 'yyyy-MM-dd HH:mm'.",
		Scalar: fn.Takes(param.Timestamp, param.String).Returns(types.String, dateFormat),
	}, {
		Name:   "cast_format",
		Doc:    "CAST(a AS type FORMAT pattern) converts between times and strings by an SQL pattern, such as 'YYYY-MM-DD HH24:MI:SS'.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.Primitive, param.String, param.Primitive).Then(bindCastFormat),
	}, {
		Name:   "from_utc_timestamp",
		Doc:    "from_utc_timestamp(time, zone) is what the clocks in a zone show at a time in UTC.",
		Scalar: zoneConversion(func(t types.Int128, zone *time.Location) time.Time { return t.Time().In(zone) }),
	}, {
		Name:   "to_utc_timestamp",
		Doc:    "to_utc_timestamp(time, zone) is the time in UTC at which the clocks in a zone show a time.",
		Scalar: zoneConversion(func(t types.Int128, zone *time.Location) time.Time { return javatime.Instant(t, zone).UTC() }),
	}, {
		Name:   "to_epoch_milli",
		Doc:    "to_epoch_milli(timestamp) counts the milliseconds from 1970 to a timestamp, both in UTC.",
		Scalar: fn.Takes(param.Timestamp).Returns(types.BigInt, fn.Unary(epochMillis)),
	}}
}

func localNow(call fn.Call) types.Int128 {
	return types.TimestampOf(call.Context.Now.Truncate(time.Millisecond).In(call.Context.Zone()))
}

func currentDate(call fn.Call) types.Value      { return types.IntValue(localNow(call).Days()) }
func currentTimestamp(call fn.Call) types.Value { return types.WideValue(localNow(call)) }
func currentUnixTime(call fn.Call) types.Value  { return types.IntValue(call.Context.Now.Unix()) }

func unixTimeOfTimestamp(r *fn.Row) { r.SetInt(javatime.Instant(r.Wide(0), r.Zone()).Unix()) }

func zoneConversion(convert func(types.Int128, *time.Location) time.Time) fn.Binder {
	code := fn.WithPattern(1, zoneOrUTC, func(r *fn.Row, zone *time.Location) {
		r.SetWide(types.TimestampOf(convert(r.Wide(0), zone)))
	})
	return fn.Takes(param.CastTo(types.Timestamp), param.String).Returns(types.Timestamp, code)
}

// zoneOrUTC reads an unknown name as Hive does.
func zoneOrUTC(name string) (*time.Location, error) {
	if zone, ok := javatime.Zone(name); ok {
		return zone, nil
	}
	return time.UTC, nil
}
