package engine

import (
	"context"
	"sync/atomic"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// Progress tells other goroutines how far a statement has come. The zero value is ready to use.
type Progress struct{ scan atomic.Pointer[watchedScan] }

// Watch follows a statement that has not started.
func (p *Progress) Watch(statement *Prepared) {
	statement.Env.Snapshot = watchedSnapshot{statement.Env.Snapshot, p}
}

// Scan returns the table that is being read, if any, and the share of it that is done.
func (p *Progress) Scan() (table string, share float64, isScanning bool) {
	s := p.scan.Load()
	if s == nil {
		return "", 0, false
	}
	done := s.done.Load()
	if done >= s.total {
		return "", 0, false
	}
	return s.table, float64(done) / float64(s.total), true
}

type watchedSnapshot struct {
	access.Snapshot
	progress *Progress
}

func (w watchedSnapshot) Scan(ctx context.Context, spec meta.ScanSpec) (access.Scan, error) {
	scan, err := w.Snapshot.Scan(ctx, spec)
	if err != nil {
		return nil, err
	}
	watched := &watchedScan{Scan: scan, table: spec.Table.Name, total: int64(scan.Morsels())}
	w.progress.scan.Store(watched)
	return watched, nil
}

type watchedScan struct {
	access.Scan
	table string
	total int64
	done  atomic.Int64
}

func (s *watchedScan) NewReader() access.Reader { return watchedReader{s.Scan.NewReader(), s} }

type watchedReader struct {
	access.Reader
	scan *watchedScan
}

func (r watchedReader) Read(ctx context.Context, morsel int, emit func(*vec.Batch) error) error {
	defer r.scan.done.Add(1)
	return r.Reader.Read(ctx, morsel, emit)
}
