package inflate

import (
	"errors"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"math/bits"
)

var (
	errHeader   = errors.New("a header is not valid")
	errChecksum = errors.New("a checksum does not match")
)

const deflateMethod = 8

// wrapper is what lies around the blocks of a stream. Its methods report whether that is valid.
type wrapper interface {
	readHeader(in *input) bool
	// add is given all of the stream's data, for the checksum.
	add(data []byte)
	readTrailer(in *input) bool
}

type gzipWrapper struct{ checksum, size uint32 }

func (w *gzipWrapper) readHeader(in *input) bool {
	const magic, timeAndSystemBytes = 0x8b1f, 6
	const hasChecksum, hasExtra, hasName, hasComment = 1 << 1, 1 << 2, 1 << 3, 1 << 4
	*w = gzipWrapper{}
	if in.take(16) != magic || in.take(8) != deflateMethod {
		return false
	}
	flags := in.take(8)
	skipBytes(in, timeAndSystemBytes)
	if flags&hasExtra != 0 {
		skipBytes(in, in.take(16))
	}
	if flags&hasName != 0 {
		skipText(in)
	}
	if flags&hasComment != 0 {
		skipText(in)
	}
	if flags&hasChecksum != 0 { // of the header, nothing of which is used
		skipBytes(in, 2)
	}
	return true
}

func skipBytes(in *input, count int) {
	for range count {
		in.take(8)
	}
}

func skipText(in *input) {
	for in.take(8) != 0 {
		continue
	}
}

func (w *gzipWrapper) add(data []byte) {
	w.checksum = crc32.Update(w.checksum, crc32.IEEETable, data)
	w.size += uint32(len(data))
}

func (w *gzipWrapper) readTrailer(in *input) bool {
	checksum := in.takeUint32()
	return in.takeUint32() == w.size && checksum == w.checksum
}

type zlibWrapper struct{ checksum hash.Hash32 }

func (w *zlibWrapper) readHeader(in *input) bool {
	const largestWindow, needsDictionary, divisor = 7, 1 << 5, 31
	w.checksum = adler32.New()
	first := in.take(8)
	flags := in.take(8)
	return first&0xf == deflateMethod && first>>4 <= largestWindow && flags&needsDictionary == 0 && (first<<8|flags)%divisor == 0
}

func (w *zlibWrapper) add(data []byte) { w.checksum.Write(data) }

func (w *zlibWrapper) readTrailer(in *input) bool {
	return bits.ReverseBytes32(in.takeUint32()) == w.checksum.Sum32()
}
