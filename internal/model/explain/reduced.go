package explain

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// An estimate counts all the rows that an operator would yield on its own. These spare it some, through no fault of the estimate.
const (
	runtimeFilters = "runtime filters"
	skipping       = "skipping"
	earlyStop      = "a limit"
	emptyBuildSide = "a join with an empty side"
)

// markReduced sets ReducedBy on the operators of a plan that has run.
func (r *report) markReduced(shown map[*ir.Op]*operator) {
	for _, o := range r.Operators {
		if o.scanned() && o.BytesSkipped > 0 {
			o.reduce(skipping)
		}
	}
	r.markRuntimeFiltered(shown)
	for _, o := range slices.Backward(r.Operators) {
		o.markUnfinishedInputs()
	}
}

// reductionNote is empty unless o has far fewer rows than its estimate for such a reason, and is the first to show it.
func (o *operator) reductionNote() string {
	passesRowsOn := o.Kind == ir.SEL || o.Kind == ir.RS && o.TopN == 0
	if o.actual == nil || passesRowsOn || !o.misestimate().isOverestimate() {
		return ""
	}
	return clause("below its estimate after", o.ReducedBy)
}

func (o *operator) reduce(cause string) {
	if o.ReducedBy == "" {
		o.ReducedBy = cause
	}
}

// markRuntimeFiltered marks the operators between a scan and each join that filtered it.
// The join itself would have dropped the same rows.
func (r *report) markRuntimeFiltered(shown map[*ir.Op]*operator) {
	joinsAhead := map[*operator][]*operator{}
	for _, o := range r.Operators {
		var joins []*operator
		for _, filter := range o.effectiveRuntimeFilters() {
			joins = append(joins, shown[filter.Join])
		}
		for _, input := range o.inputs {
			for _, join := range joinsAhead[input] {
				if join != o && !slices.Contains(joins, join) {
					joins = append(joins, join)
				}
			}
		}
		joinsAhead[o] = joins
		if len(joins) > 0 {
			o.reduce(runtimeFilters)
		}
	}
}

// effectiveRuntimeFilters is those of a scan, unless they are known to have removed nothing.
func (o *operator) effectiveRuntimeFilters() []ir.RuntimeFilter {
	scan, ok := o.op.Desc.(*ir.TableScan)
	if !ok {
		return nil
	}
	// An inequality becomes one of the scan's own conditions, so its rows are not counted apart.
	hasInequality := slices.ContainsFunc(scan.Runtime, func(f ir.RuntimeFilter) bool { return f.Compare != expr.OpEq })
	if o.RuntimeFiltered > 0 || o.BytesSkipped > 0 || hasInequality {
		return scan.Runtime
	}
	return nil
}

// markUnfinishedInputs marks the inputs that o may not have read to their end.
func (o *operator) markUnfinishedInputs() {
	switch desc := o.op.Desc.(type) {
	case *ir.Limit:
		if o.ActualRows >= desc.Count {
			o.inputs[0].stopEarly(earlyStop)
		}
	case *ir.Join:
		if o.inputs[desc.Build].ActualRows == 0 {
			o.inputs[1-desc.Build].neverRun()
		}
	}
	if o.TopN > 0 {
		o.reduce(earlyStop)
	}
}

// stopEarly marks o, and the inputs that it streams.
func (o *operator) stopEarly(cause string) {
	if o.stoppedEarly {
		return
	}
	o.stoppedEarly = true
	o.reduce(cause)
	for _, input := range o.streamedInputs() {
		input.stopEarly(cause)
	}
}

// streamedInputs leaves out those that o reads whole before it yields a row.
func (o *operator) streamedInputs() []*operator {
	switch desc := o.op.Desc.(type) {
	case *ir.GroupBy, *ir.Window:
		return nil
	case *ir.ReduceSink:
		if !desc.Plain() {
			return nil
		}
	case *ir.Join:
		return []*operator{o.inputs[1-desc.Build]}
	}
	return o.inputs
}

// neverRun marks o and all below it, as far as they yielded nothing.
func (o *operator) neverRun() {
	if o.ActualRows > 0 || o.ReducedBy == emptyBuildSide {
		return
	}
	o.ReducedBy = emptyBuildSide
	for _, input := range o.inputs {
		input.neverRun()
	}
}
