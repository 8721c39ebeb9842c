package spark_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/minihive/minihive/exec/internal/spark"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
)

var sparkAddress = os.Getenv("MINIHIVE_TEST_SPARK")

// cluster is two sessions on the same tables: one runs locally and the other on Spark.
type cluster struct {
	*testing.T
	local, remote *engine.Session
	database      string
}

func newCluster(t *testing.T, withMetastore bool) cluster {
	if sparkAddress == "" {
		t.Skip("needs Spark: run the test through scripts/services")
	}
	c := cluster{T: t, local: sessiontest.Open(t), database: fmt.Sprintf("test_%08x", rand.Uint32())}
	if withMetastore {
		c.here("SET hive.metastore.uris=" + os.Getenv("MINIHIVE_TEST_METASTORE"))
	}
	c.here(fmt.Sprintf("CREATE DATABASE %s; USE %[1]s;", c.database) + read(t, "testdata/tables.sql"))
	c.remote = onSpark(t, c.local, sparkAddress)
	return c
}

func onSpark(t *testing.T, local *engine.Session, address string) *engine.Session {
	remote := local.Fork()
	sessiontest.Rows(t, remote, "SET hive.execution.engine=spark; SET minihive.spark.url="+address)
	return remote
}

func read(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (c cluster) here(script string) []string {
	c.Helper()
	return sessiontest.Rows(c.T, c.local, script)
}

// ask runs statements in Spark's own SQL.
func (c cluster) ask(statements ...string) string {
	c.Helper()
	text, err := spark.Ask(c.Context(), sparkAddress, append([]string{"USE " + c.database}, statements...)...)
	if err != nil {
		c.Fatal(err)
	}
	return text
}

func (c cluster) wantSameRows(query string) {
	c.Helper()
	got, err := sessiontest.Run(c.Context(), c.remote, query)
	want := c.here(query)
	if err != nil || len(got) != len(want) {
		c.Errorf("%s\ngives %d rows and the error %v on Spark, and %d rows locally", query, len(got), err, len(want))
		return
	}
	slices.Sort(got)
	slices.Sort(want)
	for row := range got {
		wantCells := strings.Split(want[row], "\t")
		for i, cell := range strings.Split(got[row], "\t") {
			if !sameCell(cell, wantCells[i]) {
				c.Errorf("%.40s: column %d of row %s is %q on Spark, and %q locally", query, i+1, wantCells[0], cell, wantCells[i])
			}
		}
	}
}

// sameCell lets doubles differ in their last digits.
func sameCell(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && strings.Contains(a, ".") && math.Abs(x-y) <= 1e-14*math.Abs(y)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// statementsIn lists those of a file, which starts with a comment and an empty line.
func statementsIn(t *testing.T, file string) []string {
	_, script, _ := strings.Cut(strings.TrimSuffix(read(t, file), ";\n"), "\n\n")
	return strings.Split(script, ";\n")
}

// wantSameAnswers runs a file's queries on both engines, and in the short form a sample of them.
func (c cluster) wantSameAnswers(file string) {
	const sampleOneIn = 4
	for i, statement := range statementsIn(c.T, file) {
		if !testing.Short() || i%sampleOneIn == 1 {
			c.wantSameRows(statement)
		}
	}
}

func TestServiceGivesTheLocalAnswers(t *testing.T) {
	newCluster(t, false).wantSameAnswers("testdata/queries.sql")
}

func TestServiceGivesTheLocalAnswersOnAwkwardValues(t *testing.T) {
	c := newCluster(t, false)
	c.here(read(t, "testdata/awkward.sql"))
	c.wantSameAnswers("testdata/functions.sql")
}

func TestServiceFailsOnJSONThatItWouldReadOtherwise(t *testing.T) {
	c := newCluster(t, false)
	for json, want := range map[string]string{`{"a":{"b":1,"b":2}}`: "a key twice", `{"a":[{"b":1}]}`: "an array where"} {
		_, err := sessiontest.Run(t.Context(), c.remote, "SELECT get_json_object(concat(substr(s, 99), '"+json+"'), '$.a.b') FROM edge")
		wantText(t, fmt.Sprint(err), want)
	}
}

func TestServiceSpeaksTLSAndKerberos(t *testing.T) {
	address := os.Getenv("MINIHIVE_TEST_SECURE_SPARK")
	if address == "" {
		t.Skip("needs a secure Spark: run the test through SECURE_SPARK=1 scripts/services")
	}
	s := onSpark(t, sessiontest.Open(t), address)
	const query = "SELECT repeat('x', n) FROM (SELECT explode(array(1, 300000)) AS n) t"
	for _, setting := range []string{
		"minihive.spark.ssl=true",
		"minihive.spark.truststore.path=" + os.Getenv("MINIHIVE_TEST_TRUSTSTORE"),
		"minihive.spark.truststore.password=made-up-password",
		"minihive.spark.kerberos.principal=spark/_HOST@MINIHIVE.TEST",
	} {
		_, err := sessiontest.Run(t.Context(), s, query)
		wantText(t, fmt.Sprint(err), "cannot sign in to Spark at "+address)
		sessiontest.Rows(t, s, "SET "+setting)
	}
	if rows := sessiontest.Rows(t, s, query); !slices.Equal(rows, []string{"x", strings.Repeat("x", 300000)}) {
		t.Errorf("got %.80q", rows)
	}
}

func TestServiceSharesViewsAndBuckets(t *testing.T) {
	c := newCluster(t, true)
	c.here("CREATE VIEW default.ours_" + c.database + " (n, c) AS SELECT id, city FROM sale WHERE amount = 5")
	wantText(t, c.ask("USE default", "SELECT concat(n, c) FROM ours_"+c.database), "1Oslo")
	c.ask("CREATE VIEW default.theirs_" + c.database + " AS SELECT * FROM sale WHERE amount = 5")
	rows := c.here("ALTER TABLE sale ADD COLUMNS (more INT); SELECT * FROM default.theirs_" + c.database)
	wantText(t, strings.Join(rows, ","), "1\t5.00\tOslo\t2023")

	c.ask("CREATE TABLE dealt USING parquet CLUSTERED BY (id) INTO 2 BUCKETS AS SELECT 1 AS id")
	_, err := sessiontest.Run(t.Context(), c.local, "INSERT INTO dealt SELECT * FROM dealt")
	wantText(t, fmt.Sprint(err), "bucketed in Spark's way")
}

func TestServiceReadsEveryFormatThatWeWrite(t *testing.T) {
	const serDe = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.columnar."
	formats := map[string]string{
		"in_orc":           "STORED AS ORC",
		"in_avro":          "STORED AS AVRO",
		"in_sequencefile":  "STORED AS SEQUENCEFILE",
		"in_binary_rcfile": serDe + "LazyBinaryColumnarSerDe' STORED AS RCFILE",
		"in_text_rcfile":   serDe + "ColumnarSerDe' STORED AS RCFILE",
		"in_parquet":       "STORED AS PARQUET",
	}
	c := newCluster(t, true)
	// Avro keeps only milliseconds, and delimited text has no array of one empty string.
	c.here(`CREATE TABLE original STORED AS PARQUET AS
		SELECT id, n, x, price, CAST(price AS DECIMAL(5,2)) AS small, s, day, if(id = 6, NULL, at) AS moment, ok,
			if(id = 3, NULL, tags) AS tags, map('k', n) AS pairs, named_struct('id', id, 'day', day) AS nested FROM edge`)
	const everyRow = "SELECT concat_ws(' ', sort_array(collect_list(to_json(struct(*))))) FROM "
	want := c.ask(everyRow + "original")
	wantText(t, want, `"small":-0.05`, `"n":9223372036854775807`, `"day":"1900-03-01"`, `{"id":7,`)
	for table, format := range formats {
		c.here(fmt.Sprintf("CREATE TABLE %s %s AS SELECT * FROM original", table, format))
		if got := c.ask(everyRow + table); got != want {
			t.Errorf("Spark reads %s as\n%s\nwant\n%s", table, got, want)
		}
	}
}

func TestServiceWritesDynamicPartitions(t *testing.T) {
	for _, withMetastore := range []bool{true, false} {
		c := newCluster(t, withMetastore)
		const script = `CREATE TABLE %s LIKE sale; INSERT INTO %[1]s VALUES (8, 8, 'Oslo', 2024), (9, 9, 'Bern', 2024);
			INSERT OVERWRITE TABLE %[1]s PARTITION (city, year) SELECT id, amount * 2, city, year FROM sale`
		c.here(fmt.Sprintf(script, "by_us"))
		sessiontest.Rows(t, c.remote, fmt.Sprintf(script, "by_spark"))
		const look = "SELECT * FROM %s ORDER BY id, amount; SHOW PARTITIONS %[1]s"
		if got, want := c.here(fmt.Sprintf(look, "by_spark")), c.here(fmt.Sprintf(look, "by_us")); !slices.Equal(got, want) {
			t.Errorf("Spark wrote %q, and we wrote %q", got, want)
		}
	}
}

func TestServiceSharesTablesAndStatistics(t *testing.T) {
	c := newCluster(t, true)
	c.ask("CREATE TABLE theirs (id INT, city STRING) USING parquet PARTITIONED BY (city)",
		"INSERT INTO theirs VALUES (1, 'Oslo'), (2, 'a:b')")
	rows := c.here("SELECT id FROM theirs WHERE city = 'a:b'; SELECT * FROM theirs WHERE city = 'Oslo'")
	wantText(t, strings.Join(rows, ","), "2,1\tOslo")
	wantText(t, c.ask("SELECT CAST(sum(amount) AS string) FROM sale WHERE city = 'Oslo'"), "12.00")

	c.here("ANALYZE TABLE sale COMPUTE STATISTICS FOR COLUMNS; ANALYZE TABLE edge COMPUTE STATISTICS FOR COLUMNS")
	wantText(t, c.ask("SET spark.sql.cbo.enabled=true", "EXPLAIN COST SELECT * FROM sale, edge"), "rowCount=5)", "rowCount=7)")
	wantText(t, c.ask("DESCRIBE EXTENDED sale amount"), "min 1.00", "max 7.00", "num_nulls 1", "distinct_count 4")
	wantText(t, c.ask("DESCRIBE EXTENDED edge `at`"), "max 2024-12-31 06:30:00")

	c.here("INSERT INTO sale VALUES (6, 6, 'Oslo', 2024)")
	if text := c.ask("DESCRIBE EXTENDED sale"); strings.Contains(text, "5 rows") {
		t.Errorf("Spark still sees the count from before an INSERT:\n%s", text)
	}
}

func TestServiceCancelsTheJob(t *testing.T) {
	c := newCluster(t, false)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	const hog = "SELECT CAST(sum(hash(id)) AS string) FROM range(0, 1e15, 1, 2)" // takes both executors
	if _, err := spark.Ask(ctx, sparkAddress, hog); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	c.wantSameRows("SELECT max(id) FROM edge")
}

func TestServiceThatDiesInMidQueryIsNamed(t *testing.T) {
	c := newCluster(t, false)
	relay := listen(t)
	go func() {
		client, err := relay.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		if server, err := net.Dial("tcp", sparkAddress); err == nil {
			defer server.Close()
			go func() { _, _ = io.Copy(server, client) }()
			_, _ = io.CopyN(client, server, 200_000) // the first of the rows
		}
	}()
	const many = "SELECT a.s FROM edge a, edge b, edge c, edge d, edge e, edge f"
	rows, err := sessiontest.Run(t.Context(), onSpark(t, c.local, relay.Addr().String()), many)
	wantText(t, fmt.Sprint(err), "lost the connection to Spark at "+relay.Addr().String())
	if len(rows) == 0 {
		t.Error("no rows came before the connection broke")
	}
}
