package formats_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/sessiontest"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/formats"
)

// rowsQuery has every common type, with NULLs, in more rows than a batch holds.
const rowsQuery = `
	SELECT n AS id, if(n % 7 = 0, NULL, n % 2 = 0) AS flag, cast(n % 100 AS TINYINT) AS tiny, cast(n AS SMALLINT) AS small,
		if(n % 5 = 0, NULL, n * 3000000000) AS big, cast(n / 4 AS FLOAT) AS single, n / 7 AS ratio,
		cast(n / 8 - 100 AS DECIMAL(9,3)) AS price, cast(n * 1000000000000.5 AS DECIMAL(30,2)) AS wide,
		if(n % 3 = 0, NULL, concat('北京 ', repeat('x', n % 40))) AS word, cast(n % 9 AS CHAR(3)) AS code, cast(n AS VARCHAR(8)) AS label,
		unhex(md5(cast(n AS STRING))) AS digest, date_add('1969-12-01', n) AS day,
		cast(concat(date_add('2020-01-01', n), ' 01:02:03.456') AS TIMESTAMP) AS moment,
		if(n % 11 = 0, NULL, array(n, NULL, 2)) AS list, map('k', n) AS pairs, named_struct('a', n, 'b', array('x')) AS nested
	FROM (SELECT posexplode(split(space(4999), ' ')) AS (n, blank)) numbers`

// TestEveryFormat is the conformance suite. It uses a format only through SQL, as the layers above it do.
func TestEveryFormat(t *testing.T) {
	for _, definition := range formats.All {
		t.Run(string(definition.Name), func(t *testing.T) {
			t.Parallel()
			s := suite{T: t, session: sessiontest.Open(t), definition: definition, dir: t.TempDir()}
			s.rows("CREATE VIEW written AS " + rowsQuery)
			s.rows(fmt.Sprintf("CREATE TABLE t STORED AS %s LOCATION '%s' AS SELECT * FROM written", definition.Name, s.dir))
			s.readsWhatWasWritten()
			s.keepsStatistics()
			s.isDeclaredByItsClasses()
			s.namesADamagedFile()
		})
	}
}

type suite struct {
	*testing.T
	session    *engine.Session
	definition format.Definition
	dir        string
}

func (s suite) rows(script string) []string { return sessiontest.Rows(s.T, s.session, script) }

// same runs a query on table, and on the rows that were written.
func (s suite) same(query, table string) {
	s.Helper()
	got, want := s.rows(fmt.Sprintf(query, table)), s.rows(fmt.Sprintf(query, "written"))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			s.Fatalf("%s, row %d\n got %s\nwant %s", query, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		s.Fatalf("%s: got %d rows, want %d", query, len(got), len(want))
	}
}

func (s suite) readsWhatWasWritten() {
	s.same("SELECT * FROM %s", "t")
	s.same("SELECT count(*) FROM %s WHERE rand() < 2", "t")
	for _, filter := range []string{"id = 4321", "id > 4990 OR id < 3", "word IS NULL", "price < -99", "day = '1970-01-01'", "nested.a = 999", "id < 0"} {
		s.same("SELECT nested, word, id FROM %s WHERE "+filter, "t")
	}
	s.rows("SET minihive.batch.rows=7")
	s.same("SELECT list, big FROM %s WHERE tiny = 3", "t")
	s.rows("RESET minihive.batch.rows")
	if prefix := s.definition.PathPrefix; prefix != "" && s.definition.NamedColumns {
		s.same("SELECT id, word, list FROM %s", prefix+".`"+s.dir+"`")
	}
}

func (s suite) keepsStatistics() {
	s.rows("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS")
	s.same("SELECT count(*), count(word), min(price), max(day) FROM %s", "t")
	if plan := strings.Join(s.rows("EXPLAIN SELECT max(day) FROM t"), "\n"); strings.Contains(plan, "default.t") {
		s.Errorf("statistics do not answer:\n%s", plan)
	}
}

func (s suite) isDeclaredByItsClasses() {
	create := strings.Join(s.rows("SHOW CREATE TABLE t"), "\n")
	s.rows(strings.Replace(create, "CREATE TABLE `t`", "CREATE EXTERNAL TABLE again", 1))
	s.same("SELECT * FROM %s WHERE id < 20", "again")
}

// namesADamagedFile cuts and alters the file. It may still give rows, but never a panic or an error without its name.
func (s suite) namesADamagedFile() {
	paths, _ := filepath.Glob(filepath.Join(s.dir, "part-*"))
	whole, err := os.ReadFile(paths[0])
	if err != nil {
		s.Fatal(err)
	}
	const places = 12
	for i := range places {
		at := i * (len(whole) - 1) / (places - 1)
		altered := slices.Clone(whole)
		altered[at] ^= 0xff
		for _, content := range [][]byte{whole[:at], altered} {
			if err := os.WriteFile(paths[0], content, 0o666); err != nil {
				s.Fatal(err)
			}
			_, err := sessiontest.Run(s.Context(), s.session, "SELECT * FROM t WHERE id % 500 = 0")
			if err != nil && (!strings.Contains(err.Error(), paths[0]) || strings.Contains(err.Error(), "internal error")) {
				s.Errorf("with damage at %d of %d: %v", at, len(whole), err)
			}
		}
	}
}
