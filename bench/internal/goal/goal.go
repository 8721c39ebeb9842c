// Package goal measures the figures that the project holds itself to, each beside its limit.
package goal

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
)

type goal struct {
	name    string
	measure func(*measurement) error
}

// goals has the slow ones last.
var goals = []goal{
	{"tpch", tpchSpeed},
	{"tpcds", tpcdsSpeed},
	{"startup", startup},
	{"narrow", narrowFilters},
	{"analyze", analyze},
	{"qerror", qError},
	{"skewed", skewedJoins},
	{"shuffle", shuffledJoins},
	{"planning", planning},
	{"limits", largeStatements},
	{"check", checkScripts},
	{"rewrite", monthlyRewrite},
	{"partitions", manyPartitions},
	{"etl", etlSpeed},
	{"etl-more", moreETLSpeed},
	{"functions", functionsSpeed},
	{"s3", s3Speed},
	{"growth", growth},
	{"threads", twoThreads},
	{"switches", switches},
	{"spill", spill},
	{"scale", tenTimesTheData},
}

// Names lists the goals.
func Names() []string {
	var names []string
	for _, g := range goals {
		names = append(names, g.name)
	}
	return names
}

// Measure runs the named goals and adds their runs and figures to a report. Scale multiplies the size of their data.
func Measure(ctx context.Context, l *lab.Lab, names []string, scale float64, into *report.Report) error {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return fmt.Errorf("no goal is called %q: the goals are %s", name, strings.Join(Names(), ", "))
		}
	}
	for _, g := range goals {
		if !slices.Contains(names, g.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", g.name)
		err := g.measure(&measurement{ctx: ctx, lab: l, name: g.name, scale: scale, report: into})
		if err != nil {
			into.Figures = append(into.Figures, report.Figure{Name: g.name, Error: err.Error()})
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
