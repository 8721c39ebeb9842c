package warehouse_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/base/vfs/vfstest"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/remote"
)

var remoteStride = flag.Int("remote-stride", 11, "fail every nth change of a remote file in a commit; 1 for all")

// service is a real S3 server or HDFS, which scripts/remote starts.
type service struct {
	root     string
	settings conf.Settings
	files    vfs.FS
}

func findService(t *testing.T) *service {
	t.Helper()
	withoutAccounts(t)
	s := &service{root: os.Getenv("MINIHIVE_TEST_HDFS"), settings: conf.Settings{conf.RemoteWrites.Key: "true"}}
	if endpoint := os.Getenv("MINIHIVE_TEST_S3"); endpoint != "" {
		s.root = "s3a://test"
		maps.Copy(s.settings, conf.Settings{conf.S3Endpoint.Key: endpoint, conf.S3AccessKey.Key: madeUpKey, conf.S3SecretKey.Key: madeUpSecret})
	}
	if s.root == "" {
		t.Skip("run this under scripts/remote")
	}
	s.files = vfs.Router(remote.NewMounts(s.settings).Of)
	return s
}

// connect returns a client whose database lies in a new remote folder.
func (s *service) connect(t *testing.T) (c *client, folder string) {
	t.Helper()
	c = connect(t, t.TempDir()).reconnect()
	maps.Copy(c.Settings, s.settings)
	folder = s.root + "/" + rand.Text()
	c.Variables["remote"] = folder
	c.run("CREATE DATABASE d LOCATION '${remote}'; USE d")
	return c, folder
}

