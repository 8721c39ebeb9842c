package stream

import (
	"bytes"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Compressor holds the state of a codec for the Writers of one goroutine.
type Compressor struct {
	Compression
	// Thorough has zlib and Zstandard take more time for smaller chunks.
	Thorough bool
	// Err is the first failure of the codec. The streams are then worthless.
	Err error

	scratch []byte
	output  bytes.Buffer
	flate   *flate.Writer
	zstd    *zstd.Encoder
	lz4     *lz4.Compressor
}

// zlib's levels.
const (
	quickLevel    = 4
	thoroughLevel = 7
)

// chunk returns a new chunk that holds contents.
func (c *Compressor) chunk(contents []byte) []byte {
	if c.Codec == None {
		return bytes.Clone(contents)
	}
	body, err := c.compress(contents)
	if err != nil && c.Err == nil {
		c.Err = err
	}
	header := len(body) << 1
	if len(body) == 0 || len(body) >= len(contents) {
		body = contents
		header = len(contents)<<1 | 1
	}
	chunk := make([]byte, 0, headerSize+len(body))
	chunk = append(chunk, byte(header), byte(header>>8), byte(header>>16))
	return append(chunk, body...)
}

// compress lends the compressed form of contents, which may be empty if there is no shorter one.
func (c *Compressor) compress(contents []byte) ([]byte, error) {
	switch c.Codec {
	case Zlib:
		return c.compressZlib(contents)
	case Zstd:
		return c.compressZstd(contents)
	case LZ4:
		return c.compressLZ4(contents)
	case LZO:
		return nil, nil
	default:
		c.scratch = s2.EncodeSnappy(c.scratch[:cap(c.scratch)], contents)
	}
	return c.scratch, nil
}

func (c *Compressor) compressZlib(contents []byte) (compressed []byte, err error) {
	if c.flate == nil {
		level := quickLevel
		if c.Thorough {
			level = thoroughLevel
		}
		c.flate, err = flate.NewWriter(nil, level)
		if err != nil {
			return nil, err
		}
	}
	c.output.Reset()
	c.flate.Reset(&c.output)
	if _, err := c.flate.Write(contents); err != nil {
		return nil, err
	}
	err = c.flate.Close()
	return c.output.Bytes(), err
}

func (c *Compressor) compressZstd(contents []byte) (compressed []byte, err error) {
	if c.zstd == nil {
		level := zstd.SpeedDefault
		if c.Thorough {
			level = zstd.SpeedBetterCompression
		}
		c.zstd, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithLowerEncoderMem(true), zstd.WithAllLitEntropyCompression(true))
		if err != nil {
			return nil, err
		}
	}
	c.scratch = c.zstd.EncodeAll(contents, c.scratch[:0])
	return c.scratch, nil
}

func (c *Compressor) compressLZ4(contents []byte) ([]byte, error) {
	if c.lz4 == nil {
		c.lz4 = new(lz4.Compressor)
		c.scratch = make([]byte, lz4.CompressBlockBound(c.ChunkSize))
	}
	size, err := c.lz4.CompressBlock(contents, c.scratch)
	return c.scratch[:size], err
}

// Writer builds a stream in memory.
type Writer struct {
	compressor *Compressor
	pending    []byte // the contents of the next chunk
	chunks     [][]byte
	size       int64 // of chunks
}

// NewWriter starts an empty stream.
func (c *Compressor) NewWriter() *Writer { return &Writer{compressor: c} }

// Append adds bytes to the stream.
func (w *Writer) Append(data []byte) {
	chunkSize := w.compressor.ChunkSize
	for len(w.pending)+len(data) >= chunkSize {
		n := chunkSize - len(w.pending)
		w.pending = append(w.pending, data[:n]...)
		w.endChunk()
		data = data[n:]
	}
	w.pending = append(w.pending, data...)
}

func (w *Writer) endChunk() {
	chunk := w.compressor.chunk(w.pending)
	w.chunks = append(w.chunks, chunk)
	w.size += int64(len(chunk))
	w.pending = w.pending[:0]
}

// Position is where the next byte will be.
func (w *Writer) Position() []int64 {
	if w.compressor.Codec == None {
		return []int64{w.size + int64(len(w.pending))}
	}
	return []int64{w.size, int64(len(w.pending))}
}

// Memory is how many bytes w holds.
func (w *Writer) Memory() int { return int(w.size) + cap(w.pending) }

// Finish ends the stream, and returns its pieces and their size.
func (w *Writer) Finish() (chunks [][]byte, size int64) {
	if len(w.pending) > 0 {
		w.endChunk()
	}
	return w.chunks, w.size
}
