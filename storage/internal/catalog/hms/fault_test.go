package hms_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/tests/metastoretest"
)

var exhaustive = flag.Bool("exhaustive", false, "try each statement on every version of the metastore, and drop its reads too")

const (
	plain       = "CREATE TABLE t STORED AS PARQUET AS SELECT 1 AS id;" // so that every write leaves accurate statistics
	partitioned = "CREATE TABLE t (id INT) PARTITIONED BY (k STRING) STORED AS PARQUET; INSERT INTO t VALUES (1, 'a'), (2, 'b');"
	external    = `CREATE EXTERNAL TABLE t (id INT) PARTITIONED BY (k STRING) LOCATION '$ROOT/outside';
		INSERT INTO t VALUES (1, 'a'), (2, 'b');`
)

// writes has a statement of each kind that changes files or definitions.
var writes = []struct{ setup, statement string }{
	{"", "CREATE DATABASE d"},
	{"CREATE DATABASE d", "ALTER DATABASE d SET DBPROPERTIES ('team'='etl')"},
	{"CREATE DATABASE d; CREATE TABLE d.a AS SELECT 1; CREATE VIEW d.b AS SELECT 2", "DROP DATABASE d CASCADE"},
	{"", "CREATE TABLE t (id INT)"},
	{"", "CREATE TABLE t AS SELECT 1 AS id"},
	{"", "CREATE TABLE t PARTITIONED BY (k) AS SELECT 1 AS id, 'a' AS k"},
	{"CREATE VIEW v AS SELECT 1 AS id", "ALTER VIEW v AS SELECT 2 AS id"},
	{plain, "INSERT INTO t VALUES (2), (3)"},
	{plain, "INSERT OVERWRITE TABLE t VALUES (2), (3)"},
	{plain, "TRUNCATE TABLE t"},
	{plain, "ALTER TABLE t RENAME TO u"},
	{plain, "ALTER TABLE t SET LOCATION '$ROOT/elsewhere'"},
	{plain, "ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL'='TRUE')"},
	{plain + "INSERT OVERWRITE DIRECTORY '$ROOT/inbox' STORED AS PARQUET SELECT 7 AS id",
		"LOAD DATA INPATH '$ROOT/inbox' OVERWRITE INTO TABLE t"},
	{partitioned, "INSERT OVERWRITE TABLE t VALUES (3, 'b'), (4, 'b'), (5, 'c')"},
	{partitioned + "CREATE TABLE u LIKE t", "FROM t INSERT INTO u SELECT id, k INSERT INTO t SELECT id, 'c'"},
	{partitioned, "DROP TABLE t"},
	{partitioned + "CREATE DATABASE d", "ALTER TABLE t RENAME TO d.u"},
	{external, "ALTER TABLE t RENAME TO u"},
	{partitioned, "ALTER TABLE t ADD COLUMNS (more STRING)"},
	{partitioned, "ALTER TABLE t CHANGE id id BIGINT"},
	{external, "ALTER TABLE t SET FILEFORMAT PARQUET"},
	{external + "ALTER TABLE t SET FILEFORMAT PARQUET", "INSERT OVERWRITE TABLE t VALUES (3, 'b'), (4, 'c')"},
	{partitioned + "CREATE TABLE u LIKE t", "ALTER TABLE u EXCHANGE PARTITION (k='a') WITH TABLE t"},
	{partitioned, "ALTER TABLE t ADD PARTITION (k='c') PARTITION (k='d')"},
	{partitioned, "ALTER TABLE t DROP PARTITION (k='a')"},
	{partitioned, "ALTER TABLE t PARTITION (k='a') RENAME TO PARTITION (k='c')"},
	{external, "ALTER TABLE t PARTITION (k='a') RENAME TO PARTITION (k='c')"},
	{partitioned, "ALTER TABLE t PARTITION (k='a') SET LOCATION '$ROOT/elsewhere'"},
	{partitioned + "INSERT OVERWRITE DIRECTORY '$ROOT/new/k=c' STORED AS PARQUET SELECT 7 AS id;" +
		"ALTER TABLE t SET LOCATION '$ROOT/new'; ALTER TABLE t PARTITION (k='a') SET LOCATION '$ROOT/lost'", "MSCK REPAIR TABLE t SYNC PARTITIONS"},
}

