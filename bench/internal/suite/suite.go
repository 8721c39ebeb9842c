// Package suite makes workloads: TPC-H, TPC-DS, our own suites, or a user's queries.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
)

// Suite is a built-in workload.
type Suite struct {
	Name    string
	Summary string
	// ForOptimizer marks a suite that runs under every switch, with and without ANALYZE, unless the flags say otherwise.
	// The others run once, as a user would run them, beside the peers.
	ForOptimizer bool
	// HasClickHouse tells that the queries have ClickHouse's spelling.
	HasClickHouse bool
	// ExtraChecks, if set, makes queries that check more of the answers than those that are timed.
	ExtraChecks func(timed []lab.Query) []lab.Query

	load loader
}

// loader makes a workload, generating its data unless the cache has it.
type loader func(ctx context.Context, l *lab.Lab, layout Layout) (lab.Workload, error)

// All lists the suites.
var All = []Suite{
	{Name: "tpch", Summary: "the 22 queries of TPC-H", ForOptimizer: true, load: loadTPCH},
	{Name: "tpcds", Summary: "the 99 queries of TPC-DS", ForOptimizer: true, load: loadTPCDS},
	{Name: "pushdown", Summary: "what pushdown and the CBO are worth", ForOptimizer: true, load: pushdown.load},
	{Name: "skewed", Summary: "many-way joins of skewed and correlated tables", ForOptimizer: true, load: skewed.load},
	{Name: "etl", Summary: "ordinary Hive jobs: JSON, patterns, dates, windows, text files", HasClickHouse: true, load: etl.load},
	{Name: "etl-more", Summary: "more jobs of the same kinds", HasClickHouse: true, load: etlMore.load},
	{Name: "functions", Summary: "the 40 most used functions", ExtraChecks: rowByRow, load: functions.load},
	{Name: "growth", Summary: "tenfold length of values, and tenfold ranges in joins", load: growth.load},
}

// Find returns the suite of a name.
func Find(name string) (Suite, error) {
	var names []string
	for _, s := range All {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Suite{}, fmt.Errorf("no suite is called %q: the suites are %s", name, strings.Join(names, ", "))
}

// Load returns the suite's workload, generating its data unless the cache has it.
func (s Suite) Load(ctx context.Context, l *lab.Lab, layout Layout) (lab.Workload, error) {
	w, err := s.load(ctx, l, layout)
	w.Name = cmp.Or(w.Name, s.Name+"-"+layout.String())
	return w, err
}

// Select keeps the queries whose names match one of the patterns, such as q06 or q1*.
func Select(w lab.Workload, patterns ...string) (lab.Workload, error) {
	var kept []lab.Query
	for _, pattern := range patterns {
		matching := slices.DeleteFunc(slices.Clone(w.Queries), func(q lab.Query) bool {
			match, _ := path.Match(pattern, q.Name) // a malformed pattern matches nothing
			return !match
		})
		if len(matching) == 0 {
			return w, fmt.Errorf("%s has no query like %q; its queries are %s", w.Name, pattern, queryNames(w))
		}
		for _, q := range matching {
			if !slices.Contains(kept, q) {
				kept = append(kept, q)
			}
		}
	}
	return w.With(kept...), nil
}

func queryNames(w lab.Workload) string {
	var names []string
	for _, q := range w.Queries {
		names = append(names, q.Name)
	}
	return strings.Join(names, " ")
}
