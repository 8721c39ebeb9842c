package spark_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
)

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

// withoutServer returns a session whose Spark is down, and that address.
func withoutServer(t *testing.T) (*engine.Session, string) {
	local, listener := sessiontest.Open(t), listen(t)
	sessiontest.Rows(t, local, read(t, "testdata/tables.sql"))
	listener.Close()
	return onSpark(t, local, listener.Addr().String()), listener.Addr().String()
}

func TestExplainShowsWhatIsSent(t *testing.T) {
	s, _ := withoutServer(t)
	plan := sessiontest.Rows(t, s, `EXPLAIN SELECT id FROM edge WHERE s = 'x\'; DROP TABLE t; $\\'`)
	wantText(t, strings.Join(plan, "\n"), "SET spark.sql.ansi.enabled=false;", "CREATE TEMPORARY VIEW table0 (`id` int, ",
		`= 'x\u0027; DROP TABLE t; \u0024\u005C')`)
}

func TestWhatMayDifferIsRefusedByName(t *testing.T) {
	s, _ := withoutServer(t)
	for query, want := range map[string]string{
		"SELECT hash(s) FROM edge":                  "the function hash",
		"SELECT percentile(id, 0.5) FROM edge":      "the function percentile",
		"SELECT CAST(s AS BOOLEAN) FROM edge":       "a cast from string to boolean",
		"SELECT TRANSFORM(s) USING 'cat' FROM edge": "TRANSFORM",
		"SELECT tags FROM edge":                     "a result column of type array<string>",
	} {
		_, err := sessiontest.Run(t.Context(), s, query)
		wantText(t, fmt.Sprint(err), "does not run "+want)
	}
}

func TestSparkThatIsDownIsNamed(t *testing.T) {
	s, address := withoutServer(t)
	_, err := sessiontest.Run(t.Context(), s, "SELECT id FROM edge")
	wantText(t, fmt.Sprint(err), "cannot reach Spark at "+address)
}

func TestWithoutAnAddressAScriptRunsLocallyWithOneNotice(t *testing.T) {
	s := sessiontest.Open(t)
	var notices []string
	s.Warn = func(w diag.Warning) { notices = append(notices, w.Text) }
	rows := sessiontest.Rows(t, s, "SET hive.execution.engine=spark; SELECT 1; SELECT 2")
	if len(rows) != 2 || len(notices) != 1 {
		t.Errorf("rows %q, notices %q", rows, notices)
	}
}
