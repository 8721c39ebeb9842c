package write

import (
	"slices"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
)

const (
	// maxMemory is what the workers of one write hold between them, if the statement's limit allows as much.
	maxMemory = 512 << 20
	// maxWorkerMemory is what each may hold when there are many.
	maxWorkerMemory = 32 << 20
	// minWorkerMemory is what a worker may hold even when the rest of the statement has used up the limit.
	minWorkerMemory = 4 << 20
	// fileMemory is about what an open file needs to make pages of a useful size.
	fileMemory = 1 << 20
)

// openFiles is one worker's files, which it keeps within its share of the memory.
type openFiles struct {
	*job
	encoder access.Encoder
	open    []*route // the routes that have one
	memory  *resource.Reservation
	limit   int
	held    int
}

func (j *job) newOpenFiles() *openFiles {
	threads := int64(j.rt.Threads)
	allowed := min(j.rt.Budget.Allowance()/2/threads, max(maxMemory/threads, maxWorkerMemory))
	limit := int(max(allowed, minWorkerMemory))
	return &openFiles{job: j, encoder: j.destination.NewEncoder(), memory: j.rt.Budget.Reserve(), limit: limit}
}

// write is as for access.FileWriter. It opens the route's file if there is none.
func (f *openFiles) write(r *route, batch *vec.Batch) error {
	if r.file == nil {
		if err := f.openFile(r); err != nil {
			return err
		}
	}
	if err := r.file.Write(batch, nil); err != nil {
		return err
	}
	f.measure(r)
	return f.keepWithinLimit()
}

func (f *openFiles) openFile(r *route) error {
	file, err := f.encoder.NewFile(f.rt.Context, r.folder)
	if err != nil {
		return err
	}
	r.file = file
	f.open = append(f.open, r)
	return nil
}

func (f *openFiles) measure(r *route) {
	size := r.file.Size()
	f.held += size - r.size
	r.size = size
}

// keepWithinLimit has the largest files write out what they hold, if all hold too much, until half is free.
func (f *openFiles) keepWithinLimit() error {
	isAllowed := f.memory.Resize(f.held)
	if f.held <= minWorkerMemory || isAllowed && f.held <= f.limit {
		return nil
	}
	goal := f.held / 2
	largestFirst := slices.SortedFunc(slices.Values(f.open), func(a, b *route) int { return b.size - a.size })
	for _, r := range largestFirst {
		if f.held <= goal {
			break
		}
		if err := f.flush(r); err != nil {
			return err
		}
	}
	f.memory.Resize(f.held)
	return nil
}

// flush closes a file that still holds its share of half the memory afterwards, as the footer of a wide table can.
func (f *openFiles) flush(r *route) error {
	if err := r.file.Flush(); err != nil {
		return err
	}
	f.measure(r)
	if r.size > f.limit/2/len(f.open) && !r.staysOpen {
		return f.closeFile(r)
	}
	return nil
}

func (f *openFiles) closeFile(r *route) error {
	_, err := r.file.Close()
	f.open = slices.DeleteFunc(f.open, func(other *route) bool { return other == r })
	f.held -= r.size
	r.file = nil
	r.size = 0
	return err
}

func (f *openFiles) closeAll() error {
	for len(f.open) > 0 {
		if err := f.closeFile(f.open[0]); err != nil {
			return err
		}
	}
	f.memory.Release()
	return nil
}
