// Package transform holds Hive's two lists of transforms, and runs the one that the settings call for.
package transform

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/ppd"
)

// transform is one step of a list.
type transform struct {
	name string
	// needs is the switches that must all be on.
	needs []conf.Setting[bool]
	apply func(r *run) error
}

// run is the optimization of one statement.
type run struct {
	ctx      context.Context
	stmt     *ir.Statement
	settings conf.Settings
	check    func(*ir.Graph) error
}

// Run optimizes stmt. check, unless it is nil, is called after every transform.
func Run(ctx context.Context, stmt *ir.Statement, check func(*ir.Graph) error) error {
	if stmt.Graph == nil {
		return nil
	}
	r := &run{ctx, stmt, stmt.Env.Settings, check}
	list := withoutCBO
	if conf.CBO.Get(r.settings) {
		list = withCBO
	}
	for _, t := range list() {
		if !r.enabled(t) {
			continue
		}
		if err := r.apply(t); err != nil {
			return err
		}
		stmt.Transforms = append(stmt.Transforms, t.name)
	}
	if stmt.Explain != nil {
		stmt.Placements = ppd.Placements(stmt.Graph, r.settings)
	}
	return nil
}

func (r *run) enabled(t transform) bool {
	for _, setting := range t.needs {
		if !setting.Get(r.settings) {
			return false
		}
	}
	return true
}

func (r *run) apply(t transform) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if err := t.apply(r); err != nil || r.check == nil {
		return err
	}
	if err := r.check(r.stmt.Graph); err != nil {
		return fmt.Errorf("after %s: %w", t.name, err)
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
	return tuned(name, func(g *ir.Graph, _ conf.Settings) { rule(g) })
}

// tuned is a transform that also reads settings.
func tuned(name string, rule func(*ir.Graph, conf.Settings)) transform {
	return transform{name: name, apply: func(r *run) error {
		rule(r.stmt.Graph, r.settings)
		return nil
	}}
}

// informed is a transform that asks for statistics, and so may fail.
func informed(name string, rule func(context.Context, *ir.Statement) error) transform {
	return transform{name: name, apply: func(r *run) error { return rule(r.ctx, r.stmt) }}
}

// when is t under more switches.
func (t transform) when(switches ...conf.Setting[bool]) transform {
	t.needs = append(switches, t.needs...)
	return t
}
