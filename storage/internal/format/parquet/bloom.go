package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/bloom"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// bloomFilter is where the blocks of a chunk's split-block filter lie. It is empty if there is none.
type bloomFilter struct {
	source *source
	blocks extent
}

func (s *source) findBloomFilter(c *chunk) bloomFilter {
	const (
		headerSize = 32
		sizeField  = 1
		// The other fields are unions, whose first members are split blocks, xxHash and no compression.
		unions, knownMember = 3, 1
	)
	r := thrift.NewReader(s.readIndex(extent{c.bloomOffset, headerSize}))
	var blocks extent
	known := 0
	for id := range r.Fields() {
		if id == sizeField {
			blocks.size = r.Int()
		} else if r.Member() == knownMember {
			known++
		}
	}
	blocks.offset = c.bloomOffset + int64(r.Pos())
	if r.Failed() || known != unions || blocks.size%bloom.BlockSize != 0 || !s.holds(blocks) {
		return bloomFilter{}
	}
	return bloomFilter{s, blocks}
}

// ReadAt reads the blocks.
func (f bloomFilter) ReadAt(dst []byte, offset int64) (int, error) {
	return len(dst), f.source.readAt(dst, f.blocks.offset+offset)
}

func (f bloomFilter) mayHold(stored []byte) bool {
	if f.blocks.size == 0 {
		return true
	}
	found, err := bloom.CheckSplitBlock(f, f.blocks.size, bloom.XXH64{}.Sum64(stored))
	return found || err != nil
}

// storedForm returns the bytes that stand for a value of the table's type, if only those can.
func (c *converter) storedForm(value types.Value) ([]byte, bool) {
	l := c.field.leaf
	if c.cast != nil || c.clock != nil || c.roundsToFloat || c.hasHybridDates && value.Int() < format.FirstGregorianDay {
		return nil, false
	}
	isInteger := l.physical == spec.Int32 || l.physical == spec.Int64
	switch {
	case l.physical == spec.ByteArray && isBytes(c.from):
		return []byte(value.Str), true
	case isInteger && c.from != types.Timestamp:
		return binary.LittleEndian.AppendUint64(nil, value.Num.Lo)[:l.size], true
	case l.physical == spec.FixedLenByteArray && c.from.Kind == types.KindDecimal && l.size <= maxDecimalSize:
		return appendBigEndian(nil, value.Num, l.size), true
	case l.physical == spec.Int96 && c.from == types.Timestamp && c.field.leaf.isOrdered: // ours, with one form for each value
		return appendInt96(nil, value.Num), true
	case value.Float == 0 || math.IsNaN(value.Float): // these have several forms
		return nil, false
	case l.physical == spec.Double:
		return binary.LittleEndian.AppendUint64(nil, math.Float64bits(value.Float)), true
	case l.physical == spec.Float:
		return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(value.Float))), true
	default:
		return nil, false
	}
}
