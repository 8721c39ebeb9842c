package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
)

// listForReading lists the files that hold a table's rows, which in an ACID folder are not all that are there.
func (s *snapshot) listForReading(ctx context.Context, table *meta.Table, path string) ([]meta.File, error) {
	if !table.HiveACID {
		return s.lister.WithACID(meta.AllWrites()).List(ctx, path)
	}
	ids, err := s.writeIDs.get(table.FullName(), func() (meta.WriteIDs, error) {
		holder, err := s.catalog.holding(table)
		if err != nil {
			return meta.WriteIDs{}, err
		}
		return holder.(meta.TransactionalCatalog).ValidWriteIDs(ctx, table) // no other catalog has such tables
	})
	if err != nil {
		return nil, err
	}
	return s.lister.WithACID(ids).ListACID(ctx, path)
}

// checkACIDFiles refuses the deletions that a table's format cannot apply, and warns of writes that nothing vouches for.
func (s *snapshot) checkACIDFiles(table *meta.Table, files []meta.File) error {
	deletes := func(file meta.File) bool { return file.ACID.Kind == meta.DeleteDeltaFile }
	var checked *meta.ACIDFolder
	for _, file := range files {
		if file.ACID == nil || file.ACID.Folder == checked {
			continue
		}
		checked = file.ACID.Folder
		if !table.As(file.Partition).Traits().ACIDEvents && slices.ContainsFunc(checked.Files, deletes) {
			return diag.InFile(checked.Path, "holds a transactional (ACID) table with deleted rows, which must be read as ORC")
		}
	}
	if checked != nil && !table.HiveACID {
		s.warnOnce(fmt.Sprintf("%s has the folders of a transactional (ACID) table; only its metastore knows of writes that "+
			"were aborted or are still open, so all count as committed", table.FullName()))
	}
	return nil
}
