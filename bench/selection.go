package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/suite"
)

// suite finds a built-in suite, or makes one of the user's queries if the flags say where their tables are.
func (o *options) suite(name string) (suite.Suite, error) {
	if o.tables != "" || o.warehouse != "" {
		return suite.Own(name, o.tables, o.warehouse), nil
	}
	return suite.Find(name)
}

// workload loads a suite, and keeps the queries that the flags ask for.
func (b bench) workload(ctx context.Context, s suite.Suite) (lab.Workload, error) {
	layout := b.layout
	layout.Scale = b.scaleOr(suiteScale)
	w, err := s.Load(ctx, b.lab, layout)
	if err != nil {
		return w, err
	}
	if b.check && s.ExtraChecks != nil {
		w.Queries = append(w.Queries, s.ExtraChecks(w.Queries)...)
	}
	return suite.Select(w, b.only...)
}

// variants lists every combination that the flags ask for. minihive comes first.
func (o *options) variants(s suite.Suite) ([]lab.Variant, error) {
	ours, err := o.minihiveVariants(s)
	if err != nil {
		return nil, err
	}
	peers, err := o.peers(s)
	if err != nil {
		return nil, err
	}
	var variants []lab.Variant
	for _, threads := range o.threads {
		for _, v := range slices.Concat(ours, peers) {
			if len(o.threads) > 1 {
				v.Name += fmt.Sprintf(" threads=%d", threads)
			}
			variants = append(variants, v.On(threads))
		}
	}
	return variants, nil
}

func (o *options) minihiveVariants(s suite.Suite) ([]lab.Variant, error) {
	switches, err := o.switchVariants(s)
	if err != nil {
		return nil, err
	}
	var plain, analyzed []lab.Variant
	for _, v := range switches {
		plain = append(plain, v.With(o.settings...))
		analyzed = append(analyzed, v.With(o.settings...).AfterAnalyze())
	}
	switch o.analyzeChoice(s) {
	case "yes":
		return analyzed, nil
	case "no":
		return plain, nil
	case "both":
		return slices.Concat(analyzed, plain), nil
	}
	return nil, fmt.Errorf("--analyze is yes, no or both, not %q", o.analyze)
}

func (o *options) analyzeChoice(s suite.Suite) string {
	switch {
	case o.warehouse != "": // it is used as it is
		return "no"
	case o.analyze != "":
		return o.analyze
	case s.ForOptimizer:
		return "both"
	}
	return "no"
}

func (o *options) switchVariants(s suite.Suite) ([]lab.Variant, error) {
	all := []lab.Variant{lab.BothSwitches, lab.PushdownOnly, lab.CBOOnly, lab.NoSwitches}
	switch {
	case len(o.switches) == 0 && s.ForOptimizer:
		return all, nil
	case len(o.switches) == 0:
		return []lab.Variant{lab.BothSwitches}, nil
	}
	var chosen []lab.Variant
	for _, name := range o.switches {
		at := slices.IndexFunc(all, func(v lab.Variant) bool { return v.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("--switches takes ppd+cbo, ppd, cbo and neither, not %q", name)
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}

func (o *options) peers(s suite.Suite) ([]lab.Variant, error) {
	if o.duckDB && o.warehouse != "" && o.tables == "" {
		return nil, errors.New("DuckDB cannot read a warehouse: give it the same tables with --tables")
	}
	var peers []lab.Variant
	if o.duckDB || !s.ForOptimizer && !o.check {
		peers = append(peers, lab.DuckDB)
	}
	if s.HasClickHouse && o.labOptions.ClickHouse != "" {
		peers = append(peers, lab.ClickHouse)
	}
	return peers, nil
}
