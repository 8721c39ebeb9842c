package iceberg

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/lake"
)

// filePathID is the id of the column in which a position delete file names data files.
const filePathID = 2147483546

// allPartitions is the key of the equality deletes that were written without a partition, and so apply to every one.
const allPartitions = ""

// deleteIndex finds the deletes that apply to a data file.
type deleteIndex struct {
	table       *table
	ofFile      map[string][]*positionFile // those that name one data file, by its recorded location
	ofPartition map[string][]*positionFile
	equalities  map[string][]*equalityGroup // by partition
	keys        []lake.Key
	keyFields   []*field // the primitive that each key leads to
}

// positionFile is read when the first data file needs it.
type positionFile struct {
	*entry
	byDataFile lake.Once[map[string]*roaring64.Bitmap]
}

type equalityGroup struct {
	lake.EqualityDeletes
	ids    []int
	latest int64 // the highest sequence number
	stamp  uint64
}

func (t *table) indexDeletes(entries []*entry) (*deleteIndex, error) {
	index := &deleteIndex{
		table: t, ofFile: map[string][]*positionFile{}, ofPartition: map[string][]*positionFile{}, equalities: map[string][]*equalityGroup{},
	}
	for _, e := range entries {
		switch e.content {
		case positionDeletes:
			index.addPositions(e)
		case equalityDeletes:
			if err := index.addEqualities(e); err != nil {
				return nil, diag.InFile(e.path, "%w", err)
			}
		}
	}
	return index, nil
}

func (x *deleteIndex) addPositions(e *entry) {
	if first := e.lower[filePathID]; e.referenced == "" && bytes.Equal(first, e.upper[filePathID]) {
		e.referenced = string(first)
	}
	if e.referenced != "" {
		x.ofFile[e.referenced] = append(x.ofFile[e.referenced], &positionFile{entry: e})
		return
	}
	partition := e.partitionKey()
	x.ofPartition[partition] = append(x.ofPartition[partition], &positionFile{entry: e})
}

func (x *deleteIndex) addEqualities(e *entry) error {
	partition := e.partitionKey()
	if e.spec.isUnpartitioned() {
		partition = allPartitions
	}
	groups := x.equalities[partition]
	i := slices.IndexFunc(groups, func(group *equalityGroup) bool { return slices.Equal(group.ids, e.equalityIDs) })
	if i < 0 {
		added, err := x.newGroup(e.equalityIDs)
		if err != nil {
			return err
		}
		i = len(groups)
		x.equalities[partition] = append(groups, added)
	}
	group := x.equalities[partition][i]
	group.Files = append(group.Files, lake.DeleteFile{Path: e.path, Format: e.format, Sequence: e.sequence})
	group.latest = max(group.latest, e.sequence)
	group.stamp += e.stamp()
	return nil
}

func (x *deleteIndex) newGroup(ids []int) (*equalityGroup, error) {
	group := &equalityGroup{ids: ids}
	for _, id := range ids {
		place := slices.IndexFunc(x.keyFields, func(f *field) bool { return f.id() == id })
		if place < 0 {
			key, leaf, err := x.table.findKey(id)
			if err != nil {
				return nil, err
			}
			place = len(x.keys)
			x.keys = append(x.keys, key)
			x.keyFields = append(x.keyFields, leaf)
		}
		group.Keys = append(group.Keys, x.keys[place])
		group.Places = append(group.Places, place)
	}
	return group, nil
}

func (e *entry) stamp() uint64 { return xxh3.Hash(fmt.Append(nil, e.location, e.sequence)) }

// attach gives a data file its deletes. Positions apply from the file's own commit on, and equalities from the next.
func (x *deleteIndex) attach(file *lake.DataFile, data *entry) {
	partition := data.partitionKey()
	file.Stamp = data.stamp()
	for _, deletes := range slices.Concat(x.ofFile[data.location], x.ofPartition[partition]) {
		if deletes.sequence < data.sequence {
			continue
		}
		file.Stamp += deletes.stamp()
		file.Positions = append(file.Positions, func(ctx context.Context) (*roaring64.Bitmap, error) {
			byDataFile, err := deletes.load(ctx, x.table.env)
			return byDataFile[data.location], err
		})
		if deletes.referenced != "" {
			file.DeletedRows += deletes.rows
		}
	}
	for _, group := range slices.Concat(x.equalities[allPartitions], x.equalities[partition]) {
		if group.latest > data.sequence {
			file.Stamp += group.stamp
			file.Equalities = append(file.Equalities, &group.EqualityDeletes)
		}
	}
}

func (f *positionFile) load(ctx context.Context, env *lake.Env) (map[string]*roaring64.Bitmap, error) {
	return f.byDataFile.Get(ctx, func(ctx context.Context) (map[string]*roaring64.Bitmap, error) {
		columns := []lake.Key{{Field: lake.Named("file_path", types.String)}, {Field: lake.Named("pos", types.BigInt)}}
		byDataFile := map[string]*roaring64.Bitmap{}
		err := env.ReadRows(ctx, f.path, f.format, columns, func(columns []*vec.Vector, rows int) error {
			for row := range rows {
				location := columns[0].Value(row)
				position := columns[1].Value(row)
				if !location.Valid || !position.Valid {
					return diag.InFile(f.path, "is not an Iceberg position delete file: a row lacks file_path or pos")
				}
				if byDataFile[location.Str] == nil {
					byDataFile[location.Str] = roaring64.New()
				}
				byDataFile[location.Str].Add(uint64(position.Int()))
			}
			return ctx.Err()
		})
		return byDataFile, err
	})
}
