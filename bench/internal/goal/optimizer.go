package goal

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
	"github.com/minihive/minihive/bench/internal/suite"
)

var (
	pushdownOnly = lab.PushdownOnly.AfterAnalyze()
	cboOnly      = lab.CBOOnly.AfterAnalyze()
	neither      = lab.NoSwitches.AfterAnalyze()
)

//go:embed narrow.sql
var narrowQueries string

func narrowFilters(m *measurement) error {
	const limit = 0.1
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	run, err := m.run(w.With(suite.Parse(narrowQueries)...), explained, tuned, neither)
	if err != nil {
		return err
	}
	for i, ratio := range run.Ratios(report.BytesRead, tuned.Name, neither.Name) {
		m.figure(run.Queries[i]+", bytes read over those with both switches off", ratio, limit)
	}
	return nil
}

// switches looks for a query that a switch slows down beyond noise: its fastest run with the switch on against its
// slowest with the switch off.
func switches(m *measurement) error {
	const limit = 1.2
	pairs := []struct{ on, off lab.Variant }{{tuned, pushdownOnly}, {tuned, cboOnly}, {pushdownOnly, neither}, {cboOnly, neither}}
	for _, name := range []string{"tpch", "pushdown"} {
		run, err := m.timeSuite(name, 1, tuned, pushdownOnly, cboOnly, neither)
		if err != nil {
			return err
		}
		for _, pair := range pairs {
			var slowdowns report.Samples
			for _, query := range run.Queries {
				slowdowns = append(slowdowns, run.Cell(query, pair.on.Name).Wall.Min()/run.Cell(query, pair.off.Name).Wall.Max())
			}
			m.worstFigure(fmt.Sprintf("%s, %s over %s", name, pair.on.Name, pair.off.Name), run, slowdowns, limit)
		}
	}
	return nil
}

func qError(m *measurement) error {
	limits := []struct {
		suite       string
		median, p90 float64
	}{
		{"tpch", 1.5, 10},
		{"tpcds", 1.2, 4},
	}
	for _, limit := range limits {
		w, err := m.load(limit.suite, 1)
		if err != nil {
			return err
		}
		run, err := m.run(w, explained, tuned.With("minihive.runtime.filters=false"))
		if err != nil {
			return err
		}
		qErrors := run.QErrors(tuned.Name)
		m.figure(limit.suite+", median", qErrors.Median(), limit.median)
		m.figure(limit.suite+", 90th percentile", qErrors.Quantile(0.9), limit.p90)
	}
	return nil
}

func shuffledJoins(m *measurement) error {
	const limit = 1.2
	all, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	w, err := suite.Select(all, "q05", "q08", "q09")
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, q := range w.Queries {
		orders, err := shuffleTables(q, random)
		if err != nil {
			return err
		}
		shuffled := w.With(orders...)
		shuffled.Name = q.Name
		run, err := m.run(shuffled, explained, tuned)
		if err != nil {
			return err
		}
		var joined report.Samples
		for _, cell := range run.Cells {
			joined = append(joined, cell.Profile.RowsJoined)
		}
		m.figure(q.Name+", most rows joined over fewest", joined.Max()/joined.Min(), limit)
	}
	return nil
}

var fromList = regexp.MustCompile(`(?i)\bFROM\s+((?:\w+(?: \w+)?,\s*)+\w+(?: \w+)?)\s+WHERE\b`)

// shuffleTables writes a query with its FROM list in several orders. The first keeps the order as written.
func shuffleTables(q lab.Query, random *rand.Rand) ([]lab.Query, error) {
	const orders = 8
	match := fromList.FindStringSubmatch(q.Hive)
	if match == nil {
		return nil, fmt.Errorf("%s has no list of tables to shuffle", q.Name)
	}
	list := match[1]
	tables := strings.Split(list, ",")
	var queries []lab.Query
	for i := range orders {
		text := strings.Replace(q.Hive, list, strings.Join(tables, ", "), 1)
		queries = append(queries, lab.Query{Name: fmt.Sprint("order ", i), Hive: text, DuckDB: q.Hive})
		random.Shuffle(len(tables), func(a, b int) { tables[a], tables[b] = tables[b], tables[a] })
	}
	return queries, nil
}

// joinShape says which pairs of tables a join has conditions on.
type joinShape struct {
	name   string
	linked func(a, b int) bool
}

var joinShapes = []joinShape{
	{"star", func(a, _ int) bool { return a == 0 }},
	{"chain", func(a, b int) bool { return a+1 == b }},
	{"clique", func(int, int) bool { return true }},
}

// planning times the whole EXPLAIN process, so start-up and parsing count against the limit.
func planning(m *measurement) error {
	const (
		tables       = 30
		limitSeconds = 0.2
	)
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	var jobs []lab.Job
	for _, shape := range joinShapes {
		command, err := m.lab.Command(m.ctx, w, tuned, "EXPLAIN "+shape.query(tables))
		if err != nil {
			return err
		}
		cell := &report.Cell{Query: fmt.Sprintf("%d-way %s", tables, shape.name), Variant: tuned.Name}
		jobs = append(jobs, lab.Job{Cell: cell, Command: command})
	}
	run, err := m.timeJobs(jobs...)
	if err != nil {
		return err
	}
	m.secondsFigures(run, limitSeconds)
	return nil
}

// query joins n tables of different sizes. Neighbouring links use different columns, or the equalities would imply
// each other and make every shape a clique.
func (s joinShape) query(n int) string {
	tables := []struct{ name, key, foreignKey string }{
		{"orders", "o_orderkey", "o_custkey"},
		{"customer", "c_custkey", "c_nationkey"},
		{"part", "p_partkey", "p_size"},
		{"supplier", "s_suppkey", "s_nationkey"},
		{"nation", "n_nationkey", "n_regionkey"},
	}
	var from, where []string
	for b := range n {
		right := tables[b%len(tables)]
		from = append(from, fmt.Sprintf("%s t%d", right.name, b))
		for a := range b {
			if s.linked(a, b) {
				left := tables[a%len(tables)]
				where = append(where, fmt.Sprintf("t%d.%s + %d = t%d.%s", a, left.foreignKey, b, b, right.key))
			}
		}
	}
	return "SELECT count(*) FROM " + strings.Join(from, ", ") + " WHERE " + strings.Join(where, " AND ")
}
