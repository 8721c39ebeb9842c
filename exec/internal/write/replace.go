package write

import (
	"maps"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// Replace is Rows for a target that ReplacesFiles. A file is deleted only because its rows have come by, so none can be lost.
func Replace(rt *pipeline.Runtime, env *access.Env, target meta.Target, input pipeline.Stream) error {
	replacers := pipeline.NewLocal(rt, func() *replacer { return newReplacer(target.Table) })
	kept := func(emit pipeline.Emit) error {
		return input(func(worker int, batch *vec.Batch) error {
			r := replacers.Get(worker)
			r.noteFiles(batch)
			if rows := r.keptRows(batch); rows.Len > 0 {
				return emit(worker, rows)
			}
			return nil
		})
	}
	if err := Rows(rt, env, target, kept); err != nil {
		return err
	}
	removal := meta.RemoveFiles{Table: target.Table, Files: map[string][]types.Value{}}
	for _, r := range replacers.All() {
		maps.Copy(removal.Files, r.files)
	}
	return env.Changes.Stage(rt.Context, removal)
}

// replacer is one worker's state.
type replacer struct {
	firstKey, fileColumn int
	files                map[string][]types.Value // as in RemoveFiles
	rows                 []int32
	kept                 *vec.Batch
}

func newReplacer(table *meta.Table) *replacer {
	var columns []types.Type
	for _, column := range table.AllColumns() {
		columns = append(columns, column.Type)
	}
	return &replacer{firstKey: len(table.Columns), fileColumn: len(columns), files: map[string][]types.Value{}, kept: vec.NewBatch(columns)}
}

func (r *replacer) noteFiles(batch *vec.Batch) {
	files := batch.Cols[r.fileColumn]
	paths := files.Strings()
	last := ""
	for row := range batch.Len {
		if files.IsNull(row) || paths.Text(row) == last {
			continue
		}
		last = paths.Text(row)
		if _, isKnown := r.files[last]; isKnown {
			continue
		}
		var values []types.Value
		for _, key := range batch.Cols[r.firstKey:r.fileColumn] {
			values = append(values, key.Value(row))
		}
		r.files[string(paths.At(row))] = values
	}
}

// keptRows lends those that are to be written, without the last two columns.
func (r *replacer) keptRows(batch *vec.Batch) *vec.Batch {
	r.rows = r.rows[:0]
	for row, isKept := range batch.Cols[r.fileColumn+1].Bools() {
		if isKept {
			r.rows = append(r.rows, int32(row))
		}
	}
	all := &vec.Batch{Cols: batch.Cols[:r.fileColumn], Len: batch.Len}
	if len(r.rows) == batch.Len {
		return all
	}
	r.kept.Gather(all, r.rows)
	return r.kept
}
