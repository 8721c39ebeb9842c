package explain

import (
	"fmt"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// description is what one operator does. Summary fits on its line; the other fields repeat or add to it.
type description struct {
	Table           string   `json:"table,omitempty"`
	Alias           string   `json:"alias,omitempty"`
	Predicate       string   `json:"predicate,omitempty"`
	JoinType        string   `json:"joinType,omitempty"`
	Condition       string   `json:"condition,omitempty"`
	Build           string   `json:"build,omitempty"`
	Algorithm       string   `json:"algorithm,omitempty"`
	Columns         []string `json:"columns,omitempty"`
	Parts           []string `json:"parts,omitempty"` // of the nested columns that are not read whole
	PartitionFilter string   `json:"partitionFilter,omitempty"`
	Buckets         string   `json:"buckets,omitempty"` // those that are read, if not all
	ReaderFilters   bool     `json:"readerFilters,omitempty"`
	RuntimeFilters  []string `json:"runtimeFilters,omitempty"`
	TopN            int64    `json:"topN,omitempty"`
	Summary         string   `json:"summary,omitempty"`
}

var hiveNames = map[ir.Kind]string{
	ir.TS: "TableScan", ir.FIL: "Filter Operator", ir.SEL: "Select Operator", ir.RS: "Reduce Output Operator",
	ir.JOIN: "Join Operator", ir.GBY: "Group By Operator", ir.PTF: "PTF Operator", ir.LIM: "Limit",
	ir.UDTF: "UDTF Operator", ir.LVF: "Lateral View Forward", ir.LVJ: "Lateral View Join Operator",
	ir.SCR: "Transform Operator", ir.UNION: "Union", ir.FS: "File Output Operator",
}

const mapJoinName = "Map Join Operator"

func hiveName(op *ir.Op) string {
	if join, ok := op.Desc.(*ir.Join); ok && join.Broadcast {
		return mapJoinName
	}
	return hiveNames[op.Kind()]
}

func describe(g *ir.Graph, op *ir.Op) description {
	p := newPrinter(g, op)
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		return p.scan(desc)
	case *ir.Filter:
		pred := p.expr(desc.Pred)
		if desc.Sampling {
			return description{Predicate: pred, Summary: "sample " + pred}
		}
		return description{Predicate: pred, Summary: pred}
	case *ir.Join:
		return p.join(op, desc)
	case *ir.ReduceSink:
		keys := words(clause("distribute by", p.exprs(desc.Partition)), clause("sort by", p.sortKeys(desc.Order)))
		return description{TopN: desc.TopN, Summary: words(keys, top(desc.TopN))}
	case *ir.Window:
		keys := words(clause("partition by", p.exprs(desc.Partition)), clause("order by", p.sortKeys(desc.Order)))
		return description{TopN: desc.TopN, Summary: words(list(desc.Calls, p.windowCall), keys, top(desc.TopN))}
	default:
		return description{Summary: p.summary(op)}
	}
}

func (p printer) summary(op *ir.Op) string {
	switch desc := op.Desc.(type) {
	case *ir.Values:
		return words("values", "("+count(len(desc.Rows), "row")+")", p.columns(desc.Columns))
	case *ir.Select:
		return p.outputs(desc.Outputs)
	case *ir.GroupBy:
		return p.groupBy(desc)
	case *ir.Limit:
		if desc.Offset > 0 {
			return fmt.Sprintf("%d offset %d", desc.Count, desc.Offset)
		}
		return strconv.FormatInt(desc.Count, 10)
	case *ir.Union:
		return p.columns(desc.Columns)
	case *ir.TableFunction:
		call := words(p.call(desc.Fn.Name, false, desc.Args), clause("AS", p.columns(desc.Columns)))
		if desc.Outer {
			return "outer " + call
		}
		return call
	case *ir.Script:
		return words(p.exprs(desc.Args), "using", strconv.Quote(desc.Command), clause("AS", p.columns(desc.Columns)))
	case *ir.FileSink:
		return words(p.exprs(desc.Exprs), destination(desc))
	default:
		return ""
	}
}

