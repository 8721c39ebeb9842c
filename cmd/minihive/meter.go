package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	meterDelay    = 500 * time.Millisecond // a quicker statement shows no meter
	meterInterval = 100 * time.Millisecond
	meterWidth    = 20 // characters of the bar
)

// meter shows how long a statement has run, and how far the scan that it is busy with has come.
type meter struct {
	progress engine.Progress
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
			out.showStatus(fmt.Sprintf("%.1f s%s", time.Since(start).Seconds(), m.describe()))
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
	m.progress.Watch(p)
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

func (m *meter) describe() string {
	table, share, isScanning := m.progress.Scan()
	if !isScanning {
		return "  working"
	}
	filled := int(meterWidth * share)
	bar := strings.Repeat("█", filled) + strings.Repeat("░", meterWidth-filled)
	return fmt.Sprintf("  %s %3d%% of %.30s", bar, int(100*share), table)
}
