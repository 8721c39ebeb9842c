package op

import (
	"context"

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

// generator is one worker's state.
type generator struct {
	Generation
	kernel             fn.TableKernel
	args               []*vec.Vector
	generated, part    *vec.Batch
	sources            []int32
	rows, outerSources []int32
	kept               pipeline.Subset
	out                vec.Batch
}

// Generate runs a table function.
func Generate(rt *pipeline.Runtime, input pipeline.Stream, spec Generation) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		generators := pipeline.NewLocal(rt, func() *generator {
			g := &generator{Generation: spec, kernel: spec.Function.NewKernel(), generated: &vec.Batch{}}
			for _, column := range spec.Function.Columns {
				g.generated.Cols = append(g.generated.Cols, vec.New(column.Type))
			}
			g.part = vec.NewBatch(g.generated.Types())
			return g
		})
		return input(func(worker int, batch *vec.Batch) error {
			g := generators.Get(worker)
			sources, err := g.generate(rt.Context, batch)
			if err != nil {
				return err
			}
			return rt.Chunks(len(sources), func(from, to int) error {
				g.part.Gather(g.generated, g.rows[from:to])
				kept := g.kept.Of(batch, g.Keep, sources[from:to], false)
				g.out = vec.Batch{Cols: append(append(g.out.Cols[:0], kept.Cols...), g.part.Cols...), Len: to - from}
				return emit(worker, &g.out)
			})
		})
	}
}

// generate returns the input row of each output row, and leaves its generated row in g.rows.
func (g *generator) generate(ctx context.Context, batch *vec.Batch) (sources []int32, err error) {
	g.generated.Reset(0)
	g.args = pipeline.Pick(g.args, batch, g.Args)
	if g.sources, err = g.kernel(ctx, g.args, batch.Len, g.generated.Cols, g.sources[:0]); err != nil || !g.Outer {
		g.rows = vec.Sequence(g.rows, 0, len(g.sources))
		return g.sources, err
	}
	for _, column := range g.generated.Cols {
		column.AppendNulls(1)
	}
	g.rows, g.outerSources = g.rows[:0], g.outerSources[:0]
	next, ofNulls := int32(0), int32(len(g.sources))
	for source := range int32(batch.Len) {
		if next == ofNulls || g.sources[next] != source {
			g.rows, g.outerSources = append(g.rows, ofNulls), append(g.outerSources, source)
		}
		for ; next < ofNulls && g.sources[next] == source; next++ {
			g.rows, g.outerSources = append(g.rows, next), append(g.outerSources, source)
		}
	}
	return g.outerSources, nil
}
