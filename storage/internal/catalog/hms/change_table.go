package hms

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// currentTable fetches the table that a change is about. When resuming, it returns nil and no error if that is gone.
func (t *transaction) currentTable(ctx context.Context, table *meta.Table) (*api.Table, error) {
	raw, err := t.table(ctx, table.Database, table.Name)
	if errors.Is(err, meta.ErrNotFound) {
		return nil, t.unlessResuming(err)
	}
	if err == nil && t.resuming && !t.createsTable && isSuccessor(raw, table) {
		t.foundMade = true
		return nil, nil
	}
	return raw, err
}

// isSuccessor reports whether raw is another table of the same name, which was created after table was last changed.
func isSuccessor(raw *api.Table, table *meta.Table) bool {
	seen := table.Properties[changeTimeKey]
	changed, err := strconv.ParseInt(seen, 10, 64)
	return err == nil && int64(raw.CreateTime) > changed && raw.Parameters[changeTimeKey] != seen
}

func (t *transaction) createTable(ctx context.Context, table *meta.Table) error {
	if _, err := t.database(ctx, table.Database); err != nil {
		return err
	}
	t.createsTable = true
	raw := encodeNewTable(table)
	found, err := t.table(ctx, table.Database, table.Name)
	if err == nil {
		taken := fmt.Errorf("table %s %w", table.FullName(), meta.ErrExists)
		if isCreatedFrom(found, raw) {
			return t.unlessResuming(taken)
		}
		return t.refuse(taken)
	}
	if !errors.Is(err, meta.ErrNotFound) {
		return err
	}
	return t.run(step{
		call: func() error { return about("table", table.FullName(), t.CreateTable(ctx, raw)) },
		isMade: func() (bool, error) {
			found, err := t.table(ctx, table.Database, table.Name)
			if err != nil {
				return exists(found, err)
			}
			return isCreatedFrom(found, raw), nil
		},
		undo: func() error { return t.dropTable(ctx, raw) },
	})
}

// isCreatedFrom tells our new table from one that someone else has given the same name.
// The metastore may have added a host to the location.
func isCreatedFrom(found, sent *api.Table) bool {
	return found.ViewOriginalText == sent.ViewOriginalText &&
		strings.HasSuffix(found.Sd.Location, pathOf(sent.Sd.Location)) &&
		slices.EqualFunc(found.Sd.Cols, sent.Sd.Cols, sameNameAndType) &&
		slices.EqualFunc(found.PartitionKeys, sent.PartitionKeys, sameNameAndType)
}

func (t *transaction) dropTable(ctx context.Context, raw *api.Table) error {
	return t.run(step{
		call:   func() error { return t.DropTable(ctx, raw.DbName, raw.TableName, keepData) },
		isMade: func() (bool, error) { return isGone(t.table(ctx, raw.DbName, raw.TableName)) },
	})
}

func (t *transaction) alterTable(ctx context.Context, raw *api.Table, old, altered *meta.Table) error {
	after := copyTable(raw)
	if err := encodeAlteration(after, old, altered); err != nil {
		return err
	}
	if old.FullName() != altered.FullName() {
		return t.renameTable(ctx, raw, after, old, altered)
	}
	if len(old.PartitionKeys) > 0 && changesRows(old, altered) {
		if err := t.invalidateAllPartitions(ctx, old); err != nil {
			return err
		}
	}
	return t.replaceTable(ctx, raw, after)
}

