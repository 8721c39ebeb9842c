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

// queriesPerFixture share one set of tables and one DuckDB process.
const queriesPerFixture = 250

func TestEverySettingGivesTheSameRows(t *testing.T) {
	end := *firstSeed + *count
	for n := *firstSeed / queriesPerFixture; n*queriesPerFixture < end; n++ {
		from := max(*firstSeed, n*queriesPerFixture)
		to := min(end, (n+1)*queriesPerFixture)
		t.Run(fmt.Sprint(from), func(t *testing.T) {
			t.Parallel()
			newFixture(t, n).check(from, to)
		})
	}
}

// fixture is a warehouse, with a session for each setting of the two switches.
type fixture struct {
	*testing.T
	hiveTables, peerTables []string
	settings               []string
	sessions               []*engine.Session
}

func newFixture(t *testing.T, seed uint64) *fixture {
	f := &fixture{T: t}
	f.hiveTables, f.peerTables = Tables(seed)
	first := sessiontest.Open(t)
	sessiontest.Rows(t, first, strings.Join(f.hiveTables, ";"))
	for i := range 4 {
		s := first.Fork()
		settings := fmt.Sprintf("SET hive.optimize.ppd=%t; SET hive.cbo.enable=%t", i&1 > 0, i&2 > 0)
		if seed%2 == 1 { // so that these few rows span several batches
			settings += "; SET " + conf.BatchRows.Key + "=3"
		}
		sessiontest.Rows(t, s, settings)
		f.sessions = append(f.sessions, s)
		f.settings = append(f.settings, settings)
	}
	return f
}

func (f *fixture) check(firstSeed, endSeed uint64) {
	var queries []Query
	for seed := firstSeed; seed < endSeed; seed++ {
		queries = append(queries, New(seed))
	}
	var answers [][]string
	if *peer != "" {
		var err error
		answers, err = askPeer(f.peerTables, queries...)
		if err != nil {
			f.Fatalf("DuckDB failed on seed %d: %v", firstSeed+uint64(len(answers)), err)
		}
	}
	for i, q := range queries {
		rows, err := f.agreedRows(q)
		seed := firstSeed + uint64(i)
		switch {
		case err != nil:
			f.shrinkAndFail(seed, f.amongSettings, triesAlone)
		case *peer != "" && !slices.Equal(rows, answers[i]):
			f.shrinkAndFail(seed, f.againstPeer, triesWithPeer)
		}
	}
}

// Shrinking gets fewer tries with the peer, which takes a process for each.
const (
	triesAlone    = 3000
	triesWithPeer = 100
)

func (f *fixture) shrinkAndFail(seed uint64, disagreement func(Query) error, tries int) {
	q := New(seed).Shrink(tries, func(q Query) bool { return disagreement(q) != nil })
	f.Fatalf("%v\n\n%s;\n%s;\n\nrepeat with: go test ./bench/internal/randquery -seed %d -queries 1 -peer=%s",
		disagreement(q), strings.Join(f.hiveTables, ";\n"), q.Hive(), seed, *peer)
}

func (f *fixture) amongSettings(q Query) error {
	_, err := f.agreedRows(q)
	return err
}

func (f *fixture) againstPeer(q Query) error {
	rows, err := f.agreedRows(q)
	if err != nil {
		return err
	}
	answers, err := askPeer(f.peerTables, q)
	if err == nil && !slices.Equal(rows, answers[0]) {
		return fmt.Errorf("every setting gives %q\nDuckDB gives %q", rows, answers[0])
	}
	return nil
}

// agreedRows returns the rows that every setting gives, in sorted order.
func (f *fixture) agreedRows(q Query) (agreed []string, err error) {
	text := q.Hive()
	for i, s := range f.sessions {
		rows, err := sessiontest.Run(f.Context(), s, text)
		slices.Sort(rows)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", f.settings[i], err)
		case i > 0 && !slices.Equal(rows, agreed):
			return nil, fmt.Errorf("%s gives %q\n%s gives %q", f.settings[0], agreed, f.settings[i], rows)
		}
		agreed = rows
	}
	return agreed, nil
}

func TestShrinkingKeepsTheFault(t *testing.T) {
	fails := func(q Query) bool { return strings.Contains(q.Hive(), "FULL JOIN") }
	for seed := range uint64(200) {
		q := New(seed)
		if !fails(q) || len(q.Hive()) <= 500 {
			continue
		}
		small := q.Shrink(1000, fails)
		if !fails(small) || len(small.Hive()) > len(q.Hive())/2 {
			t.Errorf("%s\nshrank to %s", q.Hive(), small.Hive())
		}
		return
	}
	t.Error("no long query has a full join")
}
