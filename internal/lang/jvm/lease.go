// Package jvm runs Hive's Java functions in a side JVM. Our Java side, in java/, is compiled on first use.
//
// A statement has a JVM to itself, so one that dies fails nothing else. Afterwards the JVM waits a while for the next statement.
package jvm

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/resource"
)

// Lease is a statement's hold on a JVM, which starts when it is first needed. It is safe for concurrent use.
type Lease struct {
	settings   conf.Settings
	lastHandle atomic.Int32

	mutex    sync.Mutex
	process  *process
	released bool
}

// NewLease starts nothing.
func NewLease(settings conf.Settings) *Lease { return &Lease{settings: settings} }

func (l *Lease) ask(ctx context.Context, r *request) (*reply, error) {
	p, err := l.acquire(ctx)
	if err != nil {
		return nil, err
	}
	return p.ask(ctx, r)
}

func (l *Lease) acquire(ctx context.Context) (*process, error) {
	resource.Lock(ctx, &l.mutex)
	defer l.mutex.Unlock()
	if l.released {
		return nil, errors.New("its statement has ended")
	}
	if l.process != nil {
		return l.process, nil
	}
	tools, err := findToolchain(l.settings)
	if err != nil {
		return nil, err
	}
	l.process = takeIdle(tools)
	if l.process == nil {
		l.process, err = start(ctx, tools)
	}
	return l.process, err
}

// Release keeps the JVM for later statements, unless a function is still running in it. It may be called twice.
func (l *Lease) Release() {
	l.mutex.Lock()
	p := l.process
	l.process, l.released = nil, true
	l.mutex.Unlock()
	if p == nil {
		return
	}
	if !p.isIdle() || p.reset() != nil {
		p.kill()
		return
	}
	keepIdle(p)
}

// reset closes the functions of the last statement.
func (p *process) reset() error {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var r request
	r.begin(opReset)
	_, err := p.ask(ctx, &r)
	return err
}

const (
	maxIdle     = 2
	maxIdleTime = 5 * time.Minute
)

// idle holds the JVMs that no statement is using, the oldest first.
var idle struct {
	sync.Mutex
	jvms []idleJVM
}

type idleJVM struct {
	*process
	expiry *time.Timer
}

func keepIdle(p *process) {
	idle.Lock()
	defer idle.Unlock()
	idle.jvms = append(idle.jvms, idleJVM{p, time.AfterFunc(maxIdleTime, p.kill)})
	if len(idle.jvms) > maxIdle {
		idle.jvms[0].kill()
		idle.jvms = idle.jvms[1:]
	}
}

func takeIdle(tools toolchain) *process {
	idle.Lock()
	defer idle.Unlock()
	for i, candidate := range slices.Backward(idle.jvms) {
		if candidate.tools == tools && candidate.isIdle() && candidate.expiry.Stop() {
			idle.jvms = slices.Delete(idle.jvms, i, i+1)
			return candidate.process
		}
	}
	return nil
}
