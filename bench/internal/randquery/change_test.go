package randquery

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/tests/sessiontest"
)

var changedTables = flag.Uint64("changed", 20, "how many tables get random UPDATE, DELETE and MERGE statements")

const changesPerTable = 10

// targetLayouts declare the changed table from after its third column. No statement updates p.
var targetLayouts = []string{
	", p INT) STORED AS ORC",
	") PARTITIONED BY (p INT) STORED AS PARQUET",
	", p INT) CLUSTERED BY (p) INTO 3 BUCKETS STORED AS ORC",
	", p INT) STORED AS TEXTFILE",
	") PARTITIONED BY (p INT) STORED AS AVRO",
}

var targetColumns = scope{{"target.a", integer}, {"target.b", integer}, {"target.s", text}, {"target.p", integer}}

func TestChangesLeaveTheRowsThatDuckDBDoes(t *testing.T) {
	if *peer == "" {
		t.Skip("needs -peer")
	}
	for seed := range *changedTables {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			checkChanges(t, seed)
		})
	}
}

func checkChanges(t *testing.T, seed uint64) {
	const (
		create = "TABLE target (a INT, b BIGINT, s STRING"
		fill   = "INSERT INTO target SELECT * FROM plain; INSERT INTO target SELECT * FROM files"
		look   = "; SELECT * FROM target"
	)
	hiveSetup, peerSetup := Tables(seed)
	layout := targetLayouts[seed%uint64(len(targetLayouts))]
	hiveSetup = append(hiveSetup, "CREATE TRANSACTIONAL "+create+layout, fill)
	peerSetup = append(peerSetup, "CREATE "+create+", p INT)", fill)

	random := rand.New(rand.NewPCG(seed, 3))
	var hiveSteps, peerSteps []string
	for range changesPerTable {
		g := &generator{random: random}
		hiveSteps = append(hiveSteps, g.change()+look)
		replay := &generator{choices: g.choices, duckDB: true}
		peerSteps = append(peerSteps, replay.change()+look)
	}
	answers, err := runPeer(peerSetup, peerSteps)
	if err != nil {
		t.Fatal("DuckDB failed: ", err)
	}

	s := sessiontest.Open(t)
	sessiontest.Rows(t, s, strings.Join(hiveSetup, ";"))
	for i, step := range hiveSteps {
		rows := sessiontest.Rows(t, s, step)
		slices.Sort(rows)
		if !slices.Equal(rows, answers[i]) {
			script := slices.Concat(hiveSetup, hiveSteps[:i+1])
			t.Fatalf("%s;\nends with %q\nDuckDB gives %q", strings.Join(script, ";\n"), rows, answers[i])
		}
	}
}

func (g *generator) change() string {
	switch g.choose(5) {
	case 0:
		return "DELETE FROM target WHERE " + g.predicate(targetColumns, 1) + " AND " + g.predicate(targetColumns, 0)
	case 1, 2:
		return "UPDATE target SET " + g.assignments(targetColumns) + " WHERE " + g.predicate(targetColumns, 1)
	}
	return g.merge()
}

func (g *generator) assignments(s scope) string {
	all := []string{"a = " + g.scalar(s, integer), "b = " + g.scalar(s, integer), "s = " + g.scalar(s, text)}
	first := g.choose(len(all))
	last := first + g.choose(len(all)-first)
	return strings.Join(all[first:last+1], ", ")
}

// merge groups its source by the key of the join, so that no row of the target has two matches.
func (g *generator) merge() string {
	source := scope{{"source.id", integer}, {"source.n", integer}, {"source.word", text}}
	both := slices.Concat(targetColumns, source)
	rows := fmt.Sprintf("SELECT %s AS id, max(b) AS n, min(s) AS word FROM %s GROUP BY %[1]s", pick(g, "a", "b", "p"), g.tableName())
	on := g.scalar(targetColumns, integer) + pick(g, " = ", " = ", " IS NOT DISTINCT FROM ") + "source.id"
	if g.oneIn(3) {
		on += " AND " + g.predicate(both, 0)
	}

	statement := "MERGE INTO target USING (" + rows + ") source ON " + on
	update := "UPDATE SET " + g.assignments(both)
	actions := pick(g, []string{update}, []string{"DELETE"}, []string{update, "DELETE"}, []string{"DELETE", update}, nil)
	for i, action := range actions {
		statement += " WHEN MATCHED"
		if i < len(actions)-1 || g.oneIn(2) {
			statement += " AND " + g.predicate(both, 0)
		}
		statement += " THEN " + action
	}
	if len(actions) > 0 && g.oneIn(4) {
		return statement
	}
	statement += " WHEN NOT MATCHED"
	if g.oneIn(3) {
		statement += " AND " + g.predicate(source, 0)
	}
	return statement + fmt.Sprintf(" THEN INSERT VALUES (%s, %s, %s, %s)",
		g.scalar(source, integer), g.scalar(source, integer), g.scalar(source, text), g.scalar(source, integer))
}
