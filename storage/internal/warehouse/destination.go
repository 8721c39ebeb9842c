package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/formats"
	"github.com/minihive/minihive/storage/internal/guard"
)

// destination implements access.Destination: it finds the folder for each partition that rows arrive for.
type destination struct {
	meta.Target
	changes  *changes
	encoding *format.Encoding // the table's; nil if files are loaded whole

	// The mutex of changes guards the rest.
	// Both maps go by the name that we would give a partition, since folders may spell a value in several ways.
	existing map[string][]*meta.Partition
	outputs  map[string]*output
	put      []*meta.Partition // those that are new, or that go back to the table's format
}

// output implements access.Folder.
type output struct {
	*folder
	partition *meta.Partition // as it will be after the commit; nil if the table has no keys
	encoding  *format.Encoding
	fileName  string // of its one file, if it is a bucket
}

func (o *output) Path() string { return o.place.Path }

func (c *changes) Write(ctx context.Context, target meta.Target) (access.Destination, error) {
	encoding, err := c.encodingOf(target.Table)
	if err != nil {
		return nil, err
	}
	resource.Lock(ctx, &c.mutex)
	defer c.mutex.Unlock()
	d, err := c.newDestination(ctx, target, encoding)
	if d == nil {
		return nil, err
	}
	return d, nil
}

func (c *changes) encodingOf(table *meta.Table) (*format.Encoding, error) {
	fileFormat, err := c.snapshot.formats.Of(table)
	if err != nil {
		return nil, err
	}
	encoding, err := fileFormat.NewEncoding(table)
	return &encoding, err
}

