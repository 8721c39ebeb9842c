package encoding

import "math/bits"

// MaxLevel is the greatest repetition or definition level. It leaves the high bit of a byte free, so that eight levels
// can be compared in one word.
const MaxLevel = 127

const (
	lowBits  = 0x0101010101010101 // of each byte
	highBits = 0x8080808080808080
)

// Levels decodes the repetition or definition levels of a page.
type Levels struct {
	runs     Hybrid
	isLegacy bool // they are in the deprecated BIT_PACKED encoding, whose bits run the other way
}

// LevelWidth is how many bits a level takes.
func LevelWidth(largest uint8) int { return bits.Len8(largest) }

// Reset starts on levels of which none is above largest, which is not 0.
func (l *Levels) Reset(data []byte, largest uint8, isLegacy bool) {
	l.runs.Reset(data, LevelWidth(largest), uint32(largest)+1)
	l.isLegacy = isLegacy
}

// AreLargest reports whether the first n levels are one run of the largest. It is for levels of which none has been read.
func (l *Levels) AreLargest(n int) bool {
	first := l.runs
	if l.isLegacy || first.nextRun() != nil {
		return false
	}
	return uint32(first.value) == first.bound-1 && first.length >= n
}

// Read fills dst with the next levels.
func (l *Levels) Read(dst []uint8) error {
	if l.isLegacy {
		return l.readLegacy(dst)
	}
	h := &l.runs
	var scratch [512]int32
	for len(dst) > 0 {
		n, err := h.step(len(dst))
		if err != nil {
			return err
		}
		if h.packed == nil {
			repeat(dst[:n], uint8(h.value))
		} else if !h.unpackLevels(dst[:n], scratch[:]) {
			return ErrCorrupt
		}
		dst = dst[n:]
		h.at += n
	}
	return nil
}

// unpackLevels fills dst from the packed run, and reports whether all are in bounds.
func (h *Hybrid) unpackLevels(dst []uint8, scratch []int32) bool {
	for done := 0; done < len(dst); done += len(scratch) {
		wide := scratch[:min(len(scratch), len(dst)-done)]
		if unpack(wide, h.packed, h.at+done, h.width) >= h.bound {
			return false
		}
		narrow(dst[done:], wide)
	}
	return true
}

// narrow copies values that are below 256.
func narrow(dst []uint8, values []int32) {
	for i := narrowWide(dst, values); i < len(values); i++ {
		dst[i] = uint8(values[i])
	}
}

func (l *Levels) readLegacy(dst []uint8) error {
	h := &l.runs
	if (h.at+len(dst))*h.width > 8*len(h.data) {
		return ErrCorrupt
	}
	for i := range dst {
		var level uint8
		for bit := h.at * h.width; bit < (h.at+1)*h.width; bit++ {
			level = level<<1 | h.data[bit/8]>>(7-bit%8)&1
		}
		if uint32(level) >= h.bound {
			return ErrCorrupt
		}
		dst[i] = level
		h.at++
	}
	return nil
}

// MarkLargest reads n levels, and sets the bits of those that are the largest. The bitmap is clear, and has a word to spare.
func (l *Levels) MarkLargest(bitmap []uint64, n int) error {
	if l.runs.width == 1 && !l.isLegacy {
		return l.runs.readBits(bitmap, n)
	}
	var block [32 * 64]uint8
	for done := 0; done < n; done += len(block) {
		levels := block[:min(len(block), n-done)]
		if err := l.Read(levels); err != nil {
			return err
		}
		MarkAtLeast(bitmap[done/64:], levels, uint8(l.runs.bound-1))
	}
	return nil
}

// readBits is MarkLargest for values of one bit, whose packed runs are bitmaps already.
func (h *Hybrid) readBits(bitmap []uint64, n int) error {
	for done := 0; done < n; {
		count, err := h.step(n - done)
		if err != nil {
			return err
		}
		if h.packed != nil || h.value == 1 {
			h.copyBits(bitmap, done, count)
		}
		done += count
		h.at = h.length
	}
	return nil
}

// copyBits puts the first count values of the current run in bitmap, from a place on. A repeated run is of ones.
func (h *Hybrid) copyBits(bitmap []uint64, place, count int) {
	for i := 0; i < count; i += 64 {
		word := ^uint64(0) >> max(0, 64-(count-i))
		if h.packed != nil {
			word &= load64(h.packed, i/8)
		}
		at := uint(place + i)
		bitmap[at/64] |= word << (at % 64)
		bitmap[at/64+1] |= word >> (64 - at%64)
	}
}

// MarkAtLeast writes a bit for each level, which is set if that is at least threshold. The rest of the last word is clear.
func MarkAtLeast(bitmap []uint64, levels []uint8, threshold uint8) {
	done := markAtLeastWide(bitmap, levels, threshold)
	markAtLeastPortable(bitmap[done/64:], levels[done:], threshold)
}

func markAtLeastPortable(bitmap []uint64, levels []uint8, threshold uint8) {
	const gathersBits = 0x0002040810204081 // multiplying by this brings the high bits of all bytes to the top byte
	reaches := uint64(MaxLevel+1-threshold) * lowBits
	for w := 0; 64*w < len(levels); w++ {
		block := levels[64*w : min(64*w+64, len(levels))]
		var word uint64
		for i := 0; i < len(block); i += 8 {
			eight := load64(block, i) &^ highBits
			word |= (eight + reaches) & highBits * gathersBits >> 56 << i
		}
		bitmap[w] = word & (^uint64(0) >> (64 - len(block)))
	}
}
