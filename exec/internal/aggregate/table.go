package aggregate

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// shape is the keys and functions of a table. Its rows are the keys and then a state, or a result, for each function.
type shape struct {
	keys      []types.Type
	functions []*fn.Aggregate
}

// content says what rows hold after their keys: states, results, or the states and then the results.
type content uint8

const (
	withStates content = 1 << iota
	withResults
)

func (s shape) newBatch(with content) *vec.Batch {
	columns := slices.Clone(s.keys)
	if with&withStates != 0 {
		for _, function := range s.functions {
			columns = append(columns, function.State)
		}
	}
	if with&withResults != 0 {
		for _, function := range s.functions {
			columns = append(columns, function.Result)
		}
	}
	return vec.NewBatch(columns)
}

// hasGrowingStates reports whether a group's state, such as a list, may take any number of bytes.
func (s shape) hasGrowingStates() bool {
	return slices.ContainsFunc(s.functions, func(f *fn.Aggregate) bool { return !vec.HasFixedWidth(f.State) })
}

// table is one worker's groups.
type table struct {
	shape
	rt           *pipeline.Runtime
	grouper      *keys.Grouper
	accumulators []fn.Accumulator
	memory       *resource.Reservation
	flushed      bool // some of its groups are in buckets
	bypass       bypass
	// mutex guards the accumulators once other workers use the table.
	mutex sync.Mutex

	picked     vec.Batch // some columns of the batch at hand
	keyColumns vec.Batch
	args       []*vec.Vector
	hashes     []uint64
}

func newTable(rt *pipeline.Runtime, s shape) *table {
	t := &table{shape: s, rt: rt, memory: rt.Budget.Reserve()}
	t.clear()
	return t
}

// clear drops all groups and frees their memory.
func (t *table) clear() {
	t.grouper = keys.NewGrouper(t.keys)
	t.renewAccumulators()
	t.memory.Release()
}

// reset drops all groups, and keeps the memory of their keys for the next.
func (t *table) reset() {
	t.grouper.Reset()
	t.renewAccumulators()
}

func (t *table) renewAccumulators() {
	t.accumulators = t.accumulators[:0]
	for _, function := range t.functions {
		t.accumulators = append(t.accumulators, function.NewAccumulator())
	}
}

func (t *table) groups() int { return t.grouper.Len() }

func (t *table) size() int { return t.grouper.Size() + t.statesSize() }

func (t *table) statesSize() int {
	size := 0
	for _, accumulator := range t.accumulators {
		size += accumulator.Size()
	}
	return size
}

// checkFits serves a table that cannot be split any further.
func (t *table) checkFits() error {
	return t.rt.CheckFits("the aggregate of one group", t.statesSize())
}

// group lends the group of each row of a batch that starts with the keys.
func (t *table) group(batch *vec.Batch) []int32 {
	t.keyColumns = vec.Batch{Cols: batch.Cols[:len(t.keys)], Len: batch.Len}
	groups := t.grouper.Group(&t.keyColumns)
	t.grow(t.groups())
	return groups
}

func (t *table) grow(groups int) {
	for _, accumulator := range t.accumulators {
		accumulator.Grow(groups)
	}
}

// add puts row i of batch into groups[i].
func (t *table) add(groups []int32, batch *vec.Batch, feeds []feed) error {
	for _, f := range feeds {
		t.args = pipeline.Pick(t.args, batch, f.args)
		if err := t.accumulators[f.function].Add(groups, t.args); err != nil {
			return err
		}
	}
	return nil
}

// merge takes in rows of states.
func (t *table) merge(batch *vec.Batch) error { return t.mergeInto(t.group(batch), batch) }

func (t *table) mergeInto(groups []int32, batch *vec.Batch) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for i, accumulator := range t.accumulators {
		if err := accumulator.Merge(groups, batch.Cols[len(t.keys)+i]); err != nil {
			return err
		}
	}
	return nil
}

// absorb moves all groups of other to t.
func (t *table) absorb(other *table) error {
	if err := other.eachBatch(withStates, t.merge); err != nil {
		return err
	}
	other.clear()
	t.memory.Resize(t.size())
	if t.groups() == 1 {
		return t.checkFits()
	}
	return nil
}

// read makes out the rows of the given groups.
func (t *table) read(groups []int32, with content, out *vec.Batch) error {
	out.Len = len(groups)
	for i, key := range t.grouper.Keys().Cols {
		out.Cols[i].Gather(key, groups)
	}
	return t.readAggregates(groups, with, out.Cols[len(t.keys):])
}

func (t *table) readAggregates(groups []int32, with content, out []*vec.Vector) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, column := range out {
		column.Reset(len(groups))
	}
	results := out[len(out)-len(t.functions):]
	for i, accumulator := range t.accumulators {
		if with&withStates != 0 {
			accumulator.Save(groups, out[i])
		}
		if with&withResults != 0 {
			if err := accumulator.Finish(groups, results[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachBatch lends visit the rows of all groups.
func (t *table) eachBatch(with content, visit func(*vec.Batch) error) error {
	var groups []int32
	out := t.newBatch(with)
	return t.newPacer().Run(t.groups(), nil, func(from, to int) (int, error) {
		groups = vec.Sequence(groups, from, to)
		if err := t.read(groups, with, out); err != nil {
			return 0, err
		}
		return ownBytes(out), visit(out)
	})
}

// newPacer keeps the batches that are read from the table small.
func (t *table) newPacer() *pipeline.Pacer {
	if !t.hasGrowingStates() {
		return pipeline.NewSteadyPacer(t.rt)
	}
	averageBytes := t.statesSize()/max(t.groups(), 1) + 1
	return pipeline.NewPacer(t.rt, min(max(t.rt.BatchBytes()/averageBytes, 1), t.rt.BatchRows))
}

func ownBytes(batch *vec.Batch) int {
	bytes := 0
	for _, column := range batch.Cols {
		bytes += column.OwnBytes()
	}
	return bytes
}
