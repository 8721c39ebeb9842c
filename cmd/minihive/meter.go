package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	meterDelay    = 500 * time.Millisecond // a quicker statement shows no meter
	meterInterval = 100 * time.Millisecond
	meterWidth    = 20 // characters of the bar
)

// meter shows how long a statement has run, and how far the scan that it is busy with has come.
type meter struct {
	scan atomic.Pointer[watchedScan]
	// stop erases the meter for good. It may be called again.
	stop func()
}

func (a *app) startMeter(start time.Time) *meter {
	stopping := make(chan struct{})
	var drawing sync.WaitGroup
	m := &meter{stop: sync.OnceFunc(func() {
		close(stopping)
		drawing.Wait()
	})}
	if a.stderrIsTerminal {
		drawing.Go(func() { m.draw(a.stderr, start, stopping) })
	}
	return m
}

func (m *meter) draw(out *messages, start time.Time, stopping <-chan struct{}) {
	defer out.showStatus("")
	timer := time.NewTimer(meterDelay)
	for {
		select {
		case <-stopping:
			return
		case <-timer.C:
			out.showStatus(fmt.Sprintf("%.1f s%s", time.Since(start).Seconds(), m.scan.Load().describe()))
			timer.Reset(meterInterval)
		}
	}
}

func (m *meter) execute(ctx context.Context, s *engine.Session, statement engine.Statement) (*engine.Result, error) {
	tree, err := statement.TreeContext(ctx)
	if err != nil {
		return nil, err
	}
	p, err := s.Prepare(ctx, tree)
	if err != nil {
		return nil, err
	}
	p.Env.Snapshot = meteredSnapshot{p.Env.Snapshot, m}
	result, err := p.Run(ctx)
	if err != nil {
		return nil, err
	}
	result.Rows = meteredRows{result.Rows, m}
	return result, nil
}

// meteredRows stops the meter before any row is printed.
type meteredRows struct {
	meta.Rows
	meter *meter
}

func (r meteredRows) Next() (*vec.Batch, error) {
	defer r.meter.stop()
	return r.Rows.Next()
}

// meteredSnapshot tells the meter of each scan.
type meteredSnapshot struct {
	access.Snapshot
	meter *meter
}

func (t meteredSnapshot) Scan(ctx context.Context, spec meta.ScanSpec) (access.Scan, error) {
	scan, err := t.Snapshot.Scan(ctx, spec)
	if err != nil {
		return nil, err
	}
	watched := &watchedScan{Scan: scan, table: spec.Table.Name, total: int64(scan.Morsels())}
	t.meter.scan.Store(watched)
	return watched, nil
}

type watchedScan struct {
	access.Scan
	table string
	total int64
	done  atomic.Int64
}

func (s *watchedScan) describe() string {
	if s == nil || s.done.Load() >= s.total {
		return "  working"
	}
	done := s.done.Load()
	filled := int(meterWidth * done / s.total)
	bar := strings.Repeat("█", filled) + strings.Repeat("░", meterWidth-filled)
	return fmt.Sprintf("  %s %3d%% of %.30s", bar, 100*done/s.total, s.table)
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
