package profile

import (
	"context"
	"errors"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// probeCount is how many of a column's values are tried in a filter.
const probeCount = 16

// measureSkipping asks the real scan how many row groups it keeps for a filter. That takes only the files' footers.
func (r *profiler) measureSkipping(ctx context.Context, p *Profile) (err error) {
	footers, err := r.env.Snapshot.Footers(ctx, r.table, r.files[:1])
	if err != nil || !footers[0].Exact {
		return err // a format that does not know its rows has no row groups
	}
	p.rowGroups, err = r.rowGroupsKept(ctx, meta.ScanSpec{})
	if err != nil {
		return err
	}
	for i, column := range p.columns {
		if column.typ.IsNested() {
			continue
		}
		if err := r.probe(ctx, column, meta.ScanColumn{ID: 1, Index: i}, p.rowGroups); err != nil {
			return err
		}
	}
	return nil
}

func (r *profiler) probe(ctx context.Context, f *field, column meta.ScanColumn, rowGroups int) error {
	values, err := r.sampleValues(ctx, column)
	if err != nil || len(values) == 0 {
		return err
	}
	kept := 0
	for _, value := range values {
		filter := expr.Compare(expr.OpEq, expr.Column(column.ID, f.typ), expr.Literal(f.typ, value))
		count, err := r.rowGroupsKept(ctx, meta.ScanSpec{Columns: []meta.ScanColumn{column}, Filter: []*expr.Expr{filter}})
		if err != nil {
			return err
		}
		kept += count
	}
	f.isProbed = true
	f.skippable = 1 - share(int64(kept), int64(len(values)*rowGroups))
	return nil
}

// openScan has one thread, so that a morsel is a whole row group.
func (r *profiler) openScan(ctx context.Context, spec meta.ScanSpec) (access.Scan, error) {
	spec.Table = r.table
	spec.Files = r.files
	spec.Threads = 1
	spec.BatchRows = vec.BatchRows
	spec.Budget = r.env.Share.Budget()
	spec.Counts = &meta.ScanCounts{}
	return r.env.Snapshot.Scan(ctx, spec)
}

func (r *profiler) rowGroupsKept(ctx context.Context, spec meta.ScanSpec) (int, error) {
	scan, err := r.openScan(ctx, spec)
	if err != nil {
		return 0, err
	}
	return scan.Morsels(), scan.Close()
}

// sampleValues takes a value that is not NULL from the start of row groups that are spread evenly over the table.
func (r *profiler) sampleValues(ctx context.Context, column meta.ScanColumn) (values []types.Value, err error) {
	scan, err := r.openScan(ctx, meta.ScanSpec{Columns: []meta.ScanColumn{column}, Output: []expr.ColID{column.ID}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scan.Close()) }()
	reader := scan.NewReader()
	defer reader.Close()
	found := errors.New("found")
	takeOne := func(batch *vec.Batch) error {
		for i := range batch.Len {
			row := (batch.Len/2 + i) % batch.Len
			if value := batch.Cols[0].Value(row); value.Valid && !math.IsNaN(value.Float) {
				values = append(values, value)
				return found
			}
		}
		return nil
	}
	count := min(probeCount, scan.Morsels())
	for i := range count {
		if err := reader.Read(ctx, i*scan.Morsels()/count, takeOne); err != nil && !errors.Is(err, found) {
			return nil, err
		}
	}
	return values, nil
}
