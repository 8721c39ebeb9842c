package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/suite"
)

// chosenQuery is the one query that a command looks into.
type chosenQuery struct {
	suite    suite.Suite
	workload lab.Workload
	text     string
}

func (b bench) chooseQuery(ctx context.Context, operands []string) (chosenQuery, error) {
	if len(operands) != 2 {
		return chosenQuery{}, errors.New("name a suite and one of its queries, such as: etl rlike")
	}
	s, err := b.suite(operands[0])
	if err != nil {
		return chosenQuery{}, err
	}
	b.only = operands[1:]
	w, err := b.workload(ctx, s)
	if err != nil {
		return chosenQuery{}, err
	}
	if len(w.Queries) > 1 {
		return chosenQuery{}, fmt.Errorf("%d queries are like %q; name one", len(w.Queries), operands[1])
	}
	text := strings.TrimSuffix(strings.TrimSpace(w.Queries[0].Hive), ";") + ";\n"
	return chosenQuery{suite: s, workload: w, text: text}, nil
}

// printScript prints a query after the declarations of its tables, as a script for minihive -f.
func (b bench) printScript(ctx context.Context, operands []string) error {
	q, err := b.chooseQuery(ctx, operands)
	if err != nil {
		return err
	}
	fmt.Print(q.workload.Script(lab.MinihiveEngine, q.text))
	return nil
}

// profile writes a query's CPU profile, and prints its top.
func (b bench) profile(ctx context.Context, operands []string) error {
	q, err := b.chooseQuery(ctx, operands)
	if err != nil {
		return err
	}
	once, err := b.runProfiled(ctx, q, 1)
	if err != nil {
		return err
	}
	// The profiler takes 100 samples a second, so a short query has to be repeated.
	const enough = 3 * time.Second
	runs := max(1, int(enough/max(once.CPU, time.Millisecond)))
	if runs > 1 {
		if _, err := b.runProfiled(ctx, q, runs); err != nil {
			return err
		}
	}
	top, err := lab.Output(ctx, "go", "tool", "pprof", "-top", "-nodecount=30", b.cpuProfile)
	if err != nil {
		return err
	}
	fmt.Printf("%s\nOne run takes %.3f s of CPU time. %s holds the profile of %d.\n", top, once.CPU.Seconds(), b.cpuProfile, runs)
	return nil
}

func (b bench) runProfiled(ctx context.Context, q chosenQuery, runs int) (lab.Process, error) {
	variants, err := b.variants(q.suite)
	if err != nil {
		return lab.Process{}, err
	}
	command, err := b.lab.Command(ctx, q.workload, variants[0], strings.Repeat(q.text, runs))
	if err != nil {
		return lab.Process{}, err
	}
	return b.lab.Exec(ctx, append(command, "--cpuprofile", b.cpuProfile)...)
}

func (b bench) printDuckDB(ctx context.Context) error {
	program, err := b.lab.DuckDB(ctx)
	if err != nil {
		return err
	}
	fmt.Println(program)
	return nil
}
