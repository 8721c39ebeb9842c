package statistics

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/wire"
)

// maxRowCounts is how many counts of past runs a table keeps. The oldest make way.
const maxRowCounts = 4096

// RowCounts implements access.Statistics.
func (s *Service) RowCounts(ctx context.Context, table *meta.Table) []meta.RowCount {
	store, err := s.store(ctx, table)
	if err != nil {
		return nil
	}
	return store.readRowCounts()
}

// KeepRowCounts implements access.Statistics.
func (s *Service) KeepRowCounts(ctx context.Context, table *meta.Table, counts []meta.RowCount) {
	place, err := s.env.Snapshot.StatsPlace(ctx, table, true)
	if err == nil && place.Dir != "" {
		err = Open(table, place).addRowCounts(counts)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		s.env.Warn(diag.Warning{Text: fmt.Sprintf("the actual row counts of %s were not kept: %v", table.FullName(), err)})
	}
}

func (s *Store) readRowCounts() []meta.RowCount {
	if s.dir == "" {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(s.dir, runtimeFile)) // no data is no record
	r := unseal(data)
	counts := make([]meta.RowCount, r.Len())
	for i := range counts {
		counts[i] = meta.RowCount{Signature: r.Word(), Rows: r.Int(), Scanned: r.Int()}
	}
	return counts
}

func (s *Store) addRowCounts(counts []meta.RowCount) error {
	replaced := map[uint64]bool{}
	for _, count := range counts {
		replaced[count.Signature] = true
	}
	all := slices.DeleteFunc(s.readRowCounts(), func(old meta.RowCount) bool { return replaced[old.Signature] })
	all = append(all, counts...)
	all = all[max(len(all)-maxRowCounts, 0):]
	var w wire.Writer
	w.Len(len(all))
	for _, count := range all {
		w.Word(count.Signature)
		w.Int(count.Rows)
		w.Int(count.Scanned)
	}
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return err
	}
	return s.replace(runtimeFile, seal(nil, w))
}
