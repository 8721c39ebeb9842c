// Package compress reads and writes the streams of Hadoop's compression codecs.
//
// A text file is one stream, and its extension names the codec. A SequenceFile or an RCFile names the codec by its Java
// class, and holds many short streams.
package compress

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// Codec is one way to compress a stream. It is safe for concurrent use.
type Codec struct {
	Name      string
	Class     string // in Java
	Extension string // with its dot
	magic     string // what every stream starts with; empty if there is no such thing
	open      func(in io.Reader) (io.Reader, error)
	// A stream is written as the header, any number of pieces that are compressed on their own, and the trailer.
	header      func() []byte
	appendPiece func(dst, data []byte) ([]byte, error)
	trailer     string
}

const hadoopPackage = "org.apache.hadoop.io.compress."

// The codecs that are chosen without a name.
var (
	Gzip = &Codec{
		Name: "gzip", Class: hadoopPackage + "GzipCodec", Extension: ".gz", magic: "\x1f\x8b",
		open: openGzip, appendPiece: appendGzip,
	}
	Deflate = &Codec{
		Name: "deflate", Class: hadoopPackage + "DefaultCodec", Extension: ".deflate",
		open: openZlib, appendPiece: appendZlib,
	}
	Lzop = &Codec{
		Name: "lzop", Class: "com.hadoop.compression.lzo.LzopCodec", Extension: ".lzo", magic: lzopMagic,
		open: openLzop, header: lzopHeader, appendPiece: appendLzopBlocks, trailer: lzopEnd,
	}
)

// codecs are Hadoop's.
var codecs = []*Codec{
	Gzip,
	Deflate,
	Lzop,
	{
		Name: "bzip2", Class: hadoopPackage + "BZip2Codec", Extension: ".bz2", magic: "BZh",
		open: openBzip2, appendPiece: appendBzip2,
	},
	{
		Name: "zstd", Class: hadoopPackage + "ZStandardCodec", Extension: ".zst", magic: "\x28\xb5\x2f\xfd",
		open: openZstd, appendPiece: appendZstd,
	},
	inBlocks("snappy", hadoopPackage+"SnappyCodec", ".snappy", snappyChunks{}),
	inBlocks("lz4", hadoopPackage+"Lz4Codec", ".lz4", lz4Chunks{}),
	inBlocks("lzo", "com.hadoop.compression.lzo.LzoCodec", ".lzo_deflate", lzoChunks{}),
}

// framed are the formats of the snzip and lz4 commands, which differ from Hadoop's. They can only be read.
var framed = []*Codec{
	{Name: "snappy", magic: "\xff\x06\x00\x00sNaPpY", open: openSnappyFrames},
	{Name: "lz4", magic: "\x04\x22\x4d\x18", open: openLz4Frames},
}

// ByClass finds a codec by its Java class, in whichever package, or by its short name, in any case.
func ByClass(class string) (*Codec, error) {
	wanted := shortName(class)
	for _, codec := range codecs {
		if wanted == codec.Name || wanted == shortName(codec.Class) {
			return codec, nil
		}
	}
	return nil, fmt.Errorf("minihive does not have the compression codec %s; use one such as %s", class, Gzip.Class)
}

// shortName turns org.apache.hadoop.io.compress.GzipCodec into gzip.
func shortName(class string) string {
	simple := strings.TrimSpace(class[strings.LastIndexByte(class, '.')+1:])
	return strings.TrimSuffix(strings.ToLower(simple), "codec")
}

// ByExtension finds the codec that a file's name asks for, or returns nil.
func ByExtension(name string) *Codec {
	extension := strings.ToLower(path.Ext(name))
	for _, codec := range codecs {
		if codec.Extension == extension {
			return codec
		}
	}
	return nil
}

// ByMagic finds the codec whose streams start as head does, or returns nil.
func ByMagic(head []byte) *Codec {
	for _, codec := range slices.Concat(codecs, framed) {
		if codec.HasMagic() && bytes.HasPrefix(head, []byte(codec.magic)) {
			return codec
		}
	}
	return nil
}

// HasMagic reports whether ByMagic knows every stream of the codec.
func (c *Codec) HasMagic() bool { return c.magic != "" }

// NewReader decompresses in, which may be several streams in a row. The reader needs no closing.
// Its errors complete a sentence that starts with the file's name.
func (c *Codec) NewReader(in io.Reader) io.Reader { return &reader{codec: c, in: in} }

// reader opens its stream on the first read, and words its errors.
type reader struct {
	codec  *Codec
	in     io.Reader
	stream io.Reader
	atEnd  bool
}

func (r *reader) Read(buffer []byte) (int, error) {
	if r.atEnd {
		return 0, io.EOF
	}
	if r.stream == nil {
		stream, err := r.codec.open(r.in)
		if err != nil {
			return 0, r.damaged(unexpected(err))
		}
		r.stream = stream
	}
	n, err := r.stream.Read(buffer)
	r.atEnd = errors.Is(err, io.EOF)
	if err != nil && !r.atEnd {
		return n, r.damaged(err)
	}
	return n, err
}

func (r *reader) damaged(err error) error {
	return fmt.Errorf("is cut short or damaged, or is not %s data: %w", r.codec.Name, err)
}

// unexpected is for an error in the middle of something, where the input must not end.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// AppendDecompressed appends the content of a whole stream. It fails if that is longer than limit.
func (c *Codec) AppendDecompressed(dst, stream []byte, limit int) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	n, err := out.ReadFrom(io.LimitReader(c.NewReader(bytes.NewReader(stream)), int64(limit)+1))
	if n > int64(limit) {
		return dst, fmt.Errorf("holds %s data that expands to more than %d bytes", c.Name, limit)
	}
	return out.Bytes(), err
}

// AppendCompressed appends data as a whole stream.
func (c *Codec) AppendCompressed(dst, data []byte) ([]byte, error) {
	out := bytes.NewBuffer(dst)
	w := c.NewWriter(out)
	if _, err := w.Write(data); err != nil {
		return dst, err
	}
	err := w.Close()
	return out.Bytes(), err
}

// NewWriter starts a stream. Each write is compressed on its own, so it should be large. In return the writer holds no
// memory between writes, and a statement can have a thousand open. Closing it does not close out.
func (c *Codec) NewWriter(out io.Writer) io.WriteCloser { return &writer{codec: c, out: out} }

type writer struct {
	codec   *Codec
	out     io.Writer
	started bool
}

func (w *writer) Write(data []byte) (int, error) {
	const usualRatio = 4
	packed := make([]byte, 0, len(data)/usualRatio)
	if !w.started && w.codec.header != nil {
		packed = append(packed, w.codec.header()...)
	}
	w.started = true
	packed, err := w.codec.appendPiece(packed, data)
	if err != nil {
		return 0, err
	}
	if _, err := w.out.Write(packed); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (w *writer) Close() error {
	if !w.started { // an empty stream is not an empty file
		if _, err := w.Write(nil); err != nil {
			return err
		}
	}
	if w.codec.trailer == "" {
		return nil
	}
	_, err := io.WriteString(w.out, w.codec.trailer)
	return err
}
