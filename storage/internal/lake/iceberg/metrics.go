package iceberg

import (
	"encoding/binary"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// metrics implements lake.Metrics.
type metrics struct {
	*entry
	columns []*field
}

// Column takes a column's bounds from the manifest, or else from the file's partition.
func (m metrics) Column(place int) meta.FooterColumn {
	f := m.columns[place]
	column := meta.FooterColumn{Nulls: -1, RawSize: m.sizes[f.id()]}
	if f.primitive == "" {
		return column
	}
	if nulls, isKnown := m.nulls[f.id()]; isKnown {
		column.Nulls = nulls
	}
	column.Min, column.Max = m.recordedBounds(f)
	for i, partitionField := range m.spec.Fields {
		if partitionField.SourceID == f.id() && !column.Min.Valid {
			column.Min, column.Max = partitionField.sourceBounds(f, m.partition[i])
		}
	}
	if f.isInstant() {
		column.Min, column.Max = lake.LocalBounds(column.Min, column.Max)
	}
	return column
}

func (m metrics) recordedBounds(f *field) (lower, upper types.Value) {
	nans, areCounted := m.nans[f.id()]
	// A NaN lies above all bounds, and writers have ordered UUIDs in two ways.
	if f.Type.IsFloating() && (!areCounted || nans > 0) || f.primitive == "uuid" {
		return types.Null, types.Null
	}
	return f.fromBound(m.lower[f.id()]), f.fromBound(m.upper[f.id()])
}

// fromBound decodes a bound, which may be of a narrower type that the column once had. It is NULL if there is none.
func (f *field) fromBound(bound []byte) types.Value {
	var stored any
	switch {
	case len(bound) == 0:
	case f.Type.Layout() == types.Views || f.Type.Kind == types.KindDecimal:
		stored = bound
	case len(bound) == 1:
		stored = bound[0] != 0
	case len(bound) == 4 && f.Type.IsFloating():
		stored = math.Float32frombits(binary.LittleEndian.Uint32(bound))
	case len(bound) == 8 && f.Type.IsFloating():
		stored = math.Float64frombits(binary.LittleEndian.Uint64(bound))
	case len(bound) == 4:
		stored = int32(binary.LittleEndian.Uint32(bound))
	case len(bound) == 8:
		stored = int64(binary.LittleEndian.Uint64(bound))
	}
	value, ok := f.fromAvro(stored)
	if !ok {
		return types.Null
	}
	return value
}

// MayHold rules out a value that belongs in another bucket.
func (m metrics) MayHold(place int, value types.Value) bool {
	f := m.columns[place]
	for i, partitionField := range m.spec.Fields {
		buckets := partitionField.parameter("bucket")
		own, isStated := asInteger(m.partition[i])
		if partitionField.SourceID != f.id() || buckets == 0 || !isStated {
			continue
		}
		if bucket, ok := bucketOf(f, value, buckets); ok && bucket != own {
			return false
		}
	}
	return true
}
