package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
)

const (
	maxDictionaryBytes = 1 << 20
	sampleValues       = 1024 // if nearly all of a page's first so many are new, it is not worth going on
)

var dictionarySeed = maphash.MakeSeed()

// dictionaryWriter gives the values of a chunk their codes, until that no longer saves space.
type dictionaryWriter struct {
	plain    []byte     // the entries
	spans    [][2]int32 // where each lies in plain, unless they are numbers
	keys     []uint64   // each entry itself if it is a number, or else its hash
	slots    []uint32   // open addressing: a code plus one, or 0
	saved    int        // the bytes that coding has saved, the dictionary's own aside
	isClosed bool
}

func (d *dictionaryWriter) size() int {
	return cap(d.plain) + 8*cap(d.spans) + 8*cap(d.keys) + 4*cap(d.slots)
}

// encode sets e.codes to those of e.values, or reports that this page must be plain.
func (d *dictionaryWriter) encode(e *Encoder) bool {
	values := &e.values
	if d.isClosed || values.count == 0 {
		return false
	}
	entries, size := len(d.keys), len(d.plain)
	e.keys, e.codes = vec.Resize(e.keys, values.count), vec.Resize(e.codes, values.count)
	exact, sample := keysOf(e.keys, values), min(values.count, sampleValues)
	d.assign(e.codes, e.keys[:sample], 0, values, exact)
	if len(d.keys)-entries < sampleValues*99/100 {
		d.assign(e.codes, e.keys, sample, values, exact)
		d.saved += len(values.data) - values.count*bits.Len(uint(len(d.keys)))/8
		if len(d.plain) < min(d.saved, maxDictionaryBytes) {
			return true
		}
	}
	*d = dictionaryWriter{plain: bytes.Clone(d.plain[:size]), keys: append([]uint64(nil), d.keys[:entries]...), isClosed: true}
	return false
}

// keysOf fills keys, and reports whether values with equal keys are equal.
func keysOf(keys []uint64, values *plain) (exact bool) {
	switch values.size {
	case 4:
		for i, x := range numbersIn[uint32](values.data) {
			keys[i] = uint64(x)
		}
	case 8:
		for i, x := range numbersIn[int64](values.data) {
			keys[i] = uint64(x)
		}
	default:
		for i := range keys {
			keys[i] = maphash.Bytes(dictionarySeed, values.at(i))
		}
		return false
	}
	return true
}

func (d *dictionaryWriter) home(key uint64) int {
	slot, _ := bits.Mul64(key*0x9e3779b97f4a7c15, uint64(len(d.slots)))
	return int(slot)
}

// assign finds the codes of the values from number first on, adding entries as needed.
func (d *dictionaryWriter) assign(codes []uint32, keys []uint64, first int, values *plain, exact bool) {
	for i := first; i < len(keys); i++ {
		key := keys[i]
		if 3*len(d.keys) >= len(d.slots) {
			d.grow()
		}
		slot := d.home(key)
		for ; d.slots[slot] != 0; slot = (slot + 1) & (len(d.slots) - 1) {
			if code := d.slots[slot] - 1; d.keys[code] == key && (exact || d.holds(code, values.at(i))) {
				break
			}
		}
		if d.slots[slot] == 0 {
			d.add(key, values.at(i), values.size, exact)
			d.slots[slot] = uint32(len(d.keys))
		}
		codes[i] = d.slots[slot] - 1
	}
}

func (d *dictionaryWriter) holds(code uint32, value []byte) bool {
	span := d.spans[code]
	return bytes.Equal(d.plain[span[0]:span[1]], value)
}

func (d *dictionaryWriter) add(key uint64, value []byte, size int, exact bool) {
	if size == 0 {
		d.plain = binary.LittleEndian.AppendUint32(d.plain, uint32(len(value)))
	}
	if !exact {
		d.spans = append(d.spans, [2]int32{int32(len(d.plain)), int32(len(d.plain) + len(value))})
	}
	d.plain, d.keys = append(d.plain, value...), append(d.keys, key)
}

func (d *dictionaryWriter) grow() {
	d.slots = make([]uint32, max(32, 4*len(d.slots)))
	d.keys, d.plain = slices.Grow(d.keys, 3*len(d.keys)), slices.Grow(d.plain, min(3*len(d.plain), maxDictionaryBytes))
	for code, key := range d.keys {
		slot := d.home(key)
		for d.slots[slot] != 0 {
			slot = (slot + 1) & (len(d.slots) - 1)
		}
		d.slots[slot] = uint32(code + 1)
	}
}

// firstOfEachCode lists where each of e.codes first occurs, unless there are too many for that to pay.
func (e *Encoder) firstOfEachCode(entries int) picks {
	if entries > 64 {
		return nil
	}
	var seen uint64
	e.present = e.present[:0]
	for i, code := range e.codes {
		if seen>>(code&63)&1 == 0 {
			seen, e.present = seen|1<<code, append(e.present, int32(i))
		}
	}
	return e.present
}
