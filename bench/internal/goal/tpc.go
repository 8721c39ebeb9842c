package goal

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
	"github.com/minihive/minihive/bench/internal/suite"
)

func tpchSpeed(m *measurement) error {
	const scanLimit = 1.25 // for the two queries that only scan and aggregate
	run, err := m.timeSuite("tpch", 1, tuned, lab.DuckDB)
	if err != nil {
		return err
	}
	m.speedFigures(run, lab.DuckDB, speedLimits{mean: 0.32, worst: 2})
	ratios := run.Ratios(report.Wall, tuned.Name, report.DuckDB)
	for _, query := range []string{"q01", "q06"} {
		m.figure("time over DuckDB's, "+query, ratios[slices.Index(run.Queries, query)], scanLimit)
	}
	return nil
}

func tpcdsSpeed(m *measurement) error {
	run, err := m.timeSuite("tpcds", 1, tuned, lab.DuckDB)
	if err != nil {
		return err
	}
	m.speedFigures(run, lab.DuckDB, speedLimits{mean: 0.30, worst: noLimit})
	return nil
}

func startup(m *measurement) error {
	const join = "SELECT n_name, r_name FROM nation JOIN region ON n_regionkey = r_regionkey ORDER BY n_name"
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	run, err := m.run(w.With(lab.Query{Name: "tiny join", Hive: join}), timed, m.withPeers(tuned)...)
	if err != nil {
		return err
	}
	for _, peer := range run.Variants[1:] {
		m.figure("time over "+peer+"'s", run.Ratios(report.Wall, tuned.Name, peer).Max(), 1)
	}
	return nil
}

func twoThreads(m *measurement) error {
	const leastSpeedup = 1.7
	one := tuned.On(1).Called("one thread")
	two := tuned.On(2).Called("two threads")
	for _, scale := range []float64{1, 10} {
		run, err := m.timeSuite("tpch", scale, one, two)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("time on two over time on one, scale %g", scale)
		m.figure(name, totalSeconds(run, two)/totalSeconds(run, one), 1/leastSpeedup)
	}
	return nil
}

func tenTimesTheData(m *measurement) error {
	const memoryLimit = 1.5
	small, err := m.timeSuite("tpch", 1, tuned)
	if err != nil {
		return err
	}
	large, err := m.timeSuite("tpch", 10, tuned, lab.DuckDB)
	if err != nil {
		return err
	}
	m.figure("time at scale 10 over scale 1", totalSeconds(large, tuned)/totalSeconds(small, tuned), linearGrowth)
	m.figure("peak memory over DuckDB's", peakMemory(large, tuned)/peakMemory(large, lab.DuckDB), memoryLimit)
	m.worstFigure("peak memory over DuckDB's", large, large.Ratios(report.Memory, tuned.Name, report.DuckDB), noLimit)
	m.speedFigures(large, lab.DuckDB, speedLimits{mean: 0.33, worst: noLimit})
	return nil
}

// peakMemory is that of the query that needs the most.
func peakMemory(run *report.Run, variant lab.Variant) (bytes float64) {
	for _, query := range run.Queries {
		bytes = max(bytes, run.Cell(query, variant.Name).Memory.Median())
	}
	return bytes
}

//go:embed spill.sql
var spillQueries string

func spill(m *measurement) error {
	const (
		megabyte  = 1 << 20
		settingMB = 256
	)
	w, err := m.load("tpch", 2)
	if err != nil {
		return err
	}
	limited := tuned.With(fmt.Sprintf("minihive.memory.limit=%dMB", settingMB))
	run, err := m.run(w.With(suite.Parse(spillQueries)...), timed, limited)
	if err != nil {
		return err
	}
	for _, cell := range run.Cells {
		m.figure(cell.Query+", peak MB", cell.Memory.Max()/megabyte, 2*settingMB)
	}
	return nil
}
