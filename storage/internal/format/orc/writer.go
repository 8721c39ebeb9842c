package orc

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// Our files name no writer, since minihive has no number. They keep the promises of this version of Java's.
const (
	ourWriterVersion = soundDecimalsVersion
	ourSoftware      = "minihive"
)

const outputBufferSize = 1 << 20

// NewEncoding takes its options from the table's properties and the session's settings.
func (f *Format) NewEncoding(table *meta.Table) (format.Encoding, error) {
	options, err := newWriteOptions(f.env, table)
	if err != nil {
		return format.Encoding{}, err
	}
	layout, err := newLayout(table.Columns, options, f.env.Warn)
	if err != nil {
		return format.Encoding{}, err
	}
	newEncoder := func() format.Encoder {
		scratch := &encoder{
			layout:     layout,
			compressor: stream.Compressor{Compression: options.compression, Thorough: options.thorough},
			integers:   rle.IntEncoder{Aligned: options.aligned},
		}
		return scratch.newWriter
	}
	return format.Encoding{Extension: ".orc", NewEncoder: newEncoder}, nil
}

// encoder is the scratch memory that the writers of one goroutine share.
type encoder struct {
	*layout
	compressor  stream.Compressor
	integers    rle.IntEncoder
	out         *bufio.Writer
	allRows     []int32
	runs, bytes []byte
	numbers     []int64
}

// writer writes one file. It holds the open stripe in memory, and writes to its output only when that ends.
type writer struct {
	*encoder
	file io.Writer
	// footer describes the stripes that have been written. Its ContentSize is the size of the file so far.
	footer           message.Footer
	stripeStatistics []byte
	summaries        []summary // of each column in those stripes
	hasEarlyDays     bool

	columns []*columnWriter // of the open stripe, by their numbers; nil if there is none
	rows    int64           // in that stripe
	zone    writtenZone
}

func (e *encoder) newWriter(out io.Writer) format.Writer {
	return &writer{encoder: e, file: out, summaries: make([]summary, len(e.types))}
}

