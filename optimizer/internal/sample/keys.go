package sample

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// Keys are compared by their 64-bit hashes. nullKey is that of a key with a NULL in it, which matches nothing.
const nullKey = 0

// rowSet is some rows of a table, and what has been worked out of their columns.
type rowSet struct {
	rows    meta.Sample
	columns map[int]*vec.Vector
	hashes  map[int][]uint64
	// collisions has, for a column, the chance that two draws from the rows give the same value.
	collisions map[int]float64
	twins      map[int][][2]int32
	// weights is set for rows that were looked up: how many rows each stands for.
	weights []float32
}

func newRowSet(rows meta.Sample) *rowSet {
	return &rowSet{
		rows: rows, columns: map[int]*vec.Vector{}, hashes: map[int][]uint64{},
		collisions: map[int]float64{}, twins: map[int][][2]int32{},
	}
}

func (s *rowSet) column(index int) *vec.Vector {
	column, read := s.columns[index]
	if !read {
		column = s.rows.Column(index)
		s.columns[index] = column
	}
	return column
}

// hashesOf returns nil if the column is not there.
func (s *rowSet) hashesOf(index int) []uint64 {
	if s.hashes[index] == nil && s.column(index) != nil {
		s.hashes[index] = hashKeys([]*vec.Vector{s.column(index)}, s.rows.Len())
	}
	return s.hashes[index]
}

func hashKeys(columns []*vec.Vector, rows int) []uint64 {
	hashes := vec.Hash(nil, columns, rows)
	for _, column := range columns {
		if !column.MayHaveNulls() {
			continue
		}
		valid := column.Validity()
		for row := range hashes {
			if valid.Bit(row) == 0 {
				hashes[row] = nullKey
			}
		}
	}
	return hashes
}

// plainColumn returns the column that keys amount to, if they are just one, perhaps cast to a type that is stored alike.
func plainColumn(keys []Expr) (Column, bool) {
	e := keys[0].Expr
	for e.Op == expr.OpCast && types.Alike(e.Type, e.Args[0].Type) {
		e = e.Args[0]
	}
	return keys[0].columns[0], len(keys) == 1 && e.Op == expr.OpColumn
}

// keyHashes hashes the keys of each tuple, in scratch if need be. It returns nil if they cannot be computed.
func (t *tuples) keyHashes(keys []Expr, scratch *[]uint64) []uint64 {
	hashes := vec.Resize(*scratch, t.len())
	*scratch = hashes
	for k := range keys {
		all, p := t.hashesOfKey(keys[k : k+1])
		switch {
		case all == nil:
			return nil
		case len(keys) == 1 && p.rows == nil:
			return all
		case k == 0 && p.rows != nil:
			vec.Take(hashes, all, p.rows)
		case k == 0:
			copy(hashes, all)
		default:
			for place, before := range hashes {
				hashes[place] = combine(before, all[p.row(int32(place))])
			}
		}
	}
	return hashes
}

func combine(before, hash uint64) uint64 {
	if before == nullKey || hash == nullKey {
		return nullKey
	}
	return vec.Mix(before*3, hash)
}

// hashesOfKey hashes one key for some rows, and returns the part that says which of them each tuple has.
func (t *tuples) hashesOfKey(key []Expr) ([]uint64, *part) {
	column, isPlain := plainColumn(key)
	if !isPlain {
		return t.computeHashes(key), &part{}
	}
	p := t.part(column.Scan)
	if p == nil {
		return nil, nil
	}
	return p.set.hashesOf(column.Index), p
}

func (t *tuples) computeHashes(keys []Expr) []uint64 {
	batch, layout := t.batch(keys)
	if batch == nil {
		return nil
	}
	plain := unbind(keys)
	projection := eval.NewProjection(plain, layout)
	defer projection.Close()
	values, err := projection.Eval(plain[0].Planning(), batch)
	if err != nil {
		return nil
	}
	return hashKeys(values.Cols, t.len())
}

// keyTable numbers different hashes from 0, in the order of their arrival. No sample has more than it can hold.
type keyTable struct {
	slots  []uint16 // open addressing; one more than a number, or 0
	hashes []uint64
	shift  int
}

// reset empties the table, and makes room for so many hashes.
func (t *keyTable) reset(room int) {
	size := bits.Len(uint(4*room - 1))
	t.slots = vec.Resize(t.slots, 1<<size)
	clear(t.slots)
	t.hashes = vec.Resize(t.hashes, room)[:0]
	t.shift = 64 - size
}

func (t *keyTable) slot(hash uint64) *uint16 {
	const scatter = 0x9e3779b97f4a7c15
	for i := int(hash * scatter >> t.shift); ; i = (i + 1) & (len(t.slots) - 1) {
		if slot := &t.slots[i]; *slot == 0 || t.hashes[*slot-1] == hash {
			return slot
		}
	}
}

// find returns -1 for a hash that is not there.
func (t *keyTable) find(hash uint64) int32 { return int32(*t.slot(hash)) - 1 }

func (t *keyTable) add(hash uint64) int32 {
	slot := t.slot(hash)
	if *slot == 0 {
		t.hashes = append(t.hashes, hash)
		*slot = uint16(len(t.hashes))
	}
	return int32(*slot) - 1
}

// keyCounts is the different values of one column of a rowSet.
type keyCounts struct {
	set    *rowSet
	index  int
	rows   []int32 // the first that has each
	counts []int32
}

// countKeys lends its result until the next call. It also fills in the collisions and twins of set.
func (j *Joiner) countKeys(set *rowSet, index int) *keyCounts {
	c := &j.counts
	if c.set == set && c.index == index {
		return c
	}
	hashes := set.hashesOf(index)
	*c = keyCounts{set: set, index: index, rows: vec.Resize(c.rows, len(hashes))[:0], counts: vec.Resize(c.counts, len(hashes))[:0]}
	j.table.reset(max(len(hashes), 1))
	var twins [][2]int32
	squares := 0
	for row, hash := range hashes {
		if hash == nullKey {
			continue
		}
		key := j.table.add(hash)
		if int(key) == len(c.rows) {
			c.rows = append(c.rows, int32(row))
			c.counts = append(c.counts, 1)
			squares++
			continue
		}
		if c.counts[key] == 1 && len(twins) < maxTwins {
			twins = append(twins, [2]int32{c.rows[key], int32(row)})
		}
		squares += 2*int(c.counts[key]) + 1
		c.counts[key]++
	}
	rows := float64(max(len(hashes), 1))
	set.collisions[index] = float64(squares) / rows / rows
	set.twins[index] = twins
	return c
}

// keyCollision is the chance that two draws from a rowSet give the same value of a column.
func (j *Joiner) keyCollision(set *rowSet, index int) float64 {
	if _, counted := set.collisions[index]; !counted {
		j.countKeys(set, index)
	}
	return set.collisions[index]
}
