package join_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
)

// domains turn a small number into a value of each kind of type, in the same order.
var domains = []string{
	"CAST(%s AS BIGINT)",
	"CASE %[1]s WHEN 0 THEN -9223372036854775807L - 1 WHEN 39 THEN 9223372036854775807L ELSE %[1]s END",
	"concat('a common prefix ', lpad(CAST(%s AS STRING), 2, '0'))",
	"CASE %[1]s WHEN 39 THEN CAST('NaN' AS DOUBLE) WHEN 20 THEN -0.0D ELSE (%[1]s - 21) * 0.5D END",
	"CAST(%s - 20 AS DECIMAL(30, 10))",
	"CAST(concat('2024-03-01 00:00:00.0000000', lpad(CAST(%s AS STRING), 2, '0')) AS TIMESTAMP)",
}

// makeTable has a key k with few values, and x and y from a domain. Mostly y is a little above x.
func makeTable(t *testing.T, s *engine.Session, r *rand.Rand, name, domain string, rows int) {
	t.Helper()
	cell := func(n int) string {
		if r.IntN(10) == 0 {
			return "NULL"
		}
		return fmt.Sprint(min(max(n, 0), 39))
	}
	values := []string{"(0, 0, 1, 2)"}
	for id := 1; id < rows; id++ {
		x := r.IntN(40)
		values = append(values, fmt.Sprintf("(%d, %s, %s, %s)", id, cell(r.IntN(3)), cell(x), cell(x+r.IntN(1<<r.IntN(6))-1)))
	}
	sessiontest.Rows(t, s, fmt.Sprintf(`
		CREATE TABLE raw_%[1]s (id INT, k INT, x INT, y INT);
		INSERT INTO raw_%[1]s VALUES %[2]s;
		CREATE TABLE %[1]s STORED AS PARQUET AS SELECT id, k, %[3]s x, %[4]s y FROM raw_%[1]s`,
		name, strings.Join(values, ", "), fmt.Sprintf(domain, "x"), fmt.Sprintf(domain, "y")))
}

func pick(r *rand.Rand, options ...string) string { return options[r.IntN(len(options))] }

func randomCondition(r *rand.Rand) string {
	compare := func(ops ...string) string {
		return pick(r, "a.x", "a.y") + " " + pick(r, ops...) + " " + pick(r, "b.x", "b.y")
	}
	inequality := func() string { return compare("<", "<=", ">", ">=") }
	branch := func() string {
		return pick(r, compare("="), compare("<=>"), compare("=")+" AND b.k = 1", "a.x IS NULL AND b.y IS NULL", "a.id = 3",
			"a.x BETWEEN b.x AND b.y", compare("=")+" AND "+inequality())
	}
	condition := pick(r,
		"a.x BETWEEN b.x AND b.y", "b.x BETWEEN a.x AND a.y", "a.x <= b.y AND b.x < a.y",
		inequality(), inequality()+" AND "+inequality(), inequality()+" AND "+inequality()+" AND "+inequality(),
		"("+compare("=")+" OR "+branch()+")", "("+branch()+" OR "+branch()+" OR "+compare("=")+")", "a.x IN (b.x, b.y)")
	return condition + pick(r, "", "", " AND a.k = b.k", " AND a.k <=> b.k", " AND (a.id + b.id) % 7 = 0")
}

var shapes = []string{
	"SELECT a.id, b.id FROM l a JOIN r b ON %s",
	"SELECT a.id, b.id FROM l a LEFT JOIN r b ON %s",
	"SELECT a.id, b.id FROM l a RIGHT JOIN r b ON %s",
	"SELECT a.id, b.id FROM l a FULL JOIN r b ON %s",
	"SELECT a.id FROM l a LEFT SEMI JOIN r b ON %s",
	"SELECT a.id FROM l a LEFT ANTI JOIN r b ON %s",
	"SELECT a.id FROM r a LEFT SEMI JOIN l b ON %s",
	"SELECT a.id FROM r a LEFT ANTI JOIN l b ON %s",
	"SELECT a.id FROM l a WHERE a.id < 5 OR EXISTS (SELECT 1 FROM r b WHERE %s)",
}

const plainSettings = "SET minihive.batch.rows=2048; SET minihive.memory.limit=1GB; SET minihive.threads=1; "

