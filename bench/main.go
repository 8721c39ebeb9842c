// Command bench checks minihive's answers against DuckDB's and measures what they cost. See docs/benchmarks.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/minihive/minihive/bench/internal/goal"
	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
)

// bench is one run of the command.
type bench struct {
	*options
	lab *lab.Lab
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, parseOptions())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o *options) error {
	l, err := lab.Open(o.labOptions)
	if err != nil {
		return err
	}
	defer l.Close()
	b := bench{options: o, lab: l}
	operands := o.args[1:]
	switch o.args[0] {
	case "goals":
		return b.measureGoals(ctx, operands)
	case "script":
		return b.printScript(ctx, operands)
	case "profile":
		return b.profile(ctx, operands)
	case "duckdb":
		return b.printDuckDB(ctx)
	case "show":
		return b.show(operands)
	case "diff":
		return diff(operands)
	}
	return b.measureSuites(ctx, o.args)
}

func (b bench) measureGoals(ctx context.Context, names []string) error {
	if len(names) == 0 {
		names = goal.Names()
	}
	result := newReport()
	err := goal.Measure(ctx, b.lab, names, b.scaleOr(goalScale), result)
	return errors.Join(err, b.conclude(result))
}

func (b bench) measureSuites(ctx context.Context, names []string) error {
	result := newReport()
	for _, name := range names {
		run, err := b.measureSuite(ctx, name)
		if err != nil {
			return errors.Join(err, b.conclude(result))
		}
		result.Runs = append(result.Runs, run)
	}
	return b.conclude(result)
}

func (b bench) measureSuite(ctx context.Context, name string) (*report.Run, error) {
	s, err := b.suite(name)
	if err != nil {
		return nil, err
	}
	variants, err := b.variants(s)
	if err != nil {
		return nil, err
	}
	w, err := b.workload(ctx, s)
	if err != nil {
		return nil, err
	}
	return b.lab.Measure(ctx, w, lab.Mode{Time: !b.check, Explain: !b.check && s.ForOptimizer}, variants...)
}

func newReport() *report.Report {
	return &report.Report{Command: "go run ./bench " + strings.Join(os.Args[1:], " "), Machine: lab.Machine()}
}

// conclude publishes what was measured, even by a run that was cut short. It fails for a wrong answer or a missed goal.
func (b bench) conclude(result *report.Report) error {
	if len(result.Runs) == 0 && len(result.Figures) == 0 {
		return nil
	}
	if err := b.publish(result); err != nil {
		return err
	}
	if slices.ContainsFunc(result.Figures, func(f report.Figure) bool { return !f.Met() }) {
		return errors.New("not every goal was met")
	}
	if slices.ContainsFunc(result.Runs, func(r *report.Run) bool { return len(r.Problems()) > 0 }) {
		return errors.New("not every query gave the right answer in time")
	}
	return nil
}
