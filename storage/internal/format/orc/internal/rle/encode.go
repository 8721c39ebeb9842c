package rle

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// IntEncoder encodes integers in Version2.
type IntEncoder struct {
	// Aligned rounds widths up to 1, 2, 4 or a multiple of 8 bits. A codec finds more repeats in whole bytes.
	Aligned bool
	stored  [maxRun]uint64
}

// Append encodes values as whole runs.
func (e *IntEncoder) Append(dst []byte, values []int64, signed bool) []byte {
	sign := signOf(signed)
	for len(values) > 0 {
		worthwhile := e.worthwhileRepeat(values, sign)
		for done := 0; done < maxRun && len(values) > 0; {
			count := repeatLength(values, maxRun)
			if count >= worthwhile || count == len(values) && count >= minRepeat {
				dst = appendRepeat(dst, sign.encode(values[0]), count)
			} else {
				count = lengthBeforeRepeat(values, worthwhile, maxRun)
				dst = e.appendVaried(dst, values[:count], sign)
			}
			values = values[count:]
			done += count
		}
	}
	return dst
}

// worthwhileRepeat is the shortest repeat among the next values that saves more than the headers that it costs.
func (e *IntEncoder) worthwhileRepeat(values []int64, sign sign) int {
	all := uint64(0)
	for _, value := range values[:min(len(values), maxRun)] {
		all |= sign.encode(value)
	}
	width := int(widths[e.codeFor(all)])
	const headerBits = 8 * (1 + headerSize) // its own, and that of the run after it
	return max(minRepeat, (headerBits+max(width, 8))/width+1)
}

// codeFor is the code of a width that holds value.
func (e *IntEncoder) codeFor(value uint64) int {
	width := max(bits.Len64(value), 1)
	switch {
	case !e.Aligned:
	case width <= 8:
		width = 1 << bits.Len(uint(width-1))
	default:
		width = (width + 7) &^ 7
	}
	return widthCode(width)
}

func appendHeader(dst []byte, kind, code, count int) []byte {
	return append(dst, byte(kind<<6|code<<1|(count-1)>>8), byte(count-1))
}

func appendBigEndian(dst []byte, value uint64, size int) []byte {
	return binary.BigEndian.AppendUint64(dst, value<<(64-8*size))[:len(dst)+size]
}

func appendRepeat(dst []byte, stored uint64, count int) []byte {
	if count > maxShortRepeat {
		return appendDeltaStart(appendHeader(dst, delta, 0, count), stored, 0)
	}
	size := max((bits.Len64(stored)+7)/8, 1)
	dst = append(dst, byte((size-1)<<3|(count-minRepeat)))
	return appendBigEndian(dst, stored, size)
}

func appendDeltaStart(dst []byte, first uint64, step int64) []byte {
	return binary.AppendVarint(binary.AppendUvarint(dst, first), step)
}

// appendVaried encodes values as one run of the kind that suits them.
func (e *IntEncoder) appendVaried(dst []byte, values []int64, sign sign) []byte {
	least := slices.Min(values)
	spreadFits := slices.Max(values)-least >= 0 // so that no difference overflows
	if len(values) > minRepeat && spreadFits {
		if isMonotonic(values) {
			return e.appendDelta(dst, values, sign)
		}
		if plan, found := e.planPatches(values, least, sign); found {
			return e.appendPatchedBase(dst, values, plan)
		}
	}
	stored := e.stored[:len(values)]
	all := uint64(0)
	for i, value := range values {
		stored[i] = sign.encode(value)
		all |= stored[i]
	}
	code := e.codeFor(all)
	return pack(appendHeader(dst, direct, code, len(values)), stored, code)
}

// isMonotonic reports whether values keep to the direction of their first step, which must not be zero.
func isMonotonic(values []int64) bool {
	rising := values[1] > values[0]
	for i := 2; i < len(values); i++ {
		if values[i] != values[i-1] && values[i] > values[i-1] != rising {
			return false
		}
	}
	return values[1] != values[0]
}

