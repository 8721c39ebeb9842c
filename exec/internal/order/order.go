// Package order sorts rows: in memory, as a top-N, or by merging runs from disk.
package order

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Spec describes a sort.
type Spec struct {
	Columns []types.Type
	Keys    []Key
	// Limit, if not 0, is how many rows are wanted. More may come out.
	Limit int
}

// Run sorts input.
func Run(rt *pipeline.Runtime, spec Spec, input pipeline.Stream, emit func(*vec.Batch) error) error {
	sorted, err := Collect(rt, spec, input)
	if err != nil {
		return err
	}
	defer sorted.Release()
	return sorted.Emit(emit)
}

// Sorted is rows whose order is known.
type Sorted struct {
	// Rows holds them as they came, and Order lists them in order. Rows is nil if they did not fit in memory.
	Rows  *vec.Batch
	Order []int32

	rt     *pipeline.Runtime
	spec   Spec
	runs   []run // on disk
	memory *resource.Reservation
}

// run is sorted rows.
type run []spill.Chunk

// Collect reads all of input and sorts it. The caller must release the result.
func Collect(rt *pipeline.Runtime, spec Spec, input pipeline.Stream) (*Sorted, error) {
	locals := pipeline.NewLocal(rt, func() *collector {
		return &collector{Spec: spec, rt: rt.Alone(), rows: rt.NewBuffer(), memory: rt.Budget.Reserve()}
	})
	defer locals.Close()
	err := input(pipeline.Cut(rt, func(worker int, batch *vec.Batch) error { return locals.Get(worker).add(batch) }))
	if err != nil {
		return nil, err
	}
	collectors := locals.All()
	if slices.ContainsFunc(collectors, func(c *collector) bool { return len(c.runs) > 0 }) {
		return finishOnDisk(rt, spec, collectors)
	}
	var chunks []spill.Chunk
	for _, c := range collectors {
		chunks = append(chunks, c.rows.Chunks()...)
		c.rows.Clear()
	}
	sorted, err := sortChunks(rt, spec, chunks)
	if err != nil {
		return nil, err
	}
	locals.Close()
	sorted.memory.Resize(sorted.Rows.Size() + 4*len(sorted.Order))
	return sorted, nil
}

func finishOnDisk(rt *pipeline.Runtime, spec Spec, collectors []*collector) (*Sorted, error) {
	if err := rt.Parallel(len(collectors), func(_, i int) error { return collectors[i].spill() }); err != nil {
		return nil, err
	}
	sorted := &Sorted{rt: rt, spec: spec, memory: rt.Budget.Reserve()}
	for _, c := range collectors {
		sorted.runs = append(sorted.runs, c.runs...)
	}
	return sorted, nil
}

// sortChunks sorts in memory. It reserves none.
func sortChunks(rt *pipeline.Runtime, spec Spec, chunks []spill.Chunk) (*Sorted, error) {
	rows := vec.NewBatch(spec.Columns)
	if err := rt.Assemble(rows, chunks); err != nil {
		return nil, err
	}
	order, err := new(Sorter).Sort(rt, spec.Keys, rows)
	if err != nil {
		return nil, err
	}
	if spec.Limit > 0 {
		order = order[:min(len(order), spec.Limit)]
	}
	return &Sorted{Rows: rows, Order: order, rt: rt, spec: spec, memory: rt.Budget.Reserve()}, nil
}

// Emit lends the rows in order.
func (s *Sorted) Emit(emit func(*vec.Batch) error) error {
	if s.Rows == nil {
		return s.mergeRuns(emit)
	}
	out := vec.NewBatch(s.spec.Columns)
	return s.rt.Chunks(len(s.Order), func(from, to int) error {
		out.Gather(s.Rows, s.Order[from:to])
		return emit(out)
	})
}

// Release drops the rows, and gives back their share of the budget.
func (s *Sorted) Release() {
	s.Rows = nil
	s.Order = nil
	s.memory.Release()
}

// Store returns the rows in order, as chunks on disk.
func (s *Sorted) Store() ([]spill.Chunk, error) { return store(s.rt, s.Emit) }

func store(rt *pipeline.Runtime, rows func(emit func(*vec.Batch) error) error) (run, error) {
	buffer := rt.NewBuffer()
	err := rows(rt.InPieces(func(batch *vec.Batch) error {
		buffer.Append(batch)
		return buffer.Spill(rt.Context)
	}))
	return buffer.Chunks(), err
}
