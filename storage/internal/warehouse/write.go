package warehouse

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/statistics"
	"github.com/minihive/minihive/storage/internal/lake"
)

// write implements meta.Write: it finds the folder for each partition that rows arrive for.
type write struct {
	txn *txn
	meta.WriteSpec
	encoding
	// only is the folder of a target without dynamic keys. If ignored is set, the rows go nowhere.
	only    *folder
	ignored bool
	// gatherer is nil unless statistics are kept. If loads is set, files arrive whole and pass no writer.
	gatherer *statistics.Gatherer
	loads    bool

	// The txn's mutex guards the rest.
	existing map[string][]*meta.Partition // by the name that we would give them; folders may spell a value in several ways
	folders  map[string]*folder           // by the same name
	added    []*meta.Partition
	writers  []*writer
}

func (t *txn) Write(ctx context.Context, spec meta.WriteSpec) (meta.Write, error) {
	encoding, err := t.encodingOf(spec.Table)
	if err != nil {
		return nil, err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	w, err := t.beginWrite(ctx, spec)
	if err != nil {
		return nil, err
	}
	w.encoding = encoding
	return w, nil
}

func (t *txn) beginWrite(ctx context.Context, spec meta.WriteSpec) (*write, error) {
	w := &write{txn: t, WriteSpec: spec, ignored: t.warehouse.inMemory, folders: map[string]*folder{}}
	w.gatherer = statistics.NewGatherer(spec.Target, t.settings)
	if err := t.checkTarget(spec.Target); err != nil {
		return nil, err
	}
	err := t.touch(ctx, spec.Table)
	if err == nil && spec.Create {
		err = t.create(ctx, spec.Table)
	} else if err == nil {
		err = w.findExisting(ctx)
	}
	if err != nil {
		return nil, err
	}
	t.staged.writes = append(t.staged.writes, w)
	if len(spec.Static) < len(spec.Table.PartitionKeys) || w.ignored {
		return w, nil
	}
	if w.ignored = spec.IfNotExists && len(w.existing) > 0; w.ignored {
		return w, nil
	}
	// The folder is cleared even if no row arrives. Commit would guard it too, but only after all the work.
	if w.only, err = w.folderFor(spec.Static); err != nil || !spec.Overwrite || len(spec.Static) > 0 {
		return w, err
	}
	return w, t.guard(ctx, []deletion{w.only.deletion})
}

func (t *txn) checkTarget(target meta.Target) error {
	table := target.Table
	dynamic := len(target.Static) < len(table.PartitionKeys) && !target.Create
	switch {
	case table.Kind == meta.Path && !target.Directory:
		return diag.Errorf("%s can only be read", table.FullName()).Hint("use INSERT OVERWRITE DIRECTORY, or an external table")
	case dynamic && !conf.DynamicPartitions.Get(t.settings):
		return diag.Errorf("dynamic partitions are switched off").Hint("give every key a value, or SET %s=true", conf.DynamicPartitions.Key)
	case dynamic && len(target.Static) == 0 && conf.DynamicPartitionMode.Get(t.settings) == "strict":
		return diag.Errorf("in strict mode the first partition key needs a value").Hint("SET %s=nonstrict", conf.DynamicPartitionMode.Key)
	case table.ReadOnly != "":
		return diag.Errorf("%s %s, so minihive only reads it", table.FullName(), table.ReadOnly).Hint("write it with the engine that made it")
	case table.Buckets.Count > 0 && table.Kind != meta.Temporary && conf.MetastoreURIs.Get(t.settings) != "":
		return diag.Errorf("%s is bucketed, and Hive would misread the files that minihive writes, which are not", table.FullName()).
			Hint("write it with Hive, or make it NOT CLUSTERED")
	case table.Buckets.Count > 0 && !table.OwnsFiles():
		t.warn("minihive does not sort rows into buckets, so Hive will not take the files in " + table.Location + " for bucketed")
	}
	return checkReadable(table)
}

// create stages the table of a CREATE TABLE AS.
func (t *txn) create(ctx context.Context, table *meta.Table) error {
	other, err := t.catalog.Table(ctx, table.Database, table.Name)
	if err == nil && (other.Kind == meta.Temporary || table.Kind != meta.Temporary) {
		return fmt.Errorf("table %s %w", table.FullName(), meta.ErrExists)
	}
	t.staged.changes = append(t.staged.changes, meta.Change{Kind: meta.CreateTable, Table: table})
	if t.warehouse.inMemory {
		return nil
	}
	path, err := t.locations.Resolve(table.Location)
	if err != nil {
		return err
	}
	if files, _ := lake.List(path); len(files) > 0 { // there is no error but a missing folder that writing will not meet too
		return diag.InFile(path, "has files already, which would become rows of %s", table.FullName()).
			Hint("delete them, or choose another LOCATION")
	}
	t.staged.made = append(t.staged.made, path)
	return nil
}

func (w *write) findExisting(ctx context.Context) error {
	keys := w.Table.PartitionKeys
	partitions, _, err := w.txn.catalog.Partitions(ctx, w.Table, meta.Pin(keys, w.Static))
	w.existing = make(map[string][]*meta.Partition, len(partitions))
	for _, partition := range partitions {
		name := meta.PartitionName(keys, partition.Values)
		w.existing[name] = append(w.existing[name], partition)
	}
	return err
}

// folderFor returns the folder for rows with these values of all keys. The caller holds the txn's mutex.
func (w *write) folderFor(values []types.Value) (f *folder, err error) {
	fresh := w.Table.NewPartition(values)
	if known := w.folders[fresh.Name]; known != nil {
		return known, nil
	}
	if most := conf.MaxDynamicPartitions.Get(w.txn.settings); len(w.folders) >= most && len(values) > len(w.Static) {
		return nil, diag.Errorf("the statement writes more than %d partitions of %s", most, w.Table.FullName()).
			Hint("check that the partition keys come last in the SELECT, or raise %s", conf.MaxDynamicPartitions.Key)
	}
	partitions := w.existing[fresh.Name]
	if len(values) == 0 {
		partitions = []*meta.Partition{nil}
	} else if partitions == nil {
		partitions, w.added = []*meta.Partition{fresh}, append(w.added, fresh)
	}
	for _, partition := range partitions {
		if f, err = w.txn.folderAt(w.Table, partition); err != nil {
			return nil, err
		}
		f.overwrite = f.overwrite || w.Overwrite
	}
	w.folders[fresh.Name] = f
	return f, nil
}
