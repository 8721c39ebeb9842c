package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// addColumn adds rows of v to the first of chunks, as many as v has leaves, and returns the others.
func (e *Encoder) addColumn(chunks []chunkWriter, v *vec.Vector, rows []int32) ([]chunkWriter, error) {
	if v.Type.IsNested() {
		entries := e.entriesAt(0)
		for _, row := range rows {
			*entries = append(*entries, entry{row: row})
		}
		return e.shred(chunks, v, *entries, position{optional: true})
	}
	c := &chunks[0]
	if v.MayHaveNulls() || len(c.defs) > 0 {
		for len(c.defs) < c.entries {
			c.defs = append(c.defs, 1)
		}
		e.present = e.present[:0]
		for _, row := range rows {
			present := !v.IsNull(int(row))
			if c.defs = append(c.defs, uint8(vec.Bit(present))); present {
				e.present = append(e.present, row)
			}
		}
		c.entries += len(rows) - len(e.present)
		rows = e.present
	}
	c.entries += len(rows)
	c.addValues(v, rows)
	return chunks[1:], nil
}

// entry is a pair of levels on its way down a nested vector. Its row is -1 once it has met a NULL or an empty list.
type entry struct {
	row      int32
	rep, def uint8
}

// position is where a vector lies within a column.
type position struct {
	depth    int
	rep      uint8
	optional bool
}

func (e *Encoder) entriesAt(depth int) *[]entry {
	for len(e.entries) <= depth {
		e.entries = append(e.entries, nil)
	}
	e.entries[depth] = e.entries[depth][:0]
	return &e.entries[depth]
}

// shred is addColumn for a part of a nested column.
func (e *Encoder) shred(chunks []chunkWriter, v *vec.Vector, entries []entry, at position) (_ []chunkWriter, err error) {
	below := e.entriesAt(at.depth + 1)
	var spans []vec.Span
	if v.Layout() == types.Spans {
		spans = v.Spans()
		at.rep++
	}
	for _, item := range entries {
		if item.row >= 0 && v.IsNull(int(item.row)) {
			if item.row = -1; !at.optional {
				return nil, diag.Errorf("a map has a NULL key, which Parquet cannot store").Hint("replace the key with coalesce()")
			}
		}
		if item.row >= 0 && at.optional {
			item.def++
		}
		if item.row < 0 || v.Layout() != types.Spans {
			*below = append(*below, item)
		} else {
			*below = appendItems(*below, item, spans[item.row], at.rep)
		}
	}
	if entries = *below; !v.Type.IsNested() {
		e.addEntries(&chunks[0], v, entries)
		return chunks[1:], nil
	}
	for i := 0; i < len(v.Type.Fields()) && err == nil; i++ {
		chunks, err = e.shred(chunks, v.Child(i), entries, position{at.depth + 1, at.rep, v.Type.Kind != types.KindMap || i == 1})
	}
	return chunks, err
}

func appendItems(entries []entry, list entry, items vec.Span, rep uint8) []entry {
	if items.Len == 0 {
		return append(entries, entry{-1, list.rep, list.def})
	}
	entries = append(entries, entry{items.Off, list.rep, list.def + 1})
	for row := items.Off + 1; row < items.Off+items.Len; row++ {
		entries = append(entries, entry{row, rep, list.def + 1})
	}
	return entries
}

func (e *Encoder) addEntries(c *chunkWriter, v *vec.Vector, entries []entry) {
	e.present = e.present[:0]
	for _, item := range entries {
		if c.reps, c.defs = append(c.reps, item.rep), append(c.defs, item.def); item.row >= 0 {
			e.present = append(e.present, item.row)
		}
	}
	c.entries += len(entries)
	c.addValues(v, e.present)
}

// addValues appends rows of v, none of them NULL, to the page as plain values.
func (c *chunkWriter) addValues(v *vec.Vector, rows []int32) {
	c.count += len(rows)
	if c.layout.size == 0 {
		c.addStrings(v.Strings(), rows)
		return
	}
	at := len(c.plain)
	c.plain = grown(c.plain, len(rows)*c.layout.size)
	switch dst := c.plain[at:]; {
	case v.Layout() == types.Bools:
		values := v.Bools()
		for i, row := range rows {
			dst[i] = uint8(vec.Bit(values[row]))
		}
	case v.Layout() == types.Int128s:
		storeWide(dst, v, rows)
	case c.layout.size == 8:
		vec.Take(numbersIn[int64](dst), v.Int64s(), rows)
	case v.Type == types.Float:
		storeNumbers(numbersIn[float32](dst), v.Float64s(), rows)
	default:
		storeNumbers(numbersIn[int32](dst), v.Int64s(), rows)
	}
}

// grown adds n arbitrary bytes. It doubles, where append's smaller steps would copy a page several times over.
func grown(data []byte, n int) []byte {
	if n > cap(data)-len(data) {
		data = slices.Grow(data, max(n, len(data)))
	}
	return data[:len(data)+n]
}

func storeNumbers[To, From number](dst []To, src []From, rows []int32) {
	for i, row := range rows {
		dst[i] = To(src[row])
	}
}

func storeWide(dst []byte, v *vec.Vector, rows []int32) {
	values, isTimestamp := v.Int128s(), v.Type == types.Timestamp
	for _, row := range rows {
		if x := values[row]; isTimestamp {
			day, second := types.FloorDiv(x.Hi, secondsPerDay)
			binary.LittleEndian.PutUint64(dst, uint64(second)*1e9+x.Lo)
			binary.LittleEndian.PutUint32(dst[8:], uint32(day+julianEpoch))
			dst = dst[12:]
		} else {
			binary.BigEndian.PutUint64(dst, uint64(x.Hi))
			binary.BigEndian.PutUint64(dst[8:], x.Lo)
			dst = dst[16:]
		}
	}
}

func (c *chunkWriter) addStrings(text vec.Strings, rows []int32) {
	size := 4 * len(rows)
	for _, row := range rows {
		size += text.Views[row].Len()
	}
	at := len(c.plain)
	c.plain = grown(c.plain, size)
	for _, row := range rows {
		value := text.At(int(row))
		binary.LittleEndian.PutUint32(c.plain[at:], uint32(len(value)))
		at += 4 + copy(c.plain[at+4:], value)
	}
}
