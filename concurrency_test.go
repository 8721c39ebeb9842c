package minihive

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// numbers is a table of the numbers n from 0 up to count.
func numbers(count int) string {
	return fmt.Sprintf("(SELECT posexplode(split(space(%d), ' ')) AS (n, blank)) numbers", count-1)
}

func openWith(t *testing.T, settings map[string]string, script string) *DB {
	t.Helper()
	db, err := Open(t.TempDir(), Options{Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if err := db.Exec(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	return db
}

func countRows(t *testing.T, rows *Rows) (count int64) {
	for rows.Next() {
		count += rows.Record().NumRows()
	}
	if rows.Err() != nil {
		t.Error(rows.Err())
	}
	return count
}

func TestSixteenStatementsShareTheThreads(t *testing.T) {
	const threads, statements, rowCount = 2, 16, 20_000
	settings := map[string]string{"minihive.threads": fmt.Sprint(threads), "minihive.memory.limit": "128MB", "minihive.batch.rows": "100"}
	db := openWith(t, settings, "CREATE TABLE t STORED AS PARQUET AS SELECT n FROM "+numbers(rowCount/2)+"; INSERT INTO t SELECT -n - 1 FROM t")
	var working, excess atomic.Int64
	err := db.RegisterFunction("watched", func(n int64) int64 {
		if working.Add(1) > threads {
			excess.Add(1)
		}
		if n%100 == 0 {
			runtime.Gosched()
		}
		working.Add(-1)
		return n
	})
	if err != nil {
		t.Fatal(err)
	}
	queries := []string{
		"SELECT watched(n) FROM t", "SELECT watched(n) AS w FROM t ORDER BY w", "SELECT watched(n), count(*) FROM t GROUP BY watched(n)",
		"SELECT watched(a.n) FROM t a JOIN t b ON watched(a.n) = b.n LIMIT 1000000",
	}
	var group sync.WaitGroup
	for i := range statements {
		group.Go(func() {
			rows, err := db.Query(t.Context(), queries[i%len(queries)])
			if err != nil {
				t.Error(err)
			} else if count := countRows(t, rows); count != rowCount {
				t.Errorf("%s gave %d rows", queries[i%len(queries)], count)
			}
		})
	}
	group.Wait()
	if excess.Load() > 0 {
		t.Errorf("%d calls ran beside %d others", excess.Load(), threads)
	}
}

func TestStalledReadersHoldUpNobody(t *testing.T) {
	const rowCount = 50_000
	settings := map[string]string{"minihive.threads": "1", "minihive.memory.limit": "64MB", "minihive.lock.timeout": "60"}
	db := openWith(t, settings, "CREATE TABLE t STORED AS PARQUET AS SELECT n FROM "+numbers(rowCount))
	var stalled []*Rows
	for range 4 {
		rows, err := db.Query(t.Context(), "SELECT n FROM t")
		if err != nil || !rows.Next() {
			t.Fatal(err, rows.Err())
		}
		stalled = append(stalled, rows)
	}
	if err := db.Exec(t.Context(), "SELECT sum(n) FROM t; INSERT OVERWRITE TABLE t SELECT 1; DROP TABLE t"); err != nil {
		t.Fatal(err)
	}
	for _, rows := range stalled {
		if count := rows.Record().NumRows() + countRows(t, rows); count != rowCount {
			t.Errorf("a reader got %d rows", count)
		}
	}
}

func TestReadersDoNotStarveAWriter(t *testing.T) {
	settings := map[string]string{"minihive.threads": "4", "minihive.lock.timeout": "60"}
	db := openWith(t, settings, "CREATE TABLE t AS SELECT 1 AS n")
	// Each reader stays until the next has come, or has plainly been held back, so that without fairness there is always one.
	arrivals := make(chan struct{})
	err := db.RegisterFunction("relay", func(n int64) int64 {
		select {
		case arrivals <- struct{}{}:
		default:
		}
		select {
		case <-arrivals:
		case <-time.After(200 * time.Millisecond):
		}
		return n
	})
	if err != nil {
		t.Fatal(err)
	}
	var written atomic.Bool
	var reads atomic.Int64
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			for !written.Load() && db.Exec(t.Context(), "SELECT relay(n) FROM t") == nil {
				reads.Add(1)
			}
		})
	}
	for reads.Load() < 4 {
		time.Sleep(time.Millisecond)
	}
	if err := db.Exec(t.Context(), "TRUNCATE TABLE t"); err != nil {
		t.Error(err)
	}
	written.Store(true)
	group.Wait()
}
