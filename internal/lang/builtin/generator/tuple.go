package generator

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Splitter takes one text at a time apart. It serves one worker.
type Splitter interface {
	Split(text []byte)
	// SetPart makes a row of out a named part of the last text, or NULL if there is none.
	SetPart(out *vec.Vector, row int, name string)
}

// Tuple binds a function that takes a text apart once, and then looks up a name in it for each column.
func Tuple(newSplitter func() Splitter) func(fn.Call) (*fn.Table, error) {
	return fn.Checked(fn.Takes(param.String, param.String).Repeated(param.String), func(call fn.Call) (*fn.Table, error) {
		columns := numberedColumns("c", slices.Repeat([]types.Type{types.String}, len(call.Args)-1))
		return &fn.Table{Params: call.Types(), Columns: columns, NewKernel: func() fn.TableKernel { return tupleKernel(newSplitter()) }}, nil
	})
}

func tupleKernel(splitter Splitter) fn.TableKernel {
	var texts []vec.Strings
	return func(ctx context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
		texts = texts[:0]
		for _, arg := range args {
			texts = append(texts, arg.Strings())
		}
		for _, column := range out {
			column.Grow(rows)
		}
		for row := range rows {
			hasText := !args[0].IsNull(row)
			if hasText {
				splitter.Split(texts[0].At(row))
			}
			for c, column := range out {
				if hasText && !args[c+1].IsNull(row) {
					splitter.SetPart(column, row, texts[c+1].Text(row))
				} else {
					column.SetNull(row)
				}
			}
			sources = append(sources, int32(row))
		}
		return sources, ctx.Err()
	}
}
