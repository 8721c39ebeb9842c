package cbo

import (
	"cmp"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

func (e *estimator) scan(scan *ir.TableScan) *profile {
	indexes := make([]int, len(scan.Columns))
	for i, c := range scan.Columns {
		indexes[i] = c.Index
	}
	table, err := e.loader.Estimate(e.ctx, scan.Table, scan.Partitions, indexes)
	if err != nil {
		e.err = cmp.Or(e.err, err)
		return &profile{}
	}
	p := &profile{rows: float64(table.Rows), basis: table.Basis, missing: table.Missing}
	identity := &scanned{rows: p.rows}
	for i, stats := range table.Columns {
		c := scanColumn(stats, identity)
		c.id = scan.Columns[i].ID
		p.columns = append(p.columns, c)
		p.cost += p.rows * readCost(stats, p.rows)
	}
	for i := range p.columns {
		p.columns[i].reducible = 1 + p.cost*scanReducible
	}
	p.scanned = p.rows
	signScan(p, scan)
	if !table.SetByHand {
		e.attachSample(p, scan)
	}
	if scan.SamplePercent > 0 {
		p.thin(scan.SamplePercent / 100)
	}
	return p
}

func scanColumn(stats *meta.ColStatistics, scan *scanned) column {
	t := stats.ColType
	distinct := max(float64(stats.CountDistinct), 1)
	c := column{
		distinct: distinct, domain: distinct, guessed: stats.IsEstimated, nulls: min(float64(stats.NumNulls)/max(scan.rows, 1), 1),
		width: widthOf(t), source: &source{scan: scan, stats: stats}, tuples: max(scan.rows, 1),
	}
	if t.Layout() == types.Views {
		c.width = 16 + stats.AvgColLen
	}
	if stats.Min.Valid && stats.Max.Valid {
		c.low = meta.Position(t, stats.Min)
		c.high = meta.Position(t, stats.Max)
		c.bounded = isFinite(c.high - c.low)
	}
	return c
}

// readCost takes text with many values to have no dictionary.
func readCost(stats *meta.ColStatistics, rows float64) float64 {
	if stats.ColType.Layout() == types.Views && float64(stats.CountDistinct) > rows/10 {
		return decodeCost + decodeByteCost*stats.AvgColLen
	}
	return decodeCost
}

func (e *estimator) values(values *ir.Values) *profile {
	p := e.generate(&profile{rows: float64(len(values.Rows))}, values.Columns, 1)
	p.basis = "values"
	return p
}

func (e *estimator) filter(input *ir.Op, in *profile, filter *ir.Filter) *profile {
	conjuncts := filter.Pred.Conjuncts()
	p := in.next(filterBasis(in, filter.Pred))
	p.charge(in.rows * work(filter.Pred) / math.Sqrt(float64(len(conjuncts)+1))) // later conjuncts see fewer rows
	if scan, ok := input.Desc.(*ir.TableScan); ok {
		conjuncts = slices.DeleteFunc(conjuncts, func(c *expr.Expr) bool { return expr.Index(scan.Partitions.Conjuncts, c) >= 0 })
	}
	e.applyFilter(p, in, conjuncts)
	if filter.Sampling || filter.Pred.Volatile() {
		p.block()
	}
	return p
}

// filterBasis names the weakest knowledge among the columns that pred tests.
func filterBasis(in *profile, pred *expr.Expr) string {
	basis := "histograms and frequent values"
	for _, id := range expr.Columns(pred).List() {
		switch c := in.column(id); {
		case c == nil || !c.bounded:
			return "default selectivity"
		case c.source == nil || len(c.source.stats.Histogram) == 0:
			basis = "bounds and distinct counts"
		}
	}
	return basis
}
