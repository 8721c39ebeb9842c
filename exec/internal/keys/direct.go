package keys

import (
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
)

// directIndex holds the id plus one of each integer, in pages that are made when a key first falls in them.
type directIndex struct {
	first  int64 // the number of pages[0]
	pages  []*page
	used   int // how many pages were made
	ofNull int32
}

type page [pageEntries]int32

const (
	pageBits    = 10
	pageEntries = 1 << pageBits
	// An index may have freeEntries, and entriesPerKey more for each key in it.
	freeEntries   = 1 << 15
	entriesPerKey = 16
	// pageSpread is how many times more pages an index may span than it may make.
	pageSpread = 256
)

func allowedEntries(keys int) int64 { return freeEntries + entriesPerKey*int64(keys) }

// newDirectIndexOf indexes keys that are all different, or returns nil if they lie too far apart.
func newDirectIndexOf(keys *vec.Vector) *directIndex {
	low, high := Bounds(keys)
	if low <= high && uint64(high-low) > uint64(allowedEntries(keys.Len())) {
		return nil
	}
	d := &directIndex{}
	_, done := d.group(keys, make([]int32, keys.Len()), nil, 0)
	if !done {
		return nil
	}
	return d
}

func (d *directIndex) size() int { return 8*len(d.pages) + 4*pageEntries*d.used }

// entry returns the place of x, or nil if its page was not made.
func (d *directIndex) entry(x int64) *int32 {
	at := uint64(x>>pageBits - d.first)
	if at >= uint64(len(d.pages)) || d.pages[at] == nil {
		return nil
	}
	return &d.pages[at][x&(pageEntries-1)]
}

// addPage makes the page of x, or reports that the index would be too sparse for so many keys.
func (d *directIndex) addPage(x int64, keys int) bool {
	number := x >> pageBits
	if d.pages == nil {
		d.first = number
	}
	end := d.first + int64(len(d.pages))
	allowed := allowedEntries(keys) >> pageBits
	if int64(d.used) >= allowed || max(end, number)-min(d.first, number) > pageSpread*allowed {
		return false
	}
	if number < d.first { // with room to spare, which keeps the copying linear
		before := d.first - number + int64(len(d.pages)/2)
		d.pages = slices.Insert(d.pages, 0, make([]*page, before)...)
		d.first -= before
	}
	d.pages = append(d.pages, make([]*page, max(0, number+1-end))...)
	d.pages[number-d.first] = new(page)
	d.used++
	return true
}

// group fills ids, and appends to added the rows that bring a new key, whose ids start at known. It gives up part way if
// the keys lie too far apart.
func (d *directIndex) group(v *vec.Vector, ids, added []int32, known int) (_ []int32, done bool) {
	values := v.Int64s()[:len(ids)]
	for i := 0; i < len(values); i++ {
		if !v.MayHaveNulls() {
			i, added = d.groupInPages(values, i, ids, added, known)
			if i == len(values) {
				break
			}
		}
		entry := d.entryFor(v, i, known+len(ids))
		if entry == nil {
			return added, false
		}
		if *entry == 0 {
			added = append(added, int32(i))
			*entry = int32(known + len(added))
		}
		ids[i] = *entry - 1
	}
	return added, true
}

// groupInPages is group's usual case, for rows that are not NULL. It returns the first row whose page is missing.
func (d *directIndex) groupInPages(values []int64, from int, ids, added []int32, known int) (int, []int32) {
	count := len(added)
	added = slices.Grow(added, len(values)-from)
	added = added[:cap(added)]
	ids = ids[:len(values)]
	for i := from; i < len(values); i++ {
		entry := d.entry(values[i])
		if entry == nil {
			return i, added[:count]
		}
		// New and old keys come in no pattern, so a branch would often be mispredicted.
		isNew := vec.Bit(*entry == 0)
		added[count] = int32(i)
		count += isNew
		*entry |= int32((known + count) & -isNew)
		ids[i] = *entry - 1
	}
	return len(values), added[:count]
}

// entryFor returns the place of a row's key, or nil if it cannot have one.
func (d *directIndex) entryFor(v *vec.Vector, row, keys int) *int32 {
	if v.IsNull(row) {
		return &d.ofNull
	}
	x := v.Int64s()[row]
	if d.entry(x) == nil && !d.addPage(x, keys) {
		return nil
	}
	return d.entry(x)
}

func (d *directIndex) find(v *vec.Vector, ids []int32) {
	valid := v.Validity()
	for i, x := range v.Int64s()[:len(ids)] {
		switch entry := d.entry(x); {
		case valid.IsNull(i):
			ids[i] = d.ofNull - 1
		case entry != nil:
			ids[i] = *entry - 1
		default:
			ids[i] = Missing
		}
	}
}
