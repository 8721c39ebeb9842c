package vec

import (
	"encoding/binary"
	"unsafe"
)

// Encode appends v, which owns its contents, as it lies in memory. Only this process can decode it.
func (v *Vector) Encode(dst []byte) []byte {
	v.Flatten()
	dst = binary.AppendUvarint(dst, uint64(v.rows))
	dst = appendBlock(dst, v.data)
	dst = appendBlock(dst, v.valid.bytes())
	dst = binary.AppendUvarint(dst, uint64(len(v.heap.buffers)))
	for i, buffer := range v.heap.buffers {
		if i == v.heap.blockSlot-1 {
			buffer = v.heap.block
		}
		dst = appendBlock(dst, buffer)
	}
	for _, child := range v.children {
		dst = child.Encode(dst)
	}
	return dst
}

// Decode makes v the vector at the start of src, whose bytes it borrows, and returns the rest.
func (v *Vector) Decode(src []byte) []byte {
	var block []byte
	rows, src := cutCount(src)
	v.forget(rows)
	v.allocate(rows)
	block, src = cutBlock(src)
	copy(v.data, block)
	block, src = cutBlock(src)
	if len(block) > 0 {
		copy(v.WritableValidity().bytes(), block)
	}
	buffers, src := cutCount(src)
	for range buffers {
		block, src = cutBlock(src)
		v.heap.add(block)
	}
	for _, child := range v.children {
		src = child.Decode(src)
	}
	return src
}

func (b Bitmap) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(b))), 8*len(b))
}

func appendBlock(dst, block []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(block))), block...)
}

func cutCount(src []byte) (count int, rest []byte) {
	n, width := binary.Uvarint(src)
	return int(n), src[width:]
}

func cutBlock(src []byte) (block, rest []byte) {
	n, src := cutCount(src)
	return src[:n:n], src[n:]
}
