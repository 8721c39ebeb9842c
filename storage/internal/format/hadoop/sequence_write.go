package hadoop

import (
	"io"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/writable"
)

// blockBytes is how many bytes of values are gathered before they are written, with a marker before them.
const blockBytes = 1 << 20

// emptyKey is a BytesWritable of no bytes.
const emptyKey = "\x00\x00\x00\x00"

// NewEncoding compresses records in blocks, if it compresses them.
func (f sequenceFormat) NewEncoding(table *meta.Table) (format.Encoding, error) {
	serDe, err := f.serDeOf(table)
	if err != nil {
		return format.Encoding{}, err
	}
	if _, err := serDe.newEncoder(); err != nil {
		return format.Encoding{}, err
	}
	head := header{valueClass: textClass}
	if table.HasSerDe(binaryRowSerDe) {
		head.valueClass = bytesClass
	}
	if conf.OutputCompressionType.Get(f.env.Settings) != "none" {
		head.codec, err = f.outputCodec()
	}
	head.inBlocks = head.codec != nil
	return format.Encoding{NewEncoder: func() format.Encoder {
		encode, _ := serDe.newEncoder() // which has succeeded before
		return func(out io.Writer) format.Writer {
			w := &sequenceWriter{header: head, out: out, encode: encode, columns: len(table.Columns)}
			w.start()
			return w
		}
	}}, err
}

type sequenceWriter struct {
	header
	out     io.Writer
	encode  rowEncoder
	columns int

	pending         []byte // of the file
	rows            int    // in the open block
	lengths, values []byte // of that block
	row, value      []byte
	all             []int32
}

func (w *sequenceWriter) start() {
	w.Marker = container.NewMarker()
	start := writable.AppendText([]byte(sequenceMagic), bytesClass)
	start = writable.AppendText(start, w.valueClass)
	compressed := byte(vec.Bit(w.inBlocks))
	w.pending = w.appendEnd(append(start, compressed, compressed))
}

func (w *sequenceWriter) Write(batch *vec.Batch, rows []int32) (err error) {
	if rows == nil {
		w.all = vec.Sequence(w.all, 0, batch.Len)
		rows = w.all
	}
	for _, row := range rows {
		w.row, err = w.encode(w.row[:0], batch.Cols[:w.columns], row)
		if err != nil {
			return err
		}
		w.add(w.row)
		if len(w.values) < blockBytes {
			continue
		}
		if err := w.writeBlock(); err != nil {
			return err
		}
	}
	return nil
}

func (w *sequenceWriter) add(row []byte) {
	if w.valueClass == textClass {
		w.value = writable.AppendText(w.value[:0], row)
	} else {
		w.value = append(writable.AppendInt32(w.value[:0], len(row)), row...)
	}
	if w.inBlocks {
		w.lengths = writable.AppendVLong(w.lengths, int64(len(w.value)))
	} else {
		w.values = writable.AppendInt32(w.values, len(emptyKey)+len(w.value))
		w.values = append(writable.AppendInt32(w.values, len(emptyKey)), emptyKey...)
	}
	w.values = append(w.values, w.value...)
	w.rows++
}

func (w *sequenceWriter) writeBlock() error {
	if w.rows > 0 {
		if err := w.appendBlock(); err != nil {
			return err
		}
	}
	_, err := w.out.Write(w.pending)
	w.pending = w.pending[:0]
	w.lengths = w.lengths[:0]
	w.values = w.values[:0]
	w.rows = 0
	return err
}

func (w *sequenceWriter) appendBlock() error {
	w.pending = w.appendMarker(w.pending)
	if !w.inBlocks {
		w.pending = append(w.pending, w.values...)
		return nil
	}
	keyLengths := make([]byte, w.rows)
	for i := range keyLengths {
		keyLengths[i] = byte(len(emptyKey))
	}
	w.pending = writable.AppendVLong(w.pending, int64(w.rows))
	for _, part := range [][]byte{keyLengths, make([]byte, w.rows*len(emptyKey)), w.lengths, w.values} {
		compressed, err := w.appendCompressed(nil, part)
		if err != nil {
			return err
		}
		w.pending = writable.AppendText(w.pending, compressed)
	}
	return nil
}

func (w *sequenceWriter) Size() int { return cap(w.pending) + cap(w.lengths) + cap(w.values) }

func (w *sequenceWriter) Flush() error {
	err := w.writeBlock()
	w.pending = nil
	w.lengths = nil
	w.values = nil
	return err
}

func (w *sequenceWriter) Close() error { return w.Flush() }