// newDestination returns nil if the target's partition exists and is to be left alone.
func (c *changes) newDestination(ctx context.Context, target meta.Target, encoding *format.Encoding) (*destination, error) {
	if err := c.checkTarget(ctx, target); err != nil {
		return nil, err
	}
	if err := c.touch(target.Table); err != nil {
		return nil, err
	}
	d := &destination{Target: target, changes: c, encoding: encoding, outputs: map[string]*output{}}
	if err := d.prepare(ctx); err != nil {
		return nil, err
	}
	if !target.IsDynamic() && target.IfNotExists && len(d.existing) > 0 {
		return nil, nil
	}
	c.destinations = append(c.destinations, d)
	if target.IsDynamic() {
		return d, nil
	}
	only, err := d.outputFor(ctx, target.Static) // it is made, or cleared, even if no row arrives
	if err != nil {
		return nil, err
	}
	// The commit checks this too, but only after all the work.
	if target.Overwrite && len(target.Static) == 0 {
		if err := c.guard.CheckDeletions(ctx, []guard.Place{only.place}); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// checkTarget refuses what the settings or the table's definition forbid.
func (s *statement) checkTarget(ctx context.Context, target meta.Target) error {
	table := target.Table
	dynamic := target.IsDynamic() && !target.Create && !target.ReplacesFiles
	switch {
	case table.Kind == meta.Path && !target.Directory:
		return diag.Errorf("%s can only be read", table.FullName()).Hint("use INSERT OVERWRITE DIRECTORY, or an external table")
	case table.Traits().Snapshots:
		return table.CheckWritable()
	case table.ReadOnly != "":
		return diag.Errorf("%s %s, so minihive only reads it", table.FullName(), table.ReadOnly).Hint("write it with the engine that made it")
	case dynamic && !conf.DynamicPartitions.Get(s.settings):
		return diag.Errorf("dynamic partitions are switched off").Hint("give every key a value, or SET %s=true", conf.DynamicPartitions.Key)
	case dynamic && len(target.Static) == 0 && conf.DynamicPartitionMode.Get(s.settings) == "strict":
		return diag.Errorf("in strict mode the first partition key needs a value").Hint("SET %s=nonstrict", conf.DynamicPartitionMode.Key)
	}
	if err := s.checkMayWriteAt(table.Location); err != nil {
		return err
	}
	if target.Create {
		other, err := s.catalog.Table(ctx, table.Database, table.Name)
		if err == nil && (other.Kind == meta.Temporary || table.Kind != meta.Temporary) {
			return fmt.Errorf("table %s %w", table.FullName(), meta.ErrExists)
		}
	}
	return formats.CheckSupported(table)
}

// prepare looks at the table as it is before the write.
func (d *destination) prepare(ctx context.Context) error {
	c := d.changes
	root, err := c.resolve(d.Table.Location)
	if err != nil {
		return err
	}
	if err := c.guard.CheckWrites(ctx, []string{root}); err != nil {
		return err
	}
	if d.Create {
		return d.create(ctx, root)
	}
	keys := d.Table.PartitionKeys
	partitions, _, err := c.catalog.Partitions(ctx, d.Table, meta.Pin(keys, d.spell(d.Static).Values))
	d.existing = make(map[string][]*meta.Partition, len(partitions))
	for _, partition := range partitions {
		name := meta.PartitionName(keys, partition.Values)
		d.existing[name] = append(d.existing[name], partition)
	}
	return err
}

// create stages the table of a CREATE TABLE AS.
func (d *destination) create(ctx context.Context, root string) error {
	c := d.changes
	files, err := c.snapshot.lister.List(ctx, root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(files) > 0 {
		return diag.InFile(root, "has files already, which would become rows of %s", d.Table.FullName()).
			Hint("delete them, or choose another LOCATION")
	}
	c.definitions = append(c.definitions, meta.Change{Kind: meta.CreateTable, Table: d.Table})
	c.transaction.MakeFolder(root)
	return nil
}

// spell describes the partition with these values, in its usual folder, under the session's name for the default one.
func (d *destination) spell(values []types.Value) *meta.Partition {
	return d.Table.SpellPartition(values, conf.DefaultPartitionName.Get(d.changes.settings))
}

func (d *destination) Folder(ctx context.Context, values []types.Value) (access.Folder, error) {
	resource.Lock(ctx, &d.changes.mutex)
	defer d.changes.mutex.Unlock()
	found, err := d.outputFor(ctx, values)
	if err != nil {
		return nil, err
	}
	return found, nil
}

// outputFor returns the folder for rows with these values of all keys.
func (d *destination) outputFor(ctx context.Context, values []types.Value) (*output, error) {
	fresh := d.spell(values)
	name := meta.PartitionName(d.Table.PartitionKeys, fresh.Values)
	if known := d.outputs[name]; known != nil {
		return known, nil
	}
	most := conf.MaxDynamicPartitions.Get(d.changes.settings)
	if d.IsDynamic() && len(d.outputs) >= most {
		return nil, diag.Errorf("the statement writes more than %d partitions of %s", most, d.Table.FullName()).
			Hint("check that the partition keys come last in the SELECT, or raise %s", conf.MaxDynamicPartitions.Key)
	}
	partitions := d.existing[name]
	if len(values) == 0 {
		partitions = []*meta.Partition{nil}
	} else if partitions == nil {
		partitions = []*meta.Partition{fresh}
		d.put = append(d.put, fresh)
	}
	// An overwrite clears every spelling of the value. The rows go to the last.
	for _, partition := range partitions {
		found, err := d.newOutput(ctx, partition)
		if err != nil {
			return nil, err
		}
		d.outputs[name] = found
	}
	return d.outputs[name], nil
}

// newOutput writes a partition in its own format if rows are added to it. An overwrite gives it the table's format
// and buckets, as in Hive.
func (d *destination) newOutput(ctx context.Context, partition *meta.Partition) (*output, error) {
	f, err := d.changes.folderOf(ctx, d.Table, partition)
	if err != nil {
		return nil, err
	}
	if err := d.checkMutable(ctx, partition); err != nil {
		return nil, err
	}
	if err := d.markOverwrite(f); err != nil {
		return nil, err
	}
	found := &output{folder: f, partition: partition, encoding: d.encoding}
	switch {
	case partition == nil || partition.Storage == nil && !partition.HasOtherBuckets:
	case d.Overwrite:
		converted := *partition
		converted.Storage = nil
		converted.HasOtherBuckets = false
		found.partition = &converted
		d.put = append(d.put, &converted)
	case partition.HasOtherBuckets:
		err = diag.Errorf("the partition %s has other buckets than %s has now", partition.Name, d.Table.FullName()).Hint("use INSERT OVERWRITE")
	case d.encoding != nil:
		found.encoding, err = d.changes.encodingOf(d.Table.As(partition))
	}
	return found, err
}

// markOverwrite marks a folder to be replaced, if d overwrites. Where the keys are static, binding has refused a second
// INSERT OVERWRITE already; with dynamic ones, only the rows can tell.
func (d *destination) markOverwrite(f *folder) error {
	if !d.Overwrite {
		return nil
	}
	if other := f.overwriter; other != nil && other != d && (d.IsDynamic() || other.IsDynamic()) {
		return diag.Errorf("this statement overwrites %s twice", f.place.Path).Hint("combine the two with UNION ALL")
	}
	f.overwriter = d
	f.staged.Overwrite = true
	return nil
}

// checkMutable refuses to add rows to an immutable table or partition that has some.
func (d *destination) checkMutable(ctx context.Context, partition *meta.Partition) error {
	if d.Overwrite || d.encoding == nil || !strings.EqualFold(d.Table.Properties["immutable"], "true") {
		return nil
	}
	place, err := d.changes.placeOf(d.Table, partition)
	if err != nil {
		return err
	}
	files, err := d.changes.snapshot.lister.List(ctx, place.Path)
	if len(files) > 0 {
		return diag.Errorf("%s is immutable, and has rows in %s already", d.Table.FullName(), place.Path).Hint("use INSERT OVERWRITE")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// finish stages the partitions that are new.
func (d *destination) finish() {
	if len(d.put) > 0 {
		d.changes.definitions = append(d.changes.definitions, meta.Change{Kind: meta.PutPartitions, Table: d.Table, Partitions: d.put})
	}
}
