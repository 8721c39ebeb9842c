package javatime

import (
	_ "embed" // for the table of names
	"strings"
	"sync"
	"time"
)

// zoneNameTable holds the English names that Java gives the zones, which come from Unicode's CLDR. A line is the short
// names of standard and summer time, the full ones, and the IDs of the zones that have them. A name is read as the first
// of those zones, and a name that several lines have as that of the first line.
//
//go:embed zonenames.txt
var zoneNameTable string

// zoneNames is a line of the table.
type zoneNames struct {
	short, full [2]string // standard time, then summer time
	firstID     string
}

type zoneIndex struct {
	lines []*zoneNames
	byID  map[string]*zoneNames
	ids   map[string]string // by their lower case
}

var zones = sync.OnceValue(func() *zoneIndex {
	index := &zoneIndex{byID: map[string]*zoneNames{}, ids: map[string]string{}}
	for line := range strings.Lines(zoneNameTable) {
		cells := strings.Split(line, "|")
		ids := strings.Fields(cells[4])
		names := &zoneNames{short: [2]string(cells[:2]), full: [2]string(cells[2:4]), firstID: ids[0]}
		index.lines = append(index.lines, names)
		for _, id := range ids {
			index.byID[id] = names
			index.ids[strings.ToLower(id)] = id
		}
	}
	return index
})

func (n *zoneNames) of(length nameLength) [2]string {
	if length == fullName {
		return n.full
	}
	return n.short
}

// ZoneName is Java's short name for the zone of t, such as PDT.
func ZoneName(t time.Time) string { return zoneName(t, shortName, "GMT") }

// zoneName writes a zone that is only an offset, such as +08:00, after prefix.
func zoneName(t time.Time, length nameLength, prefix string) string {
	id := ZoneID(t.Location())
	names := zones().byID[id]
	sign, _ := cutSign(id)
	switch {
	case sign != 0:
		return prefix + id
	case names == nil || names.short[0] == "":
		return t.Format("GMT-07:00")
	case t.IsDST():
		return names.of(length)[1]
	default:
		return names.of(length)[0]
	}
}

// cutZoneID takes the longest ID of a zone off the start of text, in any case.
func cutZoneID(text string) (zone *time.Location, rest string, found bool) {
	const longestID = len("America/Argentina/ComodRivadavia")
	for end := min(len(text), longestID); end > 0; end-- {
		if id, known := zones().ids[strings.ToLower(text[:end])]; known {
			zone, found = loadZone(id)
			return zone, text[end:], found
		}
	}
	return nil, text, false
}

// namedZone is what the name at the start of a text says.
type namedZone struct {
	zone     *time.Location
	daylight daylight
	rest     string
}

// cutZoneName takes the longest name of a zone off the start of text. The reader's own zone has the first claim to it.
func cutZoneName(text string, length nameLength, own *time.Location) (namedZone, bool) {
	best := namedZone{zone: own, rest: text}
	if names := zones().byID[ZoneID(own)]; names != nil {
		best.match(text, names.of(length))
	}
	for _, names := range zones().lines {
		if best.match(text, names.of(length)) {
			best.zone, _ = loadZone(names.firstID)
		}
	}
	return best, len(best.rest) < len(text)
}

// match takes one of a pair of names off text, and reports whether that is longer than what z has so far.
func (z *namedZone) match(text string, pair [2]string) (longer bool) {
	for i, meaning := range [...]daylight{standardTime, summerTime} {
		if rest, found := cutFold(text, pair[i]); found && len(rest) < len(z.rest) {
			z.rest = rest
			z.daylight = meaning
			longer = true
		}
	}
	if longer && pair[0] == pair[1] {
		z.daylight = asOnThatDay
	}
	return longer
}
