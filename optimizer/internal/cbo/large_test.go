package cbo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/storage"
)

// shapes say whether a join of many tables has a condition between two of them, of which i comes first.
var shapes = map[string]func(i, j int) bool{
	"star":   func(i, _ int) bool { return i == 0 },
	"chain":  func(i, j int) bool { return j == i+1 },
	"clique": func(int, int) bool { return true },
}

// manyWayJoin makes n tables of different sizes and returns a join of them all, with a key of its own for each condition.
func manyWayJoin(f fixture, n int, joined func(i, j int) bool) string {
	var columns, from, where []string
	for i := range n {
		columns = append(columns, fmt.Sprintf("k%d INT", i))
	}
	for j := range n {
		f.run("CREATE TABLE t%d (%s)", j, strings.Join(columns, ", "))
		f.run("ALTER TABLE t%d UPDATE STATISTICS SET ('numRows'='%d')", j, 1000+j*7919%23*50_000)
		from = append(from, fmt.Sprint("t", j))
		for i := range j {
			if joined(i, j) {
				where = append(where, fmt.Sprintf("t%d.k%d = t%d.k%d", i, j, j, i))
			}
		}
	}
	return fmt.Sprintf("EXPLAIN SELECT count(*) FROM %s WHERE %s", strings.Join(from, ", "), strings.Join(where, " AND "))
}

func TestLargeJoinsNeedNoCrossProduct(t *testing.T) {
	for name, n := range map[string]int{"star": 30, "chain": 70, "clique": 15} {
		f := newFixture(t, storage.Options{InMemory: true})
		_, plan := f.run("%s", manyWayJoin(f, n, shapes[name]))
		keyed := 0
		for _, op := range plan.Graph.Ops() {
			if op.Kind() != ir.JOIN {
				continue
			}
			if keys, _ := op.JoinKeys(); len(keys) > 0 {
				keyed++
			}
		}
		if err := plan.Graph.Validate(); keyed != n-1 || err != nil {
			t.Errorf("a %s of %d has %d joins with keys; %v", name, n, keyed, err)
		}
	}
}

func BenchmarkThirtyWayJoin(b *testing.B) {
	for name, shape := range shapes {
		b.Run(name, func(b *testing.B) {
			f := newFixture(b, storage.Options{InMemory: true})
			query := manyWayJoin(f, 30, shape)
			for b.Loop() {
				f.run("%s", query)
			}
		})
	}
}
