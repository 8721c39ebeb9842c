package javatime

import (
	"encoding/binary"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
)

// layout is a pattern in which each field has a fixed place, such as dd/MMM/yyyy:HH:mm:ss. It serves the ordinary times,
// on which all dialects agree, and declines all others.
type layout struct {
	// template has the literal bytes, and a 0 for each digit. A byte of a text may differ from it, by XOR, up to its limit.
	template, limits layoutRoom
	length           int
	// The places of the fields, or absent.
	year, month, monthName, day, hour, minute, second, milli int
	// An offset such as +0800 or +08:00 can only end a layout, which then serves only for reading.
	offsetSign int
	// optionalZeros has a bit for each place whose digit a text may leave out, as for d/M/yyyy. Such a layout only reads, too.
	optionalZeros uint64
}

// layoutRoom holds a text of up to maxLayoutBytes, and after that the fields that are absent from it.
type layoutRoom [64]byte

const (
	maxLayoutBytes = 40
	absent         = 48
	// From firstYear on, java.util's calendar and zones are those of java.time.
	firstYear  = 1901
	monthNames = "JanFebMarAprMayJunJulAugSepOctNovDec"
	nameBytes  = len("Jan")
	anyASCII   = 0x7f // as a limit
)

const firstSecond, endSecond = -2177452800, 253402300800 // of firstYear, and of the year 10000

// IsOrdinary reports whether a local time is in the years from 1901 to 9999.
func IsOrdinary(local types.Int128) bool { return local.Hi >= firstSecond && local.Hi < endSecond }

// newLayout returns nil for a pattern that is not as simple as that.
func newLayout(tokens []token) *layout {
	l := &layout{
		year: absent, month: absent, monthName: absent, day: absent,
		hour: absent, minute: absent, second: absent, milli: absent, offsetSign: absent,
	}
	for i, t := range tokens {
		standsAlone := (i == 0 || tokens[i-1].letter == 0) && (i == len(tokens)-1 || tokens[i+1].letter == 0)
		if t.width == 1 && standsAlone && strings.IndexByte("MdHms", t.letter) >= 0 {
			l.optionalZeros |= 1 << l.length
			t.width = 2
		}
		if l.offsetSign != absent || !l.addToken(t) || l.length > maxLayoutBytes {
			return nil
		}
	}
	if l.month != absent && l.monthName != absent {
		return nil
	}
	return l
}

func (l *layout) addToken(t token) bool {
	if t.letter == 0 {
		return l.addLiteral(t)
	}
	switch letters := strings.Repeat(string(t.letter), t.width); letters {
	case "yyyy":
		return l.addField(&l.year, "0000")
	case "MM":
		return l.addField(&l.month, "00")
	case "MMM":
		return l.addField(&l.monthName, "???")
	case "dd":
		return l.addField(&l.day, "00")
	case "HH":
		return l.addField(&l.hour, "00")
	case "mm":
		return l.addField(&l.minute, "00")
	case "ss":
		return l.addField(&l.second, "00")
	case "SSS":
		return l.addField(&l.milli, "000")
	case "Z":
		return l.addField(&l.offsetSign, "?0000")
	case "XXX":
		return l.addField(&l.offsetSign, "?00:00")
	default:
		return false
	}
}

// addLiteral refuses what a parser could take for a part of the field before it, or for a part of the pattern's syntax.
func (l *layout) addLiteral(t token) bool {
	c := t.literal[0]
	extendsField := isDigit(c) || isLetter(c) && l.monthName+nameBytes == l.length
	l.template[l.length] = c
	l.length++
	return !extendsField && !t.is("[") && !t.is("]")
}

// addField takes a shape with a 0 for each digit, and a ? for any ASCII. It refuses a field that comes twice.
func (l *layout) addField(place *int, shape string) bool {
	isNew := *place == absent
	*place = l.length
	for _, c := range []byte(shape) {
		l.template[l.length] = c
		switch c {
		case '0':
			l.limits[l.length] = 9
		case '?':
			l.limits[l.length] = anyASCII
		}
		l.length++
	}
	return isNew
}

// putPair writes a number below 100.
func (text *layoutRoom) putPair(place int, n uint32) {
	tens := n * 103 >> 10
	binary.LittleEndian.PutUint16(text[min(uint(place), absent+2):], uint16('0'<<8+'0'+(n-10*tens)<<8+tens))
}

// write takes an ordinary time.
func (l *layout) write(text *layoutRoom, local types.Int128) {
	*text = l.template
	sinceFirst := uint64(local.Hi - firstSecond)
	year, month, day := types.CivilFromDays(int64(sinceFirst/types.SecondsPerDay) + firstSecond/types.SecondsPerDay)
	text.putPair(l.year, uint32(year)/100)
	text.putPair(l.year+2, uint32(year)%100)
	text.putPair(l.month, uint32(month))
	text.putPair(l.day, uint32(day))
	seconds := uint32(sinceFirst % types.SecondsPerDay)
	minutes := seconds / 60
	text.putPair(l.hour, minutes/60)
	text.putPair(l.minute, minutes%60)
	text.putPair(l.second, seconds%60)
	if l.monthName != absent {
		copy(text[l.monthName:], monthNames[nameBytes*(month-1):][:nameBytes])
	}
	if l.milli != absent {
		millis := uint32(local.Lo) / types.NanosPerMilli
		text.putPair(l.milli, millis/10)
		text[l.milli+2] = byte('0' + millis%10)
	}
}

