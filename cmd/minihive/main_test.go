package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
)

// asCommand makes the test binary act as the command, for the tests that need a process.
const asCommand = "MINIHIVE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

type outcome struct {
	stdout, stderr string
	status         int
}

func run(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := newApp(strings.NewReader(stdin), &stdout, &stderr).main(args)
	return outcome{stdout.String(), stderr.String(), status}
}

// expect wants exactly that standard output, and standard error to hold the text, or to be empty.
func (got outcome) expect(t *testing.T, want outcome) {
	t.Helper()
	stderrFits := strings.Contains(got.stderr, want.stderr) && (want.stderr != "" || got.stderr == "")
	if got.stdout != want.stdout || got.status != want.status || !stderrFits {
		t.Errorf("got status %d\n%s-- stderr\n%s\nwant status %d\n%s-- stderr\n%s",
			got.status, got.stdout, got.stderr, want.status, want.stdout, want.stderr)
	}
}

// inFolder moves the test to a new folder with the given files, as pairs of name and text.
func inFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("MINIHIVE_WAREHOUSE", "")
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v, %v", entries, err)
	}
}

func TestFlags(t *testing.T) {
	inFolder(t, "init.sql", "SET hivevar:i=4; CREATE DATABASE IF NOT EXISTS d", "s.sql", "\uFEFFSELECT 1; -- it's\r\nSELECT 2;\r\n",
		"wide.sql", "\xff\xfeS\x00E\x00T\x00 \x00x\x00")
	t.Setenv("FRUIT", "pear")
	for _, test := range []struct {
		args []string
		want outcome
	}{
		{nil, outcome{stdout: "from stdin\n"}},
		{[]string{"-f", "s.sql"}, outcome{stdout: "1\n2\n"}},
		{[]string{"-f", "wide.sql"}, outcome{stdout: "x is undefined\n"}},
		{
			[]string{
				"-e", "SELECT ${a}, ${b}, ${hivevar:c}, ${i}, '${hiveconf:k}', '${env:FRUIT}'",
				"-d", "a=1", "--define=b=2", "-hivevar", "c=3", "-i", "init.sql", "-hiveconf", "k=x=y,z",
			},
			outcome{stdout: "1\t2\t3\t4\tx=y,z\tpear\n"},
		},
		{[]string{"--database", "d", "-e", "SELECT current_database()"}, outcome{stdout: "d\n"}},
		{[]string{"--hiveconf", "hive.cli.print.header=true", "-e", "RESET; SELECT 1 AS a"}, outcome{stdout: "a\n1\n"}},
		{[]string{"-e", "ADD JAR x.jar"}, outcome{stderr: "Warning: line 1:1: ADD JAR"}},
		{[]string{"-S", "-e", "ADD JAR x.jar; SELECT 1; quit; SELECT 2"}, outcome{stdout: "1\n"}},
		{[]string{"--database", "nowhere", "-e", "SELECT 1"}, outcome{stderr: "FAILED: --database: ", status: 1}},
		{[]string{"--hiveconf", "minihive.threads=none"}, outcome{stderr: "FAILED: \"none\" is not a value", status: 1}},
		{[]string{"-f", "missing.sql"}, outcome{stderr: "FAILED: missing.sql: cannot read the script", status: 1}},
		{[]string{"--format", "xml"}, outcome{stderr: "use one of hive, table", status: 2}},
		{[]string{"-d", "a"}, outcome{stderr: "KEY=VALUE", status: 2}},
		{[]string{"--nonsense"}, outcome{stderr: "unknown flag", status: 2}},
		{[]string{"-e", "SELECT 'caf\xe9' = 'café'"}, outcome{stdout: "false\n", stderr: "this statement is not in UTF-8"}},
		{[]string{"--strict", "-e", "SELECT 1"}, outcome{stdout: "1\n"}},
		{[]string{"--version"}, outcome{stdout: "minihive " + version() + "\n"}},
		{[]string{"version", "2"}, outcome{stderr: "version takes no argument", status: 2}},
		{[]string{"--strict", "--database", "check", "check", "s.sql"}, outcome{stderr: "1 script: 0 errors"}},
		{[]string{"check", "--nonsense"}, outcome{stderr: "Run minihive check --help", status: 2}},
		{[]string{"chek"}, outcome{stderr: "did you mean check?", status: 2}},
		{[]string{"check"}, outcome{stderr: "check needs PATH", status: 2}},
	} {
		run("SELECT 'from stdin'", test.args...).expect(t, test.want)
	}
}

