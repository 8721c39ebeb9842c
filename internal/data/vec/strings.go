package vec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// InlineLen is the length of the longest string that a View holds by itself.
const InlineLen = 12

// View is Arrow's 16-byte string view. Head holds the length and the first four bytes. Tail holds the rest of a short
// string, padded with zeros, or else a buffer's index and an offset. Short strings are equal exactly if their views are.
type View struct{ Head, Tail uint64 }

// Len is the string's length in bytes.
func (v View) Len() int { return int(uint32(v.Head)) }

// prefix is the first four bytes, as a number that sorts as they do.
func (v View) prefix() uint32 { return bits.ReverseBytes32(uint32(v.Head >> 32)) }

// heapLen is how many bytes the string takes outside its view.
func (v View) heapLen() int { return v.Len() & -Bit(v.Len() > InlineLen) }

// InlineView makes the view of a string of at most InlineLen bytes.
func InlineView(b []byte) View {
	if cap(b) >= InlineLen {
		return maskedView((*[InlineLen]byte)(b[:InlineLen]), len(b))
	}
	n := uint(len(b))
	// Loads that overlap cover any length without a loop.
	var head, tail uint64
	switch {
	case n >= 8:
		head = uint64(binary.LittleEndian.Uint32(b))
		tail = binary.LittleEndian.Uint64(b[n-8:]) >> (8 * (InlineLen - n) & 63)
	case n >= 4:
		head = uint64(binary.LittleEndian.Uint32(b))
		tail = uint64(binary.LittleEndian.Uint32(b[n-4:])) >> (8 * (8 - n) & 63)
	case n > 0:
		head = uint64(b[0]) | uint64(b[n/2])<<(8*(n/2)) | uint64(b[n-1])<<(8*(n-1))
	}
	return View{uint64(n) | head<<32, tail}
}

// maskedView is InlineView for the first n of some bytes. Two loads and a mask beat a copy.
func maskedView(b *[InlineLen]byte, n int) View {
	mask := &inlineMasks[n]
	return View{uint64(n) | uint64(binary.LittleEndian.Uint32(b[:]))<<32&mask.Head, binary.LittleEndian.Uint64(b[4:]) & mask.Tail}
}

// inlineMasks has the bits of a view that the bytes of a string of each length take.
var inlineMasks = [InlineLen + 1]View{
	{0, 0}, {0xff << 32, 0}, {0xffff << 32, 0}, {0xffffff << 32, 0}, {fullHead, 0},
	{fullHead, 1<<8 - 1}, {fullHead, 1<<16 - 1}, {fullHead, 1<<24 - 1}, {fullHead, 1<<32 - 1},
	{fullHead, 1<<40 - 1}, {fullHead, 1<<48 - 1}, {fullHead, 1<<56 - 1}, {fullHead, 1<<64 - 1},
}

const fullHead = 0xffffffff << 32

// BufferView makes the view of a longer string b, which lies at offset in the buffer with that index.
func BufferView(b []byte, buffer, offset int) View {
	return View{uint64(len(b)) | uint64(binary.LittleEndian.Uint32(b))<<32, uint64(buffer) | uint64(offset)<<32}
}

// Strings reads a vector of the layout Views.
type Strings struct {
	Views   []View
	Buffers [][]byte
}

// Strings returns a reader of v, which does not see later writes.
func (v *Vector) Strings() Strings { return Strings{Values[View](v), v.heap.buffers} }

// At returns row i's bytes, which the caller must neither change nor keep past the vector's next use.
func (s *Strings) At(i int) []byte {
	view := &s.Views[i]
	n := uint64(uint32(view.Head))
	if n <= InlineLen {
		return (*[16]byte)(unsafe.Pointer(view))[4 : 4+n]
	}
	return s.Buffers[uint32(view.Tail)][view.Tail>>32:][:n]
}

