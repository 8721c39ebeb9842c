package aggregate

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/exec/internal/keys"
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

// stage says what rows hold after their keys: states, results, or the states and then the results.
type stage uint8

const (
	states stage = 1 << iota
	results
)

func (s shape) newBatch(of stage) *vec.Batch {
	columns := slices.Clone(s.keys)
	for i := 0; of&states != 0 && i < len(s.functions); i++ {
		columns = append(columns, s.functions[i].State)
	}
	for i := 0; of&results != 0 && i < len(s.functions); i++ {
		columns = append(columns, s.functions[i].Result)
	}
	return vec.NewBatch(columns)
}

// table is one worker's groups.
type table struct {
	shape
	grouper      *keys.Grouper
	accumulators []fn.Accumulator
	memory       *resource.Reservation
	keyColumns   vec.Batch
	picked       vec.Batch
	// turn guards the accumulators once other workers use the table.
	turn sync.Mutex
}

func newTable(s shape, budget *resource.Budget) *table {
	t := &table{shape: s, memory: budget.Reserve()}
	t.clear()
	return t
}

func (t *table) clear() {
	t.grouper, t.accumulators = keys.NewGrouper(t.keys), nil
	for _, function := range t.functions {
		t.accumulators = append(t.accumulators, function.NewAccumulator())
	}
	t.memory.Release()
}

func (t *table) groups() int { return t.grouper.Keys().Len }

func (t *table) size() int {
	size := t.grouper.Size()
	for _, accumulator := range t.accumulators {
		size += accumulator.Size()
	}
	return size
}

// group lends the group of each row of a batch that starts with the keys.
func (t *table) group(batch *vec.Batch) []int32 {
	t.keyColumns = vec.Batch{Cols: batch.Cols[:len(t.keys)], Len: batch.Len}
	groups := t.grouper.Group(&t.keyColumns)
	for _, accumulator := range t.accumulators {
		accumulator.Grow(t.groups())
	}
	return groups
}

// merge takes in rows of states.
func (t *table) merge(batch *vec.Batch) error { return t.mergeInto(t.group(batch), batch) }

func (t *table) mergeInto(groups []int32, batch *vec.Batch) error {
	t.turn.Lock()
	defer t.turn.Unlock()
	for i, accumulator := range t.accumulators {
		if err := accumulator.Merge(groups, batch.Cols[len(t.keys)+i]); err != nil {
			return err
		}
	}
	return nil
}

// read makes out the given groups, as rows of that stage.
func (t *table) read(groups []int32, of stage, out *vec.Batch) error {
	out.Len = len(groups)
	for i, key := range t.grouper.Keys().Cols {
		out.Cols[i].Gather(key, groups)
	}
	t.turn.Lock()
	defer t.turn.Unlock()
	for i, accumulator := range t.accumulators {
		if of&states != 0 {
			column := out.Cols[len(t.keys)+i]
			column.Reset(len(groups))
			accumulator.Save(groups, column)
		}
		if of&results != 0 {
			column := out.Cols[len(out.Cols)-len(t.functions)+i]
			column.Reset(len(groups))
			if err := accumulator.Finish(groups, column); err != nil {
				return err
			}
		}
	}
	return nil
}
