package scan

import (
	"cmp"
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// maxStretch is how many batches a window may span, so that a selective filter still yields batches worth passing on.
const maxStretch = 8

// reader is one worker. For each window it applies the stages in turn, loading their columns only for the rows that are left.
type reader struct {
	*scan
	variant        *variant // that of cursor
	cursor         format.Cursor
	file           *format.File
	listed         *meta.File // that of file
	known          facts
	stages, active []*stage
	values         []slotValues
	rows           []int32 // those of the window that are left; nil while all are
	rowMemory      []int32
	count          int // how many
	window         int
	groupRows      int
	batch, part    *vec.Batch
}

// slotValues is a column's values in the rows that are left of the window.
type slotValues struct {
	current  *vec.Vector // nil until loaded
	spares   [2]*vec.Vector
	constant *vec.Vector
	lastUse  int // the place of the last active stage that reads it, or past them all if it is output
}

func (s *scan) NewReader() access.Reader {
	r := &reader{scan: s, window: s.batchRows, values: make([]slotValues, len(s.columns))}
	for _, c := range s.conditions {
		r.stages = append(r.stages, s.newStage(c))
	}
	for slot, t := range s.types {
		r.values[slot] = slotValues{spares: [2]*vec.Vector{vec.New(t), vec.New(t)}, constant: vec.New(t)}
	}
	r.batch = &vec.Batch{Cols: make([]*vec.Vector, len(s.output))}
	r.part = &vec.Batch{}
	for _, slot := range s.output {
		r.part.Cols = append(r.part.Cols, vec.New(s.types[slot]))
	}
	return r
}

func (r *reader) Close() {
	if r.cursor != nil {
		r.cursor.Close()
		r.file.Close()
	}
}

// openFile makes ready the file and the cursor for a morsel.
func (r *reader) openFile(ctx context.Context, m *morsel) {
	if r.listed == m.file {
		return
	}
	if r.file != nil {
		r.file.Close()
	}
	r.listed = m.file
	r.file = r.newFile(ctx, m.file)
	wanted := r.variantOf[m.file.Partition]
	if wanted == r.variant {
		return
	}
	if r.cursor != nil {
		r.cursor.Close()
	}
	r.variant = wanted
	r.cursor = wanted.NewCursor()
}

func (r *reader) Read(ctx context.Context, i int, emit func(*vec.Batch) error) error {
	m := &r.morsels[i]
	r.openFile(ctx, m)
	if r.prefetcher != nil {
		r.file.Use(r.prefetcher.begin(m.group))
		defer r.prefetcher.finish(m.group)
	}
	return r.file.Verify(r.readMorsel(ctx, m, emit))
}

func (r *reader) readMorsel(ctx context.Context, m *morsel, emit func(*vec.Batch) error) error {
	if err := r.cursor.Open(r.file, m.Split); err != nil {
		return err
	}
	r.groupRows = int(m.To - m.From)
	for slot := len(r.request.Columns); slot < len(r.values); slot++ {
		r.values[slot].constant.Reset(0)
	}
	r.learn(&r.known, m.file, m.Index)
	r.chooseStages()
	indexed, ok := r.cursor.(format.Indexed)
	if !ok {
		return r.readWindows(ctx, emit, true)
	}
	ranges, err := r.narrow(ctx, indexed, &m.Split)
	if err != nil {
		return err
	}
	m.count(r.request.Counts, len(ranges) > 0)
	for _, rows := range ranges {
		indexed.Limit(rows.From, rows.To)
		if err := r.readWindows(ctx, emit, false); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readWindows(ctx context.Context, emit func(*vec.Batch) error, countRows bool) error {
	for ctx.Err() == nil {
		n, err := r.cursor.Next(r.window)
		if n == 0 || err != nil {
			return err
		}
		if countRows {
			r.request.Counts.Rows.Add(int64(n))
		}
		if err := r.filter(ctx, n); err != nil {
			return err
		}
		if err := r.emitRows(emit); err != nil {
			return err
		}
		switch {
		case r.count > r.batchRows:
			r.window = max(r.window/2, r.batchRows)
		case r.count < r.batchRows/3 && n == r.window:
			r.window = min(r.window*2, maxStretch*r.batchRows)
		}
	}
	return ctx.Err()
}

// filter narrows a new window of n rows.
func (r *reader) filter(ctx context.Context, n int) error {
	r.rows = nil
	r.count = n
	slices.SortStableFunc(r.active, func(a, b *stage) int { return cmp.Compare(a.rank(), b.rank()) })
	for slot := range r.values {
		r.values[slot].current = nil
	}
	for place, s := range r.active {
		for _, slot := range s.slots {
			r.values[slot].lastUse = place
		}
	}
	for _, slot := range r.output {
		r.values[slot].lastUse = len(r.active)
	}
	if err := r.dropDeleted(); err != nil {
		return err
	}
	for place := 0; place < len(r.active) && r.count > 0; place++ {
		s := r.active[place]
		if s.windowsToSkip > 0 {
			s.windowsToSkip--
			continue
		}
		if err := r.load(&s.input, s.slots); err != nil {
			return err
		}
		passed, err := s.apply(ctx, r.groupRows/n*r.count)
		if err != nil {
			return err
		}
		if s.keys != nil {
			r.request.Counts.RemovedByKeys.Add(int64(r.count - len(passed)))
		}
		r.keep(passed, place)
	}
	return nil
}

// dropDeleted comes before any condition, which must not see a deleted row.
func (r *reader) dropDeleted() error {
	masked, ok := r.cursor.(format.Masked)
	if !ok {
		return nil
	}
	live, err := masked.LiveRows()
	if live != nil {
		r.keep(live, 0)
	}
	return err
}

// keep leaves the rows that passed the stage at a place, in the columns that are still needed after it.
func (r *reader) keep(passed []int32, place int) {
	if len(passed) == r.count {
		return
	}
	r.count = len(passed)
	if r.rows == nil {
		r.rowMemory = append(r.rowMemory[:0], passed...)
	} else {
		vec.Take(r.rowMemory, r.rows, passed)
	}
	r.rows = r.rowMemory[:r.count]
	for slot := range r.values {
		if v := &r.values[slot]; v.current != nil && v.lastUse > place && r.count > 0 {
			next := v.spares[vec.Bit(v.current == v.spares[0])]
			next.Gather(v.current, passed)
			v.current = next
		}
	}
}

// load points the columns of batch at the values of slots.
func (r *reader) load(batch *vec.Batch, slots []int) error {
	for i, slot := range slots {
		v := &r.values[slot]
		if v.current == nil {
			if err := r.loadSlot(v, slot); err != nil {
				return err
			}
		}
		batch.Cols[i] = v.current
	}
	batch.Len = r.count
	return nil
}

func (r *reader) loadSlot(v *slotValues, slot int) (err error) {
	if !r.isConstant(slot) {
		v.current, err = r.cursor.Column(slot, r.rows)
		return err
	}
	if v.constant.Len() < r.count {
		v.constant.Fill(r.constant(slot, r.listed), max(r.count, 2*v.constant.Len()))
	}
	v.current = v.spares[0]
	v.current.Slice(v.constant, 0, r.count)
	return nil
}

func (r *reader) emitRows(emit func(*vec.Batch) error) error {
	if r.count == 0 {
		return nil
	}
	if err := r.load(r.batch, r.output); err != nil {
		return err
	}
	if r.count <= r.batchRows {
		return emit(r.batch)
	}
	for from := 0; from < r.count; from += r.batchRows {
		r.part.Slice(r.batch, from, min(from+r.batchRows, r.count))
		if err := emit(r.part); err != nil {
			return err
		}
	}
	return nil
}