func (e *IntEncoder) appendDelta(dst []byte, values []int64, sign sign) []byte {
	firstStep := values[1] - values[0]
	steps := e.stored[:len(values)-2]
	all := uint64(0)
	allEqual := true
	for i := range steps {
		step := values[i+2] - values[i+1]
		allEqual = allEqual && step == firstStep
		steps[i] = uint64(max(step, -step))
		all |= steps[i]
	}
	if allEqual {
		return appendDeltaStart(appendHeader(dst, delta, 0, len(values)), sign.encode(values[0]), firstStep)
	}
	code := max(e.codeFor(all), 1) // code 0 would say that the steps are equal
	dst = appendDeltaStart(appendHeader(dst, delta, code, len(values)), sign.encode(values[0]), firstStep)
	return pack(dst, steps, code)
}

// patchPlan is how values are to be stored as a patched base.
type patchPlan struct {
	base            int64
	code, patchCode int
}

const (
	gapWidth = 8
	// maxOutliers leaves room for the empty patches that bridge long gaps.
	maxOutliers = maxPatches - maxRun/maxPatchGap
)

// planPatches finds the width that stores values in the least room, if that is clearly less than a direct run takes.
func (e *IntEncoder) planPatches(values []int64, base int64, sign sign) (best patchPlan, found bool) {
	const maxPatchWidth = 64 - gapWidth
	if base == math.MinInt64 { // it has no magnitude in 63 bits
		return best, false
	}
	var ofLength [65]int
	var allStored, allOffsets uint64
	for _, value := range values {
		ofLength[bits.Len64(uint64(value-base))]++
		allOffsets |= uint64(value - base)
		allStored |= sign.encode(value)
	}
	longest := bits.Len64(allOffsets)
	bestSize := packedSize(len(values), int(widths[e.codeFor(allStored)])) * 7 / 8
	outliers := 0
	for length := longest; length >= 1 && outliers <= maxOutliers && longest-length <= maxPatchWidth; length-- {
		code := e.codeFor(1 << (length - 1))
		patchCode := widthCode(longest - int(widths[code]))
		entryWidth := int(widths[widthCode(gapWidth+int(widths[patchCode]))])
		size := patchedHeaderSize - headerSize + magnitudeSize(base) +
			packedSize(len(values), int(widths[code])) + packedSize(max(outliers, 1), entryWidth)
		if size < bestSize {
			best = patchPlan{base, code, patchCode}
			bestSize = size
			found = true
		}
		outliers += ofLength[length]
	}
	return best, found
}

// magnitudeSize is how many bytes a sign and the magnitude of value take.
func magnitudeSize(value int64) int { return bits.Len64(uint64(max(value, -value)))/8 + 1 }

func (e *IntEncoder) appendPatchedBase(dst []byte, values []int64, plan patchPlan) []byte {
	width := widths[plan.code]
	patchWidth := int(widths[plan.patchCode])
	stored := e.stored[:len(values)]
	entries := make([]uint64, 0, maxPatches)
	last := 0
	for i, value := range values {
		offset := uint64(value - plan.base)
		stored[i] = offset & (1<<width - 1)
		if stored[i] == offset {
			continue
		}
		for ; i-last > maxPatchGap; last += maxPatchGap {
			entries = append(entries, maxPatchGap<<patchWidth)
		}
		entries = append(entries, uint64(i-last)<<patchWidth|offset>>width)
		last = i
	}
	if len(entries) == 0 { // other readers take it for granted that there is a patch
		entries = append(entries, 0)
	}

	baseSize := magnitudeSize(plan.base)
	base := uint64(max(plan.base, -plan.base))
	if plan.base < 0 {
		base |= 1 << (8*baseSize - 1)
	}
	dst = appendHeader(dst, patchedBase, plan.code, len(values))
	dst = append(dst, byte((baseSize-1)<<5|plan.patchCode), byte((gapWidth-1)<<5|len(entries)))
	dst = appendBigEndian(dst, base, baseSize)
	dst = pack(dst, stored, plan.code)
	return pack(dst, entries, widthCode(gapWidth+patchWidth))
}

// pack is the inverse of unpack.
func pack(dst []byte, values []uint64, code int) []byte {
	width := int(widths[code])
	word := uint64(0)
	free := 64 // bits at the low end of word
	for _, value := range values {
		free -= width
		if free > 0 {
			word |= value << free
			continue
		}
		dst = binary.BigEndian.AppendUint64(dst, word|value>>-free)
		free += 64
		word = value << free
	}
	size := len(dst) + packedSize(1, 64-free)
	return binary.BigEndian.AppendUint64(dst, word)[:size]
}
