package sketch

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Scratch is memory that the builders of one goroutine share.
type Scratch struct {
	hashes []uint64
	rows   []int32
}

// Builder summarizes the vectors of one column.
type Builder struct {
	column  Column
	scratch *Scratch

	// Each entry of a dictionary is summarized once, when a row first uses it.
	dictionary *vec.Dictionary
	used       []bool // empty until the dictionary comes a second time
	unused     int
	resting    int // batches before repeats are looked for again

	present, entries *vec.Vector

	sampleSize int
	stride     int // the mean gap between sampled rows
	skip       int // the rows before the next of them
	random     rand.PCG
}

// NewBuilder starts a summary whose sample holds up to sampleSize values.
func NewBuilder(t types.Type, sampleSize int, scratch *Scratch) *Builder {
	return &Builder{column: Column{Type: t}, scratch: scratch, sampleSize: sampleSize, stride: 1}
}

// Expect says, before any are added, how many rows the sample is to be spread over. That saves drawing values to drop them.
func (b *Builder) Expect(rows int64) { b.stride = int(max(rows/int64(b.sampleSize), 1)) }

// Add summarizes the given rows of v, or all if rows is nil.
func (b *Builder) Add(v *vec.Vector, rows []int32) {
	count := v.Len()
	if rows != nil {
		count = len(rows)
	}
	if rows != nil || v.NullCount() > 0 {
		v = b.withoutNulls(v, rows)
	}
	b.column.Rows += int64(count)
	b.column.Nulls += int64(count - v.Len())
	if v.Len() == 0 {
		return
	}
	b.measure(v)
	if !v.Type.IsNested() {
		b.draw(v)
	}
	v = b.newValues(v)
	if v.Len() > 0 {
		b.bound(v)
		b.count(v)
	}
}

func (b *Builder) withoutNulls(v *vec.Vector, rows []int32) *vec.Vector {
	if rows == nil {
		b.scratch.rows = vec.Sequence(b.scratch.rows, 0, v.Len())
	} else {
		b.scratch.rows = append(b.scratch.rows[:0], rows...)
	}
	rows = b.scratch.rows
	if valid := v.Validity(); valid != nil {
		kept := 0
		for _, row := range rows {
			rows[kept] = row
			kept += int(valid.Bit(int(row)))
		}
		rows = rows[:kept]
	}
	if b.present == nil {
		b.present = vec.New(v.Type)
	}
	b.present.Gather(v, rows)
	return b.present
}

// measure adds up what depends on how often a value occurs.
func (b *Builder) measure(v *vec.Vector) {
	total := 0
	switch dictionary, codes := v.Codes(); {
	case v.Layout() == types.Bools:
		for _, value := range v.Bools() {
			b.column.Trues += int64(vec.Bit(value))
		}
	case v.Layout() != types.Views:
	case dictionary != nil:
		total = totalLength(dictionary.Values.Strings().Views, codes)
	default:
		for _, view := range v.Strings().Views {
			total += view.Len()
		}
	}
	b.column.Bytes += int64(total)
}

func totalLength(entries []vec.View, codes []int32) (total int) {
	hasOtherLength := func(entry vec.View) bool { return entry.Len() != entries[0].Len() }
	if len(entries) < len(codes) && !slices.ContainsFunc(entries, hasOtherLength) { // as with flags and codes of countries
		return entries[0].Len() * len(codes)
	}
	for _, code := range codes {
		total += entries[code].Len()
	}
	return total
}

func (b *Builder) bound(v *vec.Vector) {
	if ints, narrow := v.Narrow(); narrow {
		low, high := ints[0], ints[0]
		for _, x := range ints {
			low, high = min(low, x), max(high, x)
		}
		b.column.widen(types.IntValue(low), types.IntValue(high))
		return
	}
	switch v.Layout() {
	case types.Bools:
		b.column.widen(types.BoolValue(!slices.Contains(v.Bools(), false)), types.BoolValue(slices.Contains(v.Bools(), true)))
	case types.Float64s:
		b.boundFloats(v.Float64s())
	case types.Int128s:
		low := slices.MinFunc(v.Int128s(), types.Int128.Compare)
		high := slices.MaxFunc(v.Int128s(), types.Int128.Compare)
		b.column.widen(types.WideValue(low), types.WideValue(high))
	case types.Views:
		b.boundText(v.Strings())
	}
}

