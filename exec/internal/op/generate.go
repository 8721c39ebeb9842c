package op

import (
	"cmp"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Generation is a table function, alone or in a lateral view. The output is the Keep columns of each input row,
// beside each row generated from it.
type Generation struct {
	Function *fn.Table
	Args     []int
	Keep     []int
	Outer    bool
}

// Generate runs a table function.
func Generate(rt *pipeline.Runtime, input pipeline.Stream, spec Generation) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		generators := pipeline.NewLocal(rt, func() *generator { return newGenerator(rt, spec) })
		err := input(func(worker int, batch *vec.Batch) error {
			g := generators.Get(worker)
			if spec.Function.Finishes {
				g.remember(worker, batch)
			}
			return g.run(batch, func(out *vec.Batch) error { return emit(worker, out) })
		})
		if err != nil || !spec.Function.Finishes {
			return err
		}
		started := generators.All()
		if len(started) == 0 && len(spec.Keep) == 0 { // it may make a row even of no input
			started = append(started, generators.Get(0))
		}
		for _, g := range started {
			if err := g.finish(emit); err != nil {
				return err
			}
		}
		return nil
	}
}

// remember keeps the last row of a batch, for finish.
func (g *generator) remember(worker int, batch *vec.Batch) {
	g.worker = worker
	g.lastRow = vec.NewBatch(batch.Types())
	g.lastRow.AppendRange(batch, batch.Len-1, batch.Len)
}

// finish emits what the function makes at the end of its input.
func (g *generator) finish(emit pipeline.Emit) (err error) {
	g.generated.Reset(0)
	args := vec.NewBatch(g.Function.Params).Cols
	g.sources, err = g.kernel(g.rt.Context, args, 0, g.generated.Cols, g.sources[:0])
	if err != nil {
		return err
	}
	g.Outer = false
	return g.emitRows(cmp.Or(g.lastRow, &vec.Batch{Len: 1}), func(out *vec.Batch) error { return emit(g.worker, out) })
}

// generator is one worker's state.
type generator struct {
	Generation
	rt     *pipeline.Runtime
	kernel fn.TableKernel
	pacer  *pipeline.Pacer
	args   []*vec.Vector
	input  pipeline.Slicer

	generated *vec.Batch
	sources   []int32 // the input row of each generated row
	// With Outer, output row i pairs the input row outerSources[i] with the generated row outerRows[i].
	outerSources []int32
	outerRows    []int32

	// These are kept only for a function that Finishes.
	worker  int
	lastRow *vec.Batch

	kept pipeline.Subset
	part *vec.Batch // of generated
	out  vec.Batch
}

func newGenerator(rt *pipeline.Runtime, spec Generation) *generator {
	generated := &vec.Batch{}
	for _, column := range spec.Function.Columns {
		generated.Cols = append(generated.Cols, vec.New(column.Type))
	}
	return &generator{
		Generation: spec, rt: rt, kernel: spec.Function.NewKernel(), pacer: pipeline.NewPacer(rt, rt.BatchRows),
		generated: generated, part: vec.NewBatch(generated.Types()),
	}
}

func (g *generator) run(batch *vec.Batch, emit func(*vec.Batch) error) error {
	args := pipeline.Pick(nil, batch, g.Args)
	return g.pacer.Run(batch.Len, args, func(from, to int) (int, error) {
		input := g.input.Of(batch, from, to)
		produced, err := g.generate(input)
		if err != nil {
			return 0, err
		}
		return produced, g.emitRows(input, emit)
	})
}

// generate runs the function, and returns the size of what it made.
func (g *generator) generate(input *vec.Batch) (int, error) {
	const sourceBytes = 4
	g.generated.Reset(0)
	g.args = pipeline.Pick(g.args, input, g.Args)
	sources, err := g.kernel(g.rt.Context, g.args, input.Len, g.generated.Cols, g.sources[:0])
	if err != nil {
		return 0, err
	}
	g.sources = sources
	produced := sourceBytes * len(sources)
	for _, column := range g.generated.Cols {
		produced += column.OwnBytes()
	}
	return produced, g.rt.CheckFits("what a table function makes of one row", produced/input.Len)
}

func (g *generator) emitRows(input *vec.Batch, emit func(*vec.Batch) error) error {
	sources := g.sources
	if g.Outer {
		g.padEmptyRows(input.Len)
		sources = g.outerSources
	}
	return g.rt.Chunks(len(sources), func(from, to int) error {
		if g.Outer {
			g.part.Gather(g.generated, g.outerRows[from:to])
		} else {
			g.part.Slice(g.generated, from, to)
		}
		kept := g.kept.Of(input, g.Keep, sources[from:to], false)
		g.out.Cols = append(g.out.Cols[:0], kept.Cols...)
		g.out.Cols = append(g.out.Cols, g.part.Cols...)
		g.out.Len = to - from
		return emit(&g.out)
	})
}

// padEmptyRows lists the output of an OUTER view, in which an input row that generated nothing gets a row of NULLs.
func (g *generator) padEmptyRows(inputRows int) {
	for _, column := range g.generated.Cols {
		column.AppendNulls(1)
	}
	nullRow := int32(len(g.sources))
	g.outerRows = g.outerRows[:0]
	g.outerSources = g.outerSources[:0]
	pair := func(source, generated int32) {
		g.outerSources = append(g.outerSources, source)
		g.outerRows = append(g.outerRows, generated)
	}
	next := int32(0)
	for source := range int32(inputRows) {
		first := next
		for ; next < nullRow && g.sources[next] == source; next++ {
			pair(source, next)
		}
		if next == first {
			pair(source, nullRow)
		}
	}
}
