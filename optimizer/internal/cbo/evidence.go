package cbo

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/optimizer/internal/sample"
)

// Evidence is what the planning of one statement has learnt from samples. It outlives a search, so that nothing is
// observed twice, and the final plan shows the estimates that it was chosen by. The zero Evidence is empty.
type Evidence struct {
	joiner      sample.Joiner
	tables      map[uint64]*sample.Table // the stored samples, by the signature of the partitions; nil if there is none
	rows        map[uint64]float64       // of joins, by signature
	corrections map[uint64]float64       // to the formula for a join of two leaves, likewise

	// findings answers the questions that have been put to samples. They are stored with the table keeper, under the key
	// statement, so that a statement which recurs need not read the samples again until they change.
	findings  meta.Findings
	recalled  int // how many of them were stored already
	keeper    *meta.Table
	statement uint64

	lacksSample bool // some table has none stored
	pageBudget  float64
	places      int
	pages       map[uint64]*sample.Table // by the signature of the scan; nil if it got none
}

// worthKeeping is the fewest sampled rows whose findings are stored. Fewer are as quickly read again.
const worthKeeping = 4096

// openEvidence prepares the evidence, the first time that an estimator is made.
func (e *estimator) openEvidence() {
	ev := e.evidence
	if ev.findings != nil {
		return
	}
	ev.tables = map[uint64]*sample.Table{}
	ev.pages = map[uint64]*sample.Table{}
	ev.rows = map[uint64]float64{}
	ev.corrections = map[uint64]float64{}
	ev.findings = meta.Findings{}
	if !e.useSamples || !hasChoices(e.graph) || ev.pageBudget > 0 {
		return
	}
	most := worthKeeping - 1
	for _, op := range e.graph.Ops() {
		ev.statement = vec.Mix(ev.statement, signAll(op.Exprs()))
		scan, isScan := op.Desc.(*ir.TableScan)
		if !isScan {
			continue
		}
		table := e.storedSample(scan)
		if table == nil {
			continue
		}
		ev.statement = vec.Mix(ev.statement, table.Rows().Version())
		if table.Rows().Len() > most {
			most = table.Rows().Len()
			ev.keeper = scan.Table
		}
	}
	if ev.keeper != nil {
		ev.findings = e.loader.Findings(e.ctx, ev.keeper, ev.statement)
		ev.recalled = len(ev.findings)
	}
}

// keepFindings stores the findings, if there are new ones.
func (e *estimator) keepFindings() {
	if ev := e.evidence; ev.keeper != nil && len(ev.findings) > ev.recalled {
		e.loader.KeepFindings(e.ctx, ev.keeper, ev.statement, ev.findings)
	}
}

// storedSample is shared by all scans of the same partitions. It may be nil.
func (e *estimator) storedSample(scan *ir.TableScan) *sample.Table {
	signature := signPartitions(scan)
	table, opened := e.evidence.tables[signature]
	if opened {
		return table
	}
	lookup := func(index int, keys meta.Keys) *meta.Found {
		return e.loader.Lookup(e.ctx, scan.Table, scan.Partitions, index, keys)
	}
	table = sample.NewTable(scan.Table.Location, e.loader.Sample(e.ctx, scan.Table, scan.Partitions), lookup)
	e.evidence.tables[signature] = table
	return table
}

// The kinds of question.
const (
	askShare = iota
	askChance
	askLeafChance
	askAgreement
	askRange
)

// ask returns the answer to a question about some subjects, and calls find only if it is not known yet.
func (ev *Evidence) ask(kind uint64, find func() meta.Finding, subjects ...uint64) meta.Finding {
	question := kind
	for _, subject := range subjects {
		question = vec.Mix(vec.Mix(question, 0), subject)
	}
	finding, known := ev.findings[question]
	if !known {
		finding = find()
		ev.findings[question] = finding
	}
	return finding
}

// share observes what share of the rows of whole are in part, which has that signature.
func (ev *Evidence) share(part, whole *sample.Sample, signatures ...uint64) sample.Observation {
	return observationOf(ev.ask(askShare, func() meta.Finding { return findingOf(part.ShareOf(whole)) }, signatures...))
}

// findingOf leaves the last two numbers free.
func findingOf(o sample.Observation) meta.Finding {
	if !o.Made {
		return meta.Finding{-1}
	}
	return meta.Finding{o.Share, o.Grain}
}

func observationOf(f meta.Finding) sample.Observation {
	if f[0] < 0 {
		return sample.Observation{}
	}
	return sample.Observation{Made: true, Share: f[0], Grain: f[1]}
}