func (b *Builder) boundFloats(values []float64) {
	low, high := values[0], values[0]
	for _, x := range values {
		if x < low || low != low {
			low = x
		}
		if x > high || x != x {
			high = x
		}
	}
	b.column.widen(types.FloatValue(low), types.FloatValue(high))
}

// boundText looks past the first four bytes only of strings that may be a new bound.
func (b *Builder) boundText(text vec.Strings) {
	c := &b.column
	if !c.Min.Valid {
		first := types.StringValue(strings.Clone(text.Text(0)))
		c.Min, c.Max = first, first
	}
	low := c.Min.Str
	high := c.Max.Str
	longest := 0
	lowPrefix := prefix(low)
	highPrefix := prefix(high)
	for i, view := range text.Views {
		longest = max(longest, view.Len())
		start := viewPrefix(view)
		if start <= lowPrefix && text.Text(i) < low {
			low, lowPrefix = text.Text(i), start
		}
		if start >= highPrefix && text.Text(i) > high {
			high, highPrefix = text.Text(i), start
		}
	}
	c.Min.Str = strings.Clone(low)
	c.Max.Str = strings.Clone(high)
	c.MaxLen = max(c.MaxLen, int64(longest))
}

func viewPrefix(view vec.View) uint32 { return bits.ReverseBytes32(uint32(view.Head >> 32)) }

func prefix(s string) uint32 {
	var start [4]byte
	copy(start[:], s)
	return binary.BigEndian.Uint32(start[:])
}

func (b *Builder) count(v *vec.Vector) {
	hashes := vec.Resize(b.scratch.hashes, v.Len())
	if v.Layout() == types.Int64s {
		for i, x := range v.Int64s() {
			hashes[i] = spread(uint64(x))
		}
	} else {
		for i, hash := range vec.Hash(hashes, []*vec.Vector{v}, v.Len()) {
			hashes[i] = spread(hash)
		}
	}
	b.column.Distinct.add(hashes)
	b.scratch.hashes = hashes
}

// spread is the finalizer of SplitMix64, with the lowest bit set.
func spread(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31 | 1
}

// draw samples rows at random gaps. When the sample is full it drops one of each pair, and doubles the gaps.
func (b *Builder) draw(v *vec.Vector) {
	dictionary, codes := v.Codes()
	points := b.column.Sample.points
	for ; b.skip < v.Len(); b.skip += 1 + int(b.random.Uint64()%uint64(2*b.stride-1)) {
		var value types.Value
		if dictionary != nil {
			value = dictionary.Values.Value(int(codes[b.skip]))
		} else {
			value = v.Value(b.skip)
		}
		if len(value.Str) > maxSampledText {
			value.Str = strings.Clone(value.Str[:maxSampledText])
		}
		points = append(points, Point{Value: value})
		if len(points) > b.sampleSize {
			for i := range len(points) / 2 {
				points[i] = points[2*i+int(b.random.Uint64()&1)]
			}
			points = points[:len(points)/2]
			b.stride = 2 * b.stride
		}
	}
	b.column.Sample.points = points
	b.skip -= v.Len()
}

// Finish returns the summary. The builder must not be used again.
func (b *Builder) Finish() *Column {
	c := b.column
	if s := &c.Sample; len(s.points) > 0 {
		s.weight = float64(c.Rows - c.Nulls)
		s.grain = s.weight / float64(len(s.points))
		for i := range s.points {
			s.points[i].Weight = s.grain
		}
		s.sort()
	}
	return &c
}