func (w *writer) Write(batch *vec.Batch, rows []int32) error {
	if rows == nil {
		w.allRows = vec.Sequence(w.allRows, 0, batch.Len)
		rows = w.allRows
	}
	columns := batch.Cols[:len(w.root.children)]
	if err := w.chooseZone(columns); err != nil {
		return err
	}
	for len(rows) > 0 {
		n := min(int64(len(rows)), w.stripeRows-w.rows)
		if w.groupRows > 0 {
			n = min(n, w.groupRows-w.rows%w.groupRows)
		}
		if err := w.add(columns, rows[:n]); err != nil {
			return err
		}
		rows = rows[n:]
		if w.rows < w.stripeRows && w.Size() < w.stripeSize {
			continue
		}
		if err := w.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// add adds rows that fit the open row group.
func (w *writer) add(columns []*vec.Vector, rows []int32) error {
	if w.columns == nil {
		w.newColumnWriter(w.root)
	}
	if w.rows == 0 || w.groupRows > 0 && w.rows%w.groupRows == 0 {
		for _, column := range w.columns {
			column.startGroup()
		}
	}
	w.rows += int64(len(rows))
	root := w.columns[0]
	root.group().values += int64(len(rows))
	for i, column := range columns {
		if err := root.children[i].write(column, rows); err != nil {
			return err
		}
	}
	return nil
}

// chooseZone ends the stripe if its time zone cannot hold some timestamp of the columns, and picks one that can.
func (w *writer) chooseZone(columns []*vec.Vector) error {
	if !w.hasTimestamps || w.zone.holds(columns) {
		return nil
	}
	if err := w.Flush(); err != nil {
		return err
	}
	for zone := range writtenZones {
		if zone.holds(columns) {
			w.zone = zone
			return nil
		}
	}
	return diag.Errorf("ORC cannot store these timestamps together: each hour of 1 January 1970 has one in its last second")
}

func (w *writer) Size() (size int) {
	for _, column := range w.columns {
		size += column.memory()
	}
	return size
}

func (w *writer) Flush() error {
	if w.columns == nil {
		return nil
	}
	w.startOutput()
	w.writeStripe()
	return w.endOutput()
}

func (w *writer) Close() error {
	w.startOutput()
	if w.columns != nil {
		w.writeStripe()
	}
	w.writeTail()
	return w.endOutput()
}

func (w *writer) startOutput() {
	if w.out == nil {
		w.out = bufio.NewWriterSize(nil, outputBufferSize)
	}
	w.out.Reset(w.file)
	if w.footer.ContentSize == 0 {
		w.emit([]byte(message.Magic))
		w.footer.ContentSize = int64(len(message.Magic))
	}
}

func (w *writer) endOutput() error {
	if err := w.compressor.Err; err != nil {
		return fmt.Errorf("compressing with %s: %w", w.compression.Codec, err)
	}
	return w.out.Flush()
}

// emit writes bytes as they are. The buffer keeps a failure, which endOutput reports.
func (w *writer) emit(data []byte) { _, _ = w.out.Write(data) }

// emitStream writes a stream, and returns its size.
func (w *writer) emitStream(out *stream.Writer) int64 {
	chunks, size := out.Finish()
	for _, chunk := range chunks {
		w.emit(chunk)
	}
	return size
}

func (w *writer) emitMessage(encoded []byte) int64 {
	out := w.compressor.NewWriter()
	out.Append(encoded)
	return w.emitStream(out)
}

func (w *writer) writeStripe() {
	stripe := message.Stripe{Offset: w.footer.ContentSize, Rows: w.rows}
	footer := message.StripeFooter{TimeZone: w.zone.name()}
	list := func(column *columnWriter, kind message.StreamKind, size int64) int64 {
		footer.Streams = append(footer.Streams, message.Stream{Kind: kind, Column: column.id, Size: size})
		return size
	}
	var statistics []byte
	for _, column := range w.columns {
		footer.Encodings = append(footer.Encodings, column.finish())
		ofStripe := column.summary()
		statistics = message.AppendToList(statistics, ofStripe.encode(column.writtenNode))
		w.summaries[column.id].merge(ofStripe)
		if w.groupRows > 0 {
			stripe.IndexSize += list(column, message.RowIndex, w.emitMessage(column.encodeIndex()))
		}
		if column.hasBloomFilters {
			stripe.IndexSize += list(column, message.BloomFilters, w.emitMessage(column.encodeBloomFilters()))
		}
	}
	for _, column := range w.columns {
		for _, out := range column.streams {
			stripe.DataSize += list(column, out.kind, w.emitStream(out.Writer))
		}
	}
	stripe.FooterSize = w.emitMessage(footer.Encode())

	w.stripeStatistics = message.AppendToList(w.stripeStatistics, statistics)
	w.footer.Stripes = append(w.footer.Stripes, stripe)
	w.footer.ContentSize += stripe.Size()
	w.footer.Rows += w.rows
	w.columns = nil
	w.rows = 0
}

func (w *writer) writeTail() {
	w.footer.Types = w.types
	w.footer.RowGroupSize = w.groupRows
	w.footer.Software = ourSoftware
	// The calendars agree on later days, and some readers refuse a file that is marked as proleptic.
	w.footer.Calendar = cmp.Or(w.calendar, calendarOf(w.hasEarlyDays))
	w.root.walk(func(n *writtenNode) { w.footer.Statistics = append(w.footer.Statistics, w.summaries[n.id].encode(n)) })

	postscript := message.Postscript{
		Codec:         int(w.compression.Codec),
		ChunkSize:     int64(w.compression.ChunkSize),
		Version:       []int64{0, 12},
		WriterVersion: ourWriterVersion,
		Magic:         message.Magic,
	}
	postscript.StatisticsSize = w.emitMessage(w.stripeStatistics)
	postscript.FooterSize = w.emitMessage(w.footer.Encode())
	encoded := postscript.Encode()
	w.emit(append(encoded, byte(len(encoded))))
}
