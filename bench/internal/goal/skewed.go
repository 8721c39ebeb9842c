package goal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
)

// skewedJoins compares estimates with actual rows, and our plans with those chosen from the true count of every part of each query.
func skewedJoins(m *measurement) error {
	const medianLimit, p90Limit, rowsLimit = 1.3, 3, 1.1
	w, err := m.load("skewed", 1)
	if err != nil {
		return err
	}
	estimated := tuned.With("minihive.runtime.filters=false")
	counted := estimated.With("hive.query.reexecution.stats.persist.scope=metastore").Called("true counts")
	for _, q := range w.Queries {
		if err := m.countParts(w, counted, q); err != nil {
			return err
		}
	}
	run, err := m.run(w, explained, estimated, counted)
	if err != nil {
		return err
	}
	qErrors := run.QErrors(estimated.Name)
	m.figure("q-error, median", qErrors.Median(), medianLimit)
	m.figure("q-error, 90th percentile", qErrors.Quantile(0.9), p90Limit)
	m.figure("q-error with true counts, worst", run.QErrors(counted.Name).Max(), noLimit)
	ratios := run.Ratios(report.RowsJoined, estimated.Name, counted.Name)
	m.figure("rows joined over those with true counts, geometric mean", ratios.GeoMean(), rowsLimit)
	m.worstFigure("rows joined over those with true counts", run, ratios, noLimit)
	return nil
}

// countParts runs every connected part of a query, so that the warehouse keeps its count. Then it runs the whole, whose
// plan may also have early aggregates to count.
func (m *measurement) countParts(w lab.Workload, v lab.Variant, q lab.Query) error {
	const wholeRuns = 2
	join, err := parseJoin(q.Hive)
	if err != nil {
		return fmt.Errorf("%s: %w", q.Name, err)
	}
	var script strings.Builder
	for _, part := range slices.Concat(join.parts(), slices.Repeat([]string{q.Hive}, wholeRuns)) {
		fmt.Fprintf(&script, "EXPLAIN ANALYZE %s;\n", part)
	}
	_, err = m.lab.Ask(m.ctx, w, v, script.String())
	return err
}

// plainJoin is a query of the skewed suite.
type plainJoin struct {
	tables    []string // each with its alias
	conjuncts []string
}

var (
	joinText  = regexp.MustCompile(`(?s)\nFROM (.+)\nWHERE (.+)`)
	aliasText = regexp.MustCompile(`\b([a-z])\.`)
	keyText   = regexp.MustCompile(`^([a-z]\.\w+) = ([a-z]\.\w+)$`)
)

func parseJoin(query string) (plainJoin, error) {
	match := joinText.FindStringSubmatch(query)
	if match == nil {
		return plainJoin{}, fmt.Errorf("no lines that start with FROM and WHERE in %q", query)
	}
	j := plainJoin{tables: strings.Split(match[1], ", "), conjuncts: strings.Split(match[2], "\n  AND ")}
	// Two tables that refer to one key can be joined without its table.
	referrers := map[string][]string{}
	for _, conjunct := range slices.Clone(j.conjuncts) {
		if key := keyText.FindStringSubmatch(conjunct); key != nil {
			for _, other := range referrers[key[2]] {
				j.conjuncts = append(j.conjuncts, other+" = "+key[1])
			}
			referrers[key[2]] = append(referrers[key[2]], key[1])
		}
	}
	return j, nil
}

// tablesOf has a bit for each table that a conjunct reads.
func (j plainJoin) tablesOf(conjunct string) uint {
	var set uint
	for _, alias := range aliasText.FindAllStringSubmatch(conjunct, -1) {
		set |= 1 << slices.IndexFunc(j.tables, func(table string) bool { return strings.HasSuffix(table, " "+alias[1]) })
	}
	return set
}

// parts makes a query of each set of two or more tables that the conjuncts connect.
func (j plainJoin) parts() []string {
	var queries []string
	for set := uint(1); set < 1<<len(j.tables); set++ {
		conjuncts := slices.DeleteFunc(slices.Clone(j.conjuncts), func(conjunct string) bool { return j.tablesOf(conjunct)&^set != 0 })
		first := set & -set
		if set == first || j.reach(first, conjuncts) != set {
			continue
		}
		var tables []string
		for i, table := range j.tables {
			if set>>i&1 == 1 {
				tables = append(tables, table)
			}
		}
		queries = append(queries, "SELECT 1 FROM "+strings.Join(tables, ", ")+" WHERE "+strings.Join(conjuncts, " AND "))
	}
	return queries
}

// reach is the tables that conjuncts connect with some.
func (j plainJoin) reach(set uint, conjuncts []string) uint {
	for range j.tables {
		for _, conjunct := range conjuncts {
			if tables := j.tablesOf(conjunct); tables&set != 0 {
				set |= tables
			}
		}
	}
	return set
}
