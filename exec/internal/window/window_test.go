package window_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
)

// row has a partition, an order key with ties, and a value. Ids grow with the order key.
type row struct {
	id, partition, key int
	value              int // 0 stands for NULL
}

func makeRows(t *testing.T, s *engine.Session, r *rand.Rand, n, partitions int) []row {
	t.Helper()
	rows := make([]row, n)
	key := 0
	for id := range rows {
		key += r.IntN(2)
		rows[id] = row{id, min(r.IntN(partitions), r.IntN(partitions)), key, r.IntN(3) * r.IntN(30)}
	}
	var values []string
	for _, i := range r.Perm(n) {
		values = append(values, fmt.Sprintf("(%d, %d, %d, %d)", i, rows[i].partition, rows[i].key, rows[i].value))
	}
	sessiontest.Rows(t, s, `CREATE TABLE raw (id INT, p INT, k INT, v INT); INSERT INTO raw VALUES `+strings.Join(values, ", ")+`;
		CREATE VIEW t AS SELECT id, nullif(p, 1) p, k, nullif(v, 0) v, concat('a long prefix ', lpad(nullif(v, 0), 2, '0')) s FROM raw`)
	return rows
}

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

func randomSettings(r *rand.Rand) string {
	return fmt.Sprintf("SET minihive.batch.rows=%d; SET minihive.memory.limit=%s; SET minihive.threads=%d; ",
		pick(r, 2, 7, 50, 2048), pick(r, "1GB", "1GB", "1B"), 1+r.IntN(3))
}

// call is a window function, and its result for a frame's values that are not NULL.
type call struct {
	sql   string
	model func(values []int) int
}

func total(values []int) int {
	sum := 0
	for _, value := range values {
		sum += value
	}
	return sum
}

func different(values []int) []int { return slices.Compact(slices.Sorted(slices.Values(values))) }

func at(values []int, i int) int {
	if i < 0 || i >= len(values) {
		return 0
	}
	return values[i]
}

var framedCalls = []call{
	{"sum(v) OVER w", total},
	{"count(s) OVER w", func(values []int) int { return len(values) }},
	{"size(collect_list(v) OVER w)", func(values []int) int { return len(values) }},
	{"substr(min(s) OVER w, -2)", func(values []int) int { return at(different(values), 0) }},
	{"count(DISTINCT s) OVER w", func(values []int) int { return len(different(values)) }},
	{"sum(DISTINCT v) OVER w", func(values []int) int { return total(different(values)) }},
	{"first_value(v, true) OVER w", func(values []int) int { return at(values, 0) }},
	{"substr(last_value(s, true) OVER w, -2)", func(values []int) int { return at(values, len(values)-1) }},
}

const unbounded = 1 << 20

func bound(offset int) string {
	switch {
	case offset == -unbounded:
		return "UNBOUNDED PRECEDING"
	case offset == unbounded:
		return "UNBOUNDED FOLLOWING"
	case offset < 0:
		return fmt.Sprint(-offset, " PRECEDING")
	case offset > 0:
		return fmt.Sprint(offset, " FOLLOWING")
	default:
		return "CURRENT ROW"
	}
}

// valuesWhere lists the values that are not NULL, of the rows of a partition that pass a test.
func valuesWhere(partition []row, test func(j int) bool) []int {
	var values []int
	for j, other := range partition {
		if other.value != 0 && test(j) {
			values = append(values, other.value)
		}
	}
	return values
}

// check compares a call with what want gives for each row of each partition.
func check(t *testing.T, s *engine.Session, r *rand.Rand, rows []row, sql, window string, want func(partition []row, i int) int) {
	t.Helper()
	partitioned := r.IntN(4) > 0
	partitions := map[int][]row{}
	for _, each := range rows {
		if !partitioned {
			each.partition = 0
		}
		partitions[each.partition] = append(partitions[each.partition], each)
	}
	if partitioned {
		window = "PARTITION BY p " + window
	}
	query := fmt.Sprintf("%sSELECT id, coalesce(CAST(%s AS INT), 0) FROM t WINDOW w AS (%s) ORDER BY id", randomSettings(r), sql, window)
	got := sessiontest.Rows(t, s, query)
	for _, partition := range partitions {
		for i, each := range partition {
			if expected := fmt.Sprintf("%d\t%d", each.id, want(partition, i)); got[each.id] != expected {
				t.Fatalf("%s\ngave %q, want %q", query, got[each.id], expected)
			}
		}
	}
}

