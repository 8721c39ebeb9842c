package parquet

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// nestedColumn reads an ARRAY, a MAP or a STRUCT. It reads whole rows from each leaf, and assembles them by their levels.
//
// Each row of a vector, at any depth, starts at one entry of a leaf within it. So comparing all levels with a threshold
// gives a bitmap of those starts, and counting bits gives the offsets and lengths of lists.
type nestedColumn struct {
	source      *source
	root        *node
	leaves      []*entryReader
	all, picked *vec.Vector

	starts, items, marks bitmap // by entry
	present              bitmap // by row
	spreader             spreader
	keys                 keyChecker
}

func newNestedColumn(from *source, bound boundColumn) (*nestedColumn, error) {
	c := &nestedColumn{source: from, root: bound.root, all: vec.New(bound.root.to), picked: vec.New(bound.root.to)}
	for _, leaf := range bound.leaves {
		entries, err := newEntryReader(from, leaf)
		if err != nil {
			return nil, err
		}
		leaf.entries = entries
		c.leaves = append(c.leaves, entries)
	}
	return c, nil
}

func (c *nestedColumn) size() int {
	size := c.all.Size() + c.picked.Size() + 4*cap(c.spreader.places)
	for _, leaf := range c.leaves {
		size += cap(leaf.reps) + cap(leaf.defs) + leaf.earlier.size()
	}
	return size
}

func (c *nestedColumn) read(start int64, n int, rows picks) (*vec.Vector, error) {
	n = rows.end(n)
	for _, leaf := range c.leaves {
		if err := leaf.readLevels(start, n); err != nil {
			return nil, err
		}
	}
	if err := c.assemble(c.root, c.all, levels{}, n); err != nil {
		return nil, err
	}
	if rows == nil {
		return c.all, nil
	}
	c.picked.Gather(c.all, rows)
	return c.picked, nil
}

// assemble makes out the count values of n, which lies within a repeated node that has the given levels.
func (c *nestedColumn) assemble(n *node, out *vec.Vector, within levels, count int) error {
	shape := n.shape.entries
	c.starts = c.markStarts(c.starts, shape, within)
	if c.starts.count() != count {
		return c.shapeError()
	}
	nulls := c.findNulls(shape, n.field.present.def, count)
	if n.field.leaf != nil {
		return c.readLeaf(shape, out, count, nulls)
	}
	out.ResetDirty(count)
	if nulls > 0 {
		c.present.maskNulls(out)
	}
	if out.Layout() == types.Spans {
		within = n.field.items
		c.items = c.markStarts(c.items, shape, within)
		count = fillSpans(out.Spans(), c.starts, c.items)
	}
	if err := c.assembleChildren(n, out, within, count); err != nil {
		return err
	}
	if c.source.mayRepeatKeys(n.to) {
		c.keys.dropRepeated(out)
	}
	return nil
}

func (c *nestedColumn) assembleChildren(n *node, out *vec.Vector, within levels, count int) error {
	for i, child := range n.children {
		if child != nil {
			if err := c.assemble(child, out.Child(i), within, count); err != nil {
				return err
			}
		} else if out.Layout() == types.Spans {
			out.Child(i).Reset(count)
		}
	}
	for _, i := range n.missing {
		out.Child(i).SetAllNull()
	}
	return nil
}

func (c *nestedColumn) shapeError() error {
	return damaged("the parts of %s disagree about its shape", c.root.field.name)
}

// markStarts marks, in the memory of starts, the entries that start a row of the vectors within a repeated node.
func (c *nestedColumn) markStarts(starts bitmap, leaf *entryReader, within levels) bitmap {
	starts = markAtLeast(starts, leaf.defs[:leaf.length], within.def)
	if within.rep < leaf.field.present.rep {
		c.marks = markAtLeast(c.marks, leaf.reps[:leaf.length], within.rep+1)
		for w, goesOn := range c.marks {
			starts[w] &^= goesOn
		}
	}
	return starts
}

func markAtLeast(marks bitmap, levels []uint8, threshold uint8) bitmap {
	marks = vec.Resize(marks, wordsFor(len(levels)))
	encoding.MarkAtLeast(marks, levels, threshold)
	return marks
}

// findNulls marks in c.present which of the count rows at c.starts reach a definition level, and counts the others.
func (c *nestedColumn) findNulls(leaf *entryReader, def uint8, count int) (nulls int) {
	c.marks = markAtLeast(c.marks, leaf.defs[:leaf.length], def)
	c.present = vec.Resize(c.present, wordsFor(count))
	for w := range c.present {
		c.present[w] = firstBits(count - 64*w)
	}
	before := 0
	for w, starts := range c.starts {
		for undefined := starts &^ c.marks[w]; undefined != 0; undefined &= undefined - 1 {
			row := before + bits.OnesCount64(starts&bitsBelowLowest(undefined))
			c.present[row>>6] &^= 1 << (row & 63)
			nulls++
		}
		before += bits.OnesCount64(starts)
	}
	return nulls
}

// bitsBelowLowest has the bits below the lowest one that is set in word.
func bitsBelowLowest(word uint64) uint64 { return (word - 1) &^ word }

// fillSpans gives each list the items from its first entry up to the next list's, and returns how many there are in all.
func fillSpans(spans []vec.Span, starts, items bitmap) int {
	items = items[:len(starts)]
	var before int32
	row := 0
	for w, word := range starts {
		for ; word != 0; word &= word - 1 {
			spans[row].Off = before + int32(bits.OnesCount64(items[w]&bitsBelowLowest(word)))
			row++
		}
		before += int32(bits.OnesCount64(items[w]))
	}
	end := before
	for i := len(spans) - 1; i >= 0; i-- {
		span := &spans[i]
		span.Len = end - span.Off
		end = span.Off
	}
	return int(before)
}

// readLeaf makes out count rows, of which those in c.present have values.
func (c *nestedColumn) readLeaf(leaf *entryReader, out *vec.Vector, count, nulls int) error {
	switch nulls {
	case count:
		setNulls(out, count)
		return nil
	case 0:
		return leaf.readWindow(out, nil)
	}
	if err := leaf.readWindow(out, c.spreader.placeAll(c.present, count)); err != nil {
		return err
	}
	c.present.maskNulls(out)
	return nil
}
