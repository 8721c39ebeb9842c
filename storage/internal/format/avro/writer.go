package avro

import (
	"bytes"
	"cmp"
	"io"

	library "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

const (
	blockBytes = 64 << 10
	// pieceBytes is how much of a file is gathered before it is written.
	pieceBytes = 512 << 10
)

// layout is what the files of one write share.
type layout struct {
	schema  *library.Schema
	columns []encoder
	options []ocf.WriterOpt
	warn    func(text string)
}

// NewEncoding writes files in the table's schema, or in one that is derived from its columns.
func (f *Format) NewEncoding(table *meta.Table) (format.Encoding, error) {
	text, err := f.writtenSchema(table)
	if err != nil {
		return format.Encoding{}, err
	}
	root, err := parseSchema(text)
	if err != nil {
		return format.Encoding{}, diag.Errorf("%s cannot be written as Avro: %w", table.FullName(), err)
	}
	l := &layout{columns: newMemberEncoders(root, rowType(table)), warn: f.env.Warn}
	l.schema = library.MustParse(text, library.WithLaxNames(nil))
	l.options = []ocf.WriterOpt{
		ocf.WithSchema(text), ocf.WithBlockBytes(blockBytes),
		ocf.WithMetadata(map[string][]byte{zoneKey: []byte("UTC"), prolepticKey: []byte("true")}),
	}
	codec, err := findCodec(f.codecName(table))
	if codec != nil {
		l.options = append(l.options, ocf.WithCodec(codec))
	}
	return format.Encoding{Extension: ".avro", NewEncoder: func() format.Encoder { return l.newWriter }}, err
}

func (f *Format) writtenSchema(table *meta.Table) (string, error) {
	columns, err := f.DeclaredColumns(table)
	switch {
	case err != nil:
		return "", err
	case columns == nil:
		return deriveSchema(table)
	case rowType(&meta.Table{Columns: columns}) != rowType(table):
		return "", diag.Errorf("the columns of %s are not those of its Avro schema", table.FullName())
	default:
		return f.SchemaText(table)
	}
}

// codecName is empty if files are not to be compressed.
func (f *Format) codecName(table *meta.Table) string {
	name := property(table, conf.AvroCodec.Key)
	if conf.CompressOutput.Get(f.env.Settings) {
		return cmp.Or(name, conf.AvroCodec.Get(f.env.Settings))
	}
	return name
}

// writer implements format.RoundingWriter.
type writer struct {
	*layout
	file    io.Writer
	pending bytes.Buffer
	blocks  *ocf.Writer // writes to pending
	row     output
	all     []int32
}

func (l *layout) newWriter(file io.Writer) format.Writer {
	w := &writer{layout: l, file: file}
	w.blocks, w.row.err = ocf.NewWriter(&w.pending, l.schema, l.options...)
	return w
}

func (w *writer) Write(batch *vec.Batch, rows []int32) error {
	if rows == nil {
		w.all = vec.Sequence(w.all, 0, batch.Len)
		rows = w.all
	}
	for _, row := range rows {
		w.row.data = w.row.data[:0]
		for i, encode := range w.columns {
			encode(&w.row, batch.Cols[i], int(row))
		}
		if w.row.err != nil {
			return w.row.err
		}
		if _, err := w.blocks.Write(w.row.data); err != nil {
			return err
		}
	}
	if w.pending.Len() < pieceBytes {
		return nil
	}
	_, err := w.pending.WriteTo(w.file)
	return err
}

func (w *writer) Size() int { return w.pending.Cap() }

func (w *writer) Flush() error {
	_, err := w.pending.WriteTo(w.file)
	w.pending = bytes.Buffer{}
	return err
}

func (w *writer) Close() error {
	if w.row.err != nil {
		return w.row.err
	}
	if w.ChangedValues() {
		w.warn("values of " + w.row.changed + " will not read back as they are: " +
			"Avro keeps only the milliseconds of a TIMESTAMP, and no tag with a NULL")
	}
	if err := w.blocks.Close(); err != nil {
		return err
	}
	return w.Flush()
}

func (w *writer) ChangedValues() bool { return w.row.changed != "" }
