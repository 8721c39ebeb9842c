package join

import (
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// table is the build side, with an index for each lookup. Workers share it.
type table struct {
	*join
	rows    *vec.Batch
	dicts   []*vec.Dictionary // each column as a dictionary, if there are few rows
	indexes []*index
	memory  *resource.Reservation
}

const (
	// maxDictionaryRows is the size up to which it pays to emit the build side's strings as codes.
	maxDictionaryRows = 1 << 16
	// About so many bytes are needed for each row, to build an index of keys and one of ranges.
	keyIndexBytes   = 32
	rangeIndexBytes = 96
)

// tableSize is what rows of some size will need while they are being made into a table.
func (j *join) tableSize(rows, size int) int {
	perRow := 0
	for _, lookup := range j.Lookups {
		perRow += keyIndexBytes
		if len(lookup.RangeOps) > 0 {
			perRow += rangeIndexBytes
		}
	}
	return 2*size + perRow*rows
}

// newTable takes over the rows of chunks.
func (j *join) newTable(chunks []spill.Chunk) (*table, error) {
	t := &table{join: j, rows: vec.NewBatch(j.Build.Types), memory: j.rt.Budget.Reserve()}
	if err := j.rt.Assemble(t.rows, chunks); err != nil {
		return nil, err
	}
	if t.rows.Len <= maxDictionaryRows {
		for _, column := range t.rows.Cols {
			t.dicts = append(t.dicts, &vec.Dictionary{Values: column})
		}
	}
	t.memory.Resize(t.rows.Size())
	for i := range j.Lookups {
		t.indexes = append(t.indexes, newIndex(t, i))
	}
	err := j.rt.For(t.rows.Len).Parallel(len(t.indexes), func(_, i int) error {
		if len(j.Probe.Operands[i].Gate) > 0 { // no probe row may ever pass it
			return nil
		}
		return t.indexes[i].prepare()
	})
	if err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

func (t *table) release() {
	t.memory.Release()
	for _, x := range t.indexes {
		x.memory.Release()
	}
}
