package join

import (
	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// table is the build side, with its rows listed by the id of their key. Workers only read it.
type table struct {
	rows   *vec.Batch
	dicts  []*vec.Dictionary // each column as a dictionary, if there are few rows
	memory *resource.Reservation

	ints   *keys.IntSet // numbers the keys, or else hashed does; with no keys, all have the id 0
	hashed *keys.Table
	ids    []int32 // of each row
	count  int     // of ids
	// The rows of id k are members[starts[k]:starts[k+1]]. If no key repeats, starts is nil and the row is members[k].
	starts, members []int32
}

// maxDictionaryRows is the size up to which it pays to emit the build side's strings as codes.
const maxDictionaryRows = 1 << 16

// newTable takes over batches, which own their contents.
func (j *join) newTable(batches []*vec.Batch) (*table, error) {
	t := &table{rows: vec.NewBatch(j.Build.Types), memory: j.rt.Budget.Reserve()}
	for _, batch := range batches {
		t.rows.Len += batch.Len
	}
	// The first task indexes the keys while the others put the remaining columns together.
	keyColumns, others := j.splitColumns()
	tasks := len(others) + 1
	rt := j.rt
	if t.rows.Len <= 4*rt.BatchRows {
		rt = rt.Alone()
	}
	err := rt.Parallel(tasks, func(_, task int) error {
		if task > 0 {
			t.concatenate(batches, others[task-1])
			return nil
		}
		for _, column := range keyColumns {
			t.concatenate(batches, column)
		}
		return t.index(j)
	})
	if err != nil {
		return nil, err
	}
	for i := 0; t.rows.Len <= maxDictionaryRows && i < len(t.rows.Cols); i++ {
		t.dicts = append(t.dicts, &vec.Dictionary{Values: t.rows.Cols[i]})
	}
	t.memory.Resize(t.size())
	return t, nil
}

func (j *join) splitColumns() (keyColumns, others []int) {
	isKey := make([]bool, len(j.Build.Types))
	for _, column := range j.Build.Keys {
		isKey[column] = true
	}
	for column, key := range isKey {
		if key {
			keyColumns = append(keyColumns, column)
		} else {
			others = append(others, column)
		}
	}
	return keyColumns, others
}

func (t *table) concatenate(batches []*vec.Batch, column int) {
	if len(batches) == 1 {
		t.rows.Cols[column] = batches[0].Cols[column]
		return
	}
	whole := t.rows.Cols[column]
	whole.Reserve(t.rows.Len)
	for _, batch := range batches {
		whole.Adopt(batch.Cols[column])
	}
}

func (t *table) size() int {
	size := t.rows.Size() + 4*(len(t.ids)+len(t.starts)+len(t.members))
	switch {
	case t.ints != nil:
		size += t.ints.Size()
	case t.hashed != nil:
		size += t.hashed.Size()
	}
	return size
}

func (t *table) index(j *join) error {
	columns := &vec.Batch{Cols: pipeline.Pick(nil, t.rows, j.Build.Keys), Len: t.rows.Len}
	t.ids, t.count = make([]int32, t.rows.Len), min(t.rows.Len, 1)
	if len(columns.Cols) == 1 && !j.NullSafe[0] {
		t.ints = keys.NewIntSet(columns.Cols[0])
	}
	if t.ints != nil {
		t.ints.Find(columns.Cols[0], t.ids)
		t.count = t.ints.Len()
	} else if len(columns.Cols) > 0 {
		if err := t.hashKeys(j, columns); err != nil {
			return err
		}
	}
	if j.yieldsPairs || len(j.Residual) > 0 {
		t.listMembers()
	}
	return nil
}

func (t *table) hashKeys(j *join, columns *vec.Batch) error {
	t.hashed = keys.NewTable(columns.Types())
	t.hashed.Reserve(columns.Len)
	var scratch keys.Scratch
	var rows, ids []int32
	part := vec.NewBatch(columns.Types())
	err := j.rt.Chunks(columns.Len, func(from, to int) error {
		rows = vec.Sequence(rows, from, to)
		for _, row := range rows {
			t.ids[row] = keys.Missing
		}
		for i, column := range columns.Cols {
			if !j.NullSafe[i] { // such a row matches nothing, so it stays out
				rows = column.Validity().KeepValid(rows, rows)
			}
		}
		part.Gather(columns, rows)
		ids = vec.Resize(ids, len(rows))
		t.hashed.Insert(&scratch, part, ids)
		vec.Put(t.ids, rows, ids)
		return nil
	})
	t.count = t.hashed.Keys.Len
	return err
}

// listMembers is a counting sort of the rows by id.
func (t *table) listMembers() {
	indexed := 0
	for _, id := range t.ids {
		indexed += vec.Bit(id != keys.Missing)
	}
	t.members = make([]int32, indexed)
	if indexed == t.count {
		for row, id := range t.ids {
			if id != keys.Missing {
				t.members[id] = int32(row)
			}
		}
		return
	}
	next := make([]int32, t.count+2)
	for _, id := range t.ids {
		next[id+2] += int32(vec.Bit(id != keys.Missing))
	}
	for k := 2; k < len(next); k++ {
		next[k] += next[k-1]
	}
	for row, id := range t.ids {
		if id != keys.Missing {
			t.members[next[id+1]] = int32(row)
			next[id+1]++
		}
	}
	t.starts = next[:t.count+1]
}

// find sets ids[i] to the id of row i's key, or Missing.
func (t *table) find(scratch *keys.Scratch, columns *vec.Batch, ids []int32) {
	switch {
	case t.ints != nil:
		t.ints.Find(columns.Cols[0], ids)
	case t.hashed != nil:
		t.hashed.Find(scratch, columns, ids)
	default:
		for i := range ids {
			ids[i] = int32(t.count) - 1
		}
	}
}

// summarize hands the scans of the probe side their runtime filters.
func (t *table) summarize(spec Spec) {
	sets := make([]meta.KeySet, len(spec.Build.Keys))
	if t.ints != nil {
		sets[0] = t.ints
	}
	for _, summary := range spec.Summaries {
		column := t.rows.Cols[spec.Build.Keys[summary.Key]]
		worthIt := column.Len() <= vec.BatchRows || float64(column.Len()) < summary.Rows
		if sets[summary.Key] == nil && worthIt {
			if ints := keys.NewIntSet(column); ints != nil {
				sets[summary.Key] = ints
			} else {
				sets[summary.Key] = keys.NewBloomSet(column)
			}
		}
		if set := sets[summary.Key]; set != nil {
			summary.Deliver(set)
		}
	}
}
