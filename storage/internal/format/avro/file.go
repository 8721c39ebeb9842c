package avro

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/twmb/avro/ocf"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/compress"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
)

const magic = "Obj\x01"

// The keys of a header. The last two are Hive's.
const (
	schemaKey    = "avro.schema"
	codecKey     = "avro.codec"
	zoneKey      = "writer.time.zone"
	prolepticKey = "writer.proleptic"
)

// maxEmptyValues is how many values of no bytes, such as nulls, a block may have. Each takes memory all the same.
const maxEmptyValues = 1 << 20

// header is that of a file.
type header struct {
	container.Header
	schema   *schema // a record
	codec    codec   // nil if blocks are not compressed
	metadata map[string]string
}

func (f *Format) readHeader(file *format.File, counter *meta.Counter) (*header, error) {
	var in container.Reader
	in.Open(file, 0, counter)
	head, err := f.parseHeader(&in)
	return head, container.NameFile(file, title, err)
}

func (f *Format) parseHeader(in *container.Reader) (*header, error) {
	if start := in.Take(min(in.Left(), int64(len(magic)))); !strings.HasPrefix(magic, string(start)) {
		return nil, container.WrongKind(title)
	}
	head := &header{metadata: map[string]string{}}
	for count := blockCount(in); count > 0; count = blockCount(in) {
		for ; count > 0 && in.Err() == nil; count-- {
			key := string(in.Take(in.Zigzag()))
			head.metadata[key] = string(in.Take(in.Zigzag()))
		}
	}
	head.Header = in.EndHeader()
	if in.Err() != nil {
		return nil, in.Err()
	}
	text := head.metadata[schemaKey]
	parse, _ := f.fileSchemas.LoadOrStore(text, sync.OnceValues(func() (*schema, error) { return parseFileSchema(text) }))
	var err error
	head.schema, err = parse.(func() (*schema, error))()
	if err != nil {
		return nil, fmt.Errorf("its schema is not valid: %w", err)
	}
	if head.schema.kind != recordKind {
		return nil, diag.Errorf("holds values of %s, not records", head.schema)
	}
	head.codec, err = findCodec(head.metadata[codecKey])
	return head, err
}

// blockCount reads how many items the next part of an array or a map has. It is 0 at the end.
func blockCount(in *container.Reader) int64 {
	count := in.Zigzag()
	if count < 0 {
		in.Zigzag() // their size in bytes
		return max(-count, -(count + 1))
	}
	return count
}

// readBlock returns the next block of rows. The reader keeps any failure.
func (h *header) readBlock(in *container.Blocks) (rows int64, data []byte) {
	rows = in.Zigzag()
	stored := in.Take(in.Zigzag())
	if h.codec == nil {
		data = append(data, stored...)
	} else if in.Err() == nil {
		var err error
		data, err = h.codec.DecompressBounded(stored, container.MaxBlockBytes)
		in.Fail(err)
	}
	in.PassMarker()
	if rows < 0 || rows > int64(len(data))+maxEmptyValues {
		in.Fail(errors.New("a block claims more rows than it can hold"))
	}
	if in.Err() != nil {
		return 0, nil
	}
	return rows, data
}

type codec interface {
	ocf.Codec
	ocf.BoundedDecompressor
}

// zstdCodec is shared, since it holds megabytes of tables.
var zstdCodec = sync.OnceValue(func() ocf.Codec { return ocf.NopCloser(ocf.MustZstdCodec(nil, nil)) })

// findCodec returns nil for the one that does not compress.
func findCodec(name string) (codec, error) {
	switch cmp.Or(name, "null") {
	case "null":
		return nil, nil
	case "deflate":
		return ocf.DeflateCodec(flate.DefaultCompression).(codec), nil
	case "snappy":
		return ocf.SnappyCodec().(codec), nil
	case "zstandard":
		return zstdCodec().(codec), nil
	case "bzip2":
		streams, err := compress.ByClass(name)
		return streamCodec{streams}, err
	default:
		return nil, diag.Errorf("minihive does not have Avro's codec %q", name).Hint("use deflate, snappy, bzip2 or zstandard")
	}
}

// streamCodec makes each block a stream of one of Hadoop's codecs.
type streamCodec struct{ streams *compress.Codec }

func (c streamCodec) Name() string { return c.streams.Name }
func (c streamCodec) Close() error { return nil }

func (c streamCodec) Compress(data []byte) ([]byte, error) {
	return c.streams.AppendCompressed(nil, data)
}

func (c streamCodec) Decompress(stored []byte) ([]byte, error) {
	return c.DecompressBounded(stored, container.MaxBlockBytes)
}

func (c streamCodec) DecompressBounded(stored []byte, limit int64) ([]byte, error) {
	return c.streams.AppendDecompressed(nil, stored, int(limit))
}
