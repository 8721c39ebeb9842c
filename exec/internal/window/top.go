package window

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// canDropEarly reports whether rows that are not among the TopN can go before the calls are computed.
func (s Spec) canDropEarly() bool {
	return s.TopN > 0 && !slices.ContainsFunc(s.Calls, Call.looksAhead)
}

// looksAhead reports whether a call's result may depend on later rows.
func (c Call) looksAhead() bool {
	if c.Aggregate != nil || c.Window.Framed {
		end := c.Frame.End.Kind
		return c.Frame.Range || end != ir.CurrentRow && end != ir.Preceding
	}
	return !slices.Contains([]fn.ID{fn.RowNumber, fn.Rank, fn.DenseRank, fn.Lag}, c.Fn.ID)
}

// keepTopRows drops most rows that cannot be among the TopN of their partitions, so that they are neither copied nor sorted.
func keepTopRows(rt *pipeline.Runtime, spec Spec, input pipeline.Stream) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		filters := pipeline.NewLocal(rt, func() *topFilter {
			return &topFilter{rt: rt.Alone(), best: newBestRows(spec), memory: rt.Budget.Reserve()}
		})
		defer filters.Close()
		as := func(worker int) func(*vec.Batch) error {
			return func(batch *vec.Batch) error { return emit(worker, batch) }
		}
		err := input(pipeline.Cut(rt, func(worker int, batch *vec.Batch) error { return filters.Get(worker).add(batch, as(worker)) }))
		if err != nil {
			return err
		}
		all := filters.All()
		return rt.Parallel(len(all), func(worker, i int) error { return all[i].flush(as(worker)) })
	}
}

// topFilter is one worker's state.
type topFilter struct {
	rt     *pipeline.Runtime
	best   *bestRows
	memory *resource.Reservation
	seen   int  // rows, since the last flush
	idle   bool // it dropped too few rows to be worth its time
}

const (
	// trialBatches is how many batches a filter gets to show its worth.
	trialBatches = 128
	// A filter that keeps more than this share of the rows gives up.
	maxKeptShare = 0.8
	// fewBatches is how many batches of rows are not worth compacting.
	fewBatches = 8
)

func (f *topFilter) Close() error {
	f.memory.Release()
	return nil
}

func (f *topFilter) add(batch *vec.Batch, emit func(*vec.Batch) error) error {
	if f.idle {
		return emit(batch)
	}
	f.best.add(batch)
	f.seen += batch.Len
	size := f.best.size()
	full := f.rt.MustSpill(f.memory, size) && f.rt.WorthSpilling(f.best.rows.Len, size)
	if full || f.seen >= trialBatches*f.rt.BatchRows {
		f.idle = float64(f.best.kept()) > maxKeptShare*float64(f.seen)
	}
	switch {
	case full || f.idle:
		return f.flush(emit)
	case f.best.isMostlyStale() && f.rt.WorthSpilling(f.best.rows.Len/fewBatches, f.best.rows.Filled()):
		return f.compact()
	default:
		return nil
	}
}

// compact frees the rows that better ones have replaced.
func (f *topFilter) compact() error {
	old := f.best
	f.best = newBestRows(old.Spec)
	err := old.each(f.rt, f.rt.InPieces(func(batch *vec.Batch) error {
		f.best.add(batch)
		return nil
	}))
	f.best.compacted = f.best.rows.Len
	return err
}

// flush emits the rows that were kept, and starts afresh.
func (f *topFilter) flush(emit func(*vec.Batch) error) error {
	defer f.memory.Release()
	old := f.best
	f.best = newBestRows(old.Spec)
	f.seen = 0
	return old.each(f.rt, emit)
}
