package datetime

import (
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func clockFunctions() []*fn.Function {
	instant := param.Only("an instant", param.OfKind(types.KindInstant), types.Instant)
	toUnixTime := fn.Overloads(
		fn.Takes(param.Temporal).Optional(param.String).Returns(types.BigInt, withOffsets(unixTimeOfTimestamp)),
		fn.Takes(instant).Optional(param.String).Returns(types.BigInt, fn.Unary(func(t types.Int128) int64 { return t.Hi })),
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
		ID:     fn.UnixTimestamp,
		Doc:    "unix_timestamp([time[, pattern]]) is to_unix_timestamp, or with no argument the second at which the statement began.",
		Scalar: fn.Overloads(fn.Takes().Returns(types.BigInt, fn.Constantly(currentUnixTime)), toUnixTime),
	}, {
		Name:   "to_unix_timestamp",
		Doc:    "to_unix_timestamp(time[, pattern]) counts the seconds from 1970 UTC to a local time. It is NULL if a string does not fit.",
		Scalar: toUnixTime,
	}, {
		Name:   "from_unixtime",
		ID:     fn.FromUnixTime,
		Doc:    "from_unixtime(seconds[, pattern]) writes the local time that many seconds after 1970 began in UTC.",
		Scalar: fn.Takes(param.BigInt).Optional(param.String).Returns(types.String, fromUnixTime),
	}, {
		Name:   "date_format",
		ID:     fn.DateFormat,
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
		Scalar: zoneConversion((*javatime.Offsets).FromUTC),
	}, {
		Name:   "to_utc_timestamp",
		Doc:    "to_utc_timestamp(time, zone) is the time in UTC at which the clocks in a zone show a time.",
		Scalar: zoneConversion((*javatime.Offsets).ToUTC),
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

// withOffsets is the code of a function that converts times in the session's zone.
func withOffsets(f func(*fn.Row, *javatime.Offsets)) fn.Code {
	return fn.EachRowWith(func() func(*fn.Row) {
		var offsets javatime.Offsets
		return func(r *fn.Row) { f(r, &offsets) }
	})
}

func unixTimeOfTimestamp(r *fn.Row, offsets *javatime.Offsets) {
	r.SetInt(offsets.ToUTC(r.Wide(0), r.Zone()).Hi)
}

func zoneConversion(convert func(*javatime.Offsets, types.Int128, *time.Location) types.Int128) fn.Binder {
	code := fn.WithPattern(1, zoneOrUTC, func(r *fn.Row, zone *namedZone) {
		r.SetWide(convert(&zone.offsets, r.Wide(0), zone.location))
	})
	return fn.Takes(param.CastTo(types.Timestamp), param.String).Returns(types.Timestamp, code)
}

type namedZone struct {
	location *time.Location
	offsets  javatime.Offsets
}

// zoneOrUTC reads an unknown name as Hive does.
func zoneOrUTC(name string) (*namedZone, error) {
	if zone, ok := javatime.Zone(name); ok {
		return &namedZone{location: zone}, nil
	}
	return &namedZone{location: time.UTC}, nil
}
