package parquet

import (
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
	var ok bool
	switch d.input.Reset(src); {
	case len(dst) == 0:
		return nil
	case codec == spec.Snappy:
		ok = snappy.Decode(dst, src)
	case codec == spec.Zstd:
		ok = decodeZstd(dst, src)
	case codec == spec.Gzip:
		ok = d.gzip.Reset(&d.input) == nil && readsExactly(&d.gzip, dst)
	case codec == spec.Brotli:
		if d.brotli == nil {
			d.brotli = brotli.NewReader(nil)
		}
		ok = d.brotli.Reset(&d.input) == nil && readsExactly(d.brotli, dst)
	case codec == spec.Lz4Raw:
		ok = decodeLZ4(dst, src)
	case codec == spec.Lz4: // writers have given this name to both
		ok = decodeHadoopLZ4(dst, src) || decodeLZ4(dst, src)
	default:
		return diag.Errorf("pages compressed with %s are not supported", codec).Hint("rewrite the file with SNAPPY, ZSTD or GZIP")
	}
	if !ok {
		return damaged("a %s page cannot be decompressed", codec)
	}
	return nil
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
	for left := 0; len(src) >= 4; {
		size := int(binary.BigEndian.Uint32(src))
		if src = src[4:]; left == 0 {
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
		src, dst, left = src[size:], dst[n:], left-n
	}
	return len(dst) == 0
}
