package lower_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/minihive/minihive/exec/internal/lower"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/tests/sessiontest"
	"github.com/minihive/minihive/optimizer"
	"github.com/minihive/minihive/plan"
	"github.com/minihive/minihive/sql"
	"github.com/minihive/minihive/storage"
)

const (
	megabyte = 1 << 20
	limit    = 6 * megabyte
)

func numbers(n int) string {
	return fmt.Sprintf("(SELECT posexplode(split(space(%d), ' ')) AS (i, z)) n", n-1)
}

// long is 1,000 different strings of 32 KB, which is five times the limit.
var long = "(SELECT i, repeat(md5(CAST(i AS STRING)), 1000) s FROM " + numbers(1000) + ")"

// Each query would hold several times the limit if its operator cut batches by rows alone, or did not count its state.
var longQueries = []struct{ name, query, answer string }{
	{"projection", "SELECT i, s FROM " + long + " t", ""},
	{"intermediate", "SELECT sum(length(repeat('ab', 16000 + i - i))) FROM " + numbers(1000), "32000000"},
	{"filter", "SELECT count(*) FROM " + numbers(1000) + " WHERE length(repeat(CAST(i AS STRING), 10000)) > 20000", "900"},
	{"sort", "SELECT i, s FROM " + long + " t ORDER BY s", ""},
	{"top", "SELECT i, s FROM " + long + " t ORDER BY s LIMIT 600", ""},
	{"window", "SELECT max(r + length(s)) FROM (SELECT s, row_number() OVER (ORDER BY s) r FROM " + long + " t) u", "33000"},
	{"partitions", "SELECT count(DISTINCT length(p)) FROM (SELECT lag(s, 1, s) OVER (PARTITION BY i % 3 ORDER BY i) p FROM " +
		long + " t) u", "1"},
	{"latest", "SELECT sum(length(s)) FROM (SELECT s, rank() OVER (PARTITION BY i DIV 2 ORDER BY i DESC) r FROM " +
		long + " t) u WHERE r = 1", "16000000"},
	{"running list", "SELECT sum(size(l)) FROM (SELECT collect_list(md5(CAST(i AS STRING))) OVER (ORDER BY i) l FROM " +
		numbers(1200) + ") u", "720600"},
	{"sliding distinct", "SELECT max(c) FROM (SELECT count(DISTINCT s) OVER (ORDER BY i ROWS 4 PRECEDING) c FROM " + long + " t) u", "5"},
	{"group", "SELECT count(*) FROM (SELECT s FROM " + long + " t GROUP BY s) u", "1000"},
	{"few large groups", "SELECT sum(size(l)) FROM (SELECT collect_list(s) l FROM " + long + " t GROUP BY i % 100) u", "1000"},
	{"join", "SELECT max(length(concat(a.s, b.s))) FROM " + long + " a JOIN " + long + " b ON a.i = b.i", "64000"},
	{"join output", "SELECT b.s FROM " + numbers(1000) + " JOIN (SELECT * FROM " + long + " t WHERE i < 2) b ON n.i % 2 = b.i", ""},
	{"range join", "SELECT sum(length(a.s) + length(b.s)) FROM " + long + " a JOIN " + long + " b ON a.i >= b.i AND a.i < b.i + 1",
		"64000000"},
	{"explode", "SELECT count(*) FROM " + numbers(300) + " LATERAL VIEW explode(split(space(5000 + i - i), ' ')) e AS x", "1500300"},
	{"spool", "WITH w AS (SELECT s, rand(1) r FROM " + long + " t) SELECT sum(length(s)) FROM (SELECT s, r FROM w UNION ALL " +
		"SELECT s, r FROM w) u WHERE r < 2", "64000000"},
}

// watcher is a statement's context. Operators ask it for its error between batches, which is when it looks at them.
type watcher struct {
	context.Context
	budget   *resource.Budget
	cancelAt int // the look from which the statement is cancelled, or 0

	mutex     sync.Mutex
	looks     int
	nextCount int // the look at which the heap is next measured
	accounted int64
	live      int64
}

func (w *watcher) Err() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.looks++
	if w.cancelAt > 0 && w.looks >= w.cancelAt {
		return context.Canceled
	}
	w.accounted = max(w.accounted, w.budget.Used())
	if w.cancelAt == 0 && w.looks >= w.nextCount {
		w.nextCount = 2*w.looks + 3
		w.live = max(w.live, liveHeap())
	}
	return nil
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func newWatcher(t *testing.T) *watcher {
	return &watcher{Context: t.Context(), budget: resource.NewShare(resource.Limits{Memory: limit}).Budget()}
}

