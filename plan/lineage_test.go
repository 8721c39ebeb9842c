package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/model/ir"
)

func originNames(origins []ir.Origin) string {
	names := make([]string, len(origins))
	for i, origin := range origins {
		names[i] = strings.TrimPrefix(origin.String(), "default.")
	}
	return strings.Join(names, " ")
}

func TestLineage(t *testing.T) {
	session := newSession(t)
	run(t, session, "CREATE TABLE n (id INT, who STRUCT<name: STRING, Home: STRUCT<city: STRING>>, tags ARRAY<STRING>)")
	run(t, session, "CREATE VIEW v (key, total) AS SELECT id, sum(price) FROM a WHERE fruit <> '' GROUP BY id")
	for _, test := range []struct{ name, query, values, conditions string }{
		{"expression", "SELECT concat(fruit, id), sold FROM a WHERE price > 0", "a.fruit a.id", "a.price"},
		{"constant", "SELECT 1 FROM a WHERE id = 1", "", "a.id"},
		{"column fixed by a filter", "SELECT id FROM a WHERE id = 1", "a.id", "a.id"},
		{"view", "SELECT total FROM v", "a.price", "a.fruit a.id"},
		{"join", "SELECT b.fruit FROM a LEFT JOIN b ON a.id = b.id AND b.sold IS NULL", "b.fruit", "a.id b.id b.sold"},
		{"full join with USING", "SELECT id FROM a FULL JOIN b USING (id)", "a.id b.id", "a.id b.id"},
		{"CTE read twice", "WITH w AS (SELECT id, price p FROM a) SELECT y.p FROM w x JOIN w y ON x.id = y.id", "a.price", "a.id"},
		{"scalar subquery", "SELECT (SELECT max(price) FROM b WHERE b.id = a.id) FROM a", "b.price", "a.id b.id"},
		{"subquery tied by an inequality", "SELECT (SELECT max(price) FROM b WHERE b.id < a.id) FROM a", "b.price", "a.id b.id"},
		{"IN as a value", "SELECT id IN (SELECT id FROM b) FROM a", "a.id b.id", "a.id b.id"},
		{"EXISTS", "SELECT fruit FROM a WHERE EXISTS (SELECT price FROM b WHERE b.id = a.id)", "a.fruit", "a.id b.id"},
		{"window", "SELECT sum(price) OVER (PARTITION BY id ORDER BY sold) FROM a", "a.id a.price a.sold", ""},
		{"filter on a window", "SELECT id FROM a QUALIFY rank() OVER (ORDER BY sold) = 1", "a.id", "a.sold"},
		{"lateral view", "SELECT tag FROM n LATERAL VIEW explode(tags) e AS tag", "n.tags", "n.tags"},
		{"beside a lateral view", "SELECT id FROM n LATERAL VIEW explode(tags) e AS tag", "n.id", "n.tags"},
		{"TRANSFORM", "SELECT TRANSFORM (id, fruit) USING 'cat' FROM a", "a.fruit a.id", "a.fruit a.id"},
		{"UNION ALL", "SELECT id FROM a UNION ALL SELECT price FROM b WHERE sold IS NULL", "a.id b.price", "b.sold"},
		{"EXCEPT", "SELECT id FROM a EXCEPT SELECT id FROM b", "a.id", "a.id b.id"},
		{"grouping sets", "SELECT fruit FROM a GROUP BY id, fruit WITH CUBE", "a.fruit", "a.fruit a.id"},
		{"sort alone", "SELECT id FROM a ORDER BY sold", "a.id", ""},
		{"sort under a limit", "SELECT id FROM a ORDER BY sold LIMIT 1", "a.id", "a.sold"},
		{"members", "SELECT h.city FROM (SELECT who.home h FROM n WHERE who.name > '') t", "n.who.home.city", "n.who.name"},
		{"member past a function", "SELECT coalesce(who, who).name FROM n", "n.who", ""},
		{"insert with a cast", "INSERT INTO c (id) SELECT price FROM a WHERE id > 0", "a.price", "a.id"},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := build(t, session, test.query).Graph
			values, conditions := g.SinkLineage(g.Sinks[0])
			if got := originNames(values[0]); got != test.values {
				t.Errorf("the values come from %q, want %q", got, test.values)
			}
			if got := originNames(conditions); got != test.conditions {
				t.Errorf("the conditions read %q, want %q", got, test.conditions)
			}
		})
	}
}

func TestEachInsertHasItsOwnConditions(t *testing.T) {
	g := build(t, newSession(t), "FROM a INSERT INTO b SELECT * WHERE price > 0 INSERT INTO c SELECT * WHERE sold IS NULL").Graph
	var got []string
	for _, sink := range g.Sinks {
		values, conditions := g.Lineage(sink.Exprs()[0].Col)
		got = append(got, fmt.Sprintf("%s if %s", originNames(values), originNames(conditions)))
	}
	if want := []string{"a.id if a.price", "a.id if a.sold"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
