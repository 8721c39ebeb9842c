package meta

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// PartitionFilter is a condition on a table's partition keys. The zero value passes all.
type PartitionFilter struct {
	Keys      []expr.ColID // the id of each key in Conjuncts, or 0 if they do not read it
	Conjuncts []*expr.Expr
}

// Listing is the files of some of a table's partitions.
type Listing struct {
	Files      []File
	Partitions []*Partition // those that passed, empty ones too
	Pruned     int          // how many did not
}

// Pinned returns the values of the first keys, as far as the filter allows only one value for each.
func (f PartitionFilter) Pinned() []types.Value {
	var values []types.Value
	for _, key := range f.Keys {
		i := slices.IndexFunc(f.Conjuncts, func(e *expr.Expr) bool { return pinnedValue(e, key) != nil })
		if i < 0 {
			break
		}
		values = append(values, *pinnedValue(f.Conjuncts[i], key))
	}
	return values
}

func pinnedValue(e *expr.Expr, key expr.ColID) *types.Value {
	if e.Op != expr.OpEq && e.Op != expr.OpNullSafeEq {
		return nil
	}
	for side, column := range e.Args {
		other := e.Args[1-side]
		// Equal floats can be spelt differently, as 0.0 and -0.0 are.
		if column.Op == expr.OpColumn && column.Col == key && other.Op == expr.OpLiteral && !column.Type.IsFloating() {
			return &other.Value
		}
	}
	return nil
}

// Pin makes the filter that passes the partitions whose first keys have these values.
func Pin(keys []Column, values []types.Value) PartitionFilter {
	filter := PartitionFilter{Keys: make([]expr.ColID, len(keys))}
	for i, value := range values {
		filter.Require(keys, i, expr.OpNullSafeEq, value)
	}
	return filter
}

// Among makes a filter that passes the partitions with these values of all keys, and perhaps others.
func Among(keys []Column, partitions [][]types.Value) PartitionFilter {
	filter := Pin(keys, nil)
	for i := range keys {
		values := make([]types.Value, len(partitions))
		for p := range partitions {
			values[p] = partitions[p][i]
		}
		least := slices.MinFunc(values, types.Compare)
		greatest := slices.MaxFunc(values, types.Compare)
		switch {
		case types.Compare(least, greatest) == 0:
			filter.Require(keys, i, expr.OpNullSafeEq, least)
		case least.Valid && greatest.Valid && !keys[i].Type.IsFloating():
			filter.Require(keys, i, expr.OpGe, least)
			filter.Require(keys, i, expr.OpLe, greatest)
		}
	}
	return filter
}

// Require adds a comparison of key i with a value of its type. Keys must have a place for every key.
func (f *PartitionFilter) Require(keys []Column, i int, op expr.Op, value types.Value) {
	if f.Keys[i] == 0 {
		f.Keys[i] = slices.Max(f.Keys) + 1
	}
	f.Conjuncts = append(f.Conjuncts, expr.Compare(op, expr.Column(f.Keys[i], keys[i].Type), expr.Literal(keys[i].Type, value)))
}
