package javatime

import (
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// Formatter applies a Pattern to many times, by a fixed layout where it can. It serves one goroutine.
type Formatter struct {
	*Pattern
	Offsets
	writes, reads *layout // or nil
}

// NewFormatter compiles a pattern.
func (o Options) NewFormatter(source string) (*Formatter, error) {
	pattern, err := o.Compile(source)
	if err != nil {
		return nil, err
	}
	f := &Formatter{Pattern: pattern}
	tokens, _ := tokenize(source) // which has just succeeded
	layout := newLayout(tokens)
	if layout != nil && !pattern.hasZone {
		f.writes = layout
	}
	if layout != nil && layout.agreesWith(pattern) {
		f.reads = layout
	}
	return f, nil
}

// AppendMoment writes what the clocks in a zone show at a TIMESTAMP in UTC. It fails as Append does.
func (f *Formatter) AppendMoment(dst []byte, t types.Int128, zone *time.Location) ([]byte, bool) {
	if f.writes != nil {
		if text, ok := f.writes.append(dst, f.FromUTC(t, zone)); ok {
			return text, true
		}
	}
	return f.Append(dst, t.Time().In(zone))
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
