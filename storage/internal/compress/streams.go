package compress

import (
	"bufio"
	"bytes"
	"io"
	"sync"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/minihive/minihive/storage/internal/compress/inflate"
)

// The codecs in this file have stream formats of their own, and each piece is written as a whole stream.

const (
	inputBufferBytes = 64 << 10
	// maxZstdWindow is what the zstd command accepts without --long.
	maxZstdWindow = 128 << 20
)

func openGzip(in io.Reader) (io.Reader, error) {
	return &pieceReader{next: inflate.NewGzip(in).Next}, nil
}
func openZlib(in io.Reader) (io.Reader, error) {
	return &pieceReader{next: inflate.NewZlib(in).Next}, nil
}

func openBzip2(in io.Reader) (io.Reader, error) {
	return bzip2.NewReader(bufio.NewReaderSize(in, inputBufferBytes), nil)
}

func openZstd(in io.Reader) (io.Reader, error) {
	// With a concurrency of 1 the decoder starts no goroutine, and so needs no closing.
	return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}

func openSnappyFrames(in io.Reader) (io.Reader, error) { return s2.NewReader(in), nil }

func openLz4Frames(in io.Reader) (io.Reader, error) { return lz4.NewReader(in), nil }

// encoder is what the libraries' writers have in common.
type encoder interface {
	io.WriteCloser
	Reset(out io.Writer)
}

// Encoders hold up to a few megabytes of tables, so they are shared.
var (
	gzipEncoders = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
	zlibEncoders = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}
	zstdEncoders = sync.Pool{New: newZstdEncoder}
)

func newZstdEncoder() any {
	const window = 1 << 20
	// The error is only for options that are not valid.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window), zstd.WithZeroFrames(true))
	return e
}

func appendGzip(dst, data []byte) ([]byte, error) { return appendPooled(&gzipEncoders, dst, data) }
func appendZlib(dst, data []byte) ([]byte, error) { return appendPooled(&zlibEncoders, dst, data) }
func appendZstd(dst, data []byte) ([]byte, error) { return appendPooled(&zstdEncoders, dst, data) }

func appendPooled(encoders *sync.Pool, dst, data []byte) ([]byte, error) {
	e := encoders.Get().(encoder)
	defer encoders.Put(e)
	out := bytes.NewBuffer(dst)
	e.Reset(out)
	err := writeAndClose(e, data)
	return out.Bytes(), err
}

func appendBzip2(dst, data []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	e, err := bzip2.NewWriter(out, nil)
	if err != nil {
		return dst, err
	}
	err = writeAndClose(e, data)
	return out.Bytes(), err
}

func writeAndClose(w io.WriteCloser, data []byte) error {
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Close()
}