// tree lists the files below a folder.
func (s *service) tree(t *testing.T, folder string) (paths []string) {
	t.Helper()
	entries, err := s.files.List(t.Context(), folder)
	if !errors.Is(err, os.ErrNotExist) {
		check(t, err)
	}
	for _, entry := range entries {
		if entry.Kind == vfs.Folder {
			paths = append(paths, s.tree(t, entry.Path)...)
		} else {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// state is all that a user can see, whichever folder the database is in.
func (s *service) state(t *testing.T, c *client, folder string) string {
	t.Helper()
	state := c.snapshot()
	for _, path := range s.tree(t, folder) {
		state += "\n" + strings.TrimPrefix(vfs.Dir(path), folder)
	}
	return strings.ReplaceAll(state, c.dir, "")
}

func (s *service) setUp(t *testing.T) (c *client, folder string) {
	t.Helper()
	c, folder = s.connect(t)
	c.put("in/ids", "7\n")
	c.run(commitSetup)
	c.put("in/ids", "8\n9\n")
	return c, folder
}

func TestServiceIsAFileSystem(t *testing.T) {
	s := findService(t)
	vfstest.Run(t, s.files, s.root+"/"+rand.Text())

	large := make([]byte, 17<<20) // in three parts
	_, _ = rand.Read(large)
	path := s.root + "/" + rand.Text()
	check(t, vfs.WriteFile(t.Context(), s.files, path, large))
	check(t, s.files.Copy(t.Context(), path, path+"-copy"))
	if got, err := vfs.ReadFile(t.Context(), s.files, path+"-copy"); err != nil || !bytes.Equal(got, large) {
		t.Errorf("a large file came back as another: %v", err)
	}

	const entries = 1010 // more than a page
	folder := s.root + "/" + rand.Text()
	check(t, resource.ForEach(t.Context(), resource.IO, entries, func(ctx context.Context, _, i int) error {
		return s.files.MakeFolder(ctx, fmt.Sprint(folder, "/", i))
	}))
	if listed, err := s.files.List(t.Context(), folder); err != nil || len(listed) != entries {
		t.Errorf("listed %d entries: %v", len(listed), err)
	}
}

func TestServiceIsOnlyReadByDefault(t *testing.T) {
	s := findService(t)
	c, folder := s.setUp(t)
	c.run("CREATE TABLE default.here (id INT); RESET minihive.remote.writes")
	before := s.state(t, c, folder)
	statements := maps.Clone(commitStatements)
	statements["move away"] = "LOAD DATA INPATH '${remote}/t' INTO TABLE default.here"
	statements["directory"] = "INSERT OVERWRITE DIRECTORY '${remote}/out' SELECT 1"
	statements["create"] = "CREATE TABLE fresh (id INT)"
	for _, statement := range statements {
		c.wantError(statement, "minihive.remote.writes")
	}
	c.want(`CREATE EXTERNAL TABLE e (id INT) PARTITIONED BY (a STRING, b INT) STORED AS PARQUET LOCATION '${remote}/p';
		MSCK REPAIR TABLE e; ANALYZE TABLE e COMPUTE STATISTICS FOR COLUMNS; SELECT sum(id) FROM e; DROP TABLE e`, "6;")
	c.run("SET minihive.remote.writes=true") // which would let a commit that was left half done go on
	if after := s.state(t, c, folder); after != before {
		t.Errorf("got %s\nwant %s", after, before)
	}
	c.run("CREATE EXTERNAL TABLE e (id INT) LOCATION '" + strings.Replace(folder, "s3a:", "s3n:", 1) + "/e'")
	c.wantError("INSERT OVERWRITE DIRECTORY '"+strings.Replace(folder, "s3a:", "s3:", 1)+"/e' SELECT 1", "d.e")
}

func TestServiceListsOnlyThePartitionsThatPass(t *testing.T) {
	c, folder := findService(t).setUp(t)
	var listed sync.Map
	c.intercept(func(op vfs.Op, run func() error) error {
		if op.Name == "List" && vfs.Within(op.Reads[0], folder) {
			listed.Store(op.Reads[0], true)
		}
		return run()
	})
	c.want("SELECT id FROM p WHERE a = 'x' AND b = 2", "2;")
	for path := range listed.Range {
		if path != folder+"/p/a=x/b=2" {
			t.Errorf("%s was listed", path)
		}
	}
}

func TestServiceKeepsAFileThatIsNamedLikeAPartition(t *testing.T) {
	s := findService(t)
	c, folder := s.connect(t)
	c.run("CREATE TABLE t (id INT) PARTITIONED BY (k INT)")
	check(t, vfs.WriteFile(t.Context(), s.files, folder+"/t/k=1", []byte("precious")))
	c.wantError("INSERT OVERWRITE TABLE t SELECT 7, 1", "is a file")
	if got, err := vfs.ReadFile(t.Context(), s.files, folder+"/t/k=1"); string(got) != "precious" {
		t.Errorf("the file now holds %q: %v", got, err)
	}
}

// The name service's first NameNode is down.
func TestServiceIsFoundByItsNameService(t *testing.T) {
	s := findService(t)
	address, isHDFS := strings.CutPrefix(s.root, "hdfs://")
	if !isHDFS {
		t.Skip("run this under scripts/remote hdfs")
	}
	c, folder := s.setUp(t)
	want := c.run("SELECT * FROM p ORDER BY id")
	down, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, down.Close())
	maps.Copy(c.Settings, conf.Settings{
		"dfs.nameservices": "prod", "dfs.ha.namenodes.prod": "one,two",
		"dfs.namenode.rpc-address.prod.one": down.Addr().String(), "dfs.namenode.rpc-address.prod.two": address,
	})
	c.want("SELECT * FROM parquet.`hdfs://prod"+strings.TrimPrefix(folder, s.root)+"/p` ORDER BY id", want)
}

func TestServiceCommitsAreWhole(t *testing.T) {
	s := findService(t)
	for name, statement := range commitStatements {
		whole, folder := s.setUp(t)
		before := s.state(t, whole, folder)
		changes := whole.killAtChange(-1, folder)
		whole.run(statement)
		after := s.state(t, whole.reconnect(), folder)
		for i := range int(changes.Load()) {
			if (i+len(name))%*remoteStride != 0 {
				continue
			}
			c, folder := s.setUp(t)
			c.killAtChange(i, folder)
			_, err := c.try(statement)
			wantWhole(t, s.state(t, c.reconnect(), folder), before, after, err)
		}
	}
}

// killAtChange fails all that follows one of the changes in a folder, and that change's reply. It counts the changes.
func (c *client) killAtChange(number int, folder string) *atomic.Int32 {
	var changes atomic.Int32
	var dead atomic.Bool
	c.intercept(func(op vfs.Op, run func() error) error {
		if dead.Load() {
			return io.ErrClosedPipe
		}
		err := run()
		if len(op.Writes) > 0 && vfs.Within(op.Writes[0], folder) && int(changes.Add(1))-1 == number {
			dead.Store(true)
			return io.ErrClosedPipe
		}
		return err
	})
	return &changes
}

func wantWhole(t *testing.T, got, before, after string, err error) {
	t.Helper()
	mayBeNew := err == nil || errors.Is(err, commit.ErrUnfinished)
	isWhole := got == after && mayBeNew || got == before && err != nil
	if !isWhole {
		t.Errorf("after %v\n   got %s\nbefore %s\n after %s", err, got, before, after)
	}
}

func TestServiceThroughAFaultyProxy(t *testing.T) {
	s := findService(t)
	proxy := s.throughProxy(t)
	c, _ := s.connect(t)
	c.run(manyRows("PARQUET") + "; SET hive.compute.query.using.stats=false")
	want := c.run(manyRowsQueries)
	c.wantNarrowFetch()
	for _, every := range []int64{9, 3} {
		proxy.failEvery.Store(every)
		if got, err := c.try(manyRowsQueries); err == nil && got != want {
			t.Errorf("got %s\nwant %s", got, want)
		} else if err != nil {
			t.Log(err)
		}
	}
	for _, name := range []string{"overwrite", "multi-insert", "rename", "drop"} {
		proxy.failEvery.Store(0)
		whole, folder := s.setUp(t)
		before := s.state(t, whole, folder)
		whole.run(commitStatements[name])
		after := s.state(t, whole, folder)
		c, folder := s.setUp(t)
		proxy.failEvery.Store(7)
		_, err := c.try(commitStatements[name])
		proxy.failEvery.Store(0)
		wantWhole(t, s.state(t, c.reconnect(), folder), before, after, err)
	}
	if proxy.faults.Load() < faultKinds {
		t.Errorf("only %d requests failed", proxy.faults.Load())
	}
}