func TestHelp(t *testing.T) {
	overview := run("", "--help").stdout
	for _, c := range append(subcommands(), scriptCommand()) {
		name := strings.Fields(c.name)
		help := run("", append(name, "--help")...)
		if !strings.Contains(help.stdout, "Example:\n  "+c.fullName()) || strings.Contains(help.stdout, "[=") || help.status != 0 {
			t.Errorf("%s: %v", c.fullName(), help)
		}
		if !strings.Contains(overview, c.summary) {
			t.Errorf("--help does not list %s", c.name)
		}
		run("", append([]string{"help"}, name...)...).expect(t, help)
		run("", append([]string{"-h"}, name...)...).expect(t, help)
	}
	help := run("", "check", "-help").stdout
	if !strings.Contains(help, "--strict  ") || !strings.Contains(help, "--hivevar K=V") {
		t.Errorf("check's help lacks its flags:\n%s", help)
	}
}

func TestMessagesSpellOutControlCharacters(t *testing.T) {
	const name = "a\x1b[31m\r\u009b"
	inFolder(t)
	for _, args := range [][]string{
		{"-e", "SELECT * FROM `" + name + "`"},
		{"-e", "SELECT `" + name + "`"},
		{"-e", "ADD JAR " + name},
		{"-f", name},
		{"--database", name, "-e", "SELECT 1"},
		{"--hiveconf", "minihive." + name + "=1"},
		{"--format", name},
		{"--" + name},
		{"analyze", name},
		{"check", name},
	} {
		got := run("", args...)
		withoutLineEnds := strings.ReplaceAll(got.stderr, "\n", "")
		if got.stderr == "" || strings.ContainsFunc(withoutLineEnds, unicode.IsControl) {
			t.Errorf("%q: %q", args, got.stderr)
		}
	}
	forged := run("", "-f", "a\nWarning: b").stderr
	if strings.Contains(forged, "\nWarning:") {
		t.Errorf("a file's name passes for a message: %q", forged)
	}
}

func TestOnlyAWriteMakesTheWarehouse(t *testing.T) {
	inFolder(t)
	run("SELECT 1; SHOW TABLES").expect(t, outcome{stdout: "1\n"})
	expectEmpty(t, ".")
	t.Setenv("MINIHIVE_WAREHOUSE", "chosen")
	run("CREATE TABLE t (a INT)").expect(t, outcome{})
	run("SHOW TABLES", "--warehouse", "other").expect(t, outcome{})
	t.Setenv("MINIHIVE_WAREHOUSE", "")
	run("SHOW TABLES", "--warehouse", "chosen").expect(t, outcome{stdout: "t\n"})
}

func TestFailures(t *testing.T) {
	inFolder(t, "s.sql", "SELECT 1;\nSELECT 2; SELECT '中文',\tnope;\nSELECT 3;")
	const report = "\n  --> s.sql:2:24\n  SELECT '中文', nope\n                 ^\n"
	run("", "-f", "s.sql").expect(t, outcome{"1\n2\n", report, 1})
	run("", "-f", "s.sql", "--hiveconf", "hive.cli.errors.ignore=true").expect(t, outcome{"1\n2\n3\n", "FAILED: line 2:24: ", 1})
	run("SELECT 4", "-i", "s.sql", "--hiveconf", "hive.cli.errors.ignore=true").expect(t, outcome{"1\n2\n3\n4\n", "FAILED", 1})
	run("\n\n  SOURCE gone.sql").expect(t, outcome{"", "FAILED: line 3:3: gone.sql: cannot read", 1})
}

