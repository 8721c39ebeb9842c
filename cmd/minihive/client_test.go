package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/tests/metastoretest"
)

func runAs(program string, args ...string) outcome {
	var stdout, stderr strings.Builder
	a := newApp(strings.NewReader(""), &stdout, &stderr)
	a.program = program
	status := a.main(args)
	return outcome{stdout.String(), stderr.String(), status}
}

// inHiveFolder is inFolder with "home" as the home directory and "conf" as Hive's.
func inHiveFolder(t *testing.T, files ...string) {
	t.Helper()
	inFolder(t, files...)
	for name, value := range map[string]string{"HOME": "home", "HIVE_CONF_DIR": "conf", "HIVE_HOME": "", "MINIHIVE_ROOT": ""} {
		t.Setenv(name, value)
	}
}

func site(key, value string) string {
	return "\uFEFF<?xml version='1.0'?><configuration><property><name>" + key + "</name><value>\n" + value + "\n</value></property></configuration>"
}

func TestHive(t *testing.T) {
	inHiveFolder(t, "conf/hive-site.xml", site("hive.cli.print.header", "true"), "conf/.hiverc", "SET hivevar:a=1; SET hivevar:b=1;",
		"home/.hiverc", "SET hivevar:b=2;", "init.hql", "SET hivevar:a=3;")
	runAs("hive", "-e", "SELECT * FROM (SELECT ${a} a, ${b} b) t").expect(t, outcome{stdout: "t.a\tt.b\n1\t2\n", stderr: "OK\nTime taken: "})
	runAs("hive", "-S", "-i", "init.hql", "-hiveconf", "hive.cli.print.header=false", "-e", "SELECT ${a}, '${b}'").
		expect(t, outcome{stdout: "3\t${b}\n"})
	runAs("hive", "-S", "-v", "-i", "init.hql", "-e", "SET fs.s3a.secret.key=k; SELECT 1 n").
		expect(t, outcome{stdout: "SET hivevar:a=3\nSET fs.s3a.secret.key=********\nSELECT 1 n\nn\n1\n"})
	runAs("hive", "-e", "SELECT nothing").expect(t, outcome{stderr: "FAILED: ", status: 1})
	runAs("hive", "--service", "metastore").expect(t, outcome{stderr: "the service metastore", status: 2})
	runAs("hive", "--silent=true", "--outputformat=csv2", "-e", "SELECT 1 a, 2 b").expect(t, outcome{stdout: "a,b\n1,2\n"})
}

func TestBeelineFormats(t *testing.T) {
	inHiveFolder(t)
	const query = `SELECT 1 id, '=a<b' AS name, NULL n, TIMESTAMP '2024-03-01 12:00:00' t`
	const rule = "+-----+-------+-------+------------------------+\n"
	const row = "| 1   | =a<b  | NULL  | 2024-03-01 12:00:00.0  |\n"
	for flags, want := range map[string]string{
		"":                   rule + "| id  | name  |   n   |           t            |\n" + rule + row + rule,
		"--showHeader=false": rule + row + rule,
		"--outputformat=csv2 --nullemptystring=true":                          "id,name,n,t\n1,=a<b,,2024-03-01 12:00:00.0\n",
		"--outputformat=csv2 --hiveconf minihive.csv.guard=true":              "id,name,n,t\n1,'=a<b,NULL,2024-03-01 12:00:00.0\n",
		"--outputFormat=dsv --delimiterForDSV=; --showheader=false":           "1;=a<b;NULL;2024-03-01 12:00:00.0\n",
		"--outputformat=tsv --showHeader=false -n me -p --color=true -d a.B ": "'1'\t'=a<b'\t'NULL'\t'2024-03-01 12:00:00.0'\n",
		"--outputformat=vertical":                                             "id    1\nname  =a<b\nn     NULL\nt     2024-03-01 12:00:00.0\n\n",
		"--outputformat=xmlattr":                                              "<resultset>\n" + `  <result id="1" name="=a&lt;b" n="NULL" t="2024-03-01 12:00:00.0"/>` + "\n</resultset>\n",
	} {
		runAs("beeline", append(strings.Fields(flags), "-e", query)...).expect(t, outcome{stdout: want, stderr: "1 row selected ("})
	}
	runAs("beeline", "--silent", "--headerInterval=2", "-e", "SELECT explode(array(1, 2, 3)) a").expect(t, outcome{
		stdout: "+----+\n| a  |\n+----+\n| 1  |\n| 2  |\n+----+\n| a  |\n+----+\n| 3  |\n+----+\n",
	})
	run("", "--format", "csv", "--hiveconf", "minihive.csv.guard=false", "-e", "SELECT '=1,' a").expect(t, outcome{stdout: "a\n\"=1,\"\n"})
}

