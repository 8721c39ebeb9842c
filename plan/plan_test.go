package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/sql"
	"github.com/minihive/minihive/storage"
)

// newSession has three empty tables in a catalog in memory.
func newSession(t *testing.T, settings ...string) *Session {
	t.Helper()
	warehouse, err := storage.Open("", storage.Options{InMemory: true})
	if err != nil {
		t.Fatal(err)
	}
	session := NewSession(warehouse)
	for _, table := range []string{"a", "b", "c"} {
		run(t, session, "CREATE TABLE "+table+" (id INT, fruit STRING, price DECIMAL(7,2), sold DATE)")
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		if err := seal.Open(session).Settings.Set(key, value); err != nil {
			t.Fatal(err)
		}
	}
	return session
}

func run(t *testing.T, session *Session, command string) {
	t.Helper()
	statement := build(t, session, command)
	changes := statement.Env.Changes
	if err := changes.Stage(t.Context(), statement.Command.Action.(*ir.Edit).Edits...); err != nil {
		t.Fatal(err)
	}
	if _, err := changes.Commit(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func build(t *testing.T, session *Session, text string) *ir.Statement {
	t.Helper()
	statement, err := sql.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Build(t.Context(), session, statement)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	if g := seal.Open(p).Graph; g != nil {
		if err := g.Validate(); err != nil {
			t.Fatal(err)
		}
	}
	return seal.Open(p)
}

// sketch shows the scans, filters, joins and aggregations below op.
func sketch(g *ir.Graph, op *ir.Op) string {
	var inputs []string
	for _, input := range op.Inputs {
		inputs = append(inputs, sketch(g, input))
	}
	below := strings.Join(inputs, ", ")
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		return desc.Alias
	case *ir.Filter:
		return fmt.Sprintf("%s where %s", below, g.Format(desc.Pred))
	case *ir.Join:
		return fmt.Sprintf("%s[%s on %s]", desc.Type, below, g.Format(expr.And(slices.Concat(desc.On, desc.In)...)))
	case *ir.GroupBy:
		return fmt.Sprintf("group%d[%s]", len(desc.Keys), below)
	default:
		return below
	}
}

func TestOperatorsAreNumberedAsInHive(t *testing.T) {
	const query = "SELECT a.*, b.* FROM a LEFT JOIN b ON a.id = b.id WHERE a.fruit = 'pear' AND b.fruit = 'apple'"
	g := build(t, newSession(t), query).Graph
	ops := g.Ops()
	slices.SortFunc(ops, func(a, b *ir.Op) int { return a.ID - b.ID })
	if got, want := fmt.Sprint(ops), "[TS[0] TS[1] RS[2] RS[3] JOIN[4] FIL[5] SEL[6] FS[7]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShapes(t *testing.T) {
	const oneSided = " JOIN b ON a.id = b.id AND a.id > 1 AND b.id < 9"
	for _, test := range []struct{ name, setting, query, want string }{
		{"inner ON", "", "SELECT 1 FROM a" + oneSided,
			"inner[a where (id > 1), b where (id < 9) on (id = id)]"},
		{"left ON", "", "SELECT 1 FROM a LEFT" + oneSided,
			"left[a, b where (id < 9) on ((id = id) and (id > 1))]"},
		{"right ON", "", "SELECT 1 FROM a RIGHT" + oneSided,
			"right[a where (id > 1), b on ((id = id) and (id < 9))]"},
		{"full ON", "", "SELECT 1 FROM a FULL" + oneSided,
			"full[a, b on ((id = id) and (id > 1) and (id < 9))]"},
		{"anti ON", "", "SELECT 1 FROM a LEFT ANTI" + oneSided,
			"anti[a, b where (id < 9) on ((id = id) and (id > 1))]"},
		{"outer join filters off", "hive.outerjoin.supports.filters=false", "SELECT 1 FROM a FULL" + oneSided,
			"full[a where (id > 1), b where (id < 9) on (id = id)]"},
		{"NULL keys dropped without the CBO", "hive.cbo.enable=false",
			"SELECT 1 FROM a JOIN b ON a.id = b.id AND a.sold <=> b.sold",
			"inner[a where id is not null, b where id is not null on ((id = id) and (sold <=> sold))]"},
		{"a table waits until it is connected", "", "SELECT 1 FROM a, b, c WHERE a.id = c.id AND b.id = c.id",
			"inner[inner[a, c on (id = id)], b on (id = id)] where ((id = id) and (id = id))"},
		{"key common to an OR", "", "SELECT 1 FROM a, b WHERE a.id = b.id AND a.id = 1 OR a.id = b.id AND b.id = 2",
			"inner[a, b on (id = id)] where ((id = id) and ((id = 1) or (id = 2)))"},
		{"literals take the column's type", "",
			"SELECT 1 FROM a WHERE id = '7' AND price < 24 AND sold < DATE '2024-01-01' + INTERVAL 1 DAY",
			"a where ((id = 7) and (price < 24.00) and (sold < DATE'2024-01-02'))"},
		{"unless that would change them", "", "SELECT 1 FROM a WHERE id < 1.5",
			"a where (CAST(id AS decimal(11,1)) < 1.5)"},
		{"EXISTS", "", "SELECT 1 FROM a WHERE EXISTS (SELECT * FROM b WHERE b.id = a.id AND b.price <> a.price)",
			"semi[a, b on ((id = id) and (price <> price))]"},
		{"NOT IN", "", "SELECT 1 FROM a WHERE id NOT IN (SELECT id FROM b)",
			"anti[a, b on (id = id)]"},
		{"uncorrelated aggregate", "", "SELECT (SELECT max(id) FROM b) FROM a",
			"inner[a, group0[b] on true]"},
		{"correlated aggregate", "", "SELECT (SELECT count(*) FROM b WHERE b.id = a.id) FROM a",
			"left[a, group1[b] on (id = id)]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := build(t, newSession(t, strings.Fields(test.setting)...), test.query).Graph
			if got := sketch(g, g.Sinks[0]); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestJoinsOnOneKeyMerge(t *testing.T) {
	for query, want := range map[string]ir.Kind{
		"SELECT 1 FROM a JOIN b ON a.id = b.id JOIN c ON c.id = b.id":                          ir.JOIN,
		"SELECT 1 FROM a JOIN b ON a.id = b.id JOIN c ON c.fruit = b.fruit":                    ir.RS,
		"SELECT 1 FROM a JOIN b ON a.id = b.id LEFT JOIN c ON c.id = a.id AND c.sold > b.sold": ir.RS,
	} {
		upper := build(t, newSession(t, "hive.merge.nway.joins=true"), query).Graph.Sinks[0].Inputs[0].Inputs[0]
		if got := upper.Inputs[0].Kind(); got != want {
			t.Errorf("%s: the second join reads a %s, want a %s", query, got, want)
		}
	}
}

func TestOuterJoinWarnings(t *testing.T) {
	const left = "SELECT 1 FROM a LEFT JOIN b ON a.id = b.id\n"
	for query, want := range map[string]string{
		left + "WHERE a.id > 0 AND b.fruit = 'apple'":               "WHERE condition turns the LEFT JOIN into an inner join",
		left + "AND a.fruit = 'pear'":                               "ON condition filters no rows of a,",
		"SELECT 1 FROM a FULL JOIN b USING (id)\nWHERE a.price > 0": "turns the FULL JOIN into a left join",
		left + "AND b.fruit = 'apple' WHERE a.fruit = 'pear'":       "",
		left + "WHERE b.id IS NULL OR b.fruit = 'apple'":            "",
	} {
		warnings := build(t, newSession(t), query).Warnings
		if want == "" && len(warnings) == 0 {
			continue
		}
		if want == "" || len(warnings) != 1 || warnings[0].Pos.Line != 2 || !strings.Contains(warnings[0].Text, want) {
			t.Errorf("%s: got %v, want %q on line 2", query, warnings, want)
		}
	}
}

func TestQualifiedHeaders(t *testing.T) {
	session := newSession(t, "hive.resultset.use.unique.column.names=true")
	for query, want := range map[string]string{
		"SELECT x.*, b.id, sold, b.id AS key, 1 FROM (SELECT fruit FROM a) x, b": "x.fruit b.id sold key _c4",
		"SELECT id FROM a UNION ALL SELECT id FROM b ORDER BY id":                "id",
	} {
		names := build(t, session, query).Graph.Sinks[0].Desc.(*ir.FileSink).Names
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