func (p printer) scan(scan *ir.TableScan) description {
	d := description{Table: scan.Table.FullName(), Alias: scan.Alias, ReaderFilters: scan.ReaderFilters}
	d.Summary = d.Table
	if scan.Alias != scan.Table.Name && scan.Alias != d.Table {
		d.Summary = words(d.Table, scan.Alias)
	}
	if scan.SamplePercent != 0 {
		d.Summary += fmt.Sprintf(" sample %g%%", scan.SamplePercent)
	}
	for _, column := range scan.Columns {
		d.Columns = append(d.Columns, p.column(column.ID))
		if column.Parts != nil {
			d.Parts = append(d.Parts, usedParts(p.column(column.ID), p.g.Column(column.ID).Type, column.Parts)...)
		}
	}
	if len(scan.Partitions.Conjuncts) > 0 {
		d.PartitionFilter = p.expr(expr.And(scan.Partitions.Conjuncts...))
	}
	if scan.Buckets != nil {
		d.Buckets = fmt.Sprintf("%v of %d", scan.Buckets, scan.Table.Buckets.Count)
	}
	for _, filter := range scan.Runtime {
		d.RuntimeFilters = append(d.RuntimeFilters, p.runtimeFilter(filter))
	}
	return d
}

// usedParts lists paths such as items.element.sku. A value of which only NULLs and lengths are read is shape(items).
func usedParts(name string, t types.Type, parts *meta.Parts) (paths []string) {
	if parts == nil || !t.IsNested() {
		return []string{name}
	}
	for i, child := range t.Fields() {
		if childParts, used := parts.Child(i); used {
			paths = append(paths, usedParts(name+"."+child.Name, child.Type, childParts)...)
		}
	}
	if paths == nil {
		return []string{"shape(" + name + ")"}
	}
	return paths
}

func (p printer) runtimeFilter(filter ir.RuntimeFilter) string {
	keys := fmt.Sprintf("(%s of %s)", newPrinter(p.g, filter.Join).expr(filter.Key), filter.Join)
	if filter.Compare == expr.OpEq {
		return words(p.column(filter.Column), "IN", keys)
	}
	return words(p.column(filter.Column), filter.Compare.Symbol(), "ANY", keys)
}

func (p printer) join(op *ir.Op, join *ir.Join) description {
	d := description{JoinType: string(join.Type), Build: op.Inputs[join.Build].String()}
	d.Algorithm = ir.JoinAlgorithm(op.JoinLookups())
	if len(join.On) > 0 {
		d.Condition = p.expr(expr.And(join.On...))
	}
	d.Summary = words(d.JoinType, d.Condition, clause("in", p.exprs(join.In)))
	if join.Type == ir.MarkJoin {
		d.Summary = p.named(d.Summary, join.Mark)
	}
	return d
}

func (p printer) groupBy(group *ir.GroupBy) string {
	aggs := list(group.Aggs, func(agg ir.AggCall) string {
		return p.named(p.call(agg.Fn.Name, agg.Distinct, agg.Args), agg.ID)
	})
	sets := list(group.Sets, func(set uint64) string {
		var keys []expr.ColID
		for i, key := range group.Keys {
			if !group.LeavesOut(set, i) {
				keys = append(keys, key.ID)
			}
		}
		return "(" + p.columns(keys) + ")"
	})
	return words(aggs, clause("by", p.outputs(group.Keys)), clause("sets", sets))
}

func (p printer) windowCall(call ir.WindowCall) string {
	text := p.call(call.Fn.Name, call.Distinct, call.Args)
	if frame := call.Frame; frame.Start.Kind != ir.Unbounded || frame.End.Kind != ir.Unbounded {
		unit := "rows"
		if frame.Range {
			unit = "range"
		}
		text += fmt.Sprintf(" %s(%s, %s)", unit, bound(frame.Start), bound(frame.End))
	}
	return p.named(text, call.ID)
}

func bound(b ir.Bound) string {
	switch b.Kind {
	case ir.CurrentRow:
		return "current"
	case ir.Preceding:
		return fmt.Sprintf("%d preceding", b.Offset)
	case ir.Following:
		return fmt.Sprintf("%d following", b.Offset)
	default:
		return "unbounded"
	}
}

func destination(sink *ir.FileSink) string {
	target := sink.Target
	switch {
	case target == nil:
		return ""
	case target.Directory:
		return "into directory " + strconv.Quote(target.Table.Location)
	case target.ReplacesFiles:
		return "replace files of " + target.Table.FullName()
	case target.Overwrite:
		return "overwrite " + target.Table.FullName()
	default:
		return "into " + target.Table.FullName()
	}
}

func top(n int64) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("top %d", n)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
