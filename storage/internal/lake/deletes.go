package lake

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// EqualityDeletes is the files that delete rows of one partition by the same keys.
type EqualityDeletes struct {
	Keys   []Key
	Places []int // of each in Listing.Keys
	Files  []DeleteFile
	latest Once[map[string]int64]
}

// DeleteFile deletes rows of the data files with a lower sequence number.
type DeleteFile struct {
	Path     string
	Format   meta.Format
	Sequence int64
}

// load returns the latest sequence number at which each key was deleted. One lookup then serves for all of the files.
func (d *EqualityDeletes) load(ctx context.Context, env *Env) (map[string]int64, error) {
	return d.latest.Get(ctx, func(ctx context.Context) (map[string]int64, error) {
		latest := map[string]int64{}
		var key []byte
		for _, file := range d.Files {
			err := env.ReadRows(ctx, file.Path, file.Format, d.Keys, func(columns []*vec.Vector, rows int) error {
				for row := range rows {
					key = appendKey(key[:0], columns, row)
					latest[string(key)] = max(latest[string(key)], file.Sequence)
				}
				return resource.Yield(ctx)
			})
			if err != nil {
				return nil, err
			}
		}
		return latest, nil
	})
}

// appendKey encodes a row so that equal values, and NULLs, give equal bytes.
func appendKey(key []byte, columns []*vec.Vector, row int) []byte {
	for _, column := range columns {
		if column.IsNull(row) {
			key = append(key, 0)
			continue
		}
		value := column.Value(row)
		key = append(key, 1)
		switch column.Type.Layout() {
		case types.Views:
			key = binary.AppendUvarint(key, uint64(len(value.Str)))
			key = append(key, value.Str...)
		case types.Float64s:
			key = binary.AppendUvarint(key, vec.FloatBits(value.Float))
		default:
			key = binary.AppendVarint(key, value.Num.Hi)
			key = binary.AppendUvarint(key, value.Num.Lo)
		}
	}
	return key
}

// mask finds the rows of one data file that are not deleted.
type mask struct {
	data      *DataFile
	positions []*roaring64.Bitmap
	latest    []map[string]int64 // for each of data.Equalities

	deleted []bool
	live    []int32
	key     []byte
}

func (m *mask) load(ctx context.Context, env *Env, data *DataFile) error {
	m.data = data
	m.positions = m.positions[:0]
	m.latest = m.latest[:0]
	for _, load := range data.Positions {
		positions, err := load(ctx)
		if err != nil {
			return err
		}
		if positions != nil {
			m.positions = append(m.positions, positions)
		}
	}
	for _, deletes := range data.Equalities {
		latest, err := deletes.load(ctx, env)
		if err != nil {
			return err
		}
		m.latest = append(m.latest, latest)
	}
	return nil
}

// liveRows lends those of the n rows from first on that are not deleted, numbered from 0.
func (m *mask) liveRows(first int64, n int, readKey func(place int) (*vec.Vector, error)) ([]int32, error) {
	m.deleted = vec.Resize(m.deleted, n)
	clear(m.deleted)
	m.markPositions(uint64(first))
	if err := m.markEqualities(readKey); err != nil {
		return nil, err
	}
	m.live = slices.Grow(m.live[:0], n)
	for row, isDeleted := range m.deleted {
		if !isDeleted {
			m.live = append(m.live, int32(row))
		}
	}
	return m.live, nil
}

func (m *mask) markPositions(first uint64) {
	end := first + uint64(len(m.deleted))
	for _, positions := range m.positions {
		rest := positions.Iterator()
		rest.AdvanceIfNeeded(first)
		for rest.HasNext() && rest.PeekNext() < end {
			m.deleted[rest.Next()-first] = true
		}
	}
}

func (m *mask) markEqualities(readKey func(place int) (*vec.Vector, error)) (err error) {
	read := map[int]*vec.Vector{} // a cursor gives each column only once in a window
	for i, deletes := range m.data.Equalities {
		columns := make([]*vec.Vector, len(deletes.Places))
		for k, place := range deletes.Places {
			if read[place] == nil {
				read[place], err = readKey(place)
				if err != nil {
					return err
				}
			}
			columns[k] = read[place]
		}
		for row := range m.deleted {
			m.key = appendKey(m.key[:0], columns, row)
			m.deleted[row] = m.deleted[row] || m.latest[i][string(m.key)] > m.data.Sequence
		}
	}
	return nil
}
