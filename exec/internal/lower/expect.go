package lower

import (
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// pendingScan is a scan that has been lowered, and has not run yet.
type pendingScan struct {
	spec *meta.ScanSpec
	// forget, if set, frees what was fetched for it.
	forget func()
}

func (p *pendingScan) close() {
	if p.forget != nil {
		p.forget()
		p.forget = nil
	}
}

// ExpectScans tells the snapshot of the scans of remote tables, in the order in which they will run. Their round trips
// then overlap, though one pipeline runs at a time. It also marks those that a LIMIT may end. All sinks must have been lowered.
func (l *Lowerer) ExpectScans() {
	visited := map[*ir.Op]bool{}
	var visit func(o *ir.Op, mayStop bool)
	visit = func(o *ir.Op, mayStop bool) {
		if visited[o] {
			return
		}
		visited[o] = true
		switch desc := o.Desc.(type) {
		case *ir.TableScan:
			l.expect(desc, l.scans[o], mayStop)
		case *ir.Join:
			visit(o.Inputs[desc.Build], false)
			visit(o.Inputs[1-desc.Build], mayStop)
		default:
			for _, input := range o.Inputs {
				visit(input, o.Kind() == ir.LIM || mayStop && !readsAllFirst(o))
			}
		}
	}
	for _, sink := range l.graph.Sinks {
		visit(sink, false)
	}
}

// readsAllFirst reports whether o yields no row before its input has ended.
func readsAllFirst(o *ir.Op) bool {
	if exchange, ok := o.Desc.(*ir.ReduceSink); ok {
		return !exchange.Plain()
	}
	return o.Kind() == ir.GBY || o.Kind() == ir.PTF
}

func (l *Lowerer) expect(desc *ir.TableScan, scan *pendingScan, mayStop bool) {
	scan.spec.MayStop = mayStop
	if len(l.scans) == 1 || !l.env.Snapshot.IsRemote(desc.Table) {
		return
	}
	listing, err := l.env.Snapshot.Files(l.rt.Context, desc.Table, desc.Partitions)
	if err != nil { // for the scan to report, if it runs
		return
	}
	spec := *scan.spec
	spec.Files = filesToRead(desc, listing)
	spec.Budget = l.rt.Budget
	for _, filter := range desc.Runtime {
		spec.Keys = append(spec.Keys, meta.KeyFilter{Column: filter.Column})
	}
	scan.forget = l.env.Snapshot.Expect(l.rt.Context, spec)
}

// Close frees what was fetched for scans that never ran.
func (l *Lowerer) Close() {
	for _, scan := range l.scans {
		scan.close()
	}
}
