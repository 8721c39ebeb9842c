package parquet

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

const lengthSize = encoding.LengthSize

// plain is some values in the PLAIN encoding, but with a byte for each BOOLEAN.
type plain struct {
	data  []byte
	count int
	size  int // of a value, or 0 if each follows its length
	// In that case starts holds where each length lies in data, and then where the last value ends.
	starts []int32
	found  int // how many values have been measured
}

// takeAll makes p the first count values of data.
func (p *plain) takeAll(data []byte, count, size int) error {
	if count > len(data) {
		return encoding.ErrCorrupt
	}
	p.begin(count, size)
	if p.find(data) > len(data) {
		return encoding.ErrCorrupt
	}
	return nil
}

// begin prepares p for find.
func (p *plain) begin(count, size int) {
	p.count = count
	p.size = size
	if size == 0 {
		p.starts = vec.Resize(p.starts, count+1)
		p.starts[0] = 0
		p.found = 0
	}
}

// find makes p the first values of data, and returns their size. If that is more than data holds, they take at least so much,
// and find may be called again with more data.
func (p *plain) find(data []byte) (size int) {
	size = p.count * p.size
	if p.size == 0 {
		size = p.measure(data)
	}
	p.data = data[:min(size, len(data))]
	return size
}

func (p *plain) measure(data []byte) int {
	end := int(p.starts[p.found])
	ends := p.starts[p.found+1:]
	for i := range ends {
		end += lengthSize
		if end <= len(data) {
			end += int(binary.LittleEndian.Uint32(data[end-lengthSize : end]))
		}
		if end > len(data) {
			p.found += i
			return end
		}
		ends[i] = int32(end)
	}
	return end
}

// addFrom adds n values, which follow p's own in data.
func (p *plain) addFrom(data []byte, n, size int) {
	if p.count == 0 {
		p.begin(0, size)
	}
	if size == 0 {
		p.found = p.count
		p.starts = grown(p.starts, n)
	}
	p.count += n
	p.find(data)
}

// first returns a copy of the first n values.
func (p *plain) first(n int) plain {
	var kept plain
	if n > 0 {
		_, end := p.span(n - 1)
		kept.addFrom(bytes.Clone(p.data[:end]), n, p.size)
	}
	return kept
}

// encoded is value i with its length, if it has one.
func (p *plain) encoded(i int) []byte {
	if p.size == 0 {
		return p.data[p.starts[i]:p.starts[i+1]]
	}
	return p.at(i)
}

// span is where value i lies in p.data.
func (p *plain) span(i int) (from, to int) {
	if p.size == 0 {
		return int(p.starts[i]) + lengthSize, int(p.starts[i+1])
	}
	return i * p.size, (i + 1) * p.size
}

func (p *plain) at(i int) []byte {
	from, to := p.span(i)
	return p.data[from:to]
}

// picks says which values to decode: those at the places listed, or all if it is nil.
type picks []int32

func (p picks) count(all int) int {
	if p == nil {
		return all
	}
	return len(p)
}

func (p picks) place(i int) int {
	if p == nil {
		return i
	}
	return int(p[i])
}

// end is one past the place of the last.
func (p picks) end(all int) int { return p.place(p.count(all)-1) + 1 }

type number interface {
	int32 | uint32 | int64 | uint64 | float32 | float64
}

// numbersIn reads little-endian data in place, as every platform that we build for can at any alignment.
func numbersIn[T number](data []byte) []T {
	var x T
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(x)))
}
