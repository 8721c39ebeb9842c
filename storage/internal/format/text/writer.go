package text

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// Writer writes one file.
type Writer struct {
	format   *Format
	out      io.Writer
	compress bool
	// spoilt is told of text that the format cannot hold, and writing goes on if it returns nil.
	spoilt func(column meta.Column) error
	text   []byte
}

// NewWriter starts a file, with gzip if compress is set. If the table skips lines at the start or the end of a file,
// the file gets them: the columns' names for a header, and empty lines for the rest.
func (f *Format) NewWriter(out io.Writer, compress bool, spoilt func(meta.Column) error) *Writer {
	w := &Writer{format: f, out: out, compress: compress, spoilt: spoilt}
	if f.header > 0 {
		names := make([]*vec.Vector, len(f.table.Columns))
		for i, column := range f.table.Columns {
			names[i] = vec.Of(types.String, types.StringValue(column.Name))
		}
		if line, spoilt := f.layout.appendRow(nil, names, 0); spoilt < 0 {
			w.text = line
		}
		w.text = append(w.text, strings.Repeat("\n", f.header)...)
	}
	return w
}

// Write adds the given rows of batch, or all if rows is nil. Columns past those of the table are ignored.
func (w *Writer) Write(batch *vec.Batch, rows []int32) error {
	if rows == nil {
		rows = vec.Sequence(nil, 0, batch.Len)
	}
	columns := w.format.table.Columns
	for _, row := range rows {
		line, spoilt := w.format.layout.appendRow(w.text, batch.Cols[:len(columns)], int(row))
		if w.text = append(line, '\n'); spoilt >= 0 {
			if err := w.spoilt(columns[spoilt]); err != nil {
				return err
			}
		}
	}
	if len(w.text) < readBytes {
		return nil
	}
	return w.drain()
}

// Size is the number of bytes that w holds in memory.
func (w *Writer) Size() int { return cap(w.text) }

// Flush writes what w holds, and frees its memory.
func (w *Writer) Flush() error {
	err := w.drain()
	w.text = nil
	return err
}

// Close finishes the file. It does not close out.
func (w *Writer) Close() error {
	w.text = append(w.text, strings.Repeat("\n", w.format.footer)...)
	return w.Flush()
}

// drain writes the text so far. Each piece is a gzip member of its own, so that no compressor is held between pieces.
func (w *Writer) drain() (err error) {
	data := w.text
	if w.text = w.text[:0]; len(data) == 0 {
		return nil
	}
	if charset := w.format.charset; charset != nil {
		if data, err = charset.NewEncoder().Bytes(data); err != nil {
			return diag.Errorf("a row has text that the encoding of %s lacks", w.format.table.FullName()).Hint("use UTF-8")
		}
	}
	if w.compress {
		var packed bytes.Buffer
		compressor := gzip.NewWriter(&packed)
		_, err := compressor.Write(data)
		if err := cmp.Or(err, compressor.Close()); err != nil {
			return err
		}
		data = packed.Bytes()
	}
	_, err = w.out.Write(data)
	return err
}
