package parquet

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// nestedColumn reads an ARRAY, a MAP or a STRUCT. It reads whole rows from each leaf, and assembles them by their levels.
type nestedColumn struct {
	root        *node
	leaves      []*levelled
	all, picked *vec.Vector
	places      []int32
}

// node is a part of the table's type that the file has.
type node struct {
	field    *field
	shape    *levelled // a leaf within the field
	children []*node   // nil for one that the file lacks
}

func newNestedColumn(from *source, f *field, to types.Type) (*nestedColumn, error) {
	c := &nestedColumn{all: vec.New(to), picked: vec.New(to)}
	var err error
	c.root, err = c.bind(from, f, to)
	return c, err
}

func (c *nestedColumn) bind(from *source, f *field, to types.Type) (*node, error) {
	if f == nil || f.natural == types.Void && to.IsNested() {
		return nil, nil
	}
	parts := f.children
	if to.Kind == types.KindMap && isListOfPairs(f.natural) {
		parts = parts[0].children // Hive reads a list of pairs as a map too
	} else if to.IsNested() && f.natural.Kind != to.Kind {
		return nil, mismatch(f, to)
	}
	n, firstLeaf := &node{field: f}, len(c.leaves)
	for i, member := range to.Fields() {
		stored := find(parts, member.Name)
		if to.Kind != types.KindStruct {
			stored = parts[i]
		}
		child, err := c.bind(from, stored, member.Type)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	if len(c.leaves) == firstLeaf {
		if to.IsNested() { // no member is wanted, but only a leaf can tell where f is NULL
			f = f.firstLeaf()
			to = f.natural
		}
		s, err := newScalar(from, f, to)
		if err != nil {
			return nil, err
		}
		c.leaves = append(c.leaves, &levelled{scalar: s, values: vec.New(to), piece: vec.New(to)})
	}
	n.shape = c.leaves[firstLeaf]
	return n, nil
}

func isListOfPairs(t types.Type) bool {
	return t.Kind == types.KindArray && t.Element().Kind == types.KindStruct && len(t.Element().Fields()) == 2
}

func (c *nestedColumn) open(group *rowGroup) {
	for _, leaf := range c.leaves {
		leaf.open(group)
	}
}

func (c *nestedColumn) read(start int64, n int, rows picks) (*vec.Vector, error) {
	n = rows.place(rows.count(n)-1) + 1
	for _, leaf := range c.leaves {
		if err := leaf.read(start, n); err != nil {
			return nil, err
		}
	}
	if !c.assemble(c.root, c.all, levels{}, n) {
		return nil, damaged("the parts of %s disagree about its shape", c.root.field.name)
	}
	if rows == nil {
		return c.all, nil
	}
	c.picked.Gather(c.all, rows)
	return c.picked, nil
}

// starts reports whether an entry with the given levels starts a row of the vectors that lie within the repeated node l.
func (l levels) starts(rep, def int32) bool { return rep <= l.rep && def >= l.def }

// assemble makes out the count values of n, which lies within a repeated node, or reports that there are not that many.
func (c *nestedColumn) assemble(n *node, out *vec.Vector, within levels, count int) bool {
	if n == nil {
		setNulls(out, count)
		return true
	}
	c.places = c.places[:0] // of the entries that start out's rows
	for i, def := range n.shape.defs {
		if within.starts(n.shape.reps[i], def) {
			c.places = append(c.places, int32(i))
		}
	}
	if len(c.places) != count {
		return false
	}
	if n.field.leaf != nil {
		return c.spreadValues(n, out)
	}
	out.Reset(count)
	for row, entry := range c.places {
		if n.shape.defs[entry] < n.field.present.def {
			out.SetNull(row)
		}
	}
	if out.Layout() == types.Spans {
		within, count = n.field.items, c.fillSpans(n, out.Spans())
	}
	for i, child := range n.children {
		if !c.assemble(child, out.Child(i), within, count) {
			return false
		}
	}
	return true
}

// fillSpans gives each list the items from its first entry up to the next list's, and returns how many there are in all.
func (c *nestedColumn) fillSpans(n *node, spans []vec.Span) int {
	items, ends := int32(0), append(c.places, int32(len(n.shape.defs)))[1:]
	for row := range spans {
		first := items
		for entry := c.places[row]; entry < ends[row]; entry++ {
			items += int32(vec.Bit(n.field.items.starts(n.shape.reps[entry], n.shape.defs[entry])))
		}
		spans[row] = vec.Span{Off: first, Len: items - first}
	}
	return int(items)
}

func (c *nestedColumn) spreadValues(n *node, out *vec.Vector) bool {
	leaf, count := n.shape, len(c.places)
	if leaf.values.Len() == 0 {
		setNulls(out, count)
		return true
	}
	leaf.scratch = vec.Resize(leaf.scratch, count)
	values := 0
	for row, entry := range c.places {
		values += vec.Bit(leaf.defs[entry] == n.field.present.def)
		leaf.scratch[row] = int32(max(values-1, 0))
	}
	out.Gather(leaf.values, leaf.scratch)
	for row, entry := range c.places {
		if leaf.defs[entry] < n.field.present.def {
			out.SetNull(row)
		}
	}
	return values == leaf.values.Len()
}

// levelled reads a leaf of a nested column, whose rows may run across pages.
type levelled struct {
	*scalar
	row                int64 // the next to read
	entriesLeft        int64 // in the pages not yet loaded, if none was jumped over
	pageReps, pageDefs []int32
	at                 int // the next entry of the page

	// The rows last read.
	reps, defs    []int32
	values, piece *vec.Vector
}

func (l *levelled) open(group *rowGroup) {
	l.scalar.open(group)
	l.row, l.entriesLeft, l.at, l.pageReps = 0, l.chunk.values, 0, l.pageReps[:0]
}

func (l *levelled) read(start int64, n int) error {
	if start > l.row {
		if row := l.jump(l.row, start); row > l.row {
			l.row, l.at = row, len(l.pageReps)
		}
	}
	for l.row < start {
		if err := l.readRows(int(min(start-l.row, vec.BatchRows))); err != nil {
			return err
		}
	}
	return l.readRows(n)
}

func (l *levelled) readRows(n int) error {
	l.row += int64(n)
	l.reps, l.defs = l.reps[:0], l.defs[:0]
	l.values.Reset(0)
	for {
		end, values := l.at, 0
		for ; end < len(l.pageReps) && (n > 0 || l.pageReps[end] != 0); end++ {
			n -= vec.Bit(l.pageReps[end] == 0)
			values += vec.Bit(l.pageDefs[end] == l.field.present.def)
		}
		l.reps, l.defs = append(l.reps, l.pageReps[l.at:end]...), append(l.defs, l.pageDefs[l.at:end]...)
		if l.at = end; values > 0 {
			if err := l.readValues(l.piece, values, nil); err != nil {
				return err
			}
			l.values.Append(l.piece)
		}
		// The last row may go on in the next page, unless the leaf never repeats or an offset index rules that out.
		if end < len(l.pageReps) || n == 0 && (l.entriesLeft <= 0 || l.field.present.rep == 0 || len(l.locations) > 0) {
			return nil
		}
		if err := l.nextPage(); err != nil {
			return err
		}
	}
}

func (l *levelled) nextPage() error {
	header, err := l.nextData()
	if err != nil {
		return err
	}
	levels, err := l.load(&header)
	if err != nil {
		return err
	}
	l.pageReps, l.pageDefs = vec.Resize(l.pageReps, header.values), vec.Resize(l.pageDefs, header.values)
	l.at, l.entriesLeft = 0, l.entriesLeft-int64(header.values)
	if err := levels[0].decode(l.pageReps, l.field.present.rep); err != nil {
		return err
	}
	return levels[1].decode(l.pageDefs, l.field.present.def)
}
