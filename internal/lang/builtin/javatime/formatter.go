package javatime

import (
	"slices"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Formatter applies a Pattern to many times, by a fixed layout where it can. It serves one goroutine.
type Formatter struct {
	*Pattern
	Offsets
	writes, reads *layout // or nil
	resolution    int64
}

// NewFormatter compiles a pattern.
func (o Options) NewFormatter(source string) (*Formatter, error) {
	pattern, err := o.Compile(source)
	if err != nil {
		return nil, err
	}
	f := &Formatter{Pattern: pattern, resolution: resolutionOf(pattern.elements)}
	tokens, _ := tokenize(source) // which has just succeeded
	layout := newLayout(tokens)
	if layout != nil && !pattern.hasZone && layout.optionalZeros == 0 {
		f.writes = layout
	}
	if layout != nil && layout.agreesWith(pattern) {
		f.reads = layout
	}
	return f, nil
}

// Resolution is the length, in seconds, of the periods within which the pattern shows the same: a day, an hour or a minute.
// It is 0 for a finer pattern.
func (f *Formatter) Resolution() int64 { return f.resolution }

func resolutionOf(elements []element) int64 {
	resolution := int64(types.SecondsPerDay)
	for _, e := range elements {
		switch {
		case e.kind == literalKind:
		case e.kind == optionalKind || e.kind == paddedKind:
			resolution = min(resolution, resolutionOf(e.children))
		case e.kind > nameKind || e.field > minute:
			return 0
		case e.field == minute:
			resolution = min(resolution, types.SecondsPerMinute)
		case e.field.isOfClock():
			resolution = min(resolution, types.SecondsPerHour)
		}
	}
	return resolution
}

// AppendMoment writes what the clocks in a zone show at a TIMESTAMP in UTC. It fails as Append does.
func (f *Formatter) AppendMoment(dst []byte, t types.Int128, zone *time.Location) ([]byte, bool) {
	if f.writes != nil {
		if local := f.FromUTC(t, zone); IsOrdinary(local) {
			dst = slices.Grow(dst, len(layoutRoom{}))
			f.writes.write((*layoutRoom)(dst[len(dst):cap(dst)]), local)
			return dst[:len(dst)+f.writes.length], true
		}
	}
	return f.Append(dst, t.Time().In(zone))
}

// WriteAll writes ordinary local times to the rows of out that are not NULL. The pattern must not show the zone.
func (f *Formatter) WriteAll(out *vec.Vector, locals []types.Int128) {
	results := vec.Values[vec.View](out)
	var text []byte
	for i, local := range locals {
		switch {
		case out.IsNull(i):
		case f.writes != nil:
			f.writes.write((*layoutRoom)(out.Room(len(layoutRoom{}))), local)
			results[i] = out.Keep(f.writes.length)
		default:
			var ok bool
			text, ok = f.Append(text[:0], local.Time())
			results[i] = out.Store(text)
			if !ok {
				out.SetNull(i)
			}
		}
	}
}

// ParseUnix is Parse for the second since 1970 in UTC.
func (f *Formatter) ParseUnix(text string, zone *time.Location) (int64, bool) {
	if f.reads != nil {
		if seconds, ok := f.reads.parseUnix(text, zone, &f.Offsets); ok {
			return seconds, true
		}
	}
	t, ok := f.Parse(text, zone)
	return t.Unix(), ok
}
