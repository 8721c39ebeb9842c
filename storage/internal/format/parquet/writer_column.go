package parquet

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// scratch is one goroutine's memory for encoding.
type scratch struct {
	vectors                map[scratchKey]*vec.Vector
	present, fresh         []int32
	entries                [][]entry // for each depth of nesting
	keys                   []dictionaryKey
	codes                  []uint32
	used                   []bool
	words                  []int64
	values                 plain
	runs, body, compressed []byte
}

// scratchKey tells apart the vectors that are in use at once.
type scratchKey struct {
	purpose purpose
	of      types.Type
}

type purpose uint8

const (
	forValues purpose = iota
	forEntries
	forSample
	forConversion
	forNewEntries
)

func newScratch() *scratch { return &scratch{vectors: map[scratchKey]*vec.Vector{}} }

func (s *scratch) vector(purpose purpose, t types.Type) *vec.Vector {
	key := scratchKey{purpose, t}
	if s.vectors[key] == nil {
		s.vectors[key] = vec.New(t)
	}
	return s.vectors[key]
}

func (s *scratch) gather(purpose purpose, v *vec.Vector, rows []int32) *vec.Vector {
	gathered := s.vector(purpose, v.Type)
	gathered.Gather(v, rows)
	return gathered
}

func (s *scratch) slice(purpose purpose, v *vec.Vector, from, to int) *vec.Vector {
	sliced := s.vector(purpose, v.Type)
	sliced.Slice(v, from, to)
	return sliced
}

// columnWriter turns the rows of a column into the levels and values of its leaves.
// It never flattens the column's own vectors, which other goroutines may be reading too.
type columnWriter struct {
	*scratch
	chunks []chunkWriter
}

// add adds a range of v's rows, the first of which is a given row of the row group.
func (w columnWriter) add(v *vec.Vector, from, to, row int) error {
	for from < to {
		end := fittingPage(v, from, min(to, from+pageRows-row%pageRows))
		if err := w.addRange(v, from, end); err != nil {
			return err
		}
		row += end - from
		from = end
		if err := w.endFullPages(row); err != nil {
			return err
		}
	}
	return nil
}

// fittingPage shortens a range of rows until they are about a page at most, or one row.
func fittingPage(v *vec.Vector, from, to int) (end int) {
	for to-from > 1 {
		pages := v.RangeBytes(from, to) / pageBytes
		if pages == 0 {
			break
		}
		to = from + max((to-from)/(pages+1), 1)
	}
	return to
}

func (w columnWriter) endFullPages(row int) error {
	for i := range w.chunks {
		c := &w.chunks[i]
		if row%pageRows != 0 && c.page.bytes() < pageBytes {
			continue
		}
		if err := c.endPage(w.scratch, row); err != nil {
			return err
		}
	}
	return nil
}

func (w columnWriter) addRange(v *vec.Vector, from, to int) error {
	if !v.Type.IsNested() {
		return w.addFlat(v, from, to)
	}
	entries := w.entriesAt(0)
	for row := from; row < to; row++ {
		*entries = append(*entries, entry{row: int32(row)})
	}
	_, err := w.shred(w.chunks, v, *entries, position{isOptional: true})
	return err
}

func (w columnWriter) addFlat(v *vec.Vector, from, to int) error {
	c := &w.chunks[0]
	page := &c.page
	values := w.slice(forValues, v, from, to)
	if values.MayHaveNulls() || len(page.defs) > 0 {
		page.spellOutDefs()
		page.defs = grown(page.defs, to-from)
		values = w.gather(forValues, v, w.findPresent(page.defs[page.entries:], v, from))
	}
	page.entries += to - from
	return c.addValues(w.scratch, values)
}

// findPresent fills defs with the levels of v's rows from one on, and lists those that are not NULL.
func (s *scratch) findPresent(defs []uint8, v *vec.Vector, from int) []int32 {
	s.present = vec.Resize(s.present, len(defs))
	present := s.present
	valid := v.Validity()
	n := 0
	for i := range defs {
		def := vec.Bit(!valid.IsNull(from + i))
		defs[i] = uint8(def)
		present[n] = int32(from + i)
		n += def
	}
	return present[:n]
}

// entry is a pair of levels on its way down a nested vector.
type entry struct {
	row      int32 // noRow once it has met a NULL or an empty list
	rep, def uint8
}

const noRow = -1

// position is where a vector lies within a column.
type position struct {
	depth      int
	rep        uint8
	isOptional bool
}

func (s *scratch) entriesAt(depth int) *[]entry {
	if s.entries == nil {
		s.entries = make([][]entry, maxNesting+1)
	}
	s.entries[depth] = s.entries[depth][:0]
	return &s.entries[depth]
}

// shred adds entries of v to the first of chunks, as many as v has leaves, and returns the others.
func (s *scratch) shred(chunks []chunkWriter, v *vec.Vector, entries []entry, at position) (rest []chunkWriter, err error) {
	if v.Layout() == types.Spans {
		at.rep++
	}
	entries, err = s.descend(v, entries, at)
	if err != nil {
		return nil, err
	}
	if !v.Type.IsNested() {
		return chunks[1:], s.addEntries(&chunks[0], v, entries)
	}
	for i := range v.Type.Fields() {
		below := position{depth: at.depth + 1, rep: at.rep, isOptional: !isMapKey(v.Type, i)}
		chunks, err = s.shred(chunks, v.Child(i), entries, below)
		if err != nil {
			return nil, err
		}
	}
	return chunks, nil
}

// descend takes entries past the NULLs of v, and to the items of its lists.
func (s *scratch) descend(v *vec.Vector, entries []entry, at position) ([]entry, error) {
	kept := s.entriesAt(at.depth + 1)
	below := *kept
	var spans []vec.Span
	if v.Layout() == types.Spans {
		spans = v.Spans()
	}
	for _, e := range entries {
		switch {
		case e.row == noRow:
		case !v.IsNull(int(e.row)):
			e.def += uint8(vec.Bit(at.isOptional))
		case at.isOptional:
			e.row = noRow
		default:
			return nil, diag.Errorf("a map has a NULL key, which Parquet cannot store").Hint("replace the key with coalesce()")
		}
		if e.row == noRow || spans == nil {
			below = append(below, e)
		} else {
			below = appendItems(below, e, spans[e.row], at.rep)
		}
	}
	*kept = below
	return below, nil
}

func appendItems(entries []entry, list entry, items vec.Span, rep uint8) []entry {
	if items.Len == 0 {
		return append(entries, entry{noRow, list.rep, list.def})
	}
	entries = append(entries, entry{items.Off, list.rep, list.def + 1})
	for row := items.Off + 1; row < items.Off+items.Len; row++ {
		entries = append(entries, entry{row, rep, list.def + 1})
	}
	return entries
}

func (s *scratch) addEntries(c *chunkWriter, v *vec.Vector, entries []entry) error {
	page := &c.page
	page.reps = grown(page.reps, len(entries))
	page.defs = grown(page.defs, len(entries))
	reps, defs := page.reps[page.entries:], page.defs[page.entries:]
	page.entries += len(entries)
	s.present = vec.Resize(s.present, len(entries))
	n := 0
	for i, e := range entries {
		reps[i], defs[i] = e.rep, e.def
		s.present[n] = e.row
		n += vec.Bit(e.row != noRow)
	}
	return c.addValues(s, s.gather(forValues, v, s.present[:n]))
}
