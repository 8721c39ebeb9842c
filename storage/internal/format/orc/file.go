package orc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// Limits, far above real use, that keep a damaged number from taking all memory.
const (
	maxMessageSize = 128 << 20 // of a footer or an index, once it is decompressed
	maxValueBytes  = 1<<31 - 1 // of the strings or list elements that are read at once
	maxRows        = 1 << 48
	maxNesting     = 100
)

const (
	// tailGuess is how much of a file's end is read at first. It holds the whole tail of most files.
	tailGuess        = 16 << 10
	defaultChunkSize = 256 << 10
)

// file is a parsed tail.
type file struct {
	meta.File
	message.Footer
	compression   stream.Compression
	writerVersion int
	// isPreview marks the draft of version 2, whose short decimals are plain integers.
	isPreview bool
	root      *node // a struct of the columns
	// stripeStatistics is where those are, and stripeStatisticsData their bytes if they came with the footer.
	stripeStatistics     stream.Extent
	stripeStatisticsData []byte
	// uncounted is the bytes that were read for the tail, until a scan has counted them.
	uncounted atomic.Int64
}

// nameFile says which file an error was met in. One that is not already meant for the user is damage.
func nameFile(path string, err error) error {
	known, isKnown := errors.AsType[*diag.Error](err)
	switch {
	case isKnown && known.File != "", errors.Is(err, context.Canceled):
		return err
	case isKnown:
		return diag.InFile(path, "%w", err)
	case errors.Is(err, io.EOF):
		err = errors.New("it has become shorter")
	}
	return diag.InFile(path, "damaged ORC file: %w", err).Hint("restore it, or move it out of the table's folder")
}

// tail is the end of a file, in memory. It reads as the file does.
type tail struct {
	offset int64
	data   []byte
}

func (t *tail) ReadAt(buffer []byte, offset int64) (int, error) {
	return copy(buffer, t.data[offset-t.offset:]), nil
}

// extendTo reads what lies from an offset up to the part that is in memory.
func (t *tail) extendTo(offset int64, from io.ReaderAt) error {
	if offset >= t.offset {
		return nil
	}
	missing := make([]byte, t.offset-offset, t.offset-offset+int64(len(t.data)))
	if n, err := from.ReadAt(missing, offset); n < len(missing) {
		return err
	}
	t.offset = offset
	t.data = append(missing, t.data...)
	return nil
}

func readTail(data *format.File) (*file, error) {
	length := data.Size
	if data.ACID != nil {
		length = data.ACID.Length
	}
	end := &tail{offset: length}
	if err := end.extendTo(max(length-tailGuess, 0), data); err != nil {
		return nil, err
	}
	postscript, size, found := findPostscript(end.data)
	if !found || postscript.Magic == "" && !startsWith(data, message.Magic) { // Hive 0.11 marked only the start
		return nil, explainNoTail(data)
	}
	f := &file{File: data.File, writerVersion: postscript.WriterVersion}
	if err := f.setVersionAndCodec(postscript); err != nil {
		return nil, err
	}

	footer := stream.Extent{From: length - size - postscript.FooterSize, To: length - size}
	f.stripeStatistics = stream.Extent{From: footer.From - postscript.StatisticsSize, To: footer.From}
	if f.stripeStatistics.From < 0 {
		return nil, errors.New("its footer claims to be longer than the file")
	}
	if footer.Size() > maxMessageSize {
		return nil, diag.Errorf("the footer takes %d bytes, and the limit is %d", footer.Size(), maxMessageSize)
	}
	if err := end.extendTo(footer.From, data); err != nil {
		return nil, err
	}
	f.uncounted.Store(int64(len(end.data)))
	if start := f.stripeStatistics.From - end.offset; start >= 0 {
		f.stripeStatisticsData = append([]byte{}, end.data[start:footer.From-end.offset]...)
	}
	encoded, err := f.readMessage(end, footer)
	if err != nil {
		return nil, err
	}
	return f, f.parseFooter(encoded)
}

