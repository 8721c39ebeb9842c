package window

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// bestRows copies the rows that are among the TopN of their partitions when they come.
//
// Each partition has a heap of up to TopN rows, the worst on top. Once it is full, that row is the bar for the next. For
// rank and dense_rank, a row that ties with one in the heap may have to be kept outside it.
type bestRows struct {
	Spec
	rows       *vec.Batch
	comparer   order.Comparer // of rows
	nodes      []node         // for each row
	partitions *keys.Grouper
	heaps      []heap // for each partition
	evicted    int
	compacted  int // how many rows the last compaction left
	// values holds the partition and order keys of the rows. It serves dense_rank, which counts each value once.
	values *keys.Grouper

	picked   vec.Batch
	incoming order.Comparer
	bars     []int32
	better   []int32
	added    pipeline.Subset
}

// node is a row's place in a skew heap, which needs no room set aside for a partition.
type node struct {
	partition   int32
	left, right int32
}

type heap struct {
	top int32
	len int32
}

func newBestRows(spec Spec) *bestRows {
	b := &bestRows{Spec: spec, rows: vec.NewBatch(spec.Columns), partitions: keys.NewGrouper(pipeline.At(spec.Columns, spec.Partition))}
	if spec.TopBy == fn.DenseRank {
		b.values = keys.NewGrouper(pipeline.At(spec.Columns, spec.keyColumns()))
	}
	return b
}

func (s Spec) keyColumns() []int {
	columns := slices.Clone(s.Partition)
	for _, key := range s.Order {
		columns = append(columns, key.Column)
	}
	return columns
}

// kept is about how many rows are still among the best. It is wrong about those that tie.
func (b *bestRows) kept() int { return b.rows.Len - b.evicted }

// isMostlyStale reports whether compacting would free most rows, at a cost that the rows added since the last time repay.
func (b *bestRows) isMostlyStale() bool {
	return b.rows.Len > 3*max(b.kept(), b.compacted)
}

func (b *bestRows) size() int {
	const nodeBytes, heapBytes = 12, 8
	size := b.rows.Size() + b.partitions.Size() + nodeBytes*cap(b.nodes) + heapBytes*cap(b.heaps)
	if b.values != nil {
		size += b.values.Size()
	}
	return size
}

func (b *bestRows) add(batch *vec.Batch) {
	b.picked = vec.Batch{Cols: pipeline.Pick(b.picked.Cols, batch, b.Partition), Len: batch.Len}
	partitions := b.partitions.Group(&b.picked)
	for len(b.heaps) < b.partitions.Len() {
		b.heaps = append(b.heaps, heap{top: noRow})
	}
	b.findBetter(batch, partitions)
	first := b.rows.Len
	b.rows.AppendRows(batch, b.better)
	b.comparer.Load(b.Order, b.rows)
	for _, row := range b.better {
		b.nodes = append(b.nodes, node{partitions[row], noRow, noRow})
	}
	if b.values == nil {
		for row := first; row < b.rows.Len; row++ {
			b.push(int32(row))
		}
		return
	}
	next := int32(b.values.Len())
	for i, value := range b.values.Group(b.added.Of(batch, b.keyColumns(), b.better, false)) {
		if value == next {
			next++
			b.push(int32(first + i))
		}
	}
}

// findBetter lists the rows of a batch that pass the bars of their partitions.
func (b *bestRows) findBetter(batch *vec.Batch, partitions []int32) {
	b.bars = vec.Resize(b.bars, batch.Len)
	for i, id := range partitions {
		b.bars[i] = b.bar(id)
	}
	b.incoming.Load(b.Order, batch)
	b.comparer.Prefetch(b.bars)
	worst := vec.Bit(b.TopBy != fn.RowNumber) - 1 // of the comparisons that pass
	b.better = b.better[:0]
	for i, bar := range b.bars {
		if bar == noRow || b.incoming.Compare(i, &b.comparer, int(bar)) <= worst {
			b.better = append(b.better, int32(i))
		}
	}
}

// bar is the worst row in a partition's heap, or noRow if that is not full.
func (b *bestRows) bar(partition int32) int32 {
	h := b.heaps[partition]
	if int64(h.len) < b.TopN {
		return noRow
	}
	return h.top
}

// push adds a row to its heap, and evicts the worst if there are then too many.
func (b *bestRows) push(row int32) {
	h := &b.heaps[b.nodes[row].partition]
	h.top = b.meld(h.top, row)
	if int64(h.len) < b.TopN {
		h.len++
		return
	}
	worst := &b.nodes[h.top]
	h.top = b.meld(worst.left, worst.right)
	worst.left = evictedRow
	b.evicted++
}

// evictedRow marks a node that has left its heap.
const evictedRow = -2

// meld joins two heaps, and returns the top.
func (b *bestRows) meld(x, y int32) int32 {
	var top int32
	link := &top
	for x != noRow && y != noRow {
		if b.isWorse(y, x) {
			x, y = y, x
		}
		*link = x
		n := &b.nodes[x]
		x = n.right
		n.right = n.left
		link = &n.left
	}
	*link = max(x, y)
	return top
}

// isWorse lets the earlier of two equal rows win, as a stable sort does.
func (b *bestRows) isWorse(x, y int32) bool {
	order := b.comparer.Compare(int(x), &b.comparer, int(y))
	return order > 0 || order == 0 && x > y
}

// stands reports whether a row is still among the best.
func (b *bestRows) stands(row int) bool {
	n := b.nodes[row]
	if b.TopBy == fn.RowNumber {
		return n.left != evictedRow
	}
	bar := b.bar(n.partition)
	return bar == noRow || b.comparer.Compare(row, &b.comparer, int(bar)) <= 0
}

// each lends the rows that are still among the best, in the order in which they came.
func (b *bestRows) each(rt *pipeline.Runtime, visit func(*vec.Batch) error) error {
	var rows []int32
	out := vec.NewBatch(b.Columns)
	return rt.Chunks(b.rows.Len, func(from, to int) error {
		rows = rows[:0]
		for row := from; row < to; row++ {
			if b.stands(row) {
				rows = append(rows, int32(row))
			}
		}
		if len(rows) == 0 {
			return nil
		}
		out.Gather(b.rows, rows)
		return visit(out)
	})
}
