package randquery

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first query")
	count     = flag.Uint64("queries", 500, "how many queries to run")
	peer      = flag.String("peer", "", "the program built from bench/duckdb, to check the answers against")
)

// queriesPerWorld share one set of tables and one DuckDB process.
const queriesPerWorld = 250

func TestEverySettingGivesTheSameRows(t *testing.T) {
	for seed, end := *firstSeed, *firstSeed+*count; seed < end; {
		first, next := seed, min(end, (seed/queriesPerWorld+1)*queriesPerWorld)
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			newWorld(t, first/queriesPerWorld).check(first, next)
		})
		seed = next
	}
}

// world is a warehouse, with a session for each setting of the two switches.
type world struct {
	*testing.T
	hiveTables, peerTables []string
	settings               []string
	sessions               []*engine.Session
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{T: t}
	w.hiveTables, w.peerTables = Tables(seed)
	first := sessiontest.Open(t)
	sessiontest.Rows(t, first, strings.Join(w.hiveTables, ";"))
	for i := range 4 {
		s, settings := first.Fork(), fmt.Sprintf("SET hive.optimize.ppd=%t; SET hive.cbo.enable=%t", i&1 > 0, i&2 > 0)
		if seed%2 == 1 { // so that these few rows span several batches
			settings += "; SET " + conf.BatchRows.Key + "=3"
		}
		sessiontest.Rows(t, s, settings)
		w.sessions, w.settings = append(w.sessions, s), append(w.settings, settings)
	}
	return w
}

func (w *world) check(firstSeed, endSeed uint64) {
	var queries []Query
	for seed := firstSeed; seed < endSeed; seed++ {
		queries = append(queries, New(seed))
	}
	var answers [][]string
	if *peer != "" {
		var err error
		if answers, err = askPeer(w.peerTables, queries...); err != nil {
			w.Fatalf("DuckDB failed on seed %d: %v", firstSeed+uint64(len(answers)), err)
		}
	}
	for i, q := range queries {
		rows, err := w.agreedRows(q)
		if err == nil && (*peer == "" || slices.Equal(rows, answers[i])) {
			continue
		}
		// A disagreement among our own settings is shrunk without the peer, which takes a process for each try.
		disagreement, tries := w.againstPeer, 100
		if err != nil {
			disagreement, tries = func(q Query) error { _, err := w.agreedRows(q); return err }, 3000
		}
		q = q.Shrink(tries, func(q Query) bool { return disagreement(q) != nil })
		w.Fatalf("%v\n\n%s;\n%s;\n\nrepeat with: go test ./bench/internal/randquery -seed %d -queries 1 -peer=%s",
			disagreement(q), strings.Join(w.hiveTables, ";\n"), q.Hive(), firstSeed+uint64(i), *peer)
	}
}

func (w *world) againstPeer(q Query) error {
	rows, err := w.agreedRows(q)
	if err != nil {
		return err
	}
	answers, err := askPeer(w.peerTables, q)
	if err == nil && !slices.Equal(rows, answers[0]) {
		return fmt.Errorf("every setting gives %q\nDuckDB gives %q", rows, answers[0])
	}
	return nil
}

// agreedRows returns the rows that every setting gives, in sorted order.
func (w *world) agreedRows(q Query) (agreed []string, err error) {
	text := q.Hive()
	for i, s := range w.sessions {
		rows, err := sessiontest.Run(w.Context(), s, text)
		slices.Sort(rows)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", w.settings[i], err)
		case i > 0 && !slices.Equal(rows, agreed):
			return nil, fmt.Errorf("%s gives %q\n%s gives %q", w.settings[0], agreed, w.settings[i], rows)
		}
		agreed = rows
	}
	return agreed, nil
}

func TestShrinkingKeepsTheFault(t *testing.T) {
	fails := func(q Query) bool { return strings.Contains(q.Hive(), "FULL JOIN") }
	for seed := range uint64(200) {
		if q := New(seed); fails(q) && len(q.Hive()) > 500 {
			if small := q.Shrink(1000, fails); !fails(small) || len(small.Hive()) > len(q.Hive())/2 {
				t.Errorf("%s\nshrank to %s", q.Hive(), small.Hive())
			}
			return
		}
	}
	t.Error("no long query has a full join")
}
