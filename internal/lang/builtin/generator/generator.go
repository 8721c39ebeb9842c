// Package generator holds the table functions, which make any number of rows from one.
package generator

import (
	"context"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name:  "explode",
		ID:    fn.Explode,
		Doc:   "explode(a) makes a row of each element of an array (col), or of each entry of a map (key, value).",
		Table: fn.Checked(fn.Takes(param.Collection), bindExplode),
	}, {
		Name:  "posexplode",
		ID:    fn.PosExplode,
		Doc:   "posexplode(a) is explode with each entry's place, counting from 0, as the first column (pos, val).",
		Table: fn.Checked(fn.Takes(param.Collection), bindPosExplode),
	}, {
		Name:  "inline",
		ID:    fn.Inline,
		Doc:   "inline(a) makes a row of each struct in an array, with a column for each member.",
		Table: fn.Checked(fn.Takes(param.Array), bindInline),
	}, {
		Name:  "stack",
		Doc:   "stack(n, a, b, ...) lays the values out in n rows (col0, col1, ...), filling the last with NULLs.",
		Table: fn.Checked(fn.Takes(param.AnyInteger, param.Any).Repeated(param.Any), bindStack),
	}, {
		Name:  "replicate_rows",
		Doc:   "replicate_rows(n, a, ...) makes n rows of all its arguments (col0, col1, ...).",
		Table: fn.Checked(fn.Takes(param.BigInt).Repeated(param.Any), bindReplicate),
	}}
}

func numberedColumns(prefix string, columnTypes []types.Type) []types.Field {
	columns := make([]types.Field, len(columnTypes))
	for k, t := range columnTypes {
		columns[k] = types.Field{Name: prefix + strconv.Itoa(k), Type: t}
	}
	return columns
}

// maxGeneratedRows keeps a mistaken count from exhausting memory.
const maxGeneratedRows = 1 << 24

func bindStack(call fn.Call) (*fn.Table, error) {
	count, err := call.Constant(0)
	if err != nil {
		return nil, err
	}
	if count.Int() < 1 || count.Int() > maxGeneratedRows {
		return nil, call.Errorf("makes from 1 to %d rows", maxGeneratedRows)
	}
	rows := int(count.Int())
	values := len(call.Args) - 1
	columnTypes := make([]types.Type, (values+rows-1)/rows)
	for c := range columnTypes {
		columnTypes[c], err = call.Unify(types.Common, 1+c, len(columnTypes))
		if err != nil {
			return nil, err
		}
	}
	return call.Generates(numberedColumns("col", columnTypes), func(r *fn.Row, out []*vec.Vector) {
		for cell := range rows * len(out) {
			column := out[cell%len(out)]
			if cell < values {
				column.AppendRow(r.Args[1+cell].Vector, r.Index)
			} else {
				column.AppendNulls(1)
			}
		}
	}), nil
}

func bindReplicate(call fn.Call) (*fn.Table, error) {
	kernel := func(_ context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
		for row, count := range args[0].Int64s()[:rows] {
			if args[0].IsNull(row) {
				continue
			}
			if count > int64(maxGeneratedRows-len(sources)) {
				return nil, call.Errorf("would make more than %d rows at once", maxGeneratedRows)
			}
			for range count {
				sources = append(sources, int32(row))
			}
		}
		for c, column := range out {
			column.Gather(args[c], sources) // which copies no long string
		}
		return sources, nil
	}
	columns := numberedColumns("col", call.Types())
	return &fn.Table{Params: call.Types(), Columns: columns, NewKernel: func() fn.TableKernel { return kernel }}, nil
}