// Text is At as a string, without a copy: clone it to keep it.
func (s *Strings) Text(i int) string {
	b := s.At(i)
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Part is the view of a range of row i's bytes, for a vector that shares the buffers of s.
func (s *Strings) Part(i, from, to int) View { return s.Views[i].Part(s.Padded(i)[from:to], from) }

// Padded is At with capacity to spare, if there is any, which makes a Part quicker. Nothing may be appended to it.
func (s *Strings) Padded(i int) []byte {
	if view := &s.Views[i]; view.Len() <= InlineLen && i+1 < len(s.Views) {
		return (*[32]byte)(unsafe.Pointer(view))[4 : 4+view.Len()]
	}
	return s.At(i)
}

// Part is the view of some of the bytes of v, which start at an offset in it.
func (v View) Part(part []byte, offset int) View {
	switch {
	case len(part) > InlineLen:
		return BufferView(part, int(uint32(v.Tail)), int(v.Tail>>32)+offset)
	case cap(part) >= InlineLen: // as InlineView would, without the call
		return maskedView((*[InlineLen]byte)(part[:InlineLen]), len(part))
	default:
		return InlineView(part)
	}
}

// Equal reports whether row i equals row j of other.
func (s *Strings) Equal(i int, other *Strings, j int) bool {
	a, b := s.Views[i], other.Views[j]
	if a.Head != b.Head || a.Len() <= InlineLen {
		return a == b
	}
	return bytes.Equal(s.At(i), other.At(j))
}

// Compare orders row i and row j of other by their bytes.
func (s *Strings) Compare(i int, other *Strings, j int) int {
	a, b := s.Views[i], other.Views[j]
	if a.prefix() != b.prefix() {
		return cmp.Compare(a.prefix(), b.prefix())
	}
	left := s.afterPrefix(a)
	right := other.afterPrefix(b)
	switch {
	case left != right:
		return cmp.Compare(bits.ReverseBytes64(left), bits.ReverseBytes64(right))
	case a.Len() <= InlineLen || b.Len() <= InlineLen: // it is all there, and padded with zeros
		return cmp.Compare(a.Len(), b.Len())
	default:
		return bytes.Compare(s.At(i), other.At(j))
	}
}

// SortKey returns the first twelve bytes of a string of s, as two numbers that sort as they do.
func (s *Strings) SortKey(v View) (first uint32, second uint64) {
	return v.prefix(), bits.ReverseBytes64(s.afterPrefix(v))
}

// afterPrefix returns the eight bytes that follow the first four of a string, with the first one lowest.
func (s *Strings) afterPrefix(v View) uint64 {
	if v.Len() <= InlineLen {
		return v.Tail
	}
	return binary.LittleEndian.Uint64(s.Buffers[uint32(v.Tail)][v.Tail>>32+4:])
}

// Store returns a view of b for a slot of v, copying b into v's memory if it is long.
func (v *Vector) Store(b []byte) View {
	if len(b) <= InlineLen {
		return InlineView(b)
	}
	return v.heap.store(b)
}

// SetBytes copies b into row i.
func (v *Vector) SetBytes(i int, b []byte) { Values[View](v)[i] = v.Store(b) }

// SetString copies s into row i.
func (v *Vector) SetString(i int, s string) {
	v.SetBytes(i, unsafe.Slice(unsafe.StringData(s), len(s)))
}

// AppendBytes adds a row holding a copy of b.
func (v *Vector) AppendBytes(b []byte) { v.appendViews(1)[0] = v.Store(b) }

// AppendParts adds a row for each of some ranges of the bytes of a row of src. shift is what Borrow has returned for src.
func (v *Vector) AppendParts(src *Strings, row int, parts []Span, shift int) {
	views := v.appendViews(len(parts))
	whole := src.Views[row].Shifted(shift)
	text := src.Padded(row)
	for i, span := range parts {
		views[i] = whole.Part(text[span.Off:span.Off+span.Len], int(span.Off))
	}
}

// appendViews is Grow for a caller that fills the new slots, which it returns.
func (v *Vector) appendViews(n int) []View {
	size := len(v.data) + n*int(unsafe.Sizeof(View{}))
	isPlain := v.valid == nil && v.dict == nil && !v.constant
	if isPlain && size <= v.capacity() {
		v.data = v.data[:size]
		v.rows += n
	} else {
		v.Grow(n)
	}
	return unsafe.Slice((*View)(unsafe.Pointer(unsafe.SliceData(v.data))), v.rows)[v.rows-n:]
}

// Slack is how far beyond the end of a string a caller of Room may write.
const Slack = 16

// Room returns space in v's own memory for a string of n bytes, and Slack more. Keep then takes the string.
func (v *Vector) Room(n int) []byte { return v.heap.reserve(n + Slack) }

// Keep returns the view of the n bytes that the caller has written to the last Room.
func (v *Vector) Keep(n int) View {
	if n <= InlineLen {
		return InlineView(v.heap.free()[:n])
	}
	return v.heap.keep(n)
}

// AddBuffer lets views of v point into buffer, which must not change until v is reset, and returns its index.
func (v *Vector) AddBuffer(buffer []byte) int { return v.heap.add(buffer) }

// ShareBuffers makes the views of src good in v, which has just been reset.
func (v *Vector) ShareBuffers(src *Vector) {
	src.Flatten()
	shared := src.heap.buffers
	v.heap.buffers = shared[:len(shared):len(shared)]
	v.heap.borrowed = true
}

// Borrow lets v point into the buffers of src too. A view of src is good in v once it is Shifted by the result.
func (v *Vector) Borrow(src *Vector) (shift int) {
	shift = len(v.heap.buffers)
	if shift == 0 {
		v.ShareBuffers(src)
		return 0
	}
	src.Flatten()
	for _, buffer := range src.heap.buffers {
		v.heap.add(buffer)
	}
	return shift
}

// Shifted is v with the index of its buffer, if it has one, raised.
func (v View) Shifted(by int) View { return View{v.Head, v.Tail + uint64(by*Bit(v.Len() > InlineLen))} }
