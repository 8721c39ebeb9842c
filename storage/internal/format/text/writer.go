package text

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/compress"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// pieceBytes is how much text is gathered before it is compressed and written.
const pieceBytes = 512 << 10

func newEncoding(layout *tableLayout, codec *compress.Codec, env format.Env) (format.Encoding, error) {
	if _, err := layout.serde.NewEncoder(); err != nil {
		return format.Encoding{}, fmt.Errorf("%s %w", layout.table.FullName(), err)
	}
	encoding := format.Encoding{NewEncoder: func() format.Encoder { return newEncoder(layout, codec, env).start }}
	if codec != nil {
		encoding.Extension = codec.Extension
	}
	return encoding, nil
}

// encoder is what the writers of one goroutine share.
type encoder struct {
	*tableLayout
	codec     *compress.Codec // or nil
	rows      serde.Encoder
	converter *lineConverter // nil if lines are written as the SerDe makes them
	guard     lossGuard
	all       []int32
	line      []byte
}

func newEncoder(layout *tableLayout, codec *compress.Codec, env format.Env) *encoder {
	e := &encoder{tableLayout: layout, codec: codec, guard: newLossGuard(layout.table, env)}
	e.rows, _ = layout.serde.NewEncoder() // which has succeeded before
	if !layout.charset.isUTF8() || layout.ends.delimiter != "" {
		e.converter = newLineConverter(layout.charset, cmp.Or(layout.ends.delimiter, "\n"))
	}
	return e
}

// writer implements format.Writer. If the table skips lines at the start or the end of a file, the file gets them: the columns'
// names for a header, and empty lines for the rest.
type writer struct {
	*encoder
	out        io.Writer
	compressor io.Closer // or nil
	text       []byte
	started    bool // something has been written to out
}

func (e *encoder) start(out io.Writer) format.Writer {
	w := &writer{encoder: e, out: out}
	if e.codec != nil {
		compressor := e.codec.NewWriter(out)
		w.out = compressor
		w.compressor = compressor
	}
	if e.header > 0 {
		w.addLine(e.namesLine())
		w.addBlankLines(e.header - 1)
	}
	return w
}

// namesLine is empty if the names cannot be written as one line.
func (e *encoder) namesLine() []byte {
	names := make([]*vec.Vector, len(e.table.Columns))
	for i, column := range e.table.Columns {
		names[i] = vec.Of(types.String, types.StringValue(column.Name))
	}
	line := e.rows.AppendRows(nil, names, []int32{0}, make([]delimited.Loss, len(names)))
	line = line[:len(line)-1]
	if bytes.ContainsAny(line, "\r\n") && e.ends.quotedAfter == 0 || e.converter != nil && e.converter.splits(line) {
		return nil
	}
	return line
}

// addLine reports whether the line will read back as it is.
func (w *writer) addLine(line []byte) (isIntact bool) {
	if w.converter == nil {
		w.text = append(append(w.text, line...), '\n')
		return true
	}
	isFirst := !w.started && len(w.text) == 0
	w.text, isIntact = w.converter.appendLine(w.text, line, isFirst)
	return isIntact
}

func (w *writer) addBlankLines(count int) {
	for range count {
		w.addLine(nil)
	}
}

func (w *writer) Write(batch *vec.Batch, rows []int32) error {
	if rows == nil {
		w.all = vec.Sequence(w.all, 0, batch.Len)
		rows = w.all
	}
	columns := batch.Cols[:len(w.table.Columns)]
	if w.converter == nil {
		w.text = w.rows.AppendRows(w.text, columns, rows, w.guard.losses)
	} else if err := w.addConverted(columns, rows); err != nil {
		return err
	}
	if err := w.guard.checkColumns(); err != nil {
		return err
	}
	if len(w.text) < pieceBytes {
		return nil
	}
	return w.drain()
}

func (w *writer) addConverted(columns []*vec.Vector, rows []int32) error {
	for i := range rows {
		w.line = w.rows.AppendRows(w.line[:0], columns, rows[i:i+1], w.guard.losses)
		line := w.line[:len(w.line)-1]
		isIntact := w.addLine(line)
		var err error
		switch {
		case w.converter.splits(line):
			err = w.guard.lostRow(line, "holds the record delimiter")
		case !isIntact:
			err = w.guard.lostRow(line, "has text that the table's serialization.encoding lacks")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) Size() int { return cap(w.text) }

// Flush keeps a short start of the file, since drain must see all of its head.
func (w *writer) Flush() error {
	if !w.started && len(w.text) < headBytes {
		w.text = bytes.Clone(w.text)
		return nil
	}
	err := w.drain()
	w.text = nil
	return err
}

func (w *writer) Close() error {
	w.addBlankLines(w.footer)
	err := w.drain()
	w.text = nil
	if err != nil || w.compressor == nil {
		return err
	}
	return w.compressor.Close()
}

func (w *writer) drain() error {
	text := w.text
	w.text = w.text[:0]
	if len(text) == 0 {
		return nil
	}
	if !w.started && w.charset.utf16 == "" && isMistakable(text) {
		if !w.charset.isUTF8() {
			return fmt.Errorf("the first row for a file of %s starts as another kind of file does, and would not read back; "+
				"use UTF-8, or a header line", w.table.FullName())
		}
		text = append([]byte(byteOrderMark), text...) // which Hadoop drops too
	}
	w.started = true
	_, err := w.out.Write(text)
	return err
}