func openPlanner(t *testing.T) *plan.Session {
	t.Helper()
	warehouse, err := storage.Open(t.TempDir(), storage.Options{InMemory: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { warehouse.Close() })
	return plan.NewSession(warehouse)
}

// run lends visit the batches of a query.
func run(t *testing.T, s *plan.Session, w *watcher, query string, visit func(*pipeline.Runtime, *vec.Batch)) error {
	t.Helper()
	parsed, err := sql.Parse(query)
	if err != nil {
		t.Fatal(err)
	}
	p, err := plan.Build(t.Context(), s, parsed)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if err := optimizer.Optimize(t.Context(), p); err != nil {
		t.Fatal(err)
	}
	stmt := seal.Open(p)
	rt := &pipeline.Runtime{Context: w, Threads: 2, BatchRows: vec.BatchRows, Budget: w.budget, Disk: spill.NewDisk(t.TempDir())}
	defer rt.Disk.Close()
	var mutex sync.Mutex
	return lower.New(rt, stmt.Env, stmt.Graph).Sink(stmt.Graph.Sinks[0])(func(_ int, batch *vec.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		visit(rt, batch)
		return nil
	})
}

func TestLongValuesStayWithinTheLimit(t *testing.T) {
	s := openPlanner(t)
	for _, c := range longQueries {
		t.Run(c.name, func(t *testing.T) {
			w := newWatcher(t)
			before := liveHeap()
			var answer string
			err := run(t, s, w, c.query, func(rt *pipeline.Runtime, batch *vec.Batch) {
				if batch.Len > 1 && batch.Bytes() > rt.BatchBytes() {
					t.Errorf("a batch of %d rows has %d bytes", batch.Len, batch.Bytes())
				}
				answer = fmt.Sprint(batch.Cols[0].Value(0).Int())
			})
			if err != nil || c.answer != "" && answer != c.answer {
				t.Errorf("got %s and %v, want %s", answer, err, c.answer)
			}
			if w.accounted > limit || w.live-before > 2*limit {
				t.Errorf("%d bytes were accounted for and %d in use, under a limit of %d", w.accounted, w.live-before, limit)
			}
			if w.budget.Used() != 0 {
				t.Errorf("%d bytes were never released", w.budget.Used())
			}
		})
	}
}

// Another statement's reservations, which this one cannot spill, leave nothing of the pool.
func TestOperatorsTakeLittleFromAFullPool(t *testing.T) {
	s := openPlanner(t)
	for _, c := range longQueries {
		if !slices.Contains([]string{"partitions", "latest", "few large groups", "join"}, c.name) {
			continue
		}
		w := newWatcher(t)
		w.cancelAt = math.MaxInt
		other := resource.NewShare(resource.Limits{Memory: limit}).Budget().Reserve()
		other.Resize(limit)
		err := run(t, s, w, c.query, func(*pipeline.Runtime, *vec.Batch) {})
		other.Release()
		if err != nil || w.accounted > limit/2 {
			t.Errorf("%s: took %d bytes, and ended with %v", c.name, w.accounted, err)
		}
	}
}

func TestCancellingEndsAQueryPartWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	s := openPlanner(t)
	for _, c := range longQueries {
		w := newWatcher(t)
		w.cancelAt = 20 + random.IntN(200)
		err := run(t, s, w, c.query, func(*pipeline.Runtime, *vec.Batch) {})
		if !errors.Is(err, context.Canceled) || w.looks > w.cancelAt+10 {
			t.Errorf("%s, cancelled at look %d: got %v after %d looks", c.name, w.cancelAt, err, w.looks)
		}
	}
}

func TestWhatCannotBeSplitNamesTheLimit(t *testing.T) {
	s := sessiontest.Open(t)
	sessiontest.Rows(t, s, "SET minihive.memory.limit=6MB")
	// Each value fits, and only all of them together do not.
	var lists, values []string
	for i := range 10 {
		lists = append(lists, fmt.Sprintf("size(collect_list(concat(s, %d)))", i))
		values = append(values, fmt.Sprintf("repeat('ab', 1000000 + i + %d)", i))
	}
	queries := map[string]string{
		"SELECT " + strings.Join(lists, ", ") + " FROM " + long + " t WHERE i < 60":         "one group",
		"SELECT " + strings.Join(values, ", ") + " FROM " + numbers(3):                      "one row",
		"SELECT count(DISTINCT s) OVER () FROM " + long + " t":                              "one window frame",
		"SELECT size(collect_list(s)) FROM " + long + " t GROUP BY if(i < 50, i, 50)":       "",
		"SELECT max(size(l)) FROM (SELECT collect_list(s) OVER () l FROM " + long + " t) u": "",
	}
	if runtime.GOOS != "windows" {
		queries["SELECT TRANSFORM (s) USING 'tr -d [:space:]' AS (line) FROM "+long+" t"] = "one line"
	}
	for query, what := range queries {
		_, err := sessiontest.Run(t.Context(), s, query)
		if err == nil || !strings.Contains(err.Error(), what) || !strings.Contains(err.Error(), "minihive.memory.limit") {
			t.Errorf("%s: got %v, want an error about %s", query, err, what)
		}
	}
}
