package avro

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
)

// scalarDecoder returns nil if the stored values cannot be read as the wanted type.
func (r *resolver) scalarDecoder(w wanted, stored *schema) decoder {
	to := w.to
	holdsBytes := stored.kind == bytesKind || stored.kind == stringKind || stored.kind == fixedKind
	switch {
	case stored.kind == booleanKind && to == types.Boolean:
		return func(in *input, v *vec.Vector, row int) { v.Bools()[row] = in.Byte() != 0 }
	case stored.kind == intKind || stored.kind == longKind:
		return r.integerDecoder(w, stored)
	case stored.kind == floatKind && to.IsFloating():
		return func(in *input, v *vec.Vector, row int) {
			v.Float64s()[row] = float64(math.Float32frombits(binary.LittleEndian.Uint32(in.Word(4))))
		}
	case stored.kind == doubleKind && to == types.Double:
		return func(in *input, v *vec.Vector, row int) {
			v.Float64s()[row] = math.Float64frombits(binary.LittleEndian.Uint64(in.Word(8)))
		}
	case stored.isDecimal() && to.Kind == types.KindDecimal:
		return func(in *input, v *vec.Vector, row int) {
			container.SetDecimal(v, row, in.bytes(stored), int64(stored.Scale))
		}
	case holdsBytes && to.Layout() == types.Views:
		return func(in *input, v *vec.Vector, row int) { v.SetBytes(row, to.Clip(in.bytes(stored))) }
	case stored.kind == enumKind && to.IsText():
		return symbolDecoder(w, stored)
	default:
		return nil
	}
}

func (r *resolver) integerDecoder(w wanted, stored *schema) decoder {
	switch to := w.to; {
	case to == types.BigInt:
		return func(in *input, v *vec.Vector, row int) { v.Int64s()[row] = in.Zigzag() }
	case to.IsInteger() && stored.kind == intKind:
		return r.narrowingDecoder(w)
	case to == types.Float:
		return func(in *input, v *vec.Vector, row int) { v.Float64s()[row] = float64(float32(in.Zigzag())) }
	case to == types.Double:
		return func(in *input, v *vec.Vector, row int) { v.Float64s()[row] = float64(in.Zigzag()) }
	case to == types.Date && stored.kind == intKind:
		return func(in *input, v *vec.Vector, row int) {
			days := int64(int32(in.Zigzag()))
			if r.isHybrid {
				days = format.DateFromHybrid(days)
			}
			v.Int64s()[row] = days
		}
	case to == types.Timestamp && stored.kind == longKind:
		return r.timestampDecoder(stored)
	default:
		return nil
	}
}

// narrowingDecoder also serves TINYINT and SMALLINT, which Avro stores as int.
func (r *resolver) narrowingDecoder(w wanted) decoder {
	hasWarned := false
	return func(in *input, v *vec.Vector, row int) {
		n := in.Zigzag()
		v.Int64s()[row] = w.to.Wrap(n)
		if w.to.Wrap(n) == n {
			return
		}
		v.SetNull(row)
		if !hasWarned {
			hasWarned = true
			r.warn("values of " + w.name + " that do not fit the table's " + w.to.String() + " are read as NULL")
		}
	}
}

// timestampDecoder takes a plain long for milliseconds, as Hive does.
func (r *resolver) timestampDecoder(stored *schema) decoder {
	perSecond := cmp.Or(unitsPerSecond[stored.LogicalType], 1000)
	isShifted := r.zone != time.UTC && !strings.HasPrefix(stored.LogicalType, "local-")
	return func(in *input, v *vec.Vector, row int) {
		seconds, units := types.FloorDiv(in.Zigzag(), perSecond)
		if isShifted {
			_, offset := time.Unix(seconds, 0).In(r.zone).Zone()
			seconds += int64(offset)
		}
		if r.isHybrid {
			seconds = format.SecondsFromHybrid(seconds)
		}
		v.Int128s()[row] = types.Seconds(seconds, units*(types.NanosPerSecond/perSecond))
	}
}

// symbolDecoder reads an enum. A symbol that the table's enum lacks becomes its default.
func symbolDecoder(w wanted, stored *schema) decoder {
	symbols := make([][]byte, len(stored.Symbols)) // nil for one that cannot be read
	for i, symbol := range stored.Symbols {
		switch declared := w.declared; {
		case declared == nil || declared.kind != enumKind || slices.Contains(declared.Symbols, symbol):
			symbols[i] = []byte(symbol)
		case declared.HasEnumDefault:
			symbols[i] = []byte(declared.EnumDefault)
		}
	}
	return func(in *input, v *vec.Vector, row int) {
		switch index := in.index(len(symbols)); {
		case index < 0:
		case symbols[index] == nil:
			in.Fail(diag.Errorf("%s holds %s, which the table's Avro schema lacks", w.name, stored.Symbols[index]).Hint("add it to the enum"))
		default:
			v.SetBytes(row, w.to.Clip(symbols[index]))
		}
	}
}
