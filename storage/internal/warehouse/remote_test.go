package warehouse_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/base/vfs"
)

const (
	madeUpKey    = "made-up-key"
	madeUpSecret = "made-up-secret"
)

// withoutAccounts hides the user's own configuration and credentials.
func withoutAccounts(t *testing.T) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	empty := t.TempDir()
	check(t, os.WriteFile(empty+"/core-site.xml", []byte("<configuration/>"), 0o666))
	t.Setenv("HADOOP_CONF_DIR", empty)
	t.Setenv("AWS_CONFIG_FILE", empty+"/none")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", empty+"/none")
}

func TestWhereS3CredentialsComeFrom(t *testing.T) {
	withoutAccounts(t)
	var signature atomic.Value
	var metadataCalls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/latest/"):
			metadataCalls.Add(1)
			w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
			answerAsInstance(w, r)
		case strings.Contains(r.Header.Get("Authorization"), "/us-east-1/"):
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(http.StatusMovedPermanently)
		default:
			signature.Store(r.Header.Get("Authorization"))
			http.Error(w, "<Error><Code>AccessDenied</Code><Message>no</Message></Error>", http.StatusForbidden)
		}
	}))
	defer server.Close()
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", server.URL)
	c := connect(t, t.TempDir())
	c.run("SET fs.s3a.endpoint=" + server.URL)
	const query = "SELECT * FROM parquet.`s3://bucket/t`"
	wantKey := func(key string) {
		t.Helper()
		c.wantError(query, "s3a://bucket/t: S3 answered AccessDenied")
		if got := signature.Load().(string); !strings.Contains(got, "Credential="+key+"/") || !strings.Contains(got, "/eu-north-1/") {
			t.Errorf("want the key %s, got %s", key, got)
		}
	}
	c.wantError(query, "there are no credentials")
	if signature.Load() != nil || metadataCalls.Load() > 0 {
		t.Fatal("a request was made without credentials")
	}
	c.run("SET fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider")
	wantKey("instance")
	c.put("profiles", "[default]\naws_access_key_id = other\n[profile work]\naws_access_key_id = profile\naws_secret_access_key = made-up\n")
	t.Setenv("AWS_CONFIG_FILE", c.path("profiles"))
	t.Setenv("AWS_PROFILE", "work")
	wantKey("profile")
	t.Setenv("AWS_ACCESS_KEY_ID", "variable")
	t.Setenv("AWS_SECRET_ACCESS_KEY", madeUpSecret)
	wantKey("variable")
	c.run("SET fs.s3a.access.key=made-up-id; SET fs.s3a.secret.key=" + madeUpSecret + "; SET fs.s3a.session.token=made-up-token")
	wantKey("made-up-id")
	c.run("SET fs.s3a.bucket.bucket.access.key=made-up-own")
	wantKey("made-up-own")

	shown := c.run("SET -v; SET fs.s3a.secret.key; SET env:AWS_SECRET_ACCESS_KEY")
	_, err := c.try("CREATE EXTERNAL TABLE t (id INT) LOCATION 's3n://id:made-up/secret@bucket/t'")
	if err == nil || strings.Contains(shown+err.Error(), "made-up") {
		t.Errorf("a secret is shown: %s, %v", shown, err)
	}
}

func answerAsInstance(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.URL.Path, "/role") {
		fmt.Fprint(w, "role") // which serves as a token too
		return
	}
	fmt.Fprint(w, `{"Code":"Success","AccessKeyId":"instance","SecretAccessKey":"made-up","Expiration":"2999-01-01T00:00:00Z"}`)
}

// distant makes files pass for remote ones.
type distant struct{ vfs.FS }

func (d distant) Traits(path string) (vfs.Traits, error) {
	traits, err := d.FS.Traits(path)
	traits.Remote = true
	return traits, err
}

// manyRows fills the table t with 200,000 rows, of which the ids ascend.
func manyRows(format string) string {
	return "CREATE TABLE t STORED AS " + format + " AS " +
		"SELECT n AS id, n DIV 1000 AS thousand, n % 7 AS day, md5(CAST(n AS STRING)) AS text FROM " + numbers(200_000) + " ORDER BY id"
}

const manyRowsQueries = `SELECT count(*), sum(id), max(text) FROM t; SELECT count(*), min(text) FROM t WHERE day = 3;
	SELECT count(*), max(b.text) FROM t a JOIN t b ON a.id = b.id + 1 WHERE a.day = 2;
	SELECT id FROM t WHERE text = md5('77777'); SELECT text FROM t WHERE id = 150000; SELECT count(*) FROM (SELECT id FROM t LIMIT 1) one`

