package fn

import (
	"math"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

const (
	nanoDigits      = 9
	millisPerSecond = 1000
)

// exactSeconds holds any timestamp as a number of seconds.
var exactSeconds = types.Decimal(types.MaxPrecision, nanoDigits)

// CheckTimeConversion refuses to make a number of a date or a timestamp, or a timestamp of a number, if the settings
// forbid that.
func CheckTimeConversion(settings conf.Settings, from, to types.Type) error {
	crosses := from.IsTemporal() && to.IsNumeric() || from.IsNumeric() && to == types.Timestamp
	if !crosses || !conf.StrictTimestampConversion.Get(settings) {
		return nil
	}
	return diag.Errorf("casting %s to %s is prohibited (%s)", from, to, conf.StrictTimestampConversion.Key).
		Hint("use unix_timestamp or from_unixtime, or turn the setting off")
}

// CastSteps lists the types through which a cast that a statement asks for goes under its settings. The last is to.
func CastSteps(settings conf.Settings, from, to types.Type) ([]types.Type, error) {
	if err := CheckTimeConversion(settings, from, to); err != nil {
		return nil, err
	}
	countsMillis := to == types.Timestamp && (from.IsInteger() || from == types.Boolean)
	if countsMillis && conf.IntTimestampInSeconds.Get(settings) {
		return []types.Type{types.BigInt.AsDecimal(), to}, nil // a decimal always counts seconds
	}
	return []types.Type{to}, nil
}

// castInstant goes by the local time in the instant's zone.
func castInstant(from, to types.Type) Code {
	switch {
	case from.Kind == to.Kind:
		return PassOn
	case from == types.Date:
		return ThenCast(Unary(types.Midnight), types.Timestamp, to)
	case from == types.Timestamp:
		zone := to.Zone()
		return Unary(func(local types.Int128) types.Int128 { return types.InstantOf(local, zone) })
	default:
		zone := from.Zone()
		return ThenCast(Unary(func(instant types.Int128) types.Int128 { return types.LocalTime(instant, zone) }), types.Timestamp, to)
	}
}

func castFromTimestamp(to types.Type) Code {
	switch {
	case to == types.Date:
		return Unary(types.Int128.Days)
	case to == types.Boolean:
		return Unary(func(t types.Int128) bool { return t != types.Int128{} })
	case to.IsInteger():
		return UnaryOrNull(func(t types.Int128) (int64, bool) { return t.Hi, to.Wrap(t.Hi) == t.Hi })
	default:
		return ThenCast(Unary(types.Int128.Nanos), exactSeconds, to)
	}
}

// castToTimestamp reads an integer as milliseconds since 1970, but any other number as seconds.
func castToTimestamp(from types.Type) Code {
	switch {
	case from.IsInteger():
		return Unary(func(millis int64) types.Int128 {
			return types.Seconds(millis/millisPerSecond, millis%millisPerSecond*types.NanosPerMilli)
		})
	case from.IsFloating():
		return UnaryOrNull(func(seconds float64) (types.Int128, bool) {
			return timestampOfNanos(decimal.OfFloat(seconds, types.Double, exactSeconds))
		})
	default:
		return EachRow(func(r *Row) {
			nanos, ok := decimal.TowardZero.Exact(r.Wide(0), int(from.Scale), nanoDigits, nanoDigits)
			r.SetWideOrNull(timestampOfNanos(nanos, ok))
		})
	}
}

func timestampOfNanos(nanos types.Int128, ok bool) (types.Int128, bool) {
	const mostSeconds = math.MaxInt64 / millisPerSecond // as in Java, the milliseconds must fit a BIGINT
	quotient, remainder := nanos.QuoRem(types.Widen(types.NanosPerSecond))
	seconds, fits := quotient.Narrow()
	return types.Seconds(seconds, int64(remainder.Lo)), ok && fits && decimal.Size(seconds) < mostSeconds
}
