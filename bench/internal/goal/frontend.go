package goal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
)

const countCustomers = "SELECT count(*) FROM customer WHERE "

func largeStatements(m *measurement) error {
	const limitSeconds = 2
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	run, err := m.run(w.With(largeQueries()...), timed, tuned)
	if err != nil {
		return err
	}
	m.secondsFigures(run, limitSeconds)

	command, err := m.lab.Command(m.ctx, w, tuned, inParentheses(100_000))
	if err != nil {
		return err
	}
	process, refusal := m.lab.Exec(m.ctx, command...)
	if refusal == nil || !strings.HasPrefix(refusal.Error(), "FAILED:") {
		return errors.Join(errors.New("100,000 parentheses were not refused"), refusal)
	}
	m.figure("refusing 100,000 parentheses, seconds", process.Wall.Seconds(), limitSeconds)
	return nil
}

// largeQueries gives DuckDB short texts that have the same answers.
func largeQueries() []lab.Query {
	const evensBelow = countCustomers + "c_custkey % 2 = 0 AND c_custkey < "
	subqueries := strings.Repeat("(SELECT k + 1 AS k FROM ", 49) + "(SELECT c_custkey AS k FROM customer" + strings.Repeat(") t", 50)
	return []lab.Query{
		{Name: "50,000-item IN", Hive: countCustomers + "c_custkey IN (" + evens(50_000, ", ") + ")", DuckDB: evensBelow + "100000"},
		{Name: "5,000 ORs", Hive: countCustomers + "c_custkey = " + evens(5000, " OR c_custkey = "), DuckDB: evensBelow + "10000"},
		{Name: "100 parentheses", Hive: inParentheses(100), DuckDB: inParentheses(1)},
		{Name: "50 subqueries", Hive: "SELECT sum(k) FROM " + subqueries, DuckDB: "SELECT sum(c_custkey + 49) FROM customer"},
	}
}

func inParentheses(depth int) string {
	return countCustomers + strings.Repeat("(", depth) + "c_custkey < 9" + strings.Repeat(")", depth)
}

// evens lists the first n even numbers.
func evens(n int, separator string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprint(2 * i)
	}
	return strings.Join(items, separator)
}

// pipelineScript is a typical daily job. Each copy has its number for #, and so tables of its own.
const pipelineScript = `
CREATE TABLE visits_# (member BIGINT, page STRING, tags ARRAY<STRING>, seconds INT) PARTITIONED BY (dt STRING);
CREATE TABLE members_# (member BIGINT, city STRING, joined DATE) STORED AS PARQUET;
CREATE TABLE report_# (city STRING, tag STRING, members BIGINT, minutes DOUBLE, place INT) PARTITIONED BY (dt STRING);
WITH tagged AS (
  SELECT member, tag, seconds, dt FROM visits_# LATERAL VIEW explode(tags) t AS tag
  WHERE dt >= '2024-01-01' AND page NOT LIKE '/admin%'
)
INSERT OVERWRITE TABLE report_# PARTITION (dt)
SELECT coalesce(m.city, 'unknown'), v.tag, count(DISTINCT v.member),
       round(sum(CASE WHEN v.seconds > 0 THEN v.seconds END) / 60, 1),
       rank() OVER (PARTITION BY v.dt ORDER BY count(*) DESC), v.dt
FROM tagged v LEFT JOIN members_# m ON v.member = m.member AND m.joined < DATE '2024-01-01'
GROUP BY m.city, v.tag, v.dt;
`

func checkScripts(m *measurement) error {
	const (
		scripts      = 1000
		limitSeconds = 10
	)
	program, err := m.lab.Minihive(m.ctx)
	if err != nil {
		return err
	}
	dir, err := m.lab.Scratch()
	if err != nil {
		return err
	}
	for i := range scripts {
		script := strings.ReplaceAll(pipelineScript, "#", fmt.Sprint(i))
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("job%04d.sql", i)), []byte(script), 0o644); err != nil {
			return err
		}
	}
	run, err := m.timeJobs(lab.Job{
		Cell:    &report.Cell{Query: "1,000 scripts", Variant: "minihive"},
		Command: []string{program, "check", "--warehouse", filepath.Join(dir, "warehouse"), dir},
	})
	if err != nil {
		return err
	}
	m.secondsFigures(run, limitSeconds)
	return nil
}
