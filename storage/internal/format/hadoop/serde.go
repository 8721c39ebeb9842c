package hadoop

import (
	"context"
	"fmt"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/lazybinary"
	"github.com/minihive/minihive/storage/internal/format/text"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// rowSerDe gives a meaning to values: those of a SequenceFile, or the cells of one column of an RCFile.
type rowSerDe interface {
	NewDecoder(columns []int, report serde.Reporter) serde.Decoder
	newEncoder() (rowEncoder, error)
}

// rowEncoder appends one value.
type rowEncoder func(dst []byte, columns []*vec.Vector, row int32) ([]byte, error)

// textSerDe is a SerDe of text tables.
type textSerDe struct {
	serde.SerDe
	table *meta.Table
	env   format.Env
}

func newTextSerDe(table *meta.Table, properties serde.Properties, env format.Env) (rowSerDe, error) {
	rows, err := serde.New(serde.Options{Table: table, Properties: properties, HoldsLineBreaks: true, Warn: env.Warn})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", table.FullName(), err)
	}
	for _, key := range []string{"skip.header.line.count", "skip.footer.line.count", "serialization.encoding"} {
		if value := properties[key]; value != "" && value != "0" && value != "UTF-8" {
			return nil, diag.Errorf("%s has %s=%s, which minihive applies only to text files", table.FullName(), key, value)
		}
	}
	return textSerDe{rows, table, env}, nil
}

func (s textSerDe) newEncoder() (rowEncoder, error) {
	rows, err := s.NewEncoder()
	if err != nil {
		return nil, fmt.Errorf("%s %w", s.table.FullName(), err)
	}
	return text.NewRowEncoder(s.table, rows, s.env).AppendRow, nil
}

// binaryRows is LazyBinarySerDe.
type binaryRows struct{ table *meta.Table }

func (s binaryRows) newEncoder() (rowEncoder, error) {
	return func(dst []byte, columns []*vec.Vector, row int32) ([]byte, error) {
		return lazybinary.AppendRow(dst, columns, int(row)), nil
	}, nil
}

func (s binaryRows) NewDecoder(columns []int, report serde.Reporter) serde.Decoder {
	var members []types.Field
	for _, place := range columns {
		for _, column := range s.table.Columns[min(len(members), place+1) : place+1] {
			members = append(members, types.Field{Name: column.Name, Type: column.Type})
		}
	}
	return &binaryRowDecoder{decoded: vec.New(types.Struct(members...)), report: report}
}

// binaryRowDecoder decodes the columns up to the last that is wanted.
type binaryRowDecoder struct {
	decoded *vec.Vector
	report  serde.Reporter
	rows    []int32
}

func (d *binaryRowDecoder) Split(_ context.Context, values delimited.Lines) []int32 {
	d.decoded.Reset(len(values.Spans))
	for row := range values.Spans {
		if lazybinary.DecodeValue(values.At(row), d.decoded, row) != nil {
			d.report(serde.Fault{Kind: serde.Fatal, Detail: "is damaged, or was written with other types than the table's"})
			break
		}
	}
	d.rows = vec.Sequence(d.rows, 0, len(values.Spans))
	return d.rows
}

func (d *binaryRowDecoder) Column(v *vec.Vector, column int, _ *meta.Parts, rows []int32) {
	v.Gather(d.decoded.Child(column), rows)
}

// binaryCells is LazyBinaryColumnarSerDe, for one column.
type binaryCells struct{ column meta.Column }

func (s binaryCells) newEncoder() (rowEncoder, error) {
	return func(dst []byte, columns []*vec.Vector, row int32) ([]byte, error) {
		dst, isIntact := lazybinary.AppendCell(dst, columns[0], int(row))
		if !isIntact {
			return dst, diag.Errorf("column %s has a value, such as an empty %s, that RCFile's binary SerDe cannot store",
				s.column.Name, s.column.Type).Hint("use STORED AS ORC")
		}
		return dst, nil
	}, nil
}

func (s binaryCells) NewDecoder(_ []int, report serde.Reporter) serde.Decoder {
	return &binaryCellDecoder{column: s.column, report: report}
}

type binaryCellDecoder struct {
	column meta.Column
	report serde.Reporter
	cells  delimited.Lines
	rows   []int32
}

func (d *binaryCellDecoder) Split(_ context.Context, cells delimited.Lines) []int32 {
	d.cells = cells
	d.rows = vec.Sequence(d.rows, 0, len(cells.Spans))
	return d.rows
}

func (d *binaryCellDecoder) Column(v *vec.Vector, _ int, _ *meta.Parts, rows []int32) {
	v.Reset(len(rows))
	for i, row := range rows {
		if lazybinary.DecodeCell(d.cells.At(int(row)), v, i) != nil {
			d.report(serde.Fault{Kind: serde.Fatal, Detail: fmt.Sprintf(
				"has no %s in column %s; the file is damaged, or was written with another type or SerDe", d.column.Type, d.column.Name)})
			return
		}
	}
}

// faultLog counts the values that a scan has read as NULL, or in another way than they seem to be meant.
type faultLog struct {
	mutex sync.Mutex
	count int
	first string
}

// reporter serves one cursor.
type reporter struct {
	log   *faultLog
	file  *format.File
	fatal error
}

func (r *reporter) report(fault serde.Fault) {
	if fault.Kind == serde.Fatal {
		r.fatal = diag.InFile(r.file.Path, "a row %s", fault.Detail)
		return
	}
	r.log.mutex.Lock()
	defer r.log.mutex.Unlock()
	r.log.count++
	if r.log.count > 1 {
		return
	}
	switch fault.Kind {
	case serde.BadCell, serde.Coerced:
		r.log.first = fmt.Sprintf("%s has %s, which is no %s", r.file.Path, serde.Excerpt(fault.Text), fault.Type)
	case serde.OneField:
		r.log.first = fmt.Sprintf("%s has %s, which is only one field", r.file.Path, serde.Excerpt(fault.Text))
	default:
		r.log.first = fmt.Sprintf("a row of %s %s", r.file.Path, fault.Detail)
	}
}

func (l *faultLog) warn(table *meta.Table, env format.Env) {
	if l.count > 0 {
		env.Warn(fmt.Sprintf("%s looks misread in %d of its rows or cells; for one, %s", table.FullName(), l.count, l.first))
	}
}
