package parquet

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
)

// zones describes a column, which is nil if it can only be NULL, in each row group.
func (t tableFile) zones(column *node) ([]format.Zone, error) {
	zones := make([]format.Zone, len(t.groups))
	if column == nil || column.to.IsNested() {
		for g := range zones {
			zones[g].OnlyNulls = column == nil
		}
		return zones, nil
	}
	b, err := t.newBounder(column.field, column.to)
	if err != nil {
		return nil, err
	}
	for g, group := range t.groups {
		stats := &group.chunkOf(column.field).stats
		// A file that gives bounds to a chunk of only NULLs is wrong about one of the two.
		onlyNulls := stats.nulls == group.rows && len(stats.min) == 0 && len(stats.max) == 0
		zones[g] = b.zone(stats, onlyNulls)
	}
	return zones, nil
}

// bounder turns a leaf's statistics into zones in the table's type, keeping only what they prove.
type bounder struct {
	*converter
	origin *origin
	// zoneClock is taken from the converter, since it does not keep order.
	zoneClock *clock
	value     *vec.Vector
	window    plain
}

func (t tableFile) newBounder(f *field, to types.Type) (*bounder, error) {
	c, err := t.newConverter(f, to)
	if err != nil {
		return nil, err
	}
	b := &bounder{converter: c, origin: &t.origin, zoneClock: c.clock, value: vec.New(to)}
	c.warn = nil
	c.clock = nil
	return b, nil
}

func (b *bounder) zone(stats *statistics, onlyNulls bool) format.Zone {
	if onlyNulls && b.field.present.def > 0 {
		return format.Zone{OnlyNulls: true}
	}
	zone := format.Zone{NoNulls: b.provesNoNulls(stats)}
	low, high := b.bounds(stats)
	if math.IsNaN(low.Float) || math.IsNaN(high.Float) || high.Valid && types.Compare(low, high) > 0 {
		return zone
	}
	zone.Min, zone.Max = low, high
	if b.field.natural.IsFloating() && stats.nans != 0 {
		b.allowForNaNs(&zone, stats)
	}
	return zone
}

func (b *bounder) provesNoNulls(stats *statistics) bool {
	switch {
	case b.makesNulls:
		return false
	case b.field.present.def == 0:
		return true
	default:
		return stats.nulls == 0 && (!b.field.leaf.isNested || b.origin.countsNullStructs())
	}
}

// allowForNaNs drops the bounds that a NaN, which is our largest value, may lie outside of or may have falsified.
func (b *bounder) allowForNaNs(zone *format.Zone, stats *statistics) {
	habit := b.origin.nanHabit()
	if habit == givesNoBounds {
		return
	}
	zone.Max = types.Null
	if habit == givesWrongBounds || stats.signedOrder {
		zone.Min = types.Null
	}
}

// bounds returns NULL for one that is unknown.
func (b *bounder) bounds(stats *statistics) (low, high types.Value) {
	l := b.field.leaf
	switch {
	case !l.isOrdered || b.isUnordered || stats.signedOrder && !l.hasSignedOrder || stats.min == nil || stats.max == nil:
		return types.Null, types.Null
	case isBytes(b.from) && l.size == 0:
		return textBounds(stats, b.to)
	case isBytes(b.to) || stats.cutShort && l.size == 0: // numbers as text, and cut decimals, are in another order
		return types.Null, types.Null
	case b.zoneClock != nil:
		return b.localBounds(stats)
	default:
		return b.bound(stats.min), b.bound(stats.max)
	}
}

func (b *bounder) localBounds(stats *statistics) (low, high types.Value) {
	low = b.bound(stats.min)
	high = b.bound(stats.max)
	if b.to != types.Timestamp || !low.Valid || !high.Valid {
		return types.Null, types.Null
	}
	low.Num, high.Num = b.zoneClock.bounds(low.Num, high.Num)
	return low, high
}

// bound decodes one, or returns NULL.
func (b *bounder) bound(stored []byte) types.Value {
	size := b.field.leaf.size
	if size == 0 {
		length := binary.LittleEndian.AppendUint32(nil, uint32(len(stored)))
		stored = append(length, stored...)
	}
	if b.window.takeAll(stored, 1, size) != nil || len(b.window.data) < len(stored) {
		return types.Null
	}
	if b.read(b.value, &b.window, nil) != nil {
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
