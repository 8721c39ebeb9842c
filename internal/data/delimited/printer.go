package delimited

import (
	"encoding/base64"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Loss is a set of reasons why values that have been written will not read back as they were.
type Loss uint8

const (
	// HoldsSeparator is for text with a line break or a separator that nothing protects.
	HoldsSeparator Loss = 1 << iota
	// SpeltAsNull is for a value whose text is the one that stands for NULL.
	SpeltAsNull
	// NullIsEmpty is for a table that spells NULL and the empty string alike, by its own declaration.
	NullIsEmpty
	// Unreadable is for a date or a time whose text is not read as that value.
	Unreadable
	// Altered is for any other value that the format cannot tell from a different one.
	Altered
)

// Style says how a table's values are spelt, where tables differ.
type Style struct {
	RawBinary  bool            // in place of Base64
	Timestamps TimestampParser // with which they will be read; may be nil
}

// Printer writes the values of one vector as text. It looks up once what every row needs.
type Printer struct {
	*vec.Vector
	// Children are the printers of a nested vector's children.
	Children []Printer

	style   Style
	strings vec.Strings
	ints    []int64
}

// NewPrinters makes one for each vector. They are good for as long as those do not change.
func NewPrinters(vectors []*vec.Vector, style Style) []Printer {
	printers := make([]Printer, len(vectors))
	for i, v := range vectors {
		printers[i] = newPrinter(v, style)
	}
	return printers
}

func newPrinter(v *vec.Vector, style Style) Printer {
	p := Printer{Vector: v, style: style}
	switch v.Layout() {
	case types.Views:
		p.strings = v.Strings()
	case types.Int64s:
		p.ints = v.Int64s()
	}
	for i := range v.Type.Fields() {
		p.Children = append(p.Children, newPrinter(v.Child(i), style))
	}
	return p
}

// The dates whose years have four digits.
const (
	firstPlainDay = -719528 // 0000-01-01
	lastPlainDay  = 2932896 // 9999-12-31
)

// Append writes a row, which is neither NULL nor nested.
func (p *Printer) Append(dst []byte, row int) ([]byte, Loss) {
	switch p.Type.Kind {
	case types.KindString, types.KindVarchar:
		return append(dst, p.strings.At(row)...), 0
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return strconv.AppendInt(dst, p.ints[row], 10), 0
	case types.KindFloat, types.KindDouble:
		return types.AppendFloat(dst, p.Type, p.Float64s()[row]), 0
	case types.KindDecimal:
		return types.AppendDecimal(dst, p.decimal(row), int(p.Type.Scale)), 0
	case types.KindDate:
		return types.AppendDate(dst, p.ints[row]), lossOfDate(p.ints[row])
	case types.KindTimestamp:
		return p.appendTimestamp(dst, p.Int128s()[row])
	case types.KindBinary:
		if !p.style.RawBinary {
			return base64.StdEncoding.AppendEncode(dst, p.strings.At(row)), 0
		}
	}
	return types.AppendText(dst, p.Type, p.Value(row)), 0
}

func (p *Printer) decimal(row int) types.Int128 {
	if p.ints != nil {
		return types.Widen(p.ints[row])
	}
	return p.Int128s()[row]
}

func lossOfDate(days int64) Loss {
	if days < firstPlainDay || days > lastPlainDay {
		return Unreadable
	}
	return 0
}

func (p *Printer) appendTimestamp(dst []byte, timestamp types.Int128) ([]byte, Loss) {
	start := len(dst)
	dst = types.AppendTimestamp(dst, timestamp)
	if p.style.Timestamps != nil {
		if read, _ := p.style.Timestamps.Parse(dst[start:]); read != timestamp {
			return dst, Unreadable
		}
	}
	return dst, lossOfDate(timestamp.Days())
}
