package compare

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/explain"
)

// Without a rule, a join may become a cross product. A run is therefore stopped after the greater of these.
const (
	leastPatience   = 10 * time.Second
	patienceInTimes = 50 // of the run with all rules
)

// Trial is what a query cost without one rule.
type Trial struct {
	Rule string
	Cost
	// TimedOut is set if the run was stopped. Only Time is known then, and it is a least time.
	TimedOut bool
}

// Rules runs a query as it is, and then without each rule whose absence changes its plan. The rule that saved most comes first.
func Rules(ctx context.Context, s *engine.Session, query *ast.Node) (base Cost, trials []Trial, err error) {
	base, err = measure(ctx, s, query)
	if err != nil {
		return Cost{}, nil, err
	}
	fired, err := firedRules(ctx, s, query, base.plan.Rules)
	if err != nil {
		return Cost{}, nil, err
	}
	for _, rule := range fired {
		trial, err := try(ctx, s, query, rule, base)
		if err != nil {
			return Cost{}, nil, err
		}
		trials = append(trials, trial)
	}
	slices.SortStableFunc(trials, func(a, b Trial) int { return cmp.Compare(b.worth(base), a.worth(base)) })
	return base, trials, nil
}

// without returns a fork of s that leaves out some more rules, and gives no warnings.
func without(s *engine.Session, rules ...string) *engine.Session {
	fork := s.Fork()
	fork.Settings[conf.RulesOff.Key] = strings.Join(append(conf.RulesOff.Get(s.Settings), rules...), ",")
	fork.Warn = ignoreWarning
	return fork
}

func firedRules(ctx context.Context, s *engine.Session, query *ast.Node, rules []string) ([]string, error) {
	usual, err := explained(ctx, without(s), query, "logical")
	if err != nil {
		return nil, err
	}
	usualShape := explain.Shape(ctx, usual)
	var fired []string
	for _, rule := range rules {
		plan, err := explained(ctx, without(s, rule), query, "logical")
		if err != nil {
			return nil, err
		}
		if explain.Shape(ctx, plan) != usualShape {
			fired = append(fired, rule)
		}
	}
	return fired, ctx.Err()
}

func try(ctx context.Context, s *engine.Session, query *ast.Node, rule string, base Cost) (Trial, error) {
	const runs = 2 // that measure makes
	patience := max(leastPatience, patienceInTimes*base.Time)
	limited, cancel := context.WithTimeout(ctx, runs*patience)
	defer cancel()
	cost, err := measure(limited, without(s, rule), query)
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		return Trial{Rule: rule, Cost: Cost{Time: patience}, TimedOut: true}, nil
	}
	if err != nil {
		return Trial{}, err
	}
	cost.compareWith(base)
	return Trial{Rule: rule, Cost: cost}, nil
}

// worth multiplies the factors by which bytes, rows and time grow without the rule.
func (t Trial) worth(base Cost) float64 {
	if t.TimedOut {
		return math.Inf(1)
	}
	const noise = 10 * time.Millisecond // so that the order of quick runs does not hang on chance
	bytes := float64(t.BytesRead+1) / float64(base.BytesRead+1)
	rows := float64(t.RowsHandled+1) / float64(base.RowsHandled+1)
	return bytes * rows * float64(t.Time+noise) / float64(base.Time+noise)
}