func randomSettings(r *rand.Rand) string {
	return fmt.Sprintf("SET minihive.batch.rows=%s; SET minihive.memory.limit=%s; SET minihive.threads=%d; ",
		pick(r, "5", "16", "2048"), pick(r, "1GB", "1GB", "1B", "24KB"), 1+r.IntN(3))
}

func checkSame(t *testing.T, s *engine.Session, query, plain string) {
	t.Helper()
	got, want := sessiontest.Rows(t, s, query), sessiontest.Rows(t, s, plainSettings+plain)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("%s\ngave %d rows, which are not the %d of testing every pair", query, len(got), len(want))
	}
}

// Inside coalesce, a condition is only ever tested on every pair.
func TestIndexesFindThePairsOfANestedLoop(t *testing.T) {
	for seed, domain := range domains {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			s := sessiontest.Open(t)
			makeTable(t, s, r, "l", domain, 60)
			makeTable(t, s, r, "r", domain, 130)
			for range 60 {
				shape, condition := pick(r, shapes...), randomCondition(r)
				checkSame(t, s, randomSettings(r)+fmt.Sprintf(shape, condition), fmt.Sprintf(shape, "coalesce("+condition+", false)"))
			}
		})
	}
}

func TestNotInWithNullsAgreesWithItsDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	s := sessiontest.Open(t)
	makeTable(t, s, r, "l", domains[0], 150)
	makeTable(t, s, r, "r", domains[0], 150)
	operands := []string{"%s.x", "%s.y %% 5", "%s.k", "%s.id %% 2", "%s.y DIV 20", "nullif(%s.id %% 3, 0)"}
	for range 30 {
		var left, right, equal []string
		for _, i := range r.Perm(len(operands))[:1+r.IntN(len(operands))] {
			left = append(left, fmt.Sprintf(operands[i], "a"))
			right = append(right, fmt.Sprintf(operands[i], "b"))
			equal = append(equal, left[len(left)-1]+" = "+right[len(right)-1])
		}
		where := fmt.Sprintf("b.id %% %d = 1 %s", 2+r.IntN(30), pick(r, "", "AND a.id % 4 = b.id % 4", "AND a.id < b.id"))
		query := fmt.Sprintf("SELECT id, (%s) IN (SELECT %s FROM r b WHERE %s) FROM l a",
			strings.Join(left, ", "), strings.Join(right, ", "), where)
		plain := fmt.Sprintf(`SELECT a.id, CASE max(CASE WHEN b.id IS NULL THEN 0 WHEN %[1]s THEN 2 WHEN (%[1]s) IS NULL THEN 1 ELSE 0 END)
			WHEN 2 THEN true WHEN 0 THEN false END FROM l a LEFT JOIN r b ON coalesce(%[2]s, false) GROUP BY a.id`,
			strings.Join(equal, " AND "), where)
		checkSame(t, s, randomSettings(r)+query, plain)
	}
}

// Each of these has ten billion pairs of rows, so testing them all would not end.
func TestLargeJoinsTestFewPairs(t *testing.T) {
	s := sessiontest.Open(t)
	sessiontest.Rows(t, s, `CREATE TABLE n STORED AS PARQUET AS
		SELECT i, i + 1 next, if(i = 0, 100000, i) wide, lpad(CAST(i AS STRING), 20, '0') s, 7 k, nullif(i, 5) gap
		FROM (SELECT posexplode(split(space(99999), ' ')) AS (i, z)) numbers`)
	for query, want := range map[string]string{
		"n a JOIN n b ON a.i BETWEEN b.i AND b.next":                             "199999",
		"n a LEFT JOIN n b ON a.k = b.k AND a.s >= b.s AND a.i <= b.wide":        "199999",
		"n a FULL JOIN n b ON a.i < b.next AND b.i < a.next":                     "100000",
		"n a JOIN n b ON a.i = b.next OR a.s = b.s":                              "199999",
		"n a LEFT SEMI JOIN n b ON a.i < b.i":                                    "99999",
		"(SELECT * FROM n WHERE i % 2 = 0) a LEFT ANTI JOIN n b ON a.s > b.s":    "1",
		"n a WHERE (a.i, nullif(a.i % 2, 0)) NOT IN (SELECT -1 - i, gap FROM n)": "100000",
	} {
		if got := sessiontest.Rows(t, s, "SELECT count(*) FROM "+query); got[0] != want {
			t.Errorf("%s has %s rows, want %s", query, got[0], want)
		}
	}
}
