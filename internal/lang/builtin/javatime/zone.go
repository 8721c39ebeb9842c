package javatime

import (
	"strconv"
	"strings"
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
			name = short[1]
		}
	}
	zone, err := time.LoadLocation(name)
	return zone, err == nil && name != "Local"
}

// cutOffset takes Z, UTC, GMT+8, +0800 or -03:30 off the start of text.
func cutOffset(text string) (zone *time.Location, rest string, ok bool) {
	rest = text
	for _, name := range [...]string{"GMT", "UTC", "Z"} {
		if rest, ok = strings.CutPrefix(rest, name); ok {
			break
		}
	}
	if rest == "" || rest[0] != '+' && rest[0] != '-' {
		return time.UTC, rest, ok
	}
	sign, _ := strconv.Atoi(rest[:1] + "1")
	hours, digits, rest := cutNumber(rest[1:], 4)
	minutes := 0
	if digits > 2 {
		hours, minutes = hours/100, hours%100
	} else if strings.HasPrefix(rest, ":") {
		minutes, digits, rest = cutNumber(rest[1:], 2)
	}
	return time.FixedZone("", sign*(3600*hours+60*minutes)), rest, digits > 0 && hours < 24 && minutes < 60
}

// Instant is the moment at which the clocks in a zone show a TIMESTAMP. As in Java, a time that they show twice is the
// earlier moment, and one that they skip is read by the offset before the jump.
func Instant(local types.Int128, zone *time.Location) time.Time {
	offsetAt := func(seconds int64) int64 {
		_, offset := time.Unix(seconds, 0).In(zone).Zone()
		return int64(offset)
	}
	offset := offsetAt(local.Hi - types.SecondsPerDay)
	if later := offsetAt(local.Hi - offset); later != offset && offsetAt(local.Hi-later) == later {
		offset = later
	}
	return time.Unix(local.Hi-offset, int64(local.Lo)).In(zone)
}
