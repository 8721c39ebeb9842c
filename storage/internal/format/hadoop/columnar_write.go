package hadoop

import (
	"io"
	"strconv"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/writable"
)

// A row group ends at this many bytes, as in Hive, or rows.
const (
	groupBytes = 4 << 20
	groupRows  = 1 << 20
)

func (f columnarFormat) NewEncoding(table *meta.Table) (format.Encoding, error) {
	var serDes []rowSerDe
	for place := range table.Columns {
		serDe, err := f.serDeOf(table, place)
		if err != nil {
			return format.Encoding{}, err
		}
		serDes = append(serDes, serDe)
	}
	codec, err := f.outputCodec()
	head := header{codec: codec, metadata: map[string]string{columnCountKey: strconv.Itoa(len(serDes))}}
	return format.Encoding{NewEncoder: func() format.Encoder {
		encoders := make([]rowEncoder, len(serDes))
		for i, serDe := range serDes {
			encoders[i], _ = serDe.newEncoder() // both SerDes can write any column
		}
		return func(out io.Writer) format.Writer {
			w := &columnarWriter{header: head, out: out, encoders: encoders, isText: table.HasSerDe(textColumnSerDe)}
			w.start()
			return w
		}
	}}, err
}

// columnarWriter implements format.RoundingWriter.
type columnarWriter struct {
	header
	out      io.Writer
	encoders []rowEncoder
	isText   bool

	pending []byte // of the file
	columns []cellBuffer
	rows    int // in the open row group
	all     []int32
}

// cellBuffer is a column of the open row group.
type cellBuffer struct {
	data, lengths []byte
	length, run   int // the last cells have this length, and so many of them are not in lengths yet
}

func (b *cellBuffer) add(length int) {
	if length != b.length {
		b.endRun()
	}
	b.length = length
	b.run++
}

func (b *cellBuffer) endRun() {
	if b.run > 0 {
		b.lengths = writable.AppendVLong(b.lengths, int64(b.length))
	}
	if b.run > 1 {
		b.lengths = writable.AppendVLong(b.lengths, ^int64(b.run-1))
	}
	b.run = 0
}

func (w *columnarWriter) start() {
	w.Marker = container.NewMarker()
	w.columns = make([]cellBuffer, len(w.encoders))
	w.pending = w.appendEnd(append([]byte(columnarMagic), byte(vec.Bit(w.codec != nil))))
}

func (w *columnarWriter) Write(batch *vec.Batch, rows []int32) (err error) {
	if rows == nil {
		w.all = vec.Sequence(w.all, 0, batch.Len)
		rows = w.all
	}
	size := 0
	for i, encode := range w.encoders {
		column := &w.columns[i]
		for _, row := range rows {
			start := len(column.data)
			column.data, err = encode(column.data, batch.Cols[i:i+1], row)
			if err != nil {
				return err
			}
			column.add(len(column.data) - start)
		}
		size += len(column.data)
	}
	w.rows += len(rows)
	if size < groupBytes && w.rows < groupRows {
		return nil
	}
	return w.Flush()
}

func (w *columnarWriter) appendGroup() (err error) {
	var values []byte
	key := writable.AppendVLong(nil, int64(w.rows))
	for i := range w.columns {
		column := &w.columns[i]
		column.endRun()
		start := len(values)
		values, err = w.appendCompressed(values, column.data)
		if err != nil {
			return err
		}
		key = writable.AppendVLong(key, int64(len(values)-start))
		key = writable.AppendVLong(key, int64(len(column.data)))
		key = writable.AppendText(key, column.lengths)
	}
	storedKey, err := w.appendCompressed(nil, key)
	w.pending = w.appendMarker(w.pending)
	for _, size := range []int{len(key) + len(values), len(key), len(storedKey)} {
		w.pending = writable.AppendInt32(w.pending, size)
	}
	w.pending = append(append(w.pending, storedKey...), values...)
	return err
}

func (w *columnarWriter) Size() (size int) {
	for _, column := range w.columns {
		size += cap(column.data) + cap(column.lengths)
	}
	return size
}

func (w *columnarWriter) Flush() error {
	if w.rows > 0 {
		if err := w.appendGroup(); err != nil {
			return err
		}
	}
	_, err := w.out.Write(w.pending)
	w.pending = nil
	w.rows = 0
	clear(w.columns)
	return err
}

func (w *columnarWriter) Close() error { return w.Flush() }

// ChangedValues does not vouch for text, which a table that is not strict writes even if it reads back otherwise.
func (w *columnarWriter) ChangedValues() bool { return w.isText }
