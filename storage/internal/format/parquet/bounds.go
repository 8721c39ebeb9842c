package parquet

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
)

// bounder turns a scalar field's statistics into zones in the table's type, keeping only what they prove.
type bounder struct {
	*converter
	value  *vec.Vector
	window plain
}

func newBounder(f *field, to types.Type) (*bounder, error) {
	converter, err := newConverter(f, to)
	return &bounder{converter: converter, value: vec.New(to)}, err
}

// chunkZone describes a chunk of the given number of rows.
func (b *bounder) chunkZone(c *chunk, rows int64) format.Zone {
	// A file that gives bounds to a chunk of only NULLs is wrong about one of the two.
	return b.zone(&c.stats, c.stats.nulls == rows && len(c.stats.min) == 0 && len(c.stats.max) == 0)
}

func (b *bounder) zone(stats *statistics, onlyNulls bool) format.Zone {
	f, to := b.field, b.value.Type
	if f.natural == types.Void || onlyNulls && f.present.def > 0 {
		return format.Zone{OnlyNulls: true}
	}
	zone := format.Zone{NoNulls: (f.present.def == 0 || stats.nulls == 0) && !b.makesNulls}
	switch {
	case !f.leaf.ordered || stats.signedOrder && !f.leaf.signed || stats.min == nil || stats.max == nil:
	case isBytes(f.natural) && f.leaf.size == 0:
		zone.Min, zone.Max = textBounds(stats, to)
	case isBytes(to) || stats.cutShort && f.leaf.size == 0: // numbers as text, and cut decimals, are in another order
	default:
		zone.Min, zone.Max = b.bound(stats.min), b.bound(stats.max)
	}
	if math.IsNaN(zone.Min.Float) || math.IsNaN(zone.Max.Float) || zone.Max.Valid && types.Compare(zone.Min, zone.Max) > 0 {
		zone.Min, zone.Max = types.Null, types.Null
	}
	if f.natural.IsFloating() && stats.nans != 0 && f.leaf.nans != givesNoBounds {
		if zone.Max = types.Null; f.leaf.nans == spoilsBounds || stats.signedOrder { // a NaN would be our largest value
			zone.Min = types.Null
		}
	}
	return zone
}

// bound decodes one, or returns NULL.
func (b *bounder) bound(stored []byte) types.Value {
	size := b.field.leaf.size
	if size == 0 {
		stored = append(binary.LittleEndian.AppendUint32(nil, uint32(len(stored))), stored...)
	}
	if rest, err := b.window.take(stored, 1, size); err != nil || len(rest) > 0 || b.decode(b.value, &b.window, nil) != nil {
		return types.Null
	}
	return b.value.Value(0)
}

func textBounds(stats *statistics, to types.Type) (low, high types.Value) {
	least := string(stats.min)
	if to.Length > 0 { // values are cut to the type's length, and a CHAR loses its trailing spaces
		least = least[:min(len(least), int(to.Length))]
		if space := strings.IndexFunc(least, func(r rune) bool { return r <= ' ' }); space >= 0 {
			least = least[:space]
		}
	}
	if stats.cutShort { // not every writer rounds a truncated maximum up
		return types.StringValue(least), format.PastPrefix(string(stats.max))
	}
	return types.StringValue(least), types.StringValue(string(stats.max))
}
