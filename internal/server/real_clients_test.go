package server

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// startTyped serves a table with a row of every type, and one of NULLs.
func startTyped(t *testing.T) *testServer {
	s := start(t, nil)
	s.runAsOwner(createTyped + "; INSERT INTO typed (d) VALUES (NULL)")
	return s
}

// needs returns an environment variable that .ci/run sets for its step "services".
func needs(t *testing.T, variable string) string {
	value := os.Getenv(variable)
	if value == "" {
		t.Skip(variable + " is not set")
	}
	return value
}

func wantOutput(t *testing.T, command []string, wanted ...string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput()
	for _, text := range wanted {
		if err != nil || !strings.Contains(string(output), text) {
			t.Fatalf("%v, and want %q in:\n%s", err, text, output)
		}
	}
}

func javaWithHive(t *testing.T) []string {
	return []string{"java", "-XX:TieredStopAtLevel=1", "-Duser.home=" + t.TempDir(), "-cp", needs(t, "MINIHIVE_TEST_HIVE_JARS")}
}

func TestRealBeeline(t *testing.T) {
	java := javaWithHive(t)
	address := "jdbc:hive2://" + startTyped(t).address + "/default"
	wantOutput(t, append(java, "org.apache.hive.beeline.BeeLine", "-u", address, "-n", "ann", "--hivevar", "n=7", "--outputformat=csv2",
		"-e", "CREATE TABLE t AS SELECT ${n} n; SELECT t.n, h FROM t, typed WHERE a;", "-e", "!tables"),
		"n,h\n7,1.50\n", ",default,typed,TABLE")
}

func TestRealJDBC(t *testing.T) {
	java := javaWithHive(t)
	wantOutput(t, append(java, "testdata/Jdbc.java", "jdbc:hive2://"+startTyped(t).address+"/default;auth=noSasl", endless),
		"Apache Hive 4\ntyped TABLE \nh 3 2 \n", "boolean=true tinyint=1 smallint=2 int=3 bigint=4 float=0.1 double=0.5 decimal=1.50",
		`binary=AB date=2024-02-29 timestamp=2024-02-29 08:00:00.5 array=[1] map={"k":2} struct={"p":3}`,
		"SQLSTATE 01000\nSQLSTATE 42S02\n")
}

func TestRealPythonClients(t *testing.T) {
	python := needs(t, "MINIHIVE_TEST_PYTHON")
	_, port, _ := strings.Cut(startTyped(t).address, ":")
	wantOutput(t, []string{python, "testdata/clients.py", port, endless}, "done")
}
