// Package transform holds Hive's two lists of transforms, and runs the one that the settings call for.
package transform

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/cbo"
	"github.com/minihive/minihive/optimizer/internal/ppd"
)

// transform is one step of a list.
type transform struct {
	name string
	// needs is the switches that must all be on.
	needs []conf.Setting[bool]
	apply func(r *run) error
	// required is set if conf.RulesOff cannot leave it out.
	required bool
}

// run is the optimization of one statement.
type run struct {
	ctx      context.Context
	stmt     *ir.Statement
	settings conf.Settings
	off      []string // the names in conf.RulesOff
	unmet    []string // those of them that no rule has had yet
	evidence cbo.Evidence
}

// Run optimizes stmt.
func Run(ctx context.Context, stmt *ir.Statement) error {
	if stmt.Graph == nil {
		return nil
	}
	r := &run{ctx: ctx, stmt: stmt, settings: stmt.Env.Settings}
	r.off = conf.RulesOff.Get(r.settings)
	r.unmet = slices.Clone(r.off)
	stmt.Graph.Done = ctx.Done()
	defer func() { stmt.Graph.Done = nil }()
	if err := r.validate("binding"); err != nil {
		return err
	}
	if err := r.checkStrictly(); err != nil {
		return err
	}
	if stmt.Explain != nil && stmt.Explain.Form == ir.ExplainDependency {
		return r.listPartitions()
	}
	for _, t := range r.list() {
		if !r.enabled(t) {
			continue
		}
		if err := r.apply(t); err != nil {
			return err
		}
		stmt.Transforms = append(stmt.Transforms, t.name)
	}
	for _, name := range r.unmet {
		stmt.Env.Warn(diag.Warning{Text: fmt.Sprintf("%s names %s, which is no rule of this plan", conf.RulesOff.Key, name)})
	}
	if stmt.Explain != nil {
		stmt.Placements = ppd.Placements(stmt.Graph, r.settings)
	}
	return ctx.Err()
}

func (r *run) list() []transform {
	if conf.CBO.Get(r.settings) {
		return withCBO()
	}
	return withoutCBO()
}

func (r *run) enabled(t transform) bool {
	for _, setting := range t.needs {
		if !setting.Get(r.settings) {
			return false
		}
	}
	return t.required || !r.isTurnedOff(t.name)
}

func (r *run) isTurnedOff(rule string) bool {
	namesRule := func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), rule) }
	r.unmet = slices.DeleteFunc(r.unmet, namesRule)
	return slices.ContainsFunc(r.off, namesRule)
}

func (r *run) apply(t transform) error {
	if !t.required && !slices.Contains(r.stmt.Rules, t.name) {
		r.stmt.Rules = append(r.stmt.Rules, t.name)
	}
	if err := t.apply(r); err != nil {
		return err
	}
	if err := r.ctx.Err(); err != nil { // the rule may have stopped halfway
		return err
	}
	return r.validate(t.name)
}

// validate checks the plan that a step has left, if the settings ask for that.
func (r *run) validate(step string) error {
	if !conf.ValidatePlans.Get(r.settings) {
		return nil
	}
	if err := r.stmt.Graph.Validate(); err != nil {
		return fmt.Errorf("after %s: %w", step, err)
	}
	return nil
}

// applyAll runs the steps of a transform that has several.
func (r *run) applyAll(steps ...transform) error {
	for _, step := range steps {
		if !r.enabled(step) {
			continue
		}
		if err := r.apply(step); err != nil {
			return err
		}
	}
	return nil
}

// rewrite is a transform that needs only the graph.
func rewrite(name string, rule func(*ir.Graph)) transform {
	return withSettings(name, func(g *ir.Graph, _ conf.Settings) { rule(g) })
}

// withSettings is a transform that also reads settings.
func withSettings(name string, rule func(*ir.Graph, conf.Settings)) transform {
	return transform{name: name, apply: func(r *run) error {
		rule(r.stmt.Graph, r.settings)
		return nil
	}}
}

// withStatistics is a transform that asks for statistics, and so may fail.
func withStatistics(name string, rule func(context.Context, *ir.Statement) error) transform {
	return transform{name: name, apply: func(r *run) error { return rule(r.ctx, r.stmt) }}
}

// always is t as a step that the plan cannot do without.
func (t transform) always() transform {
	t.required = true
	return t
}

// when is t under more switches.
func (t transform) when(switches ...conf.Setting[bool]) transform {
	t.needs = append(switches, t.needs...)
	return t
}
