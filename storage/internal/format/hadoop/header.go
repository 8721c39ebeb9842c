package hadoop

import (
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/compress"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/writable"
)

const (
	sequenceTitle = "SequenceFile"
	columnarTitle = "RCFile"

	sequenceMagic = "SEQ\x06"
	columnarMagic = "RCF\x01"
	// oldColumnarKey marks an RCFile from before Hive 0.9, which starts as a SequenceFile does.
	oldColumnarKey = "org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer"

	// markerEscape stands before a marker, in the place of a record's length.
	markerEscape = -1
)

// header is that of either kind of file.
type header struct {
	container.Header
	title      string // of its kind
	valueClass string
	codec      *compress.Codec // or nil
	inBlocks   bool            // records are compressed together
	metadata   map[string]string
}

// readHeader expects the kind of file that has a title.
func readHeader(file *format.File, title string, counter *meta.Counter) (*header, error) {
	var in container.Reader
	in.Open(file, 0, counter)
	head, err := parseHeader(&in)
	if err == nil && head.title != title {
		err = container.WrongKind(title)
	}
	return head, container.NameFile(file, title, err)
}

func parseHeader(in *container.Reader) (*header, error) {
	head := &header{metadata: map[string]string{}}
	var isCompressed bool
	switch magic := string(in.Take(int64(len(sequenceMagic)))); magic {
	case sequenceMagic:
		head.title = sequenceTitle
		if string(writable.Text(in)) == oldColumnarKey {
			head.title = columnarTitle
		}
		head.valueClass = string(writable.Text(in))
		isCompressed = in.Byte() != 0
		head.inBlocks = in.Byte() != 0
	case columnarMagic:
		head.title = columnarTitle
		isCompressed = in.Byte() != 0
	default:
		if strings.HasPrefix(magic, "SEQ") {
			return nil, diag.Errorf("version %d of SequenceFile is not supported", magic[3])
		}
		return head, in.Err()
	}
	var codecClass string
	if isCompressed {
		codecClass = string(writable.Text(in))
	}
	for pairs := in.Int32(); pairs > 0 && in.Err() == nil; pairs-- {
		key := string(writable.Text(in))
		head.metadata[key] = string(writable.Text(in))
	}
	head.Header = in.EndHeader()
	if in.Err() != nil || !isCompressed {
		return head, in.Err()
	}
	codec, err := compress.ByClass(codecClass)
	if err != nil {
		return nil, diag.Errorf("%w", err)
	}
	head.codec = codec
	return head, nil
}

// appendEnd writes the part of a header from its codec on.
func (h *header) appendEnd(dst []byte) []byte {
	if h.codec != nil {
		dst = writable.AppendText(dst, h.codec.Class)
	}
	dst = writable.AppendInt32(dst, len(h.metadata))
	for key, value := range h.metadata {
		dst = writable.AppendText(writable.AppendText(dst, key), value)
	}
	return append(dst, h.Marker[:]...)
}

func (h *header) appendMarker(dst []byte) []byte {
	return append(writable.AppendInt32(dst, markerEscape), h.Marker[:]...)
}

// appendDecompressed appends the contents of a part of the file.
func (h *header) appendDecompressed(dst, stored []byte) ([]byte, error) {
	if h.codec == nil || len(stored) == 0 {
		return append(dst, stored...), nil
	}
	return h.codec.AppendDecompressed(dst, stored, container.MaxBlockBytes)
}

func (h *header) appendCompressed(dst, data []byte) ([]byte, error) {
	if h.codec == nil {
		return append(dst, data...), nil
	}
	return h.codec.AppendCompressed(dst, data)
}

// nextRecord passes over any markers, and returns the length that starts the split's next record, if it has one.
func nextRecord(in *container.Blocks) (length int64, found bool) {
	for in.HasMore() {
		length = in.Int32()
		if length != markerEscape {
			return length, in.Err() == nil
		}
		in.PassMarker()
	}
	return 0, false
}
