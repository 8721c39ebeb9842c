package window

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// distinctTotal is a DISTINCT aggregate. It numbers the arguments of each row once, and counts how often each number is in
// the frame. That alone answers count. Another function gets each argument when its count becomes one.
type distinctTotal struct {
	group
	rows      *sheet
	call      Call
	onlyCount bool
	cursor    *cursor

	values *keys.Grouper
	first  int64   // the row of ids[0]
	ids    []int32 // of the rows from first on; Missing for those that count skips
	counts []int32 // for each id

	frame     frame
	different int64
	novel     []int32 // the ids that the group is still to get
	args      *vec.Batch
	part      pipeline.Slicer
}

func newDistinctTotal(rows *sheet, call Call) *distinctTotal {
	params := pipeline.At(rows.Columns, call.Columns)
	t := &distinctTotal{
		group: group{rt: rows.rt, function: call.Aggregate}, rows: rows, call: call, onlyCount: call.Fn.ID == fn.Count,
		cursor: rows.newCursor(), values: keys.NewGrouper(params), args: vec.NewBatch(params),
	}
	t.renew()
	return t
}

func (t *distinctTotal) size() int {
	return t.group.size() + t.values.Size() + 4*(cap(t.ids)+cap(t.counts))
}

func (t *distinctTotal) moveTo(f frame) error {
	if f.start != t.frame.start {
		t.moveStart(f.start)
	}
	for t.frame.end < f.end {
		if t.frame.end == t.numbered() {
			if err := t.numberMore(); err != nil {
				return err
			}
		}
		if err := t.moveEnd(min(f.end, t.numbered(), t.frame.end+vec.BatchRows)); err != nil {
			return err
		}
	}
	return nil
}

// numbered is the row after the last that has an id.
func (t *distinctTotal) numbered() int64 { return t.first + int64(len(t.ids)) }

// moveStart takes rows out of the frame. A group cannot give any back, so unless this is a count, all go.
func (t *distinctTotal) moveStart(start int64) {
	leaving := t.frame.end
	if t.onlyCount {
		leaving = min(leaving, start)
	} else {
		t.renew()
	}
	for _, id := range t.ids[t.frame.start-t.first : leaving-t.first] {
		if id != keys.Missing {
			t.counts[id]--
			t.different -= int64(vec.Bit(t.counts[id] == 0))
		}
	}
	if leaving == t.frame.end {
		t.frame.end = start
	}
	t.frame.start = start

	const fewRows = 4 * vec.BatchRows
	passed := start - t.first
	ahead := t.numbered() - start
	if ahead < 0 || passed >= ahead && (passed > fewRows || t.values.Keys().Filled() > t.rt.BatchBytes()) {
		t.forget()
	}
}

// forget drops all ids, most of which belong to rows that have passed, and empties the frame.
func (t *distinctTotal) forget() {
	t.values.Reset()
	t.first = t.frame.start
	t.ids = t.ids[:0]
	t.counts = t.counts[:0]
	t.frame.end = t.frame.start
	t.different = 0
}

// numberMore gives ids to the next batch of rows.
func (t *distinctTotal) numberMore() error {
	t.cursor.slice(t.args, t.call.Columns, t.numbered(), t.rows.len)
	args := t.args
	for _, to := range t.args.Pieces(t.rt.BatchBytes()) {
		args = t.part.Of(t.args, 0, to)
		break
	}
	added := len(t.ids)
	t.ids = append(t.ids, t.values.Group(args)...)
	t.counts = append(t.counts, make([]int32, t.values.Len()-len(t.counts))...)
	if t.onlyCount && slices.ContainsFunc(args.Cols, (*vec.Vector).MayHaveNulls) {
		for i := range args.Len {
			if slices.ContainsFunc(args.Cols, func(arg *vec.Vector) bool { return arg.IsNull(i) }) {
				t.ids[added+i] = keys.Missing
			}
		}
	}
	if err := t.rt.CheckFits("a DISTINCT aggregate of one window frame", t.size()); err != nil {
		return err
	}
	return t.rt.Yield()
}

// moveEnd puts rows that have ids into the frame.
func (t *distinctTotal) moveEnd(end int64) error {
	t.novel = t.novel[:0]
	for _, id := range t.ids[t.frame.end-t.first : end-t.first] {
		if id == keys.Missing {
			continue
		}
		t.counts[id]++
		if t.counts[id] == 1 {
			t.novel = append(t.novel, id)
		}
	}
	t.frame.end = end
	t.different += int64(len(t.novel))
	if t.onlyCount {
		return nil
	}
	t.args.Gather(t.values.Keys(), t.novel)
	return t.add(t.args)
}

func (t *distinctTotal) finish(out *vec.Vector) error {
	if t.onlyCount {
		out.Int64s()[0] = t.different
		return nil
	}
	return t.group.finish(out)
}
