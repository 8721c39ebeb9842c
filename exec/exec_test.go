package exec_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
)

// openEvents makes 12,000 rows in 8 files. A third of them share one value of hot, and some have no tag.
func openEvents(t *testing.T) *engine.Session {
	t.Helper()
	s := sessiontest.Open(t)
	sessiontest.Rows(t, s, `
		CREATE TABLE event (id INT, hot INT, tag STRING, amount DECIMAL(20,2)) PARTITIONED BY (part INT) STORED AS PARQUET;
		INSERT INTO event PARTITION (part)
		SELECT n, if(n % 3 = 0, 0, n), if(n % 11 = 0, NULL, concat('a tag that is long ', n * 7919 % 3001)), n * 1.25, n % 8
		FROM (SELECT posexplode(split(space(11999), ' ')) AS (n, blank)) numbers;
		SET minihive.batch.rows=64`)
	return s
}

// Each query holds many rows in one kind of operator.
var heavyQueries = map[string]string{
	"groups":   "SELECT tag, count(*), sum(amount), min(id), count(DISTINCT part) FROM event GROUP BY tag",
	"integers": "SELECT id DIV 2, max(tag), avg(amount) FROM event GROUP BY id DIV 2",
	"cube":     "SELECT part, tag, GROUPING__ID, sum(id) FROM event GROUP BY part, tag WITH CUBE",
	"join":     "SELECT a.id, b.id FROM event a FULL JOIN event b ON a.tag = b.tag AND a.id < b.id",
	"skew":     "SELECT a.id, count(b.id), max(b.tag) FROM (SELECT * FROM event WHERE id < 9) a LEFT JOIN event b ON a.hot = b.hot GROUP BY a.id",
	"skewed build": `SELECT count(*), count(a.tag), count(b.tag) FROM event a FULL JOIN event b
		ON a.hot = b.id AND a.part <> b.part`,
	"not in": "SELECT id FROM event a WHERE hot NOT IN (SELECT id * 2 FROM event b WHERE a.part = b.part)",
	"sort":   "SELECT collect_list(id) FROM (SELECT id FROM event ORDER BY tag DESC, amount) sorted",
	"top":    "SELECT collect_list(id) FROM (SELECT id FROM event ORDER BY tag, id DESC LIMIT 300) top",
	"windows": `SELECT id, rank() OVER (PARTITION BY hot ORDER BY tag), lag(tag, 100) OVER (ORDER BY id),
		max(amount) OVER (PARTITION BY part ORDER BY tag, id ROWS BETWEEN 200 PRECEDING AND 3 FOLLOWING) FROM event`,
	"spool": "WITH e AS (SELECT id, tag, rand(1) r FROM event) SELECT a.id, b.tag FROM e a JOIN e b ON a.id = b.id + 1",
}

func TestThreadsAndMemoryNeverChangeTheAnswer(t *testing.T) {
	s := openEvents(t)
	for name, query := range heavyQueries {
		answer := func(threads int, limit string) []string {
			rows := sessiontest.Rows(t, s, fmt.Sprintf("SET minihive.threads=%d; SET minihive.memory.limit=%s; %s", threads, limit, query))
			slices.Sort(rows)
			return rows
		}
		want := answer(1, "1GB")
		for threads, limit := range map[int]string{2: "1GB", 3: "96KB", 7: "1GB"} {
			if got := answer(threads, limit); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s: %d rows on %d threads in %s are not the %d rows of one thread", name, len(got), threads, limit, len(want))
			}
		}
	}
}

func TestOperatorsSpillAndLeaveNothing(t *testing.T) {
	s, dir := openEvents(t), t.TempDir()
	sessiontest.Rows(t, s, "SET minihive.memory.limit=96KB; SET minihive.spill.dir="+dir)
	for _, name := range []string{"groups", "join", "sort", "windows"} {
		if plan := strings.Join(sessiontest.Rows(t, s, "EXPLAIN ANALYZE "+heavyQueries[name]), "\n"); !strings.Contains(plan, "spilled") {
			t.Errorf("%s did not spill:\n%s", name, plan)
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
	_, err := sessiontest.Run(t.Context(), s, "SET minihive.spill.dir="+filepath.Join(dir, "absent")+"; "+heavyQueries["sort"])
	if err == nil || !strings.Contains(err.Error(), "cannot spill to "+dir) {
		t.Errorf("got %v, want an error that names the folder", err)
	}
}

// endless has 12,000^3 rows, so a test that uses it ends only if the query is stopped.
const endless = "SELECT a.id FROM event a, event b, event c"

func TestLimitStopsItsInput(t *testing.T) {
	if rows := sessiontest.Rows(t, openEvents(t), endless+" LIMIT 100"); len(rows) != 100 {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestCancellingStopsEveryWorker(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result, err := openEvents(t).Execute(ctx, engine.Text(endless))
	if err != nil {
		t.Fatal(err)
	}
	if err := result.Drain(func(*vec.Batch) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPlainScanKeepsTheOrderOfTheFiles(t *testing.T) {
	rows := sessiontest.Rows(t, openEvents(t), "SET minihive.threads=4; SELECT part, 100000 + id FROM event WHERE hot > 0")
	if len(rows) != 8000 || !slices.IsSorted(rows) {
		t.Errorf("%d rows came out of order", len(rows))
	}
}

func TestMisjudgedBuildSideGivesTheSameRows(t *testing.T) {
	s := openEvents(t)
	// While the statistics say that many has one row, it is the build side.
	sessiontest.Rows(t, s, `
		CREATE TABLE few STORED AS PARQUET AS SELECT id * 500 id, tag FROM event WHERE id < 40;
		CREATE TABLE many STORED AS PARQUET AS SELECT id, hot FROM event`)
	for _, query := range []string{
		"SELECT f.tag, m.id, f.id, m.hot FROM few f FULL JOIN many m ON f.id = m.hot AND m.id % 2 = 0",
		"SELECT m.id FROM many m WHERE NOT EXISTS (SELECT 1 FROM few f WHERE f.id = m.hot)",
		"SELECT f.tag, EXISTS (SELECT 1 FROM many m WHERE f.id = m.id) FROM few f",
	} {
		answer := func(rows int) []string {
			got := sessiontest.Rows(t, s, fmt.Sprintf("ALTER TABLE many UPDATE STATISTICS SET ('numRows'='%d'); %s", rows, query))
			slices.Sort(got)
			return got
		}
		if got, want := answer(1), answer(12000); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %d rows, want %d", query, len(got), len(want))
		}
	}
}
