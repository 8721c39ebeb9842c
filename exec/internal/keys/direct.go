package keys

import (
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
)

// directIndex holds the id plus one of each integer, in pages that are made when a key first falls in them.
type directIndex struct {
	first  int64 // the number of pages[0]
	pages  []*page
	used   int
	ofNull int32
}

type page [1 << pageBits]int32

const (
	pageBits = 10
	// An index may use this many entries, and so many more for each key in it. Its pages may span pageSpread times as many.
	freeEntries, entriesPerKey, pageSpread = 1 << 19, 16, 256
)

func (d *directIndex) size() int { return 8*len(d.pages) + d.used<<pageBits*4 }

// entry returns the place of x, or nil if its page was not made.
func (d *directIndex) entry(x int64) *int32 {
	if at := uint64(x>>pageBits - d.first); at < uint64(len(d.pages)) && d.pages[at] != nil {
		return &d.pages[at][x&(1<<pageBits-1)]
	}
	return nil
}

// addPage makes the page of x, or reports that the index would be too sparse.
func (d *directIndex) addPage(x int64, keys int) bool {
	number, allowed := x>>pageBits, int64(freeEntries+entriesPerKey*keys)>>pageBits
	if d.pages == nil {
		d.first = number
	}
	end := d.first + int64(len(d.pages))
	if int64(d.used) >= allowed || max(end, number)-min(d.first, number) > pageSpread*allowed {
		return false
	}
	if number < d.first { // with room to spare, which keeps the copying linear
		before := d.first - number + int64(len(d.pages)/2)
		d.pages, d.first = slices.Insert(d.pages, 0, make([]*page, before)...), d.first-before
	}
	d.pages = append(d.pages, make([]*page, max(0, number+1-end))...)
	d.pages[number-d.first] = new(page)
	d.used++
	return true
}

// group fills ids, and appends to added the rows that bring a new key. It gives up part way if the keys lie too far apart.
func (d *directIndex) group(v *vec.Vector, ids, added []int32, keys int) (_ []int32, done bool) {
	valid := v.Validity()
	for i, x := range v.Int64s()[:len(ids)] {
		entry := d.entry(x)
		if valid.IsNull(i) {
			entry = &d.ofNull
		} else if entry == nil {
			if !d.addPage(x, keys+len(added)) {
				return added, false
			}
			entry = d.entry(x)
		}
		if *entry == 0 {
			added = append(added, int32(i))
			*entry = int32(keys + len(added))
		}
		ids[i] = *entry - 1
	}
	return added, true
}

func (d *directIndex) find(v *vec.Vector, ids []int32) {
	for i, x := range v.Int64s()[:len(ids)] {
		switch entry := d.entry(x); {
		case v.IsNull(i):
			ids[i] = d.ofNull - 1
		case entry != nil:
			ids[i] = *entry - 1
		default:
			ids[i] = Missing
		}
	}
}