func TestBeelineScripts(t *testing.T) {
	inHiveFolder(t, "s.hql", "!connect jdbc:hive2://h:1/d;ssl=true#v=7 me secret\r\n!outputformat csv2\n!set showheader false\n"+
		"SELECT current_database(), ${v};\n!q\nSELECT 2;")
	quietly := func(args ...string) outcome {
		return runAs("beeline", append([]string{"--silent=true", "--outputformat=tsv2", "--showHeader=false"}, args...)...)
	}
	quietly("-e", "CREATE DATABASE d").expect(t, outcome{})
	quietly("-u", "jdbc:hive2://a:1,b:2/d;serviceDiscoveryMode=zooKeeper?x=1;hive.metastore.uris=thrift://h:1#y=2;z=3",
		"-e", "SELECT current_database(), ${hiveconf:x}, ${y}", "SELECT ${z}").expect(t, outcome{stdout: "d\t1\t2\n3\n"})
	quietly("-f", "s.hql").expect(t, outcome{stdout: "d,7\n"})
	quietly("-e", "SELECT nothing; SELECT 1").expect(t, outcome{stderr: "Error: FAILED: ", status: 2})
	quietly("--force=true", "-e", "SELECT nothing; SELECT 1").expect(t, outcome{stdout: "1\n", stderr: "Error: "})
	quietly("--force=true", "-e", "SELECT 1; SELECT nothing").expect(t, outcome{stdout: "1\n", stderr: "Error: ", status: 2})
	quietly("-u", "jdbc:mysql://h").expect(t, outcome{stderr: "jdbc:hive2://", status: 1})
	if got := runAs("beeline", "--help"); !strings.Contains(got.stdout, "--outputformat FORMAT") {
		t.Errorf("the help is %+v", got)
	}
}

func TestTheMetastoreOfHiveSiteIsOnlyRead(t *testing.T) {
	uri := metastoretest.Start(t, metastoretest.Hive4).URI()
	inHiveFolder(t, "conf/hive-site.xml", site("hive.metastore.uris", uri))
	runAs("hive", "-S", "--hiveconf", "hive.metastore.uris="+uri, "-e", "CREATE TABLE t (i INT)").expect(t, outcome{})
	for _, change := range []string{
		"DROP TABLE t", "INSERT INTO t VALUES (1)", "CREATE DATABASE d", "ANALYZE TABLE t COMPUTE STATISTICS", "CREATE FUNCTION f AS 'a.B'",
	} {
		runAs("hive", "-S", "-e", "SHOW TABLES; "+change).expect(t, outcome{stdout: "t\n", stderr: "minihive.remote.writes", status: 1})
	}
	runAs("hive", "-S", "--root", "root", "-e", "SHOW TABLES").expect(t, outcome{})
	runAs("hive", "-S", "-e", "SET minihive.remote.writes=true; DROP TABLE t; SHOW TABLES").expect(t, outcome{})
}

