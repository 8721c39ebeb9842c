package orc

import (
	"errors"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
)

type dateReader struct {
	integerReader
	isHybrid bool
}

func (r *dateReader) read(out *vec.Vector, n int, picked picks) error {
	if err := r.integerReader.read(out, n, picked); err != nil || !r.isHybrid {
		return err
	}
	dates := out.Int64s()
	for i, days := range dates {
		if days < format.FirstGregorianDay {
			dates[i] = format.DateFromHybrid(days)
		}
	}
	return nil
}

// The low three bits of stored nanoseconds say which of these the other bits count.
var nanoUnits = [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

const nanosPerMilli = 1_000_000

type timestampReader struct {
	seconds, nanos *rle.IntReader
	clock          *clock
	isHybrid       bool
}

func (t *tree) newTimestampReader(column *node) (columnReader, error) {
	clock, err := t.stripe.clock(column)
	if err != nil {
		return nil, err
	}
	r := &timestampReader{clock: clock, isHybrid: t.stripe.options.isHybrid(t.stripe.file)}
	r.seconds = t.openSigned(column, message.Data)
	r.nanos = t.openUnsigned(column, message.Secondary)
	return r, nil
}

func (r *timestampReader) read(out *vec.Vector, n int, picked picks) error {
	storedSeconds, err := r.seconds.Next(n)
	if err != nil {
		return err
	}
	storedNanos, err := r.nanos.Next(n)
	if err != nil {
		return err
	}
	out.ResetDirty(picked.count(n))
	timestamps := out.Int128s()
	for i := range timestamps {
		place := picked.place(i)
		seconds := storedSeconds[place] + r.clock.epoch
		nanos := (storedNanos[place] >> 3) * nanoUnits[storedNanos[place]&7]
		switch {
		case seconds < 0 && nanos >= nanosPerMilli: // writers cut the milliseconds off toward zero
			seconds--
		case nanos < 0: // some C++ writers do so too, and count back from there
			seconds--
			nanos += types.NanosPerSecond
		}
		if uint64(nanos) >= types.NanosPerSecond {
			return errors.New("a timestamp's fraction is over a second")
		}
		seconds = r.clock.local(seconds)
		if r.isHybrid && seconds < format.FirstGregorianDay*types.SecondsPerDay {
			seconds = format.SecondsFromHybrid(seconds)
		}
		timestamps[i] = types.Int128{Hi: seconds, Lo: uint64(nanos)}
	}
	return nil
}

func (r *timestampReader) skip(n int) error {
	if err := r.seconds.Skip(n); err != nil {
		return err
	}
	return r.nanos.Skip(n)
}