// plan is a way for the metastore to fail during one statement.
type plan struct {
	name   string
	choose func(metastoretest.Call) metastoretest.Fault
	// lasts is set if the metastore never stops failing in this way.
	lasts bool
}

func faultIf(fault metastoretest.Fault, strikes func(metastoretest.Call) bool) func(metastoretest.Call) metastoretest.Fault {
	return func(call metastoretest.Call) metastoretest.Fault {
		if strikes(call) {
			return fault
		}
		return metastoretest.NoFault
	}
}

// outage gives call n a fault, and drops all later ones.
func outage(fault metastoretest.Fault, n int) plan {
	choose := func(call metastoretest.Call) metastoretest.Fault {
		switch {
		case call.Number < n:
			return metastoretest.NoFault
		case call.Number == n:
			return fault
		default:
			return metastoretest.DropBefore
		}
	}
	return plan{name: fmt.Sprintf("%s call %d, and then down", fault, n), choose: choose}
}

func plansFor(calls []string) []plan {
	var plans []plan
	for n, method := range calls {
		once := func(fault metastoretest.Fault) plan {
			strikes := func(call metastoretest.Call) bool { return call.Number == n }
			return plan{name: fmt.Sprintf("%s call %d, %s", fault, n, method), choose: faultIf(fault, strikes)}
		}
		if strings.HasPrefix(method, "get_") { // has no effect, so failing after is the same as failing before
			plans = append(plans, once(metastoretest.RefuseBefore))
			if *exhaustive {
				plans = append(plans, once(metastoretest.DropBefore), outage(metastoretest.DropBefore, n))
			}
			continue
		}
		denied := plan{
			name:   "deny every " + method,
			choose: faultIf(metastoretest.Deny, func(call metastoretest.Call) bool { return call.Method == method }),
			lasts:  true,
		}
		plans = append(plans, denied,
			once(metastoretest.RefuseBefore), once(metastoretest.RefuseAfter), once(metastoretest.DropBefore), once(metastoretest.DropAfter),
			outage(metastoretest.DropBefore, n), outage(metastoretest.DropAfter, n))
	}
	return plans
}

// state is the rows, definitions and files of all tables. Its first statement completes any that was interrupted.
func (c cluster) state() string {
	c.Helper()
	var lines []string
	for _, database := range c.rows("SHOW DATABASES") {
		for _, name := range c.rows("SHOW TABLES IN " + database) {
			table := database + "." + name
			rows := c.rows("SELECT * FROM " + table)
			slices.Sort(rows)
			lines = append(lines, fmt.Sprintf("%s has %q", table, rows))
			c.checkRowCounts(table, len(rows))
		}
	}
	lines = slices.Concat(lines, c.Definitions(), c.files())
	return strings.ReplaceAll(strings.Join(lines, "\n"), c.root, "$ROOT")
}

// checkRowCounts makes sure that Hive would not answer count(*) wrongly from the statistics.
func (c cluster) checkRowCounts(table string, rows int) {
	c.Helper()
	check := func(what string, parameters map[string]string, count string) {
		c.Helper()
		if metastoretest.AccuracyOf(parameters).Basic != "" && parameters["numRows"] != count {
			c.Errorf("%s has %s rows, but the metastore vouches for %s", what, count, parameters["numRows"])
		}
	}
	raw := c.Table(table)
	check(table, raw.Parameters, fmt.Sprint(rows))
	if len(raw.PartitionKeys) == 0 {
		return
	}
	for _, row := range c.rows("SELECT k, count(*) FROM " + table + " GROUP BY k") {
		value, count, _ := strings.Cut(row, "\t")
		check(table+"/k="+value, c.Partition(table, "k="+value).Parameters, count)
	}
}

func TestEveryWriteEndsWhollyOldOrWhollyNew(t *testing.T) {
	versions := []metastoretest.Version{metastoretest.Hive2, metastoretest.Hive3, metastoretest.Hive4}
	for i, write := range writes {
		for j, version := range versions {
			if *exhaustive || i%len(versions) == j {
				t.Run(fmt.Sprint(write.statement, " on ", version), func(t *testing.T) {
					t.Parallel()
					failEachCall(t, version, write.setup, write.statement)
				})
			}
		}
	}
}

