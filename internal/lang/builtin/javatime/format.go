package javatime

import (
	"bytes"
	"slices"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

const fractionDigits = 9

// Append writes t. It fails only if a field is wider than its padding.
func (p *Pattern) Append(dst []byte, t time.Time) ([]byte, bool) {
	if p.calendar == hybrid {
		t = t.In(legacyZone(t.Location(), t.Unix()))
	}
	local := types.TimestampOf(t)
	w := printer{civil: p.calendar.civil(local), instant: t}
	w.offset = local.Hi - t.Unix()
	dst = w.appendAll(dst, p.elements)
	return dst, !w.failed
}

type printer struct {
	civil
	instant time.Time
	failed  bool
}

func (w *printer) appendAll(dst []byte, elements []element) []byte {
	for i := range elements {
		e := &elements[i]
		switch e.kind {
		case literalKind:
			dst = append(dst, e.text...)
		case numberKind:
			dst = e.appendNumber(dst, w.get(e.field))
		case shortYearKind:
			year := w.get(e.field)
			dst = types.AppendPadded(dst, max(year, -year)%100, 2)
		case fractionKind:
			dst = types.AppendPadded(dst, w.nanos/types.NarrowPow10[fractionDigits-e.maxWidth], e.maxWidth)
		case nameKind:
			dst = append(dst, nameOf(e.field, w.get(e.field), e.length)...)
		case optionalKind:
			dst = w.appendAll(dst, e.children)
		case paddedKind:
			dst = w.appendPadded(dst, e)
		default:
			dst = w.appendZone(dst, e)
		}
	}
	return dst
}

func (e *element) appendNumber(dst []byte, n int64) []byte {
	switch {
	case n < 0:
		dst = append(dst, '-')
		n = -n
	case e.sign == plusIfWider && e.minWidth < anyWidth && n >= types.NarrowPow10[e.minWidth]:
		dst = append(dst, '+')
	}
	return types.AppendPadded(dst, n, e.minWidth)
}

func (w *printer) appendPadded(dst []byte, e *element) []byte {
	start := len(dst)
	dst = w.appendAll(dst, e.children)
	missing := e.minWidth - (len(dst) - start)
	if missing < 0 {
		w.failed = true
		return dst
	}
	return slices.Insert(dst, start, bytes.Repeat([]byte{' '}, missing)...)
}

func (w *printer) appendZone(dst []byte, e *element) []byte {
	switch {
	case e.kind == offsetKind && w.offset == 0:
		return append(dst, e.text...)
	case e.kind == offsetKind:
		return e.offset.append(dst, w.offset)
	case e.kind == gmtOffsetKind:
		return appendGMTOffset(dst, w.offset, e.length)
	case e.kind == zoneIDKind:
		return append(dst, ZoneID(w.instant.Location())...)
	default:
		return append(dst, zoneName(w.instant, e.length, e.text)...)
	}
}

// splitOffset takes apart a number of seconds east of Greenwich.
func splitOffset(offset int64) (sign byte, hours, minutes, seconds int64) {
	sign = '+'
	if offset < 0 {
		sign = '-'
		offset = -offset
	}
	return sign, offset / types.SecondsPerHour, offset / types.SecondsPerMinute % 60, offset % 60
}

func (l offsetLayout) append(dst []byte, offset int64) []byte {
	sign, hours, _, _ := splitOffset(offset)
	dst = types.AppendPadded(append(dst, sign), hours, 2)
	return l.appendAfterHours(dst, offset)
}

func (l offsetLayout) appendAfterHours(dst []byte, offset int64) []byte {
	_, _, minutes, seconds := splitOffset(offset)
	showsSeconds := l.seconds == unlessZero && seconds != 0
	if l.minutes == always || l.minutes == unlessZero && minutes != 0 || showsSeconds {
		dst = types.AppendPadded(append(dst, l.separator...), minutes, 2)
	}
	if showsSeconds {
		dst = types.AppendPadded(append(dst, l.separator...), seconds, 2)
	}
	return dst
}

// The layouts of an offset in a zone's ID and after GMT.
var (
	fullOffset  = offsetLayout{always, unlessZero, ":"}
	shortOffset = offsetLayout{unlessZero, unlessZero, ":"}
)

func appendGMTOffset(dst []byte, offset int64, length nameLength) []byte {
	dst = append(dst, "GMT"...)
	switch {
	case offset == 0:
		return dst
	case length == fullName:
		return fullOffset.append(dst, offset)
	default:
		sign, hours, _, _ := splitOffset(offset)
		dst = types.AppendPadded(append(dst, sign), hours, 1)
		return shortOffset.appendAfterHours(dst, offset)
	}
}
