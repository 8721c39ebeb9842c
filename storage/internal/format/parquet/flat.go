package parquet

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// flatColumn reads a scalar column. It moves only when it is read, so pages without a wanted row are never loaded.
type flatColumn struct {
	*scalar
	first, row, end int64    // the loaded page's first row, its next one, and the first past it
	present         []uint64 // which of its rows are not NULL; empty if all
	out, piece      *vec.Vector
	rows, places    []int32
	joinedCodes     []int32
	window          []uint64
	ranks           []int32
}

func newFlatColumn(s *scalar) *flatColumn {
	return &flatColumn{scalar: s, out: vec.New(s.entries.Type), piece: vec.New(s.entries.Type)}
}

func (c *flatColumn) open(group *rowGroup) {
	c.scalar.open(group)
	c.first, c.row, c.end = 0, 0, 0
}

func (c *flatColumn) read(start int64, n int, rows picks) (*vec.Vector, error) {
	n = rows.place(rows.count(n)-1) + 1
	if err := c.enter(start + int64(rows.place(0))); err != nil {
		return nil, err
	}
	if start >= c.first && start+int64(n) <= c.end {
		return c.out, c.readInPage(c.out, start, n, rows)
	}
	return c.out, c.readAcrossPages(start, n, rows)
}

// enter loads the page that holds row.
func (c *flatColumn) enter(row int64) error {
	if row > c.end {
		c.end = c.jump(c.end, row)
	}
	for row >= c.end {
		header, err := c.nextData()
		if err != nil {
			return err
		}
		c.first, c.row, c.end = c.end, c.end, c.end+int64(header.values)
		if row < c.end {
			levels, err := c.load(&header)
			if err != nil {
				return err
			}
			return c.loadPresent(levels[1], header.values)
		}
	}
	return nil
}

func (c *flatColumn) loadPresent(levels levelData, n int) error {
	if levels.width == 0 || !levels.isLegacy && encoding.AllOnes(levels.data, n) {
		c.present = c.present[:0]
		return nil
	}
	c.present = vec.Resize(c.present, n/64+2)
	clear(c.present)
	if !levels.isLegacy {
		return encoding.ReadBits(c.present, levels.data, n)
	}
	for i, b := range levels.data {
		c.present[i/8] |= uint64(bits.Reverse8(b)) << (i % 8 * 8)
	}
	return nil
}

// pass moves over n rows of the page and counts their values. If any is NULL, c.window then says which.
func (c *flatColumn) pass(n int) (values int) {
	from := uint(c.row - c.first)
	c.row += int64(n)
	if len(c.present) == 0 || n == 0 {
		return n
	}
	c.window = vec.Resize(c.window, (n+63)/64)
	words := c.present[from/64:]
	for i := range c.window {
		word := words[i]>>(from%64) | words[i+1]<<1<<(63-from%64)
		word &= ^uint64(0) >> max(0, 64*(i+1)-n)
		c.window[i] = word
		values += bits.OnesCount64(word)
	}
	return values
}

// readInPage makes out the picked ones of n rows that lie in the loaded page.
func (c *flatColumn) readInPage(out *vec.Vector, start int64, n int, rows picks) error {
	if err := c.skipValues(c.pass(int(start - c.row))); err != nil {
		return err
	}
	values := c.pass(n)
	switch values {
	case n:
		return c.readValues(out, n, rows)
	case 0:
		setNulls(out, rows.count(n))
		return nil
	}
	// A NULL row takes the value before it, or else the first, so that decoders need not know of NULLs.
	c.places = vec.Resize(c.places, rows.count(n)+64)
	if rows == nil {
		placeAll(c.places, c.window)
	} else {
		c.placeRows(rows)
	}
	places := c.places[:rows.count(n)]
	if err := c.readValues(out, values, places); err != nil {
		return err
	}
	for i, valid := 0, out.WritableValidity(); i*64 < len(places); i++ {
		valid[i] &= c.window[i]
	}
	return nil
}

// firstSet is the place of the first set bit.
func firstSet(words []uint64) (place int) {
	for _, word := range words {
		if place += bits.TrailingZeros64(word); word != 0 {
			break
		}
	}
	return place
}

// runningCounts holds, for each four bits, how many are set up to and including each, as two pairs of int32s.
var runningCounts = func() (counts [16][2]int64) {
	for four := range counts {
		for i := range 4 {
			counts[four][i/2] |= int64(bits.OnesCount(uint(four)&(2<<i-1))) << (i % 2 * 32)
		}
	}
	return counts
}()

// placeAll sets each row's place to the number of values up to and including it, less one, but at least 0.
func placeAll(places []int32, present []uint64) {
	const both = 1<<32 + 1
	pairs, count := unsafe.Slice((*int64)(unsafe.Pointer(&places[0])), len(places)/2), int64(0)
	for w, word := range present {
		for i, block := 0, (*[32]int64)(pairs[32*w:]); i < 32; i, word = i+2, word>>4 {
			counts, before := &runningCounts[word&15], (count-1)*both
			block[i&30], block[i&30+1] = before+counts[0], before+counts[1]
			count += counts[1] >> 32
		}
	}
	clear(places[:firstSet(present)+1])
}

// placeRows is placeAll for some rows. It leaves only their bits in c.window.
func (c *flatColumn) placeRows(rows []int32) {
	c.ranks = vec.Resize(c.ranks, len(c.window))
	rank := int32(-1)
	for w, word := range c.window {
		c.ranks[w], rank = rank, rank+int32(bits.OnesCount64(word))
	}
	window, ranks := c.window, c.ranks[:len(c.window)]
	for w := 0; w*64 < len(rows); w++ {
		var picked uint64
		places := c.places[w*64:]
		for i, row := range rows[w*64 : min(w*64+64, len(rows))] {
			upToRow := window[row>>6] << (63 - row&63)
			places[i] = max(0, ranks[row>>6]+int32(bits.OnesCount64(upToRow)))
			picked |= upToRow >> 63 << (i & 63)
		}
		window[w] = picked // later rows lie in later words
	}
}

// readAcrossPages joins a piece from each page that holds wanted rows.
func (c *flatColumn) readAcrossPages(start int64, n int, rows picks) error {
	c.out.Reset(0)
	c.joinedCodes = c.joinedCodes[:0]
	for done, total := 0, rows.count(n); done < total; done += c.piece.Len() {
		from := rows.place(done)
		if err := c.enter(start + int64(from)); err != nil {
			return err
		}
		to, within := int(min(int64(n), c.end-start)), picks(nil)
		if rows != nil {
			count, _ := slices.BinarySearch(rows, int32(to))
			c.rows = c.rows[:0]
			for _, row := range rows[done:count] {
				c.rows = append(c.rows, row-int32(from))
			}
			within = c.rows
		}
		if err := c.readInPage(c.piece, start+int64(from), to-from, within); err != nil {
			return err
		}
		_, codes := c.piece.Codes()
		c.joinedCodes = append(c.joinedCodes, codes...)
		c.out.Append(c.piece)
	}
	if len(c.joinedCodes) == c.out.Len() {
		c.window = append(c.window[:0], c.out.Validity()...)
		copy(c.out.ResetCodes(c.dict, len(c.joinedCodes)), c.joinedCodes)
		if len(c.window) > 0 {
			copy(c.out.WritableValidity(), c.window)
		}
	}
	return nil
}
