package warehouse_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// TestRandomUpdates compares a table, whose rows have unique ids, with a map.
func TestRandomUpdates(t *testing.T) {
	const ids = 40
	c := connect(t, t.TempDir())
	c.run("CREATE TRANSACTIONAL TABLE t (id INT, n INT) PARTITIONED BY (p INT) STORED AS ORC")
	random := rand.New(rand.NewPCG(6, 6))
	model := map[int]int{}
	for range 40 {
		low, step := random.IntN(ids), 1+random.IntN(9)
		high := low + random.IntN(12)
		switch random.IntN(4) {
		case 0:
			c.run(fmt.Sprintf("UPDATE t SET n = n + %d WHERE id BETWEEN %d AND %d", step, low, high))
			for id := range model {
				if id >= low && id <= high {
					model[id] += step
				}
			}
		case 1:
			c.run(fmt.Sprintf("DELETE FROM t WHERE n %% 9 = %d", step))
			maps.DeleteFunc(model, func(_, n int) bool { return n%9 == step })
		default:
			c.run(fmt.Sprintf("MERGE INTO t USING (SELECT pos + %d AS id FROM (SELECT posexplode(split(space(%d), ' '))) e) s ON t.id = s.id "+
				"WHEN MATCHED AND n %% 5 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET n = n + s.id "+
				"WHEN NOT MATCHED THEN INSERT VALUES (id, %d, id %% 3)", low, high-low, step))
			mergeInto(model, low, high, step)
		}
		var rows strings.Builder
		for _, id := range slices.Sorted(maps.Keys(model)) {
			fmt.Fprintf(&rows, "%d %d %d;", id, model[id], id%3)
		}
		c.want("SELECT * FROM t ORDER BY id", rows.String())
		c.want("SELECT count(*) FROM t", fmt.Sprint(len(model), ";"))
	}
	c.wantNoDebris()
}

func mergeInto(model map[int]int, low, high, inserted int) {
	for id := low; id <= high; id++ {
		switch n, isMatched := model[id]; {
		case !isMatched:
			model[id] = inserted
		case n%5 == 0:
			delete(model, id)
		default:
			model[id] += id
		}
	}
}
