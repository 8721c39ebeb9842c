// Package java tests Java functions in a real JVM. $MINIHIVE_TEST_HIVE_JARS must be the classpath of Hive's jars.
package java

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
	"github.com/minihive/minihive/storage"
)

type suite struct {
	*engine.Session
	warehouse, classpath, jar string
}

func TestJavaFunctions(t *testing.T) {
	s := suite{classpath: os.Getenv("MINIHIVE_TEST_HIVE_JARS"), warehouse: t.TempDir()}
	if s.classpath == "" {
		t.Skip("MINIHIVE_TEST_HIVE_JARS is not set")
	}
	s.jar = buildJar(t, s.classpath)
	s.Session = s.open(t)
	s.expect(t, "SOURCE testdata/declare.sql", "")
	t.Run("each kind gives Hive's rows", s.kinds)
	t.Run("aggregates fold and spill", s.largeAggregates)
	t.Run("a permanent function", s.permanent)
	t.Run("failures", s.failures)
}

func buildJar(t *testing.T, classpath string) string {
	classes := t.TempDir()
	jar := filepath.Join(t.TempDir(), "functions.jar")
	for _, command := range [][]string{
		{"javac", "-proc:none", "-cp", classpath, "-d", classes, "testdata/Functions.java"}, {"jar", "cf", jar, "-C", classes, "."},
	} {
		if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	return jar
}

func (s suite) open(t *testing.T) *engine.Session {
	session, err := engine.Open(s.warehouse, storage.Options{})
	if err == nil {
		err = session.Configure(conf.JavaClasspath.Key, s.classpath)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	session.Variables["jar"] = s.jar
	session.Warn = func(warning diag.Warning) { t.Log(warning.Text) }
	return session
}

// output is what the hive command would print.
func (s suite) output(ctx context.Context, script string) (string, error) {
	rows, err := sessiontest.Run(ctx, s.Session, script)
	var out strings.Builder
	for _, row := range rows {
		out.WriteString(row + "\n")
	}
	return out.String(), err
}

func (s suite) expect(t *testing.T, script, want string) {
	t.Helper()
	if got, err := s.output(t.Context(), script); got != want || err != nil {
		t.Errorf("%s\n-- got %v\n%s-- want\n%s", script, err, got, want)
	}
}

func (s suite) kinds(t *testing.T) {
	want, err := os.ReadFile("testdata/kinds.out")
	if err != nil {
		t.Fatal(err)
	}
	s.expect(t, "SET minihive.threads=1; SOURCE testdata/kinds.sql; RESET minihive.threads", string(want))
}

func (s suite) largeAggregates(t *testing.T) {
	s.expect(t, "CREATE TABLE numbers STORED AS PARQUET AS SELECT pos AS n FROM (SELECT posexplode(split(space(199999), ' '))) p", "")
	for _, limit := range []string{"1GB", "16MB"} {
		for _, groups := range []int{3, 50_000} {
			s.expect(t, fmt.Sprintf(`SET minihive.memory.limit=%s;
				SELECT sum(if(java = ours AND length(text) = size, 1, 0)) FROM (
					SELECT mean(n) java, avg(n) ours, longest(shout(n)) text, max(length(n)) + 1 size FROM numbers GROUP BY n %% %d) g;
				RESET minihive.memory.limit`, limit, groups), fmt.Sprintln(groups))
		}
	}
}

func (s suite) permanent(t *testing.T) {
	s.Session = s.open(t)
	s.expect(t, "CREATE FUNCTION loud AS 'example.Functions$Shout' USING JAR '${jar}'", "")
	s.Session = s.open(t)
	s.expect(t, "SELECT loud('a'), default.loud(s) FROM t WHERE id = 5", "A!\tFIG!\n")
}

func (s suite) failures(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT misbehave(if(id = 4, 'throw', s)) FROM t":           `function misbehave failed on ("throw"): java.lang.IllegalStateException: no good`,
		"SELECT misbehave(if(id = 4, 'exit', s)) FROM t":            "the JVM has ended with exit status 3, after it printed: about to exit",
		"SELECT shout(id, id) FROM t":                               "no method evaluate takes [int, int]",
		"CREATE TEMPORARY FUNCTION f AS 'a.B'; SELECT f()":          "its class is in none of the jars",
		"CREATE TEMPORARY FUNCTION g AS 'java.io.File'; SELECT g()": "java.io.File is not a UDF",
	} {
		if _, err := s.output(t.Context(), script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", script, err, want)
		}
	}
	const whichJVM = "SELECT misbehave('work')"
	before, err := s.output(t.Context(), whichJVM)
	if err != nil {
		t.Fatal(err)
	}
	s.expect(t, whichJVM, before)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if _, err := s.output(ctx, "SELECT misbehave('hang')"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a function that hangs gave %v", err)
	}
	s.expect(t, "SELECT shout('on')", "ON!\n")
}
