package javatime

import (
	"path/filepath"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // answers must not depend on what the machine has installed

	"github.com/minihive/minihive/internal/data/types"
)

// shortZones pairs Java's three-letter names with their zones.
var shortZones = [...][2]string{
	{"ACT", "Australia/Darwin"}, {"AET", "Australia/Sydney"}, {"AGT", "America/Argentina/Buenos_Aires"}, {"ART", "Africa/Cairo"},
	{"AST", "America/Anchorage"}, {"BET", "America/Sao_Paulo"}, {"BST", "Asia/Dhaka"}, {"CAT", "Africa/Harare"},
	{"CNT", "America/St_Johns"}, {"CST", "America/Chicago"}, {"CTT", "Asia/Shanghai"}, {"EAT", "Africa/Addis_Ababa"},
	{"ECT", "Europe/Paris"}, //nolint:misspell // European Central Time
	{"IET", "America/Indiana/Indianapolis"}, {"IST", "Asia/Kolkata"}, {"JST", "Asia/Tokyo"},
	{"MIT", "Pacific/Apia"}, {"NET", "Asia/Yerevan"}, {"NST", "Pacific/Auckland"}, {"PLT", "Asia/Karachi"},
	{"PNT", "America/Phoenix"}, {"PRT", "America/Puerto_Rico"}, {"PST", "America/Los_Angeles"}, {"SST", "Pacific/Guadalcanal"},
	{"VST", "Asia/Ho_Chi_Minh"},
}

// Zone finds a zone by a name such as Asia/Tokyo, PST, GMT+8 or -03:30.
func Zone(name string) (*time.Location, bool) {
	if zone, rest, ok := cutOffset(name); ok && rest == "" {
		return zone, true
	}
	for _, short := range shortZones {
		if name == short[0] {
			return loadZone(short[1])
		}
	}
	return loadZone(name)
}

var loadedZones sync.Map // by ID; only those that exist

func loadZone(id string) (*time.Location, bool) {
	if zone, ok := loadedZones.Load(id); ok {
		return zone.(*time.Location), true
	}
	id = strings.Clone(id)
	zone, err := time.LoadLocation(id)
	if err != nil || id == "" || id == "Local" {
		return time.UTC, false
	}
	loadedZones.Store(id, zone)
	return zone, true
}

// cutOffset takes Z, UTC, GMT+8, +0800 or -03:30 off the start of text.
func cutOffset(text string) (zone *time.Location, rest string, ok bool) {
	prefix := ""
	for _, name := range [...]string{"GMT", "UTC", "Z"} {
		if strings.HasPrefix(text, name) {
			prefix = name
		}
	}
	sign, rest := cutSign(text[len(prefix):])
	if sign == 0 {
		return time.UTC, rest, prefix != ""
	}
	hours, digits, rest := cutNumber(rest, len("HHmm"))
	var minutes int64
	if digits > 2 {
		hours, minutes = hours/100, hours%100
	} else if strings.HasPrefix(rest, ":") {
		minutes, digits, rest = cutNumber(rest[1:], 2)
	}
	offset := sign * (hours*types.SecondsPerHour + minutes*types.SecondsPerMinute)
	id := fullOffset.append([]byte(prefix), offset)
	return time.FixedZone(string(id), int(offset)), rest, digits > 0 && hours < 24 && minutes < 60
}

// ZoneID is the name by which Java knows a zone.
func ZoneID(zone *time.Location) string {
	if id := zone.String(); id != "Local" {
		return id
	}
	return machineZoneID()
}

var machineZoneID = sync.OnceValue(func() string {
	link, _ := filepath.EvalSymlinks("/etc/localtime")
	if _, id, found := strings.Cut(link, "zoneinfo/"); found {
		return id
	}
	if offset := offsetAt(time.Local, time.Now().Unix()); offset != 0 {
		return string(appendGMTOffset(nil, offset, fullName))
	}
	return "UTC"
})

func offsetAt(zone *time.Location, unixSeconds int64) int64 {
	_, offset := time.Unix(unixSeconds, 0).In(zone).Zone()
	return int64(offset)
}

// Instant is the moment at which the clocks in a zone show a TIMESTAMP. As in java.time, a time that they show twice is
// the earlier moment, and one that they skip is read by the offset before the jump.
func Instant(local types.Int128, zone *time.Location) time.Time {
	offset := offsetAt(zone, local.Hi-types.SecondsPerDay)
	if later := offsetAt(zone, local.Hi-offset); later != offset && offsetAt(zone, local.Hi-later) == later {
		offset = later
	}
	return time.Unix(local.Hi-offset, int64(local.Lo)).In(zone)
}

// legacyZone is a zone as java.util knows it at a moment. Before 1900 that has today's standard offset.
func legacyZone(zone *time.Location, unixSeconds int64) *time.Location {
	const start1900 = -2208988800
	if unixSeconds >= start1900 {
		return zone
	}
	return time.FixedZone(ZoneID(zone), int(standardOffset(time.Now().In(zone))))
}

// standardOffset is the offset at t without summer time.
func standardOffset(t time.Time) int64 {
	_, offset := t.Zone()
	if t.IsDST() {
		return int64(offset) - types.SecondsPerHour
	}
	return int64(offset)
}

// legacyInstant is Instant as java.util's calendar has it, where a time that the clocks show twice is the later moment.
func legacyInstant(local types.Int128, zone *time.Location, named daylight) time.Time {
	zone = legacyZone(zone, local.Hi)
	t := Instant(local, zone)
	offset := local.Hi - t.Unix()
	switch named {
	case standardTime:
		offset = standardOffset(t)
	case summerTime:
		offset = standardOffset(t) + types.SecondsPerHour
	default:
		if later := offsetAt(zone, local.Hi+types.SecondsPerDay); offsetAt(zone, local.Hi-later) == later {
			offset = later
		}
	}
	return time.Unix(local.Hi-offset, int64(local.Lo)).In(zone)
}

// LegacyInstant is the moment that java.sql.Timestamp makes of a TIMESTAMP's text in a zone.
func LegacyInstant(local types.Int128, zone *time.Location) time.Time {
	days := HybridDays(types.CivilFromDays(local.Days()))
	local.Hi = days*types.SecondsPerDay + local.SecondOfDay()
	return legacyInstant(local, zone, asOnThatDay)
}

// SessionZone is Zone for the setting hive.local.time.zone, in which LOCAL is the machine's. An unknown name gives UTC.
func SessionZone(name string) (zone *time.Location, known bool) {
	if strings.EqualFold(name, "local") {
		return time.Local, true
	}
	zone, known = Zone(name)
	if !known {
		return time.UTC, false
	}
	return zone, true
}
