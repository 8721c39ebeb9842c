package goal

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/minihive/minihive/bench/internal/answer"
	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
)

const (
	exactStatistics = `
		SELECT min(COLUMNS(*)) FROM lineitem;
		SELECT max(COLUMNS(*)) FROM lineitem;
		SELECT count(COLUMNS(*)) FROM lineitem;
		SELECT count(DISTINCT COLUMNS(*)) FROM lineitem`
	duckDBStatistics = "SELECT min(COLUMNS(*)), max(COLUMNS(*)), count(COLUMNS(*)), approx_count_distinct(COLUMNS(*)) FROM lineitem"
)

// The rows of the answer to exactStatistics.
const (
	minimumRow = iota
	maximumRow
	countRow
	distinctRow
)

func analyze(m *measurement) error {
	const timeLimit, errorLimitPercent = 0.5, 2
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	exact, err := m.lab.Ask(m.ctx, w, lab.DuckDB, exactStatistics)
	if err != nil {
		return err
	}
	checker := &statisticsChecker{exact: answer.Parse(exact)}
	jobs, err := analyzeJobs(m, w, checker)
	if err != nil {
		return err
	}
	run, err := m.timeJobs(jobs...)
	if err != nil {
		return err
	}
	m.figure("time over DuckDB's", run.Ratios(report.Wall, "first", report.DuckDB).Max(), timeLimit)
	m.figure("worst error of a distinct count, percent", 100*checker.worstError, errorLimitPercent)
	m.figure("time of a second run over the first", run.Ratios(report.Wall, "again", "first").Max(), noLimit)
	return nil
}

// analyzeJobs analyzes lineitem into an empty warehouse, into one that has its statistics, and with DuckDB.
func analyzeJobs(m *measurement, w lab.Workload, checker *statisticsChecker) ([]lab.Job, error) {
	program, err := m.lab.Minihive(m.ctx)
	if err != nil {
		return nil, err
	}
	peerCommand, err := m.lab.Command(m.ctx, w, lab.DuckDB, duckDBStatistics)
	if err != nil {
		return nil, err
	}
	scratch, err := m.lab.Scratch()
	if err != nil {
		return nil, err
	}
	lineitem := filepath.Join(w.Data, "lineitem")
	ours := func(variant string) lab.Job {
		return lab.Job{
			Cell:    &report.Cell{Query: "lineitem", Variant: variant},
			Command: []string{program, "analyze", "--warehouse", filepath.Join(scratch, variant), "--format", "json", lineitem},
			Check:   checker.check,
		}
	}
	first := ours("first")
	first.Reset = func() error { return os.RemoveAll(filepath.Join(scratch, "first")) }
	peer := lab.Job{Cell: &report.Cell{Query: "lineitem", Variant: report.DuckDB}, Command: peerCommand}
	return []lab.Job{first, ours("again"), peer}, nil
}

// statisticsChecker requires exact counts and bounds, and keeps the worst relative error of the distinct counts.
type statisticsChecker struct {
	exact      answer.Rows
	worstError float64
}

func (s *statisticsChecker) check(output string) error {
	var table struct {
		NumRows int64
		Columns []struct {
			Name          string
			Min, Max      any // numbers, or text
			NumNulls      int64
			DistinctCount float64
		}
	}
	decoder := json.NewDecoder(strings.NewReader(output))
	decoder.UseNumber()
	if err := decoder.Decode(&table); err != nil {
		return err
	}
	if want := len(s.exact[minimumRow]); len(table.Columns) != want {
		return fmt.Errorf("%d columns, want %d", len(table.Columns), want)
	}
	for i, c := range table.Columns {
		got := answer.Rows{{fmt.Sprint(c.Min), fmt.Sprint(c.Max), fmt.Sprint(table.NumRows - c.NumNulls)}}
		want := answer.Rows{{s.exact[minimumRow][i], s.exact[maximumRow][i], s.exact[countRow][i]}}
		if err := answer.Ordered(got, want); err != nil {
			return fmt.Errorf("min, max and count of %s: %w", c.Name, err)
		}
		distinct, err := strconv.ParseFloat(s.exact[distinctRow][i], 64)
		if err != nil {
			return err
		}
		s.worstError = max(s.worstError, math.Abs(c.DistinctCount-distinct)/distinct)
	}
	return nil
}
