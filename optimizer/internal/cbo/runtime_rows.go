package cbo

import (
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

const fromLastRun = "runTimeNumRows"

// maxGrowth is the factor by which tables may have grown or shrunk since a run, for its counts still to serve.
const maxGrowth = 2

// runtimeRows returns the rows that an earlier run counted, scaled by how much the tables have grown since.
func (e *estimator) runtimeRows(l lineage) (float64, bool) {
	count, found := e.counted[l.signature]
	if !found {
		return 0, false
	}
	growth := max(l.scanned, 1) / max(float64(count.Scanned), 1)
	return float64(count.Rows) * growth, growth <= maxGrowth && growth >= 1.0/maxGrowth
}

// loadRowCounts reads the counts that are kept with the statement's tables.
func (e *estimator) loadRowCounts() {
	e.counted = map[uint64]meta.RowCount{}
	loaded := map[string]bool{}
	for _, op := range e.graph.Ops() {
		scan, ok := op.Desc.(*ir.TableScan)
		if !ok || loaded[scan.Table.Location] {
			continue
		}
		loaded[scan.Table.Location] = true
		for _, count := range e.loader.RowCounts(e.ctx, scan.Table) {
			e.counted[count.Signature] = count
		}
	}
}
