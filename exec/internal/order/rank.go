package order

import (
	"encoding/binary"
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Key is a column to sort by.
type Key struct {
	Column                 int
	Descending, NullsFirst bool
}

// Compare orders row i of a and row j of b.
func Compare(keys []Key, a *vec.Batch, i int, b *vec.Batch, j int) int {
	for _, key := range keys {
		if order := key.compare(a.Cols[key.Column], i, b.Cols[key.Column], j); order != 0 {
			return order
		}
	}
	return 0
}

func (k Key) compare(a *vec.Vector, i int, b *vec.Vector, j int) int {
	reversed := k.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = !k.NullsFirst
	}
	if reversed {
		return vec.Compare(b, j, a, i)
	}
	return vec.Compare(a, i, b, j)
}

// entry is a row, and the part of its key that is being sorted by.
type entry struct {
	word uint64
	row  int32
}

// ranker sorts a batch's rows a word of a key at a time: by the first word, then each run of ties by the next. So it
// compares only integers, and never reads what it does not need. It is stable.
type ranker struct {
	keys  []Key
	batch *vec.Batch
	spare []entry
}

// rank returns the rows of batch in order.
func rank(keys []Key, batch *vec.Batch) []int32 {
	entries := make([]entry, batch.Len)
	for i := range entries {
		entries[i].row = int32(i)
	}
	r := ranker{keys, batch, make([]entry, batch.Len)}
	r.byKey(entries, 0)
	rows := make([]int32, batch.Len)
	for i, e := range entries {
		rows[i] = e.row
	}
	return rows
}

func (r *ranker) byKey(entries []entry, k int) {
	if k == len(r.keys) || len(entries) < 2 {
		return
	}
	v := r.batch.Cols[r.keys[k].Column]
	if v.Type.IsNested() {
		r.byComparing(entries, r.keys[k:])
		return
	}
	if !v.MayHaveNulls() {
		r.byWord(entries, k, 0)
		return
	}
	for i, e := range entries {
		entries[i].word = uint64(vec.Bit(v.IsNull(int(e.row)) != r.keys[k].NullsFirst))
	}
	r.sortWords(entries)
	for len(entries) > 0 {
		ties := entries[:runLength(entries)]
		if entries = entries[len(ties):]; v.IsNull(int(ties[0].row)) {
			r.byKey(ties, k+1)
		} else {
			r.byWord(ties, k, 0)
		}
	}
}

// byWord sorts entries, none NULL in key k, whose words before this depth are equal.
func (r *ranker) byWord(entries []entry, k, depth int) {
	v := r.batch.Cols[r.keys[k].Column]
	loadWords(entries, v, depth)
	flip := -uint64(vec.Bit(r.keys[k].Descending))
	for i := 0; flip != 0 && i < len(entries); i++ {
		entries[i].word ^= flip
	}
	r.sortWords(entries)
	for len(entries) > 0 {
		ties := entries[:runLength(entries)]
		switch entries = entries[len(ties):]; {
		case len(ties) == 1:
		case v.Layout() == types.Int128s && depth == 0, v.Layout() == types.Views && uint8(ties[0].word^flip) > textWordBytes:
			r.byWord(ties, k, depth+1)
		default:
			r.byKey(ties, k+1)
		}
	}
}

func runLength(entries []entry) int {
	n := 1
	for n < len(entries) && entries[n].word == entries[0].word {
		n++
	}
	return n
}

const (
	signBit = 1 << 63
	// textWordBytes of a string go into a word. Its last byte says how many there were, or one more if others follow.
	textWordBytes = 7
)

// loadWords gives each entry a word that, as an unsigned number, sorts as that part of its value does.
func loadWords(entries []entry, v *vec.Vector, depth int) {
	switch v.Layout() {
	case types.Bools:
		for i, values := 0, v.Bools(); i < len(entries); i++ {
			entries[i].word = uint64(vec.Bit(values[entries[i].row]))
		}
	case types.Int64s:
		for i, values := 0, v.Int64s(); i < len(entries); i++ {
			entries[i].word = uint64(values[entries[i].row]) ^ signBit
		}
	case types.Float64s:
		for i, values := 0, v.Float64s(); i < len(entries); i++ {
			word := vec.FloatBits(values[entries[i].row])
			entries[i].word = word ^ (uint64(int64(word)>>63) | signBit)
		}
	case types.Int128s:
		for i, values := 0, v.Int128s(); i < len(entries); i++ {
			x := values[entries[i].row]
			entries[i].word = [2]uint64{uint64(x.Hi) ^ signBit, x.Lo}[depth]
		}
	default:
		for i, text := 0, v.Strings(); i < len(entries); i++ {
			entries[i].word = textWord(text.At(int(entries[i].row))[depth*textWordBytes:])
		}
	}
}

func textWord(rest []byte) uint64 {
	if len(rest) > textWordBytes {
		return binary.BigEndian.Uint64(rest)&^0xff | (textWordBytes + 1)
	}
	var word uint64
	for i, b := range rest {
		word |= uint64(b) << (8 * i & 63)
	}
	return bits.ReverseBytes64(word) | uint64(len(rest))
}
