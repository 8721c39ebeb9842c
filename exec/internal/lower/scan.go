package lower

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/join"
	"github.com/minihive/minihive/exec/internal/op"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// request is a scan's wish to be told the values of a join key.
type request struct {
	ir.RuntimeFilter
	rows float64 // that the scan expects to read
	spec *meta.ScanSpec
}

func (r request) deliver(set meta.KeySet) {
	r.spec.Keys = append(r.spec.Keys, meta.KeyFilter{Column: r.Column, Set: set})
}

// bound answers a request for an inequality, with a conjunct like any other of the scan's.
func (l *Lowerer) bound(r request, column int) join.Bound {
	return join.Bound{Column: column, Greatest: r.Compare == expr.OpLt || r.Compare == expr.OpLe, Deliver: func(value types.Value) {
		r.spec.Filter = append(slices.Clip(r.spec.Filter), expr.Compare(r.Compare, l.graph.Ref(r.Column), expr.Literal(r.Key.Type, value)))
	}}
}

// scan reads a table, and has the reader apply filter, which so many rows are expected to pass.
func (l *Lowerer) scan(o *ir.Op, filter []*expr.Expr, passing float64, want demand) source {
	desc := o.Desc.(*ir.TableScan)
	spec := &meta.ScanSpec{
		Table: desc.Table, Columns: desc.Columns, Output: want.columns.Keep(o.Cols()), Filter: filter,
		ExpectedRows: passing, Counts: &meta.ScanCounts{},
	}
	pending := &pendingScan{spec: spec}
	l.scans[o] = pending
	for _, runtime := range desc.Runtime {
		l.requests[runtime.Join] = append(l.requests[runtime.Join], request{runtime, o.Est.Rows, spec})
	}
	stream := func(emit pipeline.Emit) error {
		defer pending.close()
		listing, err := l.env.Snapshot.Files(l.rt.Context, desc.Table, desc.Partitions)
		if err != nil {
			return err
		}
		spec.Files = filesToRead(desc, listing)
		if desc.Buckets != nil {
			spec.Counts.Files.Skipped.Add(int64(len(listing.Files) - len(spec.Files)))
			spec.Counts.Bytes.Skipped.Add(totalSize(listing.Files) - totalSize(spec.Files))
		}
		spec.Counts.Partitions.Skipped.Add(int64(listing.Pruned))
		if o.Actual != nil {
			o.Actual.Scan = spec.Counts
			// What the TS yields is the rows that were looked at: those that pass belong to the FIL above it.
			defer func() { o.Actual.Rows.Store(spec.Counts.Rows.Load()) }()
		}
		return op.Scan(l.rt, l.env.Snapshot, *spec, want.ordered, emit)
	}
	if desc.SamplePercent != 0 {
		stream = op.Sample(l.rt, stream, desc.SamplePercent)
	}
	return source{stream, spec.Output}
}

func filesToRead(scan *ir.TableScan, listing meta.Listing) []meta.File {
	if scan.Buckets == nil {
		return listing.Files
	}
	return scan.Table.FilesOfBuckets(listing.Files, scan.Buckets)
}

func totalSize(files []meta.File) (size int64) {
	for _, file := range files {
		size += file.Size
	}
	return size
}
