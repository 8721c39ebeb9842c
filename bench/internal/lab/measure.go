package lab

import (
	"context"
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/minihive/minihive/bench/internal/answer"
	"github.com/minihive/minihive/bench/internal/report"
)

// Mode says what Measure does once an answer has been found right.
type Mode struct {
	Time    bool // repeat the query and keep its costs
	Explain bool // run EXPLAIN ANALYZE too
}

// Measure runs each query under each variant. A query that goes wrong is part of the result, not an error.
func (l *Lab) Measure(ctx context.Context, w Workload, mode Mode, variants ...Variant) (*report.Run, error) {
	run := &report.Run{Name: w.Name}
	bar := newProgressBar(len(w.Queries))
	defer bar.Close()
	for _, q := range w.Queries {
		bar.Describe(w.Name + " " + q.Name)
		cells, err := l.measureQuery(ctx, comparison{w, q, variants}, mode)
		if err != nil {
			return nil, err
		}
		run.Add(cells...)
		_ = bar.Add(1) // a terminal that fails must not end the benchmark
	}
	return run, nil
}

func newProgressBar(steps int) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))))
}

// comparison is one query under several variants.
type comparison struct {
	workload Workload
	query    Query
	variants []Variant
}

// reference is the variant whose answer counts as right.
func (c comparison) reference() Variant {
	if c.workload.Data == "" {
		return c.variants[0]
	}
	return DuckDB
}

// measureQuery returns a cell for each variant.
func (l *Lab) measureQuery(ctx context.Context, c comparison, mode Mode) ([]*report.Cell, error) {
	var cells []*report.Cell
	for _, v := range c.variants {
		cells = append(cells, &report.Cell{Query: c.query.Name, Variant: v.Name})
	}
	judge, err := l.judge(ctx, c)
	if err != nil {
		for _, cell := range cells {
			fail(cell, fmt.Errorf("no answer from %s to check against: %w", c.reference().Name, err))
		}
		return cells, ctx.Err()
	}
	var jobs []Job
	for i, v := range c.variants {
		command, err := l.Command(ctx, c.workload, v, c.query.text(v.Engine))
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, Job{Cell: cells[i], Command: command, Check: judge.Check})
	}
	if mode.Time {
		l.Time(ctx, jobs...)
	} else {
		l.runOnce(ctx, jobs)
	}
	if mode.Explain {
		l.addProfiles(ctx, c, cells)
	}
	return cells, ctx.Err()
}

func (l *Lab) judge(ctx context.Context, c comparison) (*answer.Judge, error) {
	reference := c.reference()
	return answer.NewJudge(c.query.text(reference.Engine), func(query string) (string, error) {
		return l.Ask(ctx, c.workload, reference, query)
	})
}

func (l *Lab) addProfiles(ctx context.Context, c comparison, cells []*report.Cell) {
	for i, v := range c.variants {
		if v.Engine != MinihiveEngine || cells[i].Status != report.OK {
			continue
		}
		profile, err := l.explain(ctx, c.workload, v, c.query.Hive)
		if err != nil {
			fail(cells[i], fmt.Errorf("EXPLAIN ANALYZE: %w", err))
			continue
		}
		cells[i].Profile = profile
	}
}
