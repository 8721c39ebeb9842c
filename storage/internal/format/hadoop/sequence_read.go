package hadoop

import (
	"errors"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/writable"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// The classes of value that can be rows. As in Hive, keys are ignored.
const (
	textClass  = "org.apache.hadoop.io.Text"
	bytesClass = "org.apache.hadoop.io.BytesWritable"
)

type sequenceFormat struct{ base }

func (f sequenceFormat) serDeOf(table *meta.Table) (rowSerDe, error) {
	if table.HasSerDe(binaryRowSerDe) {
		return binaryRows{table}, nil
	}
	return newTextSerDe(table, serde.PropertiesOf(table, f.env.Settings), f.env)
}

func (f sequenceFormat) Summarize(table *meta.Table, file *format.File) (meta.Footer, error) {
	const sampleRows, sampleBytes = 1000, 64 << 10
	var r valueReader
	if err := r.open(file, format.Split{To: file.Size}, &meta.Counter{}); err != nil {
		return meta.Footer{}, err
	}
	err := r.next(sampleRows, sampleBytes)
	sample := container.Sample{
		Rows:        int64(len(r.values.Spans)) + r.blockRows,
		StoredBytes: r.in.Offset() - r.head.Size,
		RawBytes:    int64(len(r.values.Text)) + r.blockValues.Left(),
	}
	return sample.Estimate(table, file, r.head.Header), container.NameFile(file, sequenceTitle, err)
}

// valueReader takes the values of a split, some at a time.
type valueReader struct {
	head   *header
	in     container.Blocks
	values delimited.Lines

	// A block has four parts: the lengths of its keys, its keys, the lengths of its values and its values.
	isPastMarker              bool
	blockRows                 int64
	blockLengths, blockValues container.Reader
	lengthMemory, valueMemory []byte
}

func (r *valueReader) open(file *format.File, split format.Split, counter *meta.Counter) (err error) {
	r.head, err = readHeader(file, sequenceTitle, counter)
	if err != nil {
		return err
	}
	if class := r.head.valueClass; class != textClass && class != bytesClass {
		return diag.InFile(file.Path, "holds values of the class %q, and only Text and BytesWritable can be rows", class)
	}
	r.blockRows = 0
	r.in.OpenSplit(file, r.head.Header, split, counter)
	r.isPastMarker = r.in.Offset() > r.head.Size
	return nil
}

// next replaces the values by the following ones, which are none at the end of the split.
func (r *valueReader) next(mostRows, mostBytes int) error {
	r.values.Reset()
	for len(r.values.Spans) < mostRows && len(r.values.Text) < mostBytes {
		var found bool
		if r.head.inBlocks {
			found = r.addFromBlock()
		} else {
			found = r.addRecord()
		}
		if !found {
			break
		}
	}
	return r.in.Err()
}

func (r *valueReader) addRecord() bool {
	length, found := nextRecord(&r.in)
	if !found {
		return false
	}
	keyLength := r.in.Int32()
	r.in.Skip(keyLength)
	start := len(r.values.Text)
	text, err := r.head.appendDecompressed(r.values.Text, r.in.Take(length-keyLength))
	r.in.Fail(err)
	r.values.Text = text
	return r.unwrap(start)
}

func (r *valueReader) addFromBlock() bool {
	for r.blockRows == 0 {
		if !r.readBlock() {
			return false
		}
	}
	r.blockRows--
	start := len(r.values.Text)
	r.values.Text = append(r.values.Text, r.blockValues.Take(writable.VLong(&r.blockLengths))...)
	return r.unwrap(start)
}

// readBlock finds a marker before each block, unless the split has begun with one.
func (r *valueReader) readBlock() bool {
	if !r.isPastMarker && r.in.HasMore() {
		if r.in.Int32() != markerEscape {
			r.in.Fail(errors.New("a block does not start with a marker"))
		}
		r.in.PassMarker()
	}
	r.isPastMarker = false
	if !r.in.HasMore() {
		return false
	}
	r.blockRows = writable.VLong(&r.in.Reader)
	r.in.Skip(writable.VLong(&r.in.Reader))
	r.in.Skip(writable.VLong(&r.in.Reader))
	r.lengthMemory = r.readPart(r.lengthMemory)
	r.valueMemory = r.readPart(r.valueMemory)
	r.blockLengths.Reset(r.lengthMemory)
	r.blockValues.Reset(r.valueMemory)
	if r.blockRows < 0 || r.blockRows > r.blockLengths.Left() {
		r.in.Fail(errors.New("a block claims more rows than it has"))
	}
	return r.in.Err() == nil
}

func (r *valueReader) readPart(memory []byte) []byte {
	part, err := r.head.appendDecompressed(memory[:0], writable.Text(&r.in.Reader))
	r.in.Fail(err)
	return part
}

// unwrap makes a value of what has been appended from an offset on, which starts with its own length.
func (r *valueReader) unwrap(start int) bool {
	var value container.Reader
	value.Reset(r.values.Text[start:])
	var length int64
	if r.head.valueClass == textClass {
		length = writable.VLong(&value)
	} else {
		length = value.Int32()
	}
	if value.Err() != nil || length != value.Left() {
		r.in.Fail(errors.New("a value is not as long as it says"))
	}
	end := len(r.values.Text)
	r.values.Spans = append(r.values.Spans, bytescan.Span{From: int32(end - int(value.Left())), To: int32(end)})
	return r.in.Err() == nil
}

// sequenceScan implements format.Scan.
type sequenceScan struct {
	sequenceFormat
	request *format.Request
	serDe   rowSerDe
	faults  faultLog
}

func (f sequenceFormat) NewScan(request *format.Request) (format.Scan, error) {
	serDe, err := f.serDeOf(request.Table)
	return &sequenceScan{sequenceFormat: f, request: request, serDe: serDe}, err
}

func (s *sequenceScan) Split(file *format.File) ([]format.Split, error) {
	return container.Splits(file), nil
}

func (s *sequenceScan) Close() { s.faults.warn(s.request.Table, s.env) }

func (s *sequenceScan) NewCursor() format.Cursor {
	c := &sequenceCursor{request: s.request, reporter: reporter{log: &s.faults}, memory: s.request.Budget.Reserve()}
	c.decoder = s.serDe.NewDecoder(s.request.Columns, c.report)
	for i := range s.request.Columns {
		c.out = append(c.out, vec.New(s.request.Type(i)))
	}
	return c
}

type sequenceCursor struct {
	request *format.Request
	reporter
	memory  *resource.Reservation
	reader  valueReader
	decoder serde.Decoder
	// rows are the values of the window that are rows.
	rows, picked []int32
	out          []*vec.Vector
}

func (c *sequenceCursor) Open(file *format.File, split format.Split) error {
	c.file = file
	return c.reader.open(file, split, &c.request.Counts.Bytes)
}

func (c *sequenceCursor) Next(limit int) (int, error) {
	r := &c.reader
	for {
		if err := r.next(limit, c.request.BatchBytes); err != nil || len(r.values.Spans) == 0 {
			return 0, container.NameFile(c.file, sequenceTitle, err)
		}
		c.memory.Resize(r.in.Memory() + cap(r.values.Text) + cap(r.lengthMemory) + cap(r.valueMemory))
		c.rows = c.decoder.Split(c.file.Context(), r.values)
		if len(c.rows) > 0 || c.fatal != nil {
			return len(c.rows), c.fatal
		}
	}
}

func (c *sequenceCursor) Column(i int, rows []int32) (*vec.Vector, error) {
	values := c.rows
	if rows != nil {
		c.picked = vec.Resize(c.picked, len(rows))
		vec.Take(c.picked, c.rows, rows)
		values = c.picked
	}
	c.decoder.Column(c.out[i], c.request.Columns[i], c.request.Selection(i).Parts, values)
	return c.out[i], c.fatal
}

func (c *sequenceCursor) Close() { c.memory.Release() }