// findPostscript decodes the one at the end of data, whose last byte is its length. The size includes that byte.
func findPostscript(data []byte) (postscript message.Postscript, size int64, found bool) {
	last := len(data) - 1
	start := last - int(data[last])
	if start < 0 {
		return postscript, 0, false
	}
	postscript, err := message.DecodePostscript(data[start:last])
	found = err == nil && postscript.FooterSize > 0 && (postscript.Magic == message.Magic || postscript.Magic == "")
	return postscript, int64(len(data) - start), found
}

func startsWith(data io.ReaderAt, prefix string) bool {
	start := make([]byte, len(prefix))
	n, _ := data.ReadAt(start, 0) // a file that cannot be read does not start so
	return n > 0 && strings.HasPrefix(prefix, string(start[:n]))
}

func explainNoTail(data io.ReaderAt) error {
	const advice = "check the table's STORED AS clause, or move the file out of its folder"
	switch {
	case startsWith(data, message.Magic):
		return errors.New("it is cut short, or still being written: there is no footer")
	case startsWith(data, "PAR1"):
		return diag.Errorf("this is a Parquet file, not ORC").Hint(advice)
	default:
		return diag.Errorf("not an ORC file").Hint(advice)
	}
}

func (f *file) setVersionAndCodec(postscript message.Postscript) error {
	const previewMajor, previewMinor = 1, 9999
	if version := postscript.Version; len(version) >= 2 && version[0] != 0 {
		f.isPreview = version[0] == previewMajor && version[1] == previewMinor
		if !f.isPreview {
			return diag.Errorf("version %d.%d of ORC is not supported", version[0], version[1]).Hint("rewrite the file as version 0.12")
		}
	}
	if postscript.Codec >= int(stream.Codecs) {
		return diag.Errorf("ORC's codec number %d is not supported", postscript.Codec).Hint("rewrite the file with ZLIB or ZSTD")
	}
	f.compression = stream.Compression{Codec: stream.Codec(postscript.Codec), ChunkSize: defaultChunkSize}
	if postscript.ChunkSize > 0 {
		f.compression.ChunkSize = int(min(postscript.ChunkSize, stream.MaxChunkSize+1))
	}
	return nil
}

// readMessage reads and decompresses a part of the tail.
func (f *file) readMessage(from io.ReaderAt, extent stream.Extent) ([]byte, error) {
	return stream.ReadAll(from, f.compression, extent, maxMessageSize)
}

func (f *file) parseFooter(encoded []byte) (err error) {
	f.Footer, err = message.DecodeFooter(encoded)
	if err != nil {
		return err
	}
	rows := int64(0)
	for i, stripe := range f.Stripes {
		rows += stripe.Rows
		if stripe.Offset+stripe.Size() > f.stripeStatistics.From || rows > maxRows {
			return fmt.Errorf("stripe %d does not fit the file", i)
		}
	}
	if f.Rows == 0 { // the footer need not say
		f.Rows = rows
	}
	if rows != f.Rows {
		return fmt.Errorf("it claims %d rows, but its stripes have %d", f.Rows, rows)
	}
	f.root, err = buildSchema(&f.Footer)
	return err
}

// statistics describes a column in the whole file.
func (f *file) statistics(column *node) message.Statistics { return statisticsOf(f.Statistics, column) }

// statisticsOf picks those of a column from a list that has each column's.
func statisticsOf(list [][]byte, column *node) message.Statistics {
	if column.id >= len(list) {
		return message.Statistics{}
	}
	return message.DecodeStatistics(list[column.id])
}

// readStripeStatistics returns a list of the columns' statistics for each stripe, or nil if the file has none.
func (f *file) readStripeStatistics(data *format.File, counts *meta.ScanCounts) ([][]byte, error) {
	var from io.ReaderAt = &tail{f.stripeStatistics.From, f.stripeStatisticsData}
	if f.stripeStatisticsData == nil {
		from = data
		counts.Bytes.Read.Add(f.stripeStatistics.Size())
	}
	encoded, err := f.readMessage(from, f.stripeStatistics)
	if errors.Is(err, stream.ErrTooLong) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	stripes, err := message.DecodeList(encoded)
	if len(stripes) != len(f.Stripes) { // as after CONCATENATE of files of which only some had them
		return nil, err
	}
	return stripes, err
}

// setNulls makes v a vector of n NULLs.
func setNulls(v *vec.Vector, n int) {
	v.Reset(n)
	v.SetAllNull()
}
