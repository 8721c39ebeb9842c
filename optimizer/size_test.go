package optimizer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

func repeat(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// Either query would double a predicate at each of its 20 levels, if the rules let it.
func TestRewritesDoNotDoubleExpressions(t *testing.T) {
	const levels, mostNodes = 20, 50_000
	nested := "a"
	chained := "WITH c0 AS (SELECT k, x FROM a)"
	for i := range levels {
		nested = "(SELECT x + x AS x FROM " + nested + ") t"
		const both = "SELECT k, x FROM c%[2]d WHERE k > %[1]d UNION ALL SELECT x, k FROM c%[2]d WHERE x < %[1]d"
		chained += fmt.Sprintf(", c%[1]d AS ("+both+")", i+1, i)
	}
	f := newFixture(t)
	checkSize(t, f, "SELECT x FROM "+nested+" WHERE x > 0", mostNodes)
	checkSize(t, f, fmt.Sprintf("%s SELECT * FROM c%d", chained, levels), mostNodes)
}

// Each filter would take in the additions of all the levels below it, if it sank to the scan.
func TestFiltersInAChainGrowLinearly(t *testing.T) {
	const levels, mostNodesPerLevel = 300, 100
	query := "a"
	for i := range levels {
		query = fmt.Sprintf("(SELECT x + 1 AS x FROM %s WHERE x > %d) t", query, i)
	}
	checkSize(t, newFixture(t), "SELECT x FROM "+query, levels*mostNodesPerLevel)
}

func checkSize(t *testing.T, f *fixture, query string, mostNodes int) {
	t.Helper()
	nodes := 0
	exceeds := func(*expr.Expr) bool {
		nodes++
		return nodes > mostNodes
	}
	for _, op := range f.optimize(t, query, nil).Graph.Ops() {
		if slices.ContainsFunc(op.Exprs(), func(e *expr.Expr) bool { return e.Any(exceeds) }) {
			t.Fatalf("%.40s: the plan's expressions have over %d nodes", query, mostNodes)
		}
	}
}

func TestManyAggregatesAreSharedInPairs(t *testing.T) {
	const pairs = 50
	query := repeat(pairs, "SELECT min(x) FROM a WHERE k > %[1]d UNION ALL SELECT max(x) FROM a WHERE k > %[1]d", " UNION ALL ")
	scans := 0
	for _, op := range newFixture(t).optimize(t, query, nil).Graph.Ops() {
		if op.Kind() == ir.TS {
			scans++
		}
	}
	if scans < pairs || scans > pairs+inliningTrials {
		t.Errorf("the plan has %d scans for %d pairs", scans, pairs)
	}
}

// inliningTrials is how many shared operators the CBO may take apart again.
const inliningTrials = 6

// interruptedLater is a context that is cancelled once it has been asked so many times for its error.
type interruptedLater struct {
	context.Context
	cancel context.CancelFunc
	looks  atomic.Int64
}

func (c *interruptedLater) Err() error {
	if c.looks.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

// Wherever an interrupt lands, the optimizer either finishes or reports it, and never goes on with half a rewrite.
func TestInterruptsLeaveNoBrokenPlan(t *testing.T) {
	const branch = `SELECT a.k, sum(y) FROM a JOIN b ON a.k = b.k LEFT JOIN c ON b.y = c.k WHERE x > %d GROUP BY a.k`
	f := newFixture(t)
	interrupted := 0
	for looks := int64(0); ; looks += 1 + looks/4 {
		p := f.build(t, "EXPLAIN "+repeat(20, branch, " UNION ALL "), map[string]string{conf.ValidatePlans.Key: "true"})
		ctx := &interruptedLater{}
		ctx.Context, ctx.cancel = context.WithCancel(t.Context())
		ctx.looks.Store(looks)
		err := Optimize(ctx, p)
		ctx.cancel()
		p.Close()
		if err == nil {
			break
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("interrupted after %d looks: %v", looks, err)
		}
		interrupted++
	}
	if interrupted < 10 {
		t.Errorf("only %d runs were interrupted", interrupted)
	}
}

func BenchmarkOptimize(b *testing.B) {
	const join = "SELECT a.s, sum(y) FROM a JOIN b ON a.k = b.k LEFT JOIN c ON b.y = c.k WHERE %s GROUP BY a.s ORDER BY 2 LIMIT 9"
	f := newFixture(b)
	for name, where := range map[string]string{
		"small":   "x > 1 AND z < 2",
		"in":      "a.k IN (" + repeat(50_000, "%d", ", ") + ")",
		"cast in": "a.k IN (" + repeat(50_000, "'%d'", ", ") + ")",
		"or":      "(" + repeat(5000, "a.k = %d", " OR ") + ")",
		"or ands": "(" + repeat(5000, "x = %[1]d AND y = %[1]d", " OR ") + ")",
		"ands":    repeat(5000, "a.k <> %d", " AND "),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				p := f.build(b, fmt.Sprintf(join, where), nil)
				b.StartTimer()
				if err := Optimize(b.Context(), p); err != nil {
					b.Fatal(err)
				}
				p.Close()
			}
		})
	}
}
