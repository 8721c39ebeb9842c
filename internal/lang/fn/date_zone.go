package fn

import (
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

const defaultTimePattern = "yyyy-MM-dd HH:mm:ss"

func clockFunctions() []*Function {
	toUnixTime := overloads(
		takes(aTrueTime).optional(aString).returns(types.BigInt, eachRow(func(r *row) {
			r.setInt(javatime.Instant(r.wide(0), r.zone()).Unix())
		})),
		takes(aString).optional(aString).returns(types.BigInt, withPatternOr(1, defaultTimePattern, javatime.Compile, parseUnixTime)))
	return []*Function{{
		Name:   "current_date",
		Doc:    "current_date is the date on which the statement began.",
		Scalar: takes().returns(types.Date, constantly(func(call Call) types.Value { return types.IntValue(now(call).Days()) })),
	}, {
		Name:   "current_timestamp",
		Doc:    "current_timestamp is the time at which the statement began.",
		Scalar: takes().returns(types.Timestamp, constantly(func(call Call) types.Value { return types.WideValue(now(call)) })),
	}, {
		Name: "unix_timestamp",
		Doc:  "unix_timestamp([time[, pattern]]) is to_unix_timestamp, or with no argument the second at which the statement began.",
		Scalar: overloads(
			takes().returns(types.BigInt, constantly(func(call Call) types.Value { return types.IntValue(call.Context.Now.Unix()) })),
			toUnixTime),
	}, {
		Name:   "to_unix_timestamp",
		Doc:    "to_unix_timestamp(time[, pattern]) counts the seconds from 1970 UTC to a local time. It is NULL if a string does not fit.",
		Scalar: toUnixTime,
	}, {
		Name: "from_unixtime",
		Doc:  "from_unixtime(seconds[, pattern]) writes the local time that many seconds after 1970 began in UTC.",
		Scalar: takes(aBigInt).optional(aString).returns(types.String, withPatternOr(1, defaultTimePattern, javatime.Compile, formatting(
			func(r *row) time.Time { return time.Unix(r.int(0), 0).In(r.zone()) }))),
	}, {
		Name: "date_format",
		Doc:  "date_format(time, pattern) writes a date, timestamp or string by one of Java's patterns, such as 'yyyy-MM-dd HH:mm'.",
		Scalar: takes(aTimestamp, aString).returns(types.String, withPattern(1, javatime.Compile, func(r *row, pattern *javatime.Pattern) {
			t := r.wide(0).Time()
			if pattern.HasZone() {
				t = javatime.Instant(r.wide(0), r.zone())
			}
			r.setBuffer(pattern.Append(r.buffer(), t))
		})),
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
		Scalar: takes(aTimestamp).returns(types.BigInt, unary(func(t types.Int128) int64 { return t.Time().UnixMilli() })),
	}}
}

func now(call Call) types.Int128 {
	return types.TimestampOf(call.Context.Now.Truncate(time.Millisecond).In(call.Context.Zone()))
}

// zone is the session's time zone.
func (r *row) zone() *time.Location {
	if r.location == nil {
		r.location = r.call.Context.Zone()
	}
	return r.location
}

func formatting(timeOf func(*row) time.Time) func(*row, *javatime.Pattern) {
	return func(r *row, pattern *javatime.Pattern) { r.setBuffer(pattern.Append(r.buffer(), timeOf(r))) }
}

func parseUnixTime(r *row, pattern *javatime.Pattern) {
	t, ok := pattern.Parse(r.text(0), r.zone())
	r.setIntOrNull(t.Unix(), ok)
}

func zoneConversion(convert func(types.Int128, *time.Location) time.Time) binder {
	zoneOrUTC := func(name string) (*time.Location, error) {
		if zone, ok := javatime.Zone(name); ok {
			return zone, nil
		}
		return time.UTC, nil // as in Hive
	}
	return takes(castTo(types.Timestamp), aString).returns(types.Timestamp, withPattern(1, zoneOrUTC, func(r *row, zone *time.Location) {
		r.setWide(types.TimestampOf(convert(r.wide(0), zone)))
	}))
}