// pad puts back the zeros that a text has left out.
func (l *layout) pad(padded *layoutRoom, text string) string {
	if len(text) > l.length {
		return text
	}
	size := 0
	for at := range len(text) {
		if l.optionalZeros>>size&1 == 1 && (at+1 == len(text) || !isDigit(text[at+1])) {
			padded[size] = '0'
			size++
		}
		padded[size] = text[at]
		size++
	}
	return fn.AsText(padded[:size])
}

// read checks a text against the template, and puts the value of each digit at its place.
func (l *layout) read(digits *layoutRoom, text string) bool {
	if len(text) != l.length {
		return false
	}
	var excess uint64
	if len(text) < 8 {
		copy(digits[:], text)
		return l.readWord(digits, 0, binary.LittleEndian.Uint64(digits[:]))&chars.HighBits == 0
	}
	for at := 0; at < len(text)-8; at += 8 {
		excess |= l.readWord(digits, at, chars.Word(text, at))
	}
	excess |= l.readWord(digits, len(text)-8, chars.Word(text, len(text)-8))
	return excess&chars.HighBits == 0
}

// readWord returns a word that has a top bit set if one of eight bytes does not fit.
func (l *layout) readWord(digits *layoutRoom, at int, word uint64) uint64 {
	place := min(uint(at), maxLayoutBytes)
	word ^= binary.LittleEndian.Uint64(l.template[place:])
	binary.LittleEndian.PutUint64(digits[place:], word)
	return word | (word + ^binary.LittleEndian.Uint64(l.limits[place:])&^chars.HighBits)
}

// pair is 0 for a field that is absent.
func (text *layoutRoom) pair(place int) int {
	at := min(uint(place), absent+2)
	return 10*int(text[at]) + int(text[at+1])
}

// localSeconds returns the whole seconds of the time in a text that has been read.
func (l *layout) localSeconds(digits *layoutRoom, text string) (seconds int64, ok bool) {
	year := 100*digits.pair(l.year) + digits.pair(l.year+2)
	month := digits.pair(l.month) + vec.Bit(l.month == absent)
	day := digits.pair(l.day) + vec.Bit(l.day == absent)
	if l.monthName != absent {
		month = monthNamed(text[l.monthName:][:nameBytes])
	}
	hour := digits.pair(l.hour)
	minute := digits.pair(l.minute)
	second := digits.pair(l.second)
	if year < firstYear || !types.IsDate(year, month, day) || hour >= 24 || minute >= 60 || second >= 60 {
		return 0, false
	}
	clock := hour*types.SecondsPerHour + minute*types.SecondsPerMinute + second
	return types.DaysFromCivil(year, month, day)*types.SecondsPerDay + int64(clock), true
}

// monthsByLetters finds a month by the sum of the second and third letters of its name, which differs for each.
var monthsByLetters = [32]uint8{
	('a' + 'n') % 32: 1, ('e' + 'b') % 32: 2, ('a' + 'r') % 32: 3, ('p' + 'r') % 32: 4, ('a' + 'y') % 32: 5, ('u' + 'n') % 32: 6,
	('u' + 'l') % 32: 7, ('u' + 'g') % 32: 8, ('e' + 'p') % 32: 9, ('c' + 't') % 32: 10, ('o' + 'v') % 32: 11, ('e' + 'c') % 32: 12,
}

// monthNamed returns 0 for anything but a name such as Jan.
func monthNamed(name string) int {
	month := int(monthsByLetters[(name[1]+name[2])%32])
	if month == 0 || monthNames[nameBytes*(month-1):][:nameBytes] != name {
		return 0
	}
	return month
}

// offset returns that in a text that has been read.
func (l *layout) offset(digits *layoutRoom, text string) (seconds int64, ok bool) {
	sign, _ := cutSign(text[l.offsetSign:])
	hours := digits.pair(l.offsetSign + 1)
	minutes := digits.pair(len(text) - 2)
	seconds = int64(hours*types.SecondsPerHour + minutes*types.SecondsPerMinute)
	return sign * seconds, sign != 0 && minutes < 60 && seconds <= largestOffset
}

// parseUnix returns the second since 1970 in UTC.
func (l *layout) parseUnix(text string, zone *time.Location, offsets *Offsets) (int64, bool) {
	var digits, padded layoutRoom
	if l.optionalZeros != 0 {
		text = l.pad(&padded, text)
	}
	if !l.read(&digits, text) {
		return 0, false
	}
	local, ok := l.localSeconds(&digits, text)
	if !ok {
		return 0, false
	}
	if l.offsetSign == absent {
		offset, steady := offsets.steady(zone, local)
		return local - offset, steady
	}
	offset, ok := l.offset(&digits, text)
	_, steady := offsets.steady(zone, local-offset)
	return local - offset, ok && steady
}

// agreesWith reports whether a pattern's own parsers read a sample as the layout does. The dialects differ in which fields
// they can do without.
func (l *layout) agreesWith(p *Pattern) bool {
	sample := time.Date(2013, time.November, 24, 15, 46, 57, 0, time.FixedZone("", 7*types.SecondsPerHour))
	text, _ := p.Append(nil, sample)
	want, parsed := p.Parse(string(text), time.UTC)
	got, ok := l.parseUnix(string(text), time.UTC, &Offsets{})
	return parsed && ok && got == want.Unix()
}
