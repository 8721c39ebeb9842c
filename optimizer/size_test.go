package optimizer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/lang/expr"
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
	nested, chained := "a", "WITH c0 AS (SELECT k, x FROM a)"
	for i := range levels {
		nested = "(SELECT x + x AS x FROM " + nested + ") t"
		chained += fmt.Sprintf(", c%d AS (SELECT k, x FROM c%d WHERE k > %[1]d UNION ALL SELECT x, k FROM c%[2]d WHERE x < %[1]d)", i+1, i)
	}
	f := newFixture(t)
	for _, query := range []string{"SELECT x FROM " + nested + " WHERE x > 0", fmt.Sprintf("%s SELECT * FROM c%d", chained, levels)} {
		nodes := 0
		for _, op := range f.optimize(t, query, nil).Graph.Ops() {
			for _, e := range op.Exprs() {
				e.Any(func(*expr.Expr) bool { nodes++; return nodes > mostNodes })
			}
		}
		if nodes > mostNodes {
			t.Errorf("%.40s: the plan's expressions have over %d nodes", query, mostNodes)
		}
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
