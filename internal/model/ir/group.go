package ir

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// MaxGroupingKeys bounds the keys of grouping sets. Hive's GROUPING__ID is a BIGINT, with a bit for each.
const MaxGroupingKeys = 64

// GroupBy yields its keys, its aggregates and then any GroupingID. Without keys or sets it always yields one row.
type GroupBy struct {
	Keys []Output
	Aggs []AggCall
	// Sets, if any, are grouping sets, each as its GROUPING__ID: bit len(Keys)-1-i is set if key i is left out. A set
	// of no keys yields a row even from no input. With Sets, keys have ids of their own, since they may turn NULL.
	Sets []uint64
	// GroupingID is the BIGINT column that holds a row's set. It is 0 exactly if there are no Sets.
	GroupingID expr.ColID
}

// AggCall is a call of an aggregate function.
type AggCall struct {
	ID       expr.ColID
	Fn       *fn.Function
	Bound    *fn.Aggregate
	Args     []*expr.Expr
	Distinct bool
}

// Kind is GBY.
func (*GroupBy) Kind() Kind { return GBY }

func (g *GroupBy) cols([]*Op) []expr.ColID {
	ids := outputIDs(g.Keys)
	for _, agg := range g.Aggs {
		ids = append(ids, agg.ID)
	}
	if g.GroupingID != 0 {
		ids = append(ids, g.GroupingID)
	}
	return ids
}

func (g *GroupBy) exprs(visit func(**expr.Expr)) {
	visitOutputs(g.Keys, visit)
	for _, agg := range g.Aggs {
		visitList(agg.Args, visit)
	}
}
