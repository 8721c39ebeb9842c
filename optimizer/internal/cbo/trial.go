package cbo

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// testByTrial estimates any test of one analyzed column, such as LIKE, by running it on the steps of the histogram, which
// are an even sample of the values. For other tests it returns fallback.
func (p *profile) testByTrial(e *expr.Expr, fallback float64) (float64, column) {
	c := p.onlyColumn(e)
	if c == nil || c.source == nil || len(c.source.stats.Histogram) == 0 || e.Volatile() {
		return fallback, column{}
	}
	stats := c.source.stats
	// The column may have been cast since it was read, and a user's function must not be called on made-up rows.
	preventsTrial := func(n *expr.Expr) bool {
		return n.Op == expr.OpColumn && n.Type != stats.ColType || n.Op == expr.OpCall && n.Fn.Has(fn.UserDefined)
	}
	if e.Any(preventsTrial) {
		return fallback, column{}
	}
	sample := &vec.Batch{Cols: []*vec.Vector{vec.Of(stats.ColType, stats.Histogram...)}, Len: len(stats.Histogram)}
	filter := eval.NewFilter([]*expr.Expr{e}, []expr.ColID{c.id})
	defer filter.Close()
	passed, err := filter.Select(e.Planning(), sample)
	if err != nil {
		return fallback, column{}
	}
	const doubt = 0.3 // in rows; a sample proves neither none nor all
	hits := min(max(float64(len(passed)), doubt), float64(sample.Len)-doubt)
	share := hits / float64(sample.Len)
	left := *c
	left.narrow(share)
	left.source = &source{scan: c.source.scan, stats: new(*stats)}
	left.source.stats.Histogram = nil
	for _, row := range passed {
		left.source.stats.Histogram = append(left.source.stats.Histogram, stats.Histogram[row])
	}
	return share * (1 - c.nulls), left
}