func TestRemoteReadsGiveTheLocalAnswers(t *testing.T) {
	for _, format := range []string{"PARQUET", "ORC", "TEXTFILE", "AVRO"} {
		c := connect(t, t.TempDir())
		c.run(manyRows(format))
		want := c.run(manyRowsQueries)
		c.Warehouse.WrapFiles(func(files vfs.FS) vfs.FS { return distant{files} })
		c.want("SET hive.compute.query.using.stats=false; "+manyRowsQueries, want)
		if format == "PARQUET" || format == "ORC" {
			c.wantNarrowFetch()
		}
		c.want("SET minihive.memory.limit=16MB; "+manyRowsQueries, want)
	}
}

func TestScansOfARemoteFileShareItsBytes(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run(manyRows("PARQUET") + "; SET hive.compute.query.using.stats=false; SET minihive.runtime.filters=false")
	c.Warehouse.WrapFiles(func(files vfs.FS) vfs.FS { return distant{files} })
	once := c.bytesFetched("SELECT max(text) FROM t")
	twice := c.bytesFetched("SELECT max(text) FROM t UNION ALL SELECT min(text) FROM t WHERE day < 9")
	if once == 0 || twice > once*5/4 {
		t.Errorf("two scans fetched %d bytes, and one %d", twice, once)
	}
}

func TestRuntimeFiltersAndLimitsSpareRemoteBytes(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run(manyRows("PARQUET") + "; CREATE TABLE picked STORED AS PARQUET AS SELECT 77777 AS id")
	c.Warehouse.WrapFiles(func(files vfs.FS) vfs.FS { return distant{files} })
	all := c.bytesFetched("SELECT max(text) FROM t WHERE day < 9")
	if joined := c.bytesFetched("SELECT text FROM t JOIN picked USING (id)"); joined == 0 || joined*10 > all {
		t.Errorf("a join with one key fetched %d bytes of %d", joined, all)
	}
	if limited := c.bytesFetched("SELECT text FROM t CROSS JOIN picked LIMIT 1"); limited == 0 || limited >= all {
		t.Errorf("a LIMIT fetched %d bytes of %d", limited, all)
	}
}

// Each read waits for the other table's, so the query ends only if both are fetched at once.
func TestRemoteScansAreFetchedSideBySide(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run(manyRows("PARQUET") + "; CREATE TABLE u STORED AS PARQUET AS SELECT * FROM t; SET minihive.runtime.filters=false")
	c.Warehouse.WrapFiles(func(files vfs.FS) vfs.FS { return meeting{distant{files}, &sync.Map{}, make(chan struct{})} })
	c.want("SELECT count(*) FROM t JOIN u USING (text)", "200000;")
}

// meeting holds back the reads of row groups until two files have had one.
type meeting struct {
	vfs.FS
	arrived *sync.Map
	met     chan struct{}
}

func (m meeting) Open(ctx context.Context, listed vfs.Info) (vfs.File, error) {
	file, err := m.FS.Open(ctx, listed)
	return meetingFile{file, m, listed}, err
}

type meetingFile struct {
	vfs.File
	meeting
	listed vfs.Info
}

func (f meetingFile) ReadAt(buffer []byte, offset int64) (int, error) {
	isFooter := offset+int64(len(buffer)) == f.listed.Size
	if isFooter {
		return f.File.ReadAt(buffer, offset)
	}
	first, _ := f.arrived.LoadOrStore("first", f.listed.Path)
	if first != f.listed.Path {
		if _, hasMet := f.arrived.LoadOrStore("second", true); !hasMet {
			close(f.met)
		}
	}
	select {
	case <-f.met:
		return f.File.ReadAt(buffer, offset)
	case <-time.After(time.Minute):
		return 0, errors.New("the other table was not fetched meanwhile")
	}
}

// bytesFetched adds up those of a query's scans.
func (c *client) bytesFetched(query string) (total int64) {
	c.t.Helper()
	plan := strings.ReplaceAll(c.run("EXPLAIN ANALYZE FORMATTED "+query), ";", "")
	for _, fetched := range gjson.Get(plan, `operators.#(kind=="TS")#.bytesFetched`).Array() {
		total += fetched.Int()
	}
	return total
}

func (c *client) wantNarrowFetch() {
	c.t.Helper()
	fetched := func(filter string) int64 { return c.bytesFetched("SELECT max(text) FROM t WHERE " + filter) }
	if narrow, all := fetched("thousand = 5"), fetched("thousand >= 0"); narrow == 0 || narrow*10 > all {
		c.t.Errorf("a narrow filter fetched %d bytes of %d", narrow, all)
	}
}
