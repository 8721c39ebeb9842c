package spark_test

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/metastoretest"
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
	local := sessiontest.Open(t)
	listener := listen(t)
	sessiontest.Rows(t, local, read(t, "testdata/tables.sql"))
	listener.Close()
	return onSpark(t, local, listener.Addr().String()), listener.Addr().String()
}

func TestExplainShowsWhatIsSent(t *testing.T) {
	s, _ := withoutServer(t)
	plan := sessiontest.Rows(t, s, `EXPLAIN SELECT id FROM edge WHERE s = 'x\'; DROP TABLE t; $\\'`)
	wantText(t, strings.Join(plan, "\n"), "SET spark.sql.ansi.enabled=false;", "CREATE TEMPORARY VIEW table0 (`id` int, ",
		`= 'x\u0027; DROP TABLE t; \u0024\\')`)
}

func TestWhatMayDifferIsRefusedByName(t *testing.T) {
	s, _ := withoutServer(t)
	for query, want := range map[string]string{
		"SELECT soundex(s) FROM edge":                    "the function soundex",
		"SELECT hash(price) FROM edge":                   "the function hash of a decimal(12,2)",
		"SELECT percentile(id, 0.5) FROM edge":           "the function percentile",
		"SELECT CAST(x AS TIMESTAMP) FROM edge":          "a cast from double to timestamp",
		"SELECT date_format(day, 'YYYY') FROM edge":      "the function date_format with Y in its pattern",
		"SELECT unix_timestamp(s, s) FROM edge":          "the function unix_timestamp with a pattern that is empty or not constant",
		"SELECT get_json_object(s, '$[*]') FROM edge":    "the function get_json_object with a path",
		"SELECT TRANSFORM(s) USING 'cat' FROM edge":      "TRANSFORM",
		"SELECT array(INTERVAL '1' DAY, NULL) FROM edge": "a result column of type interval_day_time",
	} {
		_, err := sessiontest.Run(t.Context(), s, query)
		wantText(t, fmt.Sprint(err), "does not run "+want)
	}
}

func TestEveryCheckedQueryIsTranslated(t *testing.T) {
	s, _ := withoutServer(t)
	sessiontest.Rows(t, s, "SET hive.execution.engine=local;"+read(t, "testdata/awkward.sql")+"SET hive.execution.engine=spark")
	for _, statement := range slices.Concat(statementsIn(t, "testdata/queries.sql"), statementsIn(t, "testdata/functions.sql")) {
		if !strings.HasPrefix(statement, "SET") {
			wantText(t, strings.Join(sessiontest.Rows(t, s, "EXPLAIN "+statement), "\n"), "WITH ts")
		}
	}
}

func TestNestedCallsGrowTheSQLInProportion(t *testing.T) {
	s, _ := withoutServer(t)
	const depth, mostBytesForEach = 30, 1000
	nested := strings.Repeat("substr(regexp_extract(", depth) + "s" + strings.Repeat(", '(.+)', 1), 2)", depth)
	if plan := strings.Join(sessiontest.Rows(t, s, "EXPLAIN SELECT "+nested+" FROM edge"), ""); len(plan) > depth*mostBytesForEach {
		t.Errorf("the plan has %d bytes", len(plan))
	}
}

func TestTablesThatSparkWouldMisreadAreRefused(t *testing.T) {
	s, _ := withoutServer(t)
	server := metastoretest.Start(t, metastoretest.Hive3)
	_, err := sessiontest.Run(t.Context(), s, "CREATE TABLE lines (id INT); SELECT * FROM lines")
	wantText(t, fmt.Sprint(err), "which is stored as TEXTFILE and is in no metastore")

	sessiontest.Rows(t, s, "SET hive.metastore.uris="+server.URI()+`; CREATE TABLE t (id INT) PARTITIONED BY (k INT);
		ALTER TABLE t ADD PARTITION (k=1); ALTER TABLE t SET FILEFORMAT PARQUET; ALTER TABLE t ADD PARTITION (k=2);
		EXPLAIN SELECT * FROM t WHERE k = 2`)
	_, err = sessiontest.Run(t.Context(), s, "SELECT * FROM t")
	wantText(t, fmt.Sprint(err), "which has partitions in another format")
}

func TestSparkWritesOnlyWhatWeWouldAndLeavesNoAccurateStatistics(t *testing.T) {
	s, _ := withoutServer(t)
	server := metastoretest.Start(t, metastoretest.Hive3)
	sessiontest.Rows(t, s, "SET hive.execution.engine=local; SET hive.metastore.uris="+server.URI()+`;
		CREATE TABLE t STORED AS PARQUET AS SELECT 1 AS id; SET hive.execution.engine=spark`)
	isAccurate := func() bool { return metastoretest.AccuracyOf(server.Table("default.t").Parameters).Basic != "" }
	wasAccurate := isAccurate()
	_, err := sessiontest.Run(t.Context(), s, "INSERT INTO t VALUES (2)")
	wantText(t, fmt.Sprint(err), "cannot reach Spark")
	if !wasAccurate || isAccurate() {
		t.Errorf("the statistics were accurate: %t, and are: %t", wasAccurate, isAccurate())
	}

	sessiontest.Rows(t, s, "CREATE EXTERNAL TABLE twin (id INT) LOCATION '"+filepath.ToSlash(server.Root())+"/t'")
	_, err = sessiontest.Run(t.Context(), s, "INSERT OVERWRITE TABLE t VALUES (2)")
	wantText(t, fmt.Sprint(err), "default.twin")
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
