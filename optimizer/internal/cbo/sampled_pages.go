package cbo

import (
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/optimizer/internal/sample"
)

// A query that is dear enough reads a few pages of the tables that have no stored sample, and is planned again.
const (
	dearCost = 3e8
	// pageShare is the part of the query's cost that this may add.
	pageShare = 0.05
	// A table is read in a number of places that grows with the query's cost, within bounds.
	minPlaces, maxPlaces = 4, 32
)

// allowPages starts anew with a budget for pages. It reports false if a plan of this cost gets none, or needs none.
func (e *Evidence) allowPages(cost float64) bool {
	if cost < dearCost || !e.lacksSample {
		return false
	}
	*e = Evidence{pageBudget: cost * pageShare, places: int(min(minPlaces*cost/dearCost, maxPlaces))}
	return true
}

// samplePages samples the columns of a scan that filters and joins test, as far as the budget goes. It may return nil.
func (e *estimator) samplePages(p *profile, scan *ir.TableScan) *sample.Table {
	evidence := e.evidence
	evidence.lacksSample = true
	if table, tried := evidence.pages[p.signature]; tried || evidence.pageBudget <= 0 {
		return table
	}
	request := meta.PageRequest{Rows: int64(p.rows), Places: evidence.places}
	for _, c := range scan.Columns {
		if e.tested.Has(c.ID) {
			request.Columns = append(request.Columns, c.Index)
		}
	}
	cost := min(p.rows, float64(request.Places*meta.PageRows)) * float64(len(request.Columns)) * decodeCost
	var rows meta.Sample
	if cost <= evidence.pageBudget {
		evidence.pageBudget -= cost
		rows = e.loader.SamplePages(e.ctx, scan.Table, scan.Partitions, request)
	}
	evidence.pages[p.signature] = sample.NewTable(scan.Table.Location, rows, nil)
	return evidence.pages[p.signature]
}
