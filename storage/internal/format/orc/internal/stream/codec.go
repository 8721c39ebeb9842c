// Package stream reads and writes ORC's streams of bytes.
//
// In a compressed file a stream is a row of chunks, each compressed by itself and with a header of three bytes.
// A position in it is the offset of a chunk and an offset in that chunk's contents. Without compression it is just an offset.
package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/anchore/go-lzo"
	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/minihive/minihive/storage/internal/compress/snappy"
)

// Codec is a kind of compression.
type Codec int

// The codecs, in the order of their numbers in a file.
const (
	None Codec = iota
	Zlib
	Snappy
	LZO
	LZ4
	Zstd
	Brotli
	Codecs // how many there are
)

var codecNames = [Codecs]string{"NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD", "BROTLI"}

func (c Codec) String() string { return codecNames[c] }

// CodecNamed is the inverse of String, in any letter case. The name must be a codec's.
func CodecNamed(name string) Codec { return Codec(slices.Index(codecNames[:], strings.ToUpper(name))) }

const (
	headerSize = 3
	// MaxChunkSize is the most that a chunk's header can state.
	MaxChunkSize = 1<<23 - 1
)

// Compression is how all streams of a file are compressed.
type Compression struct {
	Codec     Codec
	ChunkSize int // the most that a chunk holds
}

// PositionSize is how many numbers make up a position.
func (c Compression) PositionSize() int {
	if c.Codec == None {
		return 1
	}
	return 2
}

// decompressor holds the state of the codecs for one goroutine.
type decompressor struct {
	input  bytes.Reader
	flate  io.ReadCloser
	brotli *brotli.Reader
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

var errChunkTooLong = errors.New("it holds more than a chunk may")

// decompress puts the contents of a chunk at the start of dst, which is longer than they can be, and returns their size.
func (d *decompressor) decompress(codec Codec, dst, src []byte) (size int, err error) {
	switch codec {
	case Zlib:
		size, err = d.decompressZlib(dst, src)
	case Snappy:
		size, err = decompressSnappy(dst, src)
	case LZO:
		size, err = lzo.Decompress(src, dst)
	case LZ4:
		size, err = lz4.UncompressBlock(src, dst)
	case Zstd:
		size, err = decompressZstd(dst, src)
	case Brotli:
		size, err = d.decompressBrotli(dst, src)
	}
	if err != nil {
		return 0, fmt.Errorf("a %s chunk cannot be decompressed: %w", codec, err)
	}
	return size, nil
}

func (d *decompressor) decompressZlib(dst, src []byte) (int, error) {
	d.input.Reset(src)
	if d.flate == nil {
		d.flate = flate.NewReader(&d.input)
	} else if err := d.flate.(flate.Resetter).Reset(&d.input, nil); err != nil {
		return 0, err
	}
	return readToEnd(dst, d.flate)
}

func (d *decompressor) decompressBrotli(dst, src []byte) (int, error) {
	d.input.Reset(src)
	if d.brotli == nil {
		d.brotli = brotli.NewReader(nil)
	}
	if err := d.brotli.Reset(&d.input); err != nil {
		return 0, err
	}
	return readToEnd(dst, d.brotli)
}

func readToEnd(dst []byte, from io.Reader) (int, error) {
	for size := 0; size < len(dst); {
		n, err := from.Read(dst[size:])
		size += n
		if errors.Is(err, io.EOF) {
			return size, nil
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, errChunkTooLong
}

func decompressSnappy(dst, src []byte) (int, error) {
	size, err := s2.DecodedLen(src)
	switch {
	case err != nil:
		return 0, err
	case size > len(dst):
		return 0, errChunkTooLong
	case !snappy.Decode(dst[:size], src):
		return 0, s2.ErrCorrupt
	default:
		return size, nil
	}
}

func decompressZstd(dst, src []byte) (int, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return 0, err
	}
	contents, err := decoder.DecodeAll(src, dst[:0:len(dst)])
	if err != nil {
		return 0, err
	}
	if len(contents) > len(dst) {
		return 0, errChunkTooLong
	}
	if len(contents) > 0 && &contents[0] != &dst[0] {
		copy(dst, contents)
	}
	return len(contents), nil
}
