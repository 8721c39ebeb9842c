package aggregate

import "math/bits"

// bin is a value and how often it came, or the mean and the number of several values.
type bin struct{ x, count float64 }

// binLists holds a growing list of bins for each group. A list's room is a power of two. Short lists share pages, and
// the room that one outgrows goes to the next that needs as much. A long list has a page to itself.
type binLists struct {
	lists    []binList
	pages    [][]bin
	pageBins int     // in all pages
	unused   binList // the end of the newest shared page
	free     [longestSharedLog + 1][]binList
}

type binList struct{ page, offset, length, room int32 }

const (
	fewestBins       = 2
	longestSharedLog = 8
	longestShared    = 1 << longestSharedLog
	largestPage      = 16 * longestShared
)

func (b *binLists) size() int {
	size := sizeOf(b.lists) + sizeOf(b.pages) + b.pageBins*binBytes
	for _, free := range b.free {
		size += sizeOf(free)
	}
	return size
}

// of lends a group's bins, which the caller may change.
func (b *binLists) of(group int32) []bin { return b.bins(b.lists[group]) }

func (b *binLists) bins(list binList) []bin {
	if list.room == 0 {
		return nil
	}
	return b.pages[list.page][list.offset : list.offset+list.length]
}

// grow doubles the room of a list.
func (b *binLists) grow(list *binList) {
	old := *list
	bins := b.bins(old)
	room := max(fewestBins, 2*old.room)
	switch {
	case old.room > longestShared:
		b.pages[old.page] = make([]bin, room)
		b.pageBins += int(room - old.room)
		list.room = room
	case room > longestShared:
		*list = b.newPage(room)
		b.release(old)
	default:
		*list = b.share(room)
		b.release(old)
	}
	list.length = old.length
	copy(b.bins(*list), bins)
}

func (b *binLists) newPage(room int32) binList {
	b.pages = append(b.pages, make([]bin, room))
	b.pageBins += int(room)
	return binList{page: int32(len(b.pages) - 1), room: room}
}

// share finds room for a short list.
func (b *binLists) share(room int32) binList {
	free := b.freeOfRoom(room)
	if last := len(*free) - 1; last >= 0 {
		list := (*free)[last]
		*free = (*free)[:last]
		return list
	}
	if b.unused.room < room {
		// Pages start small, because a window makes many accumulators that each see few values.
		b.unused = b.newPage(max(4*room, int32(min(b.pageBins, largestPage))))
	}
	list := binList{page: b.unused.page, offset: b.unused.offset, room: room}
	b.unused.offset += room
	b.unused.room -= room
	return list
}

func (b *binLists) release(list binList) {
	if list.room > 0 {
		free := b.freeOfRoom(list.room)
		*free = append(*free, list)
	}
}

func (b *binLists) freeOfRoom(room int32) *[]binList {
	return &b.free[bits.TrailingZeros32(uint32(room))]
}