func (t *transaction) renameTable(ctx context.Context, before, after *api.Table, old, renamed *meta.Table) error {
	taken, err := exists(t.table(ctx, after.DbName, after.TableName))
	if err != nil {
		return err
	}
	if taken {
		return t.refuse(fmt.Errorf("table %s %w", renamed.FullName(), meta.ErrExists))
	}
	if renamed.Kind == meta.View {
		return t.replaceTable(ctx, before, after)
	}
	if len(old.PartitionKeys) > 0 && !isTranslated(old.Properties) { // only Hive 4 translates, and it needs no help
		t.detached, err = t.detachColumnStatistics(ctx, old, renamed)
		if err != nil {
			return err
		}
	}
	t.noteIfDisowned(before, renamed)
	if renameMovesFolder(before, after) {
		before, err = t.disown(ctx, before)
		if err != nil {
			return err
		}
	}
	encodeOwnership(after, renamed)
	return t.replaceTable(ctx, before, after)
}

// renameMovesFolder reports whether the metastore might move a table's folder itself, if it were given this rename.
// The warehouse has put the folder where it belongs already, and may see other files than the metastore does.
func renameMovesFolder(before, after *api.Table) bool {
	if isTrue(before.Parameters[translatedKey]) {
		return true
	}
	return !isExternal(before) && after.Sd.Location == before.Sd.Location &&
		strings.EqualFold(path.Base(before.Sd.Location), before.TableName)
}

// disown makes a table a plain external one, whose folders no metastore moves. encodeOwnership changes it back.
// If we are interrupted in between, no engine will delete its files.
func (t *transaction) disown(ctx context.Context, raw *api.Table) (*api.Table, error) {
	external := copyTable(raw)
	setExternal(external, true)
	delete(external.Parameters, translatedKey)
	return external, t.replaceTable(ctx, raw, external)
}

// noteIfDisowned finds out whether an earlier attempt has left a table disowned.
func (t *transaction) noteIfDisowned(raw *api.Table, table *meta.Table) {
	owned := copyTable(raw)
	encodeOwnership(owned, table)
	t.foundMade = t.foundMade || !sameTable(raw, owned)
}

func (t *transaction) replaceTable(ctx context.Context, before, after *api.Table) error {
	if sameTable(before, after) {
		t.foundMade = true
		return nil
	}
	return t.run(step{
		call: func() error { return t.callAlterTable(ctx, before, after) },
		isMade: func() (bool, error) {
			now, err := t.table(ctx, after.DbName, after.TableName)
			if err != nil || !sameName(before, after) {
				return exists(now, err)
			}
			return compared(sameTable(now, after), sameTable(now, before))
		},
		undo: func() error { return t.replaceTable(ctx, after, before) },
	})
}

func sameName(a, b *api.Table) bool { return a.DbName == b.DbName && a.TableName == b.TableName }

func sameTable(a, b *api.Table) bool {
	return sameName(a, b) && a.TableType == b.TableType && a.ViewExpandedText == b.ViewExpandedText &&
		a.Sd.Equals(b.Sd) && sameColumns(a.PartitionKeys, b.PartitionKeys) && sameParameters(a.Parameters, b.Parameters)
}

// callAlterTable cascades a change of columns to the partitions, since minihive reads them all with the table's.
func (m *client) callAlterTable(ctx context.Context, before, after *api.Table) error {
	if isListBucketed(before.Sd) {
		return errListBucketed
	}
	environment := leaveStatistics()
	// Hive 2 ignores the whole call if it is told to cascade and the columns are the same.
	if !slices.EqualFunc(before.Sd.Cols, after.Sd.Cols, sameNameAndType) {
		environment.Properties["CASCADE"] = "true"
	}
	sent := *after
	sent.Parameters = without(after.Parameters, changeTimeKey) // so that the metastore sets it anew
	return m.AlterTableWithEnvironmentContext(ctx, before.DbName, before.TableName, &sent, environment)
}

func sameNameAndType(a, b *api.FieldSchema) bool {
	return strings.EqualFold(a.Name, b.Name) && strings.EqualFold(a.Type, b.Type)
}

// leaveStatistics stops the metastore from listing the files and overwriting the figures that it is given.
func leaveStatistics() *api.EnvironmentContext {
	return &api.EnvironmentContext{Properties: map[string]string{"DO_NOT_UPDATE_STATS": "true"}}
}
