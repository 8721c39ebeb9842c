package server

import (
	"strconv"

	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/data/cell"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// page is the rows of one reply, by column.
type page struct {
	columns     []pageColumn
	rows, bytes int
}

// pageColumn holds its values in the field that suits their type. All that is no number or boolean goes as text.
type pageColumn struct {
	typ    types.Type
	nulls  []byte // a bit for each row, from the lowest
	bools  []bool
	ints   []int64
	floats []float64
	text   []byte
	ends   []int // of each row's text
}

func newPage(columns []types.Field) *page {
	p := &page{columns: make([]pageColumn, len(columns))}
	for i, column := range columns {
		p.columns[i].typ = column.Type
	}
	return p
}

func (p *page) add(batch *vec.Batch, from, to int) {
	for i := range p.columns {
		p.columns[i].addNulls(batch.Cols[i], from, to, p.rows)
		p.columns[i].addValues(batch.Cols[i], from, to)
	}
	p.rows += to - from
	p.bytes += batch.RangeBytes(from, to)
}

func (c *pageColumn) addNulls(v *vec.Vector, from, to, first int) {
	for 8*len(c.nulls) < first+to-from {
		c.nulls = append(c.nulls, 0)
	}
	if !v.MayHaveNulls() {
		return
	}
	for row := from; row < to; row++ {
		place := first + row - from
		c.nulls[place/8] |= byte(vec.Bit(v.IsNull(row))) << (place % 8)
	}
}

func (c *pageColumn) addValues(v *vec.Vector, from, to int) {
	switch {
	case c.typ == types.Boolean:
		c.bools = append(c.bools, v.Bools()[from:to]...)
	case c.typ.IsInteger():
		c.ints = append(c.ints, v.Int64s()[from:to]...)
	case c.typ.IsFloating():
		c.floats = append(c.floats, v.Float64s()[from:to]...)
	default:
		appendText := cell.WriterOf(v)
		for row := from; row < to; row++ {
			if !v.IsNull(row) {
				c.text = appendText(c.text, row)
			}
			c.ends = append(c.ends, len(c.text))
		}
	}
}

func (p *page) finish() []*api.TColumn {
	columns := make([]*api.TColumn, len(p.columns))
	for i := range p.columns {
		columns[i] = p.columns[i].finish()
	}
	return columns
}

func (c *pageColumn) finish() *api.TColumn {
	switch c.typ.Kind {
	case types.KindBoolean:
		return &api.TColumn{BoolVal: &api.TBoolColumn{Values: c.bools, Nulls: c.nulls}}
	case types.KindTinyInt:
		return &api.TColumn{ByteVal: &api.TByteColumn{Values: narrowed[int8](c.ints), Nulls: c.nulls}}
	case types.KindSmallInt:
		return &api.TColumn{I16Val: &api.TI16Column{Values: narrowed[int16](c.ints), Nulls: c.nulls}}
	case types.KindInt:
		return &api.TColumn{I32Val: &api.TI32Column{Values: narrowed[int32](c.ints), Nulls: c.nulls}}
	case types.KindBigInt:
		return &api.TColumn{I64Val: &api.TI64Column{Values: c.ints, Nulls: c.nulls}}
	case types.KindFloat:
		return &api.TColumn{DoubleVal: &api.TDoubleColumn{Values: asPrinted(c.floats), Nulls: c.nulls}}
	case types.KindDouble:
		return &api.TColumn{DoubleVal: &api.TDoubleColumn{Values: c.floats, Nulls: c.nulls}}
	case types.KindBinary:
		return &api.TColumn{BinaryVal: &api.TBinaryColumn{Values: cut(c.text, c.ends), Nulls: c.nulls}}
	default:
		return &api.TColumn{StringVal: &api.TStringColumn{Values: cut(string(c.text), c.ends), Nulls: c.nulls}}
	}
}

func narrowed[T int8 | int16 | int32](values []int64) []T {
	narrow := make([]T, len(values))
	for i, value := range values {
		narrow[i] = T(value)
	}
	return narrow
}

// asPrinted turns each FLOAT into the DOUBLE with the same digits, as Hive does, so that 0.1 arrives as 0.1.
func asPrinted(values []float64) []float64 {
	for i, value := range values {
		values[i], _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', -1, 32), 64)
	}
	return values
}

func cut[Text string | []byte](text Text, ends []int) []Text {
	parts := make([]Text, len(ends))
	start := 0
	for i, end := range ends {
		parts[i] = text[start:end]
		start = end
	}
	return parts
}