func TestFormats(t *testing.T) {
	inFolder(t)
	const query = `SELECT * FROM (
		VALUES (-1, '=1+1', 1.50, map(1, 'a')), (NULL, '梨\t"x",', NULL, NULL), (300, '', 0.25, NULL)) t (n, s, d, m)`
	for format, want := range map[string]string{
		"hive": "-1\t=1+1\t1.50\t{1:\"a\"}\nNULL\t梨\t\"x\",\tNULL\tNULL\n300\t\t0.25\tNULL\n",
		"csv":  "n,s,d,m\n-1,'=1+1,1.50,\"{1:\"\"a\"\"}\"\n,\"梨\t\"\"x\"\",\",,\n300,\"\",0.25,\n",
		"tsv":  "n\ts\td\tm\n-1\t=1+1\t1.50\t{1:\"a\"}\n\\N\t梨\\t\"x\",\t\\N\t\\N\n300\t\t0.25\t\\N\n",
		"json": `[
{"n":-1,"s":"=1+1","d":1.50,"m":{"1":"a"}},
{"n":null,"s":"梨\t\"x\",","d":null,"m":null},
{"n":300,"s":"","d":0.25,"m":null}
]
`,
		"table": `┌──────┬──────────┬──────┬─────────┐
│    n │ s        │    d │ m       │
├──────┼──────────┼──────┼─────────┤
│   -1 │ =1+1     │ 1.50 │ {1:"a"} │
│ NULL │ 梨\t"x", │ NULL │ NULL    │
│  300 │          │ 0.25 │ NULL    │
└──────┴──────────┴──────┴─────────┘
`,
	} {
		run(query, "--format", format).expect(t, outcome{stdout: want})
	}
	run("SELECT 1 a WHERE false; SELECT sqrt(4) a, cast('NaN' AS DOUBLE) a", "--format", "json").
		expect(t, outcome{stdout: "[]\n[\n{\"a\":2.0,\"a_1\":\"NaN\"}\n]\n"})
	run("SELECT array(named_struct('a', map(1, array(2, 3), 4, NULL), 'b', true), NULL) x", "--format", "json").
		expect(t, outcome{stdout: "[\n" + `{"x":[{"a":{"1":[2,3],"4":null},"b":true},null]}` + "\n]\n"})
	if plan := run("EXPLAIN FORMATTED SELECT 1", "--format", "table").stdout; !json.Valid([]byte(plan)) {
		t.Errorf("the plan is not JSON:\n%s", plan)
	}
}

func TestDemo(t *testing.T) {
	inFolder(t)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	got := run("", "demo")
	for _, want := range []string{"│ 25000 │ pear ", "JOIN[4] left", "JOIN[8] inner", "All four settings give the same rows."} {
		if got.status != 0 || !strings.Contains(got.stdout, want) {
			t.Errorf("no %q in %v", want, got)
		}
	}
	expectEmpty(t, ".")
	expectEmpty(t, temporary)
}

func TestExamplePipeline(t *testing.T) {
	const pipeline = "../../examples/pipeline"
	args := []string{"--warehouse", t.TempDir(), "-d", "data=" + pipeline + "/data"}
	for range 2 { // a second run changes nothing
		run("", append(args, "-f", pipeline+"/run.sql")...).expect(t, outcome{stdout: "" +
			"2024-03-01\tall\t2\t19.00\n2024-03-01\tfree\t1\t6.70\n2024-03-01\tpro\t1\t12.30\n" +
			"2024-03-02\tall\t2\t21.60\n2024-03-02\tfree\t1\t10.60\n2024-03-02\tpro\t1\t11.00\n"})
	}
	run("SELECT * FROM shop.customer_history WHERE id < 3 ORDER BY id, valid_from", args...).expect(t, outcome{stdout: "" +
		"1\tfree\tDE\t2024-03-01\t2024-03-01\n1\tpro\tDE\t2024-03-02\t9999-12-31\n2\tpro\tFR\t2024-03-01\t9999-12-31\n"})
	run("", append(args, "check", "--strict", "-d", "dt=2024-03-01", pipeline)...).
		expect(t, outcome{stderr: "4 scripts: 0 errors, 0 warnings"})
}
