package parquet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	spec "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/storage/internal/compress/snappy"
)

// decompressor holds the state of codecs for one worker. It never writes more than a page says that it holds, where
// parquet-go's wrappers would grow their output without end on damaged input.
type decompressor struct {
	input  bytes.Reader
	gzip   gzip.Reader
	brotli *brotli.Reader
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// decompress fills dst exactly.
func (d *decompressor) decompress(codec spec.CompressionCodec, dst, src []byte) error {
	if len(dst) == 0 {
		return nil
	}
	var ok bool
	switch codec {
	case spec.Snappy:
		ok = snappy.Decode(dst, src)
	case spec.Zstd:
		ok = decodeZstd(dst, src)
	case spec.Gzip:
		d.input.Reset(src)
		ok = d.gzip.Reset(&d.input) == nil && readsExactly(&d.gzip, dst)
	case spec.Brotli:
		ok = d.decodeBrotli(dst, src)
	case spec.Lz4Raw:
		ok = decodeLZ4(dst, src)
	case spec.Lz4: // writers have given this name to both
		ok = decodeHadoopLZ4(dst, src) || decodeLZ4(dst, src)
	default:
		return diag.Errorf("pages compressed with %s are not supported", codec).Hint("rewrite the file with SNAPPY, ZSTD or GZIP")
	}
	if !ok {
		return decompressionError(codec)
	}
	return nil
}

func decompressionError(codec spec.CompressionCodec) error {
	return damaged("a %s page cannot be decompressed", codec)
}

func (d *decompressor) decodeBrotli(dst, src []byte) bool {
	if d.brotli == nil {
		d.brotli = brotli.NewReader(nil)
	}
	d.input.Reset(src)
	return d.brotli.Reset(&d.input) == nil && readsExactly(d.brotli, dst)
}

func readsExactly(r io.Reader, dst []byte) bool {
	_, err := io.ReadFull(r, dst)
	return err == nil
}

func decodeZstd(dst, src []byte) bool {
	decoder, err := zstdDecoder()
	if err != nil {
		return false
	}
	out, err := decoder.DecodeAll(src, dst[:0])
	return err == nil && len(out) == len(dst) && &out[0] == &dst[0]
}

func decodeLZ4(dst, src []byte) bool {
	n, err := lz4.UncompressBlock(src, dst)
	return err == nil && n == len(dst)
}

// decodeHadoopLZ4 reads frames, each of its raw size and then blocks that follow their own sizes.
func decodeHadoopLZ4(dst, src []byte) bool {
	const sizeLength = 4
	left := 0 // of the frame's contents
	for len(src) >= sizeLength {
		size := int(binary.BigEndian.Uint32(src))
		src = src[sizeLength:]
		if left == 0 {
			left = size
			continue
		}
		if size > len(src) || left > len(dst) {
			return false
		}
		n, err := lz4.UncompressBlock(src[:size], dst[:left])
		if err != nil {
			return false
		}
		src = src[size:]
		dst = dst[n:]
		left -= n
	}
	return len(dst) == 0
}

// isStreamable reports whether a codec's pages can be decompressed in pieces.
func isStreamable(codec spec.CompressionCodec) bool {
	return codec == spec.Uncompressed || codec == spec.Snappy || codec == spec.Gzip || codec == spec.Zstd || codec == spec.Brotli
}

// readerStream is the pageStream of every such codec but Snappy.
type readerStream struct{ io.Reader }

func newReaderStream(codec spec.CompressionCodec, stored io.Reader, inputSize int) (s readerStream, err error) {
	if codec == spec.Uncompressed {
		return readerStream{stored}, nil
	}
	input := bufio.NewReaderSize(stored, inputSize)
	switch codec {
	case spec.Gzip:
		s.Reader, err = gzip.NewReader(input)
	case spec.Zstd:
		s.Reader, err = zstd.NewReader(input, zstd.WithDecoderConcurrency(1))
	default:
		s.Reader = brotli.NewReader(input)
	}
	return s, err
}

func (s readerStream) Fill(dst []byte, filled int) (int, error) {
	end := len(dst) - snappy.Margin
	_, err := io.ReadFull(s.Reader, dst[filled:end])
	return end, err
}
