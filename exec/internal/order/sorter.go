package order

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
)

// SortBytes is what sorting takes for each row.
const SortBytes = 36

// Sorter finds the order of the rows of batches, and keeps its memory from one to the next. Rows that tie keep their order.
type Sorter struct {
	comparer       Comparer
	entries, spare []entry
	rows           []int32
	ends           []int32
}

// Sort lends the rows of batch in order. It uses all of rt's workers.
func (s *Sorter) Sort(rt *pipeline.Runtime, keys []Key, batch *vec.Batch) ([]int32, error) {
	r := s.prepare(rt, keys, batch)
	for i := range s.entries {
		s.entries[i].row = int32(i)
	}
	r.postpone(segment{to: int32(batch.Len)})
	if err := finishInParallel(r); err != nil {
		return nil, err
	}
	return s.sortedRows(), rt.Yield()
}

// SortGroups lends the rows of batch by group, and in order within each. Row i is in the group ids[i], of which there are
// so many. It also lends where each group ends. It uses one worker.
func (s *Sorter) SortGroups(rt *pipeline.Runtime, keys []Key, batch *vec.Batch, ids []int32, groups int) (rows, ends []int32, err error) {
	r := s.prepare(rt, keys, batch)
	group := s.distribute(ids, groups)
	for _, end := range s.ends {
		group.to = end
		r.postpone(group)
		if err := r.finish(); err != nil {
			return nil, nil, err
		}
		group.from = end
	}
	return s.sortedRows(), s.ends, rt.Yield()
}

func (s *Sorter) prepare(rt *pipeline.Runtime, keys []Key, batch *vec.Batch) *radixSorter {
	s.comparer.Load(keys, batch)
	s.entries = vec.Resize(s.entries, batch.Len)
	s.spare = vec.Resize(s.spare, batch.Len)
	return &radixSorter{rt: rt, comparer: &s.comparer, entries: s.entries, spare: s.spare}
}

// distribute is a counting sort of the rows by group. If it can, it loads their first words while they still lie in the
// batch's order, which is cheaper. It returns an empty segment in the stage that the groups have then reached.
func (s *Sorter) distribute(ids []int32, groups int) segment {
	var reached segment
	for i := range s.spare {
		s.spare[i].row = int32(i)
	}
	if len(s.comparer.keys) > 0 && len(ids) > 0 {
		first := &s.comparer.keys[0]
		if first.valid == nil && !first.vector.Type.IsNested() {
			reached = segment{offset: int32(first.loadWords(s.spare, 0)), stage: needsSorting}
		}
	}
	s.ends = vec.Resize(s.ends, groups)
	next := s.ends
	clear(next)
	for _, id := range ids {
		next[id]++
	}
	countsToStarts(next)
	for i, id := range ids {
		s.entries[next[id]] = s.spare[i]
		next[id]++
	}
	return reached
}

func (s *Sorter) sortedRows() []int32 {
	s.rows = vec.Resize(s.rows, len(s.entries))
	for i, e := range s.entries {
		s.rows[i] = e.row
	}
	return s.rows
}

// minSharedRows is the length from which a sort is worth sharing between workers.
const minSharedRows = 1 << 15

// finishInParallel works in rounds. A long segment gets one step, and its parts wait for the next round, in which any
// worker may take them. A short one is finished.
func finishInParallel(first *radixSorter) error {
	rt := first.rt
	if rt.Threads == 1 || len(first.entries) < minSharedRows {
		return first.finish()
	}
	const segmentsPerWorker = 8
	long := len(first.entries) / (segmentsPerWorker * rt.Threads)
	sorters := pipeline.NewLocal(rt, func() *radixSorter {
		return &radixSorter{rt: rt, comparer: first.comparer, entries: first.entries, spare: first.spare}
	})
	for round := first.pending; len(round) > 0; {
		parts := make([][]segment, rt.Threads)
		err := rt.Parallel(len(round), func(worker, i int) error {
			r := sorters.Get(worker)
			r.step(round[i])
			if round[i].len() > long {
				parts[worker] = append(parts[worker], r.pending...)
				r.pending = r.pending[:0]
			}
			return r.finish()
		})
		if err != nil {
			return err
		}
		round = slices.Concat(parts...)
	}
	return nil
}
