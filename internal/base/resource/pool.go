package resource

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// timeSlice is how long workers keep their cores while those of other statements wait.
	timeSlice = 3 * time.Millisecond
	// statementMemory is about what a statement needs however much it spills. It decides how many are admitted at once.
	statementMemory = 32 << 20
	// minAdmitted keeps one long statement from holding up all others under a small limit.
	minAdmitted = 2
	// stallTime is how long a statement may go without work before another is admitted in its place.
	stallTime = 50 * time.Millisecond
)

// pool is the cores and memory that statements share. Its limits are the largest among those of the admitted statements.
type pool struct {
	memoryUsed  atomic.Int64
	memoryLimit atomic.Int64
	sharers     atomic.Int64 // how many statements divide the memory

	mutex        sync.Mutex
	admitted     []*Share
	applicants   []*applicant // statements that wait to be admitted, first come first
	threads      int
	busy         int // cores in use
	queue        []*coreRequest
	lastHandover time.Time
}

var processPool pool

// queuedWorkers spares Yield any look-up while nobody waits for a core.
var queuedWorkers atomic.Int64

type applicant struct {
	share    *Share
	admitted chan struct{}
}

type coreRequest struct {
	share   *Share
	granted chan struct{}
}

func (p *pool) newShare(limits Limits) *Share {
	return &Share{pool: p, threads: limits.Threads, budget: &Budget{pool: p, limit: limits.Memory}}
}

// admit waits until few enough statements are at work for their memory to fit.
func (p *pool) admit(ctx context.Context, s *Share) error {
	a := &applicant{share: s, admitted: make(chan struct{})}
	p.mutex.Lock()
	p.applicants = append(p.applicants, a)
	p.admitApplicants()
	p.mutex.Unlock()
	for {
		select {
		case <-a.admitted:
			return nil
		case <-ctx.Done():
			p.withdraw(a)
			return ctx.Err()
		case <-time.After(stallTime): // nobody announces that they have stalled
			p.mutex.Lock()
			p.admitApplicants()
			p.mutex.Unlock()
		}
	}
}

func (p *pool) withdraw(a *applicant) {
	p.mutex.Lock()
	p.applicants = slices.DeleteFunc(p.applicants, func(other *applicant) bool { return other == a })
	p.mutex.Unlock()
	p.leave(a.share) // it may have been admitted meanwhile
}

// admitApplicants admits as many as there is room for. The caller holds the mutex.
func (p *pool) admitApplicants() {
	now := time.Now()
	active := 0
	for _, s := range p.admitted {
		if s.running+s.queued > 0 || now.Sub(s.lastBusy) < stallTime {
			active++
		}
	}
	for len(p.applicants) > 0 {
		next := p.applicants[0]
		memory := max(p.memoryLimit.Load(), next.share.budget.limit)
		if active >= minAdmitted && int64(active) >= memory/statementMemory {
			break
		}
		p.applicants = p.applicants[1:]
		p.admitted = append(p.admitted, next.share)
		next.share.lastBusy = now
		active++
		p.updateLimits()
		close(next.admitted)
	}
	p.sharers.Store(int64(active))
}

func (p *pool) leave(s *Share) {
	s.budget.releaseAll()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.admitted = slices.DeleteFunc(p.admitted, func(other *Share) bool { return other == s })
	p.updateLimits()
	p.admitApplicants()
}

func (p *pool) updateLimits() {
	var memory int64
	p.threads = 0
	for _, s := range p.admitted {
		p.threads = max(p.threads, s.threads)
		memory = max(memory, s.budget.limit)
	}
	p.memoryLimit.Store(memory)
}

func (p *pool) hasCoreFor(s *Share) bool {
	return s.running < s.threads && p.busy < max(p.threads, s.threads)
}

// tryCore queues for a core until stop is closed, and reports whether it got one.
func (p *pool) tryCore(stop <-chan struct{}, s *Share) bool {
	p.mutex.Lock()
	if p.hasCoreFor(s) {
		p.occupy(s)
		p.mutex.Unlock()
		return true
	}
	request := &coreRequest{share: s, granted: make(chan struct{})}
	p.queue = append(p.queue, request)
	s.queued++
	queuedWorkers.Add(1)
	p.mutex.Unlock()

	select {
	case <-request.granted:
		return true
	case <-stop:
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	place := slices.Index(p.queue, request)
	if place >= 0 {
		p.dequeue(place)
	}
	return place < 0
}

// takeCore always returns with a core. A cancelled statement jumps the queue, since all it has left to do is to stop.
func (p *pool) takeCore(ctx context.Context, s *Share) {
	if !p.tryCore(ctx.Done(), s) {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.occupy(s)
	}
}

func (p *pool) occupy(s *Share) {
	p.busy++
	s.running++
}

func (p *pool) dequeue(place int) {
	p.queue[place].share.queued--
	p.queue = slices.Delete(p.queue, place, place+1)
	queuedWorkers.Add(-1)
}

// releaseCore hands a core to the workers that have waited longest and may have one.
func (p *pool) releaseCore(s *Share) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.busy--
	s.running--
	s.lastBusy = time.Now()
	for {
		place := slices.IndexFunc(p.queue, func(r *coreRequest) bool { return p.hasCoreFor(r.share) })
		if place < 0 {
			return
		}
		request := p.queue[place]
		p.dequeue(place)
		p.occupy(request.share)
		p.lastHandover = s.lastBusy
		close(request.granted)
	}
}

// sliceIsOver reports whether a worker of s should give way to another statement's.
func (p *pool) sliceIsOver(s *Share) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.lastHandover)*time.Duration(p.busy) < timeSlice {
		return false
	}
	return slices.ContainsFunc(p.queue, func(r *coreRequest) bool { return r.share != s && r.share.running < r.share.threads })
}