func failEachCall(t *testing.T, version metastoretest.Version, setup, statement string) {
	prepare := func() cluster {
		c := newCluster(t, version)
		c.setUp(setup)
		return c
	}
	c := prepare()
	before := c.state()
	c.SetFaults(nil)
	c.rows(statement)
	calls := c.Calls()
	after := c.state()
	if after == before {
		t.Fatal("the statement changes nothing")
	}

	current := after
	for _, plan := range plansFor(calls) {
		if current != before {
			c = prepare()
		}
		c.SetFaults(plan.choose)
		_, err := c.try(statement)
		if !plan.lasts {
			c.SetFaults(nil)
		}
		current = c.state()

		isUncertain := errors.Is(err, meta.ErrUncertain)
		switch {
		case isUncertain && plan.lasts:
			t.Fatalf("%s: the statement was not taken back: %v", plan.name, err)
		case (err == nil || isUncertain) && current != after:
			t.Fatalf("%s: the error is %v, and the state\n%s\nis not\n%s", plan.name, err, current, after)
		case err != nil && !isUncertain && current != before:
			t.Fatalf("%s: the error is %v, and the state\n%s\nis not\n%s", plan.name, err, current, before)
		}
	}
}

func TestAStatementThatCanNeverBeCompletedIsTakenBack(t *testing.T) {
	for method, statement := range map[string]string{
		"add_partitions_req":                   "INSERT INTO t VALUES (3, 'a'), (4, 'c')",
		"drop_table":                           "DROP TABLE t",
		"alter_table_with_environment_context": "ALTER TABLE t RENAME TO u",
	} {
		c := newCluster(t, metastoretest.Hive4)
		c.rows(partitioned)
		before := c.state()
		down := false
		c.SetFaults(faultIf(metastoretest.DropBefore, func(call metastoretest.Call) bool {
			down = down || call.Method == method
			return down
		}))
		c.wantFailure(statement, meta.ErrUncertain.Error())
		c.FailMethod(method, metastoretest.Deny)
		if state := c.state(); state != before {
			t.Errorf("%s leaves\n%s\nand not\n%s", statement, state, before)
		}
	}
}

// setUp runs a script, and then deletes the folder named lost, if the script has made one.
func (c cluster) setUp(script string) {
	c.Helper()
	c.rows(script)
	_ = os.Remove(filepath.Join(c.root, "lost"))
}

// The test metastore stands in for real ones, so each write must leave the same on both.
func TestServiceEndsAsTheTestMetastoreDoes(t *testing.T) {
	uri := os.Getenv("MINIHIVE_TEST_METASTORE")
	if uri == "" {
		t.Skip("needs a metastore: run the test through scripts/services")
	}
	for _, write := range writes {
		if testing.Short() && !strings.Contains(write.statement, "RENAME") {
			continue
		}
		var outcomes []string
		for _, c := range []cluster{connect(t, uri, t.TempDir()), newCluster(t, metastoretest.Hive2)} {
			c.rows("CREATE DATABASE own LOCATION '$ROOT'; USE own")
			c.setUp(strings.ReplaceAll(write.setup, "CREATE DATABASE d", "CREATE DATABASE d LOCATION '$ROOT/d'"))
			c.rows(write.statement)
			outcomes = append(outcomes, c.describe("own")+c.describe("d")+fmt.Sprint(c.files()))
			c.rows("DROP DATABASE own CASCADE; DROP DATABASE IF EXISTS d CASCADE")
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("%s leaves\n%s\non the real metastore, and\n%s", write.statement, outcomes[0], outcomes[1])
		}
	}
}

// describe is what SQL shows of a database's tables.
func (c cluster) describe(database string) string {
	var lines []string
	names, _ := c.try("SHOW TABLES IN " + database) // it may not exist
	for _, name := range names {
		lines = append(lines, c.rows(fmt.Sprintf("SHOW CREATE TABLE %s.%s; SELECT * FROM %[1]s.%[2]s ORDER BY 1", database, name))...)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "transient_lastDdlTime") })
	return strings.ReplaceAll(strings.Join(lines, "\n"), c.root, "$ROOT")
}