func TestFramesAgreeWithListingTheirRows(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 0))
	s := sessiontest.Open(t)
	rows := makeRows(t, s, r, 500, 5)
	for range 120 {
		c := pick(r, framedCalls...)
		start := pick(r, -unbounded, -unbounded, -200, -40, -3, 0, 2)
		end := max(start, pick(r, -2, 0, 0, 5, 150, unbounded))
		frame := fmt.Sprintf("BETWEEN %s AND %s", bound(start), bound(end))
		if r.IntN(2) == 0 {
			check(t, s, r, rows, c.sql, "ORDER BY id ROWS "+frame, func(partition []row, i int) int {
				return c.model(valuesWhere(partition, func(j int) bool { return j-i >= start && j-i <= end }))
			})
			continue
		}
		if strings.Contains(c.sql, "_value") { // which of the rows that tie comes first is open
			continue
		}
		check(t, s, r, rows, c.sql, "ORDER BY k RANGE "+frame, func(partition []row, i int) int {
			return c.model(valuesWhere(partition, func(j int) bool {
				distance := partition[j].key - partition[i].key
				return distance >= start && distance <= end
			}))
		})
	}
}

func TestIgnoringNullsCountsOnlyValues(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(2, 0))
	s := sessiontest.Open(t)
	rows := makeRows(t, s, r, 200, 12)
	for range 30 {
		n := pick(r, 1, 1, 2, 9)
		arg := pick(r, "v", "substr(s, -2)")
		check(t, s, r, rows, fmt.Sprintf("lag(%s, %d) IGNORE NULLS OVER w", arg, n), "ORDER BY id", func(partition []row, i int) int {
			before := valuesWhere(partition, func(j int) bool { return j < i })
			return at(before, len(before)-n)
		})
		check(t, s, r, rows, fmt.Sprintf("lead(%s, %d, 0) IGNORE NULLS OVER w", arg, n), "ORDER BY id", func(partition []row, i int) int {
			return at(valuesWhere(partition, func(j int) bool { return j > i }), n-1)
		})
	}
}

// Adding 0 hides the bound from the optimizer, so that no row is dropped early.
func TestTopRowsAreThoseOfRankingThemAll(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(3, 0))
	s := sessiontest.Open(t)
	makeRows(t, s, r, 700, 9)
	for range 80 {
		ranking := pick(r, "row_number()", "rank()", "dense_rank()")
		order := pick(r, "k", "k DESC", "v", "s DESC NULLS FIRST, k", "v DESC, s")
		other := pick(r, "count(*) OVER w", "rank() OVER w", "percent_rank() OVER w", "0")
		if ranking == "row_number()" {
			order += ", id"
			other = pick(r, other, "lag(s) OVER w", "lead(s) OVER w", "sum(v) OVER (w ROWS 2 PRECEDING)")
		}
		query := fmt.Sprintf("SELECT * FROM (SELECT id, s, %s OVER w place, %s other FROM t WINDOW w AS (%s ORDER BY %s)) u WHERE place %%s <= %d",
			ranking, other, pick(r, "PARTITION BY p", "PARTITION BY p, s", "PARTITION BY id DIV 2", ""), order, pick(r, 1, 1, 3, 40))
		query = randomSettings(r) + query
		got, want := sessiontest.Rows(t, s, fmt.Sprintf(query, "")), sessiontest.Rows(t, s, fmt.Sprintf(query, "+ 0"))
		slices.Sort(got)
		slices.Sort(want)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s\ngave %d rows, which are not the %d of ranking them all", query, len(got), len(want))
		}
	}
}
