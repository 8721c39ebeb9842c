package types

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Instant is TIMESTAMP WITH LOCAL TIME ZONE as a table has it. Its values are seconds since 1970 in UTC. The type, and not
// the value, has the zone in which they are shown and converted. Here that is the machine's.
var Instant = Type{Kind: KindInstant}

// zones numbers those that types have been given, from 1 on, so that equal types still compare equal.
var zones struct {
	sync.RWMutex
	list []*time.Location
}

// Zone is that of an instant.
func (t Type) Zone() *time.Location {
	if t.Length == 0 {
		return time.Local
	}
	zones.RLock()
	defer zones.RUnlock()
	return zones.list[t.Length-1]
}

// InZone gives a zone to every instant in t.
func (t Type) InZone(zone *time.Location) Type {
	switch {
	case !t.Contains(KindInstant):
		return t
	case t.Kind == KindInstant:
		return Type{Kind: KindInstant, Length: zoneNumber(zone)}
	}
	fields := slices.Clone(t.Fields())
	for i := range fields {
		fields[i].Type = fields[i].Type.InZone(zone)
	}
	return intern(t.Kind, fields)
}

func zoneNumber(zone *time.Location) int32 {
	if zone == time.Local {
		return 0
	}
	zones.Lock()
	defer zones.Unlock()
	place := slices.IndexFunc(zones.list, func(known *time.Location) bool { return known.String() == zone.String() })
	if place < 0 {
		place = len(zones.list)
		zones.list = append(zones.list, zone)
	}
	return int32(place + 1)
}

func offsetAt(seconds int64, zone *time.Location) int64 {
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return int64(offset)
}

// LocalTime is the TIMESTAMP that the clocks of a zone show at an instant.
func LocalTime(instant Int128, zone *time.Location) Int128 {
	instant.Hi += offsetAt(instant.Hi, zone)
	return instant
}

// InstantOf is the inverse of LocalTime. As in Java, a time that a change of the clocks repeats or skips has the offset
// from before the change.
func InstantOf(local Int128, zone *time.Location) Int128 {
	before := offsetAt(local.Hi-SecondsPerDay, zone)
	after := offsetAt(local.Hi+SecondsPerDay, zone)
	if offsetAt(local.Hi-before, zone) != before && offsetAt(local.Hi-after, zone) == after {
		local.Hi -= after
	} else {
		local.Hi -= before
	}
	return local
}

// appendInstant writes 2024-02-29 08:00:00.0 Europe/Oslo.
func appendInstant(dst []byte, instant Int128, zone *time.Location) []byte {
	local := LocalTime(instant, zone)
	dst = AppendTimestamp(dst, local)
	if local.Lo == 0 {
		dst = append(dst, ".0"...)
	}
	dst = append(dst, ' ')
	switch name, offset := zone.String(), local.Hi-instant.Hi; {
	case name != "Local" && name != "" && name[0] != '/':
		return append(dst, name...)
	case offset == 0: // Go does not always tell the name of the machine's zone
		return append(dst, "UTC"...)
	case offset%60 == 0:
		return time.Unix(instant.Hi, 0).In(zone).AppendFormat(dst, "-07:00")
	default:
		return time.Unix(instant.Hi, 0).In(zone).AppendFormat(dst, "-07:00:00")
	}
}

// instantPattern has the local time, and the zone if there is one.
var instantPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d+-\d+-\d+(?:[ T]\d+:\d+:\d+(?:\.\d*)?)?) *(\S*)$`)
})

// offsetPattern has the sign, hours, minutes and seconds of a zone such as GMT+8 or -05:30.
var offsetPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:GMT|UTC|UT)?([+-])(\d\d?)(?::?([0-5]\d))?(?::([0-5]\d))?$`)
})

// parseInstant takes a time that names no zone to be in the given one.
func parseInstant(text []byte, zone *time.Location) (Int128, bool) {
	parts := instantPattern().FindSubmatch(bytes.TrimSpace(text))
	if parts == nil {
		return Int128{}, false
	}
	local, ok := ParseTimestamp(parts[1])
	if ok && len(parts[2]) > 0 {
		zone, ok = parseZone(string(parts[2]))
	}
	if !ok {
		return Int128{}, false
	}
	return InstantOf(local, zone), true
}

// namedZones has each *time.Location that has been loaded.
var namedZones sync.Map

func parseZone(name string) (*time.Location, bool) {
	const mostHours = 18
	if known, found := namedZones.Load(name); found {
		return known.(*time.Location), true
	}
	if name == "Z" {
		return time.UTC, true
	}
	if parts := offsetPattern().FindStringSubmatch(name); parts != nil {
		offset := 0
		for _, digits := range parts[2:] {
			n, _ := strconv.Atoi(digits) // those that are left out count as 0
			offset = 60*offset + n
		}
		isValid := offset <= mostHours*60*60
		if parts[1] == "-" {
			offset = -offset
		}
		return time.FixedZone(name, offset), isValid
	}
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		return nil, false
	}
	namedZones.Store(name, zone)
	return zone, true
}
