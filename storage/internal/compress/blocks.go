package compress

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/anchore/go-lzo"
	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"

	"github.com/minihive/minihive/storage/internal/compress/snappy"
)

// Hadoop frames Snappy, LZ4 and LZO alike. A block is the length of its data, and then one or more chunks, each after its own
// length. The lengths are big-endian and of 32 bits.

const (
	// blockBytes is how much data goes in a block that is written. Hadoop reads with a buffer of 256 KB.
	blockBytes = 128 << 10
	// maxChunkBytes is the most that a chunk may hold, compressed or not.
	maxChunkBytes = 64 << 20
	// maxExpansion bounds how many bytes of data a byte of a chunk can stand for.
	maxExpansion = 256
	lengthBytes  = 4
)

var errBadBlock = errors.New("a block cannot be decompressed")

// chunkCodec compresses data that lies whole in memory.
type chunkCodec interface {
	appendChunk(dst, data []byte) []byte
	// decode fills the start of dst, and says how much.
	decode(dst, chunk []byte) (n int, ok bool)
}

func inBlocks(name, class, extension string, chunks chunkCodec) *Codec {
	return &Codec{
		Name: name, Class: class, Extension: extension,
		open: func(in io.Reader) (io.Reader, error) {
			source := &hadoopBlocks{in: in, chunks: chunks}
			return &pieceReader{next: source.next}, nil
		},
		appendPiece: func(dst, data []byte) ([]byte, error) { return appendBlocks(dst, data, chunks), nil },
	}
}

func appendBlocks(dst, data []byte, chunks chunkCodec) []byte {
	if len(data) == 0 {
		return binary.BigEndian.AppendUint32(dst, 0)
	}
	for block := range slices.Chunk(data, blockBytes) {
		dst = binary.BigEndian.AppendUint32(dst, uint32(len(block)))
		dst = binary.BigEndian.AppendUint32(dst, 0)
		start := len(dst)
		dst = chunks.appendChunk(dst, block)
		binary.BigEndian.PutUint32(dst[start-lengthBytes:], uint32(len(dst)-start))
	}
	return dst
}

// pieceReader reads the pieces that a function lends, one after another.
type pieceReader struct {
	next func() ([]byte, error)
	rest []byte
}

func (r *pieceReader) Read(buffer []byte) (int, error) {
	for len(r.rest) == 0 {
		piece, err := r.next()
		if err != nil {
			return 0, err
		}
		r.rest = piece
	}
	n := copy(buffer, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

type hadoopBlocks struct {
	in      io.Reader
	chunks  chunkCodec
	chunk   bytes.Buffer
	data    []byte
	pending int // how much of the block's data is in chunks that have not been read
}

// next lends the data of the next chunk.
func (h *hadoopBlocks) next() ([]byte, error) {
	for h.pending == 0 {
		length, err := readLength(h.in)
		if err != nil {
			return nil, err
		}
		h.pending = length
	}
	size, err := readLength(h.in)
	if err != nil {
		return nil, unexpected(err)
	}
	if err := readChunk(&h.chunk, h.in, size); err != nil {
		return nil, err
	}
	room := min(h.pending, size*maxExpansion, maxChunkBytes)
	h.data = slices.Grow(h.data[:0], room)[:room]
	n, ok := h.chunks.decode(h.data, h.chunk.Bytes())
	if !ok {
		return nil, errBadBlock
	}
	h.pending -= n
	return h.data[:n], nil
}

func readLength(in io.Reader) (int, error) {
	var length [lengthBytes]byte
	_, err := io.ReadFull(in, length[:])
	return int(binary.BigEndian.Uint32(length[:])), err
}

// readChunk grows chunk only as bytes arrive, so that a damaged size costs no memory.
func readChunk(chunk *bytes.Buffer, in io.Reader, size int) error {
	if size > maxChunkBytes {
		return errBadBlock
	}
	chunk.Reset()
	_, err := io.CopyN(chunk, in, int64(size))
	return unexpected(err)
}

type snappyChunks struct{}

func (snappyChunks) appendChunk(dst, data []byte) []byte {
	dst = slices.Grow(dst, s2.MaxEncodedLen(len(data)))
	return append(dst, s2.EncodeSnappy(dst[len(dst):cap(dst)], data)...)
}

func (snappyChunks) decode(dst, chunk []byte) (int, bool) {
	n, err := s2.DecodedLen(chunk)
	return n, err == nil && n <= len(dst) && snappy.Decode(dst[:n], chunk)
}

type lz4Chunks struct{}

func (lz4Chunks) appendChunk(dst, data []byte) []byte {
	dst = slices.Grow(dst, lz4.CompressBlockBound(len(data)))
	n, _ := lz4.CompressBlock(data, dst[len(dst):cap(dst)], nil) // which cannot fail with that much room
	return dst[:len(dst)+n]
}

func (lz4Chunks) decode(dst, chunk []byte) (int, bool) {
	n, err := lz4.UncompressBlock(chunk, dst)
	return n, err == nil
}

type lzoChunks struct{}

func (lzoChunks) appendChunk(dst, data []byte) []byte { return appendLZO(dst, data) }

func (lzoChunks) decode(dst, chunk []byte) (int, bool) {
	n, err := lzo.Decompress(chunk, dst)
	return n, err == nil
}
