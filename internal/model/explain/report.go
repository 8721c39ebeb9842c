package explain

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// report is all that any form shows. Its JSON is EXPLAIN FORMATTED.
type report struct {
	Findings   *findings   `json:"findings,omitempty"`
	Operators  []*operator `json:"operators"`
	Stages     []stage     `json:"stages,omitempty"`
	Predicates []predicate `json:"predicates,omitempty"`
	Warnings   []string    `json:"warnings,omitempty"`
	Transforms []string    `json:"transforms,omitempty"`
	Command    string      `json:"command,omitempty"`

	sinks     []*operator
	costBased bool
}

type operator struct {
	ID     string   `json:"id"`
	Kind   ir.Kind  `json:"kind"`
	Name   string   `json:"name"`
	Inputs []string `json:"inputs"`
	Stage  string   `json:"stage,omitempty"`
	description
	EstimatedRows float64 `json:"estimatedRows"`
	EstimatedCost float64 `json:"estimatedCost"`
	EstimateBasis string  `json:"estimateBasis,omitempty"`
	// Missing names the columns of a scan that have no statistics.
	Missing []string `json:"missingStatistics,omitempty"`
	*actual

	op           *ir.Op
	inputs       []*operator
	consumers    int
	stoppedEarly bool
	marks        []styled // what the findings say of it
}

type actual struct {
	ActualRows   int64   `json:"actualRows"`
	Millis       float64 `json:"timeMs"`
	SpilledBytes int64   `json:"spilledBytes,omitempty"`
	// ReducedBy names what may have spared the operator some of the rows that its estimate counts.
	ReducedBy string `json:"rowsReducedBy,omitempty"`
	*scanCounts
}

type scanCounts struct {
	BytesRead    int64   `json:"bytesRead"`
	BytesSkipped int64   `json:"bytesSkipped"`
	Requests     int64   `json:"requests,omitempty"`
	BytesFetched int64   `json:"bytesFetched,omitempty"`
	Partitions   counter `json:"partitions"`
	Files        counter `json:"files"`
	RowGroups    counter `json:"rowGroups"`
	Pages        counter `json:"pages"`
	// RuntimeFiltered counts the rows that were read, and then dropped for want of a join's key.
	RuntimeFiltered int64 `json:"rowsRemovedByRuntimeFilters,omitempty"`
}

type counter struct {
	Read    int64 `json:"read"`
	Skipped int64 `json:"skipped"`
}

type stage struct {
	Name      string   `json:"name"`
	Work      string   `json:"work"`
	DependsOn []string `json:"dependsOn,omitempty"`
	Detail    string   `json:"detail,omitempty"`

	operators []*operator
}

type predicate struct {
	Predicate string `json:"predicate"`
	Operator  string `json:"operator"`
	Reason    string `json:"reason"`
}

// newReport leaves the report unfinished if ctx ends.
func newReport(ctx context.Context, stmt *ir.Statement) *report {
	r := &report{Operators: []*operator{}, Transforms: stmt.Transforms, costBased: conf.CBO.Get(stmt.Env.Settings)}
	for _, warning := range stmt.Warnings {
		text := warning.Text
		if warning.Pos.Known() {
			text = "line " + warning.Pos.String() + ": " + text
		}
		r.Warnings = append(r.Warnings, text)
	}
	if stmt.Graph == nil {
		r.Command = stmt.Command.String()
		return r
	}
	shown := r.addOperators(ctx, stmt.Graph)
	if ctx.Err() != nil {
		return r
	}
	r.addStages(stmt.Stages, shown)
	r.addPredicates(stmt.Graph, stmt.Placements)
	if r.hasRun() {
		r.markReduced(shown)
		r.Findings = newFindings(r.Operators)
	}
	return r
}

func (r *report) hasRun() bool {
	return !slices.ContainsFunc(r.Operators, func(o *operator) bool { return o.actual == nil })
}

func (r *report) addPredicates(g *ir.Graph, placements []ir.Placement) {
	var p printer
	for i, placement := range placements {
		if i == 0 || placement.Op != placements[i-1].Op {
			p = newPrinter(g, placement.Op)
		}
		r.Predicates = append(r.Predicates, predicate{p.expr(placement.Conjunct), placement.Op.String(), placement.Reason})
	}
}

func (r *report) addOperators(ctx context.Context, g *ir.Graph) map[*ir.Op]*operator {
	shown := map[*ir.Op]*operator{}
	for _, op := range g.Ops() {
		if ctx.Err() != nil {
			break
		}
		o := &operator{
			ID: op.String(), Kind: op.Kind(), Name: hiveName(op), Inputs: []string{}, description: describe(g, op),
			EstimatedRows: rounded(op.Est.Rows), EstimatedCost: rounded(op.Est.Cost), EstimateBasis: op.Est.Basis,
			Missing: op.Est.Missing, actual: newActual(op), op: op,
		}
		for _, input := range op.Inputs {
			shown[input].consumers++
			o.Inputs = append(o.Inputs, input.String())
			o.inputs = append(o.inputs, shown[input])
		}
		shown[op] = o
		r.Operators = append(r.Operators, o)
		if op.Kind() == ir.FS {
			r.sinks = append(r.sinks, o)
		}
	}
	return shown
}

func (r *report) addStages(stages []*ir.Stage, shown map[*ir.Op]*operator) {
	for _, s := range stages {
		added := stage{Name: s.Name, Work: s.Work, Detail: s.Detail}
		for _, earlier := range s.DependsOn {
			added.DependsOn = append(added.DependsOn, earlier.Name)
		}
		for _, op := range s.Ops {
			shown[op].Stage = s.Name
			added.operators = append(added.operators, shown[op])
		}
		r.Stages = append(r.Stages, added)
	}
}

func newActual(op *ir.Op) *actual {
	if op.Actual == nil {
		return nil
	}
	a := &actual{
		ActualRows: op.Actual.Rows.Load(), Millis: float64(time.Duration(op.Actual.Nanos.Load()).Microseconds()) / 1000,
		SpilledBytes: op.Actual.SpilledBytes.Load(),
	}
	load := func(t *meta.Counter) counter { return counter{t.Read.Load(), t.Skipped.Load()} }
	if c := op.Actual.Scan; c != nil {
		a.scanCounts = &scanCounts{
			BytesRead: c.Bytes.Read.Load(), BytesSkipped: c.Bytes.Skipped.Load(), RuntimeFiltered: c.RemovedByKeys.Load(),
			Requests: c.Requests.Load(), BytesFetched: c.BytesFetched.Load(),
			Partitions: load(&c.Partitions), Files: load(&c.Files), RowGroups: load(&c.RowGroups), Pages: load(&c.Pages),
		}
	} else if op.Kind() == ir.TS {
		a.scanCounts = &scanCounts{}
	}
	return a
}

// rounded makes an estimate a whole number that JSON can hold.
func rounded(estimate float64) float64 {
	if math.IsNaN(estimate) {
		return 0
	}
	return min(math.Round(estimate), math.MaxFloat64)
}