func TestDFS(t *testing.T) {
	inHiveFolder(t, "a.txt", "1\n", "b.txt", "22\n", "kept/file", "x")
	dfs := func(script string) outcome { return run("", "-S", "--root", "root", "-e", script) }
	dfs("dfs -mkdir -p /in; dfs -put a.txt b.txt hdfs://nn/in; dfs -cp /in /copy; dfs -mv /copy/a.txt '/new name'; dfs -chmod -R 777 /in").
		expect(t, outcome{})
	dfs("dfs -cat /in/{b,a}.txt /new*; dfs -du -s /in; dfs -ls -C -R hdfs://nn/copy").
		expect(t, outcome{stdout: "22\n1\n1\n5  5  /in\nhdfs://nn/copy/b.txt\n"})
	listing := strings.Fields(dfs("dfs -ls /copy").stdout)
	if len(listing) != 3+8 || listing[3+4] != "3" || listing[3+7] != "/copy/b.txt" {
		t.Errorf("the listing is %q", listing)
	}
	for script, want := range map[string]string{
		"dfs -put a.txt /in": "already exists", "dfs -rm /in": "is a directory", "dfs -rm -r /in /none": "no such file",
		"dfs -cp /in /in/below": "into itself", "dfs -test -d /in/a.txt": "does not hold", "dfs -expunge": "does not have dfs -expunge",
		"dfs -rm -r /": "refusing", "dfs -rm -r kept": "refusing",
	} {
		dfs(script).expect(t, outcome{stderr: want, status: 1})
	}
	dfs("dfs -rm -r -f -skipTrash /in /none").expect(t, outcome{stdout: "Deleted /in\n"})
}

func TestWithoutARootDFSDeletesOnlyInTheWarehouse(t *testing.T) {
	inHiveFolder(t, "kept/file", "x", "other", "y")
	run("", "-e", "CREATE TABLE t (i INT); INSERT INTO t VALUES (1)").expect(t, outcome{})
	if err := os.Symlink("../kept", "minihive-warehouse/link"); err != nil {
		t.Skip(err)
	}
	for _, command := range []string{
		"-rm -r kept", "-mv kept moved", "-put -f other kept/file", "-rm minihive-warehouse/link/file", "-rm minihive-warehouse/../other",
		"-rm -r minihive-warehouse", "-rm -r minihive-warehouse/.minihive", "-cp -f other minihive-warehouse/.minihive/version",
	} {
		run("", "-e", "dfs "+command).expect(t, outcome{stderr: "refusing", status: 1})
	}
	run("", "-e", "dfs -rm -r minihive-warehouse/link minihive-warehouse/t; dfs -cat kept/file; SHOW TABLES").
		expect(t, outcome{stdout: "Deleted minihive-warehouse/link\nDeleted minihive-warehouse/t\nx\nt\n"})
}

func TestAClusterScriptRunsUnchangedUnderARoot(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sh")
	}
	script, err := filepath.Abs("testdata/nightly.sh")
	if err != nil {
		t.Fatal(err)
	}
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	inHiveFolder(t)
	links := t.TempDir()
	for _, name := range []string{"hive", "beeline", "hadoop", "hdfs"} {
		if err := os.Symlink(binary, filepath.Join(links, name)); err != nil {
			t.Fatal(err)
		}
	}
	const want = "clicks: 3\ncart|1\nhome|2\n/reports/2024-03-01/_SUCCESS\n"
	for night := range 2 {
		var stderr strings.Builder
		shell := exec.CommandContext(t.Context(), "sh", script)
		shell.Env = append(os.Environ(), asCommand+"=1", "MINIHIVE_ROOT=cluster", "PATH="+links+":"+os.Getenv("PATH"))
		shell.Stderr = &stderr
		if got, err := shell.Output(); string(got) != want || err != nil {
			t.Fatalf("night %d: %v\n%s\n%s", night, err, got, &stderr)
		}
	}
	if _, err := os.Stat("cluster/data/landing/clicks/dt=2024-03-01/clicks.csv"); err != nil {
		t.Error(err)
	}
}
