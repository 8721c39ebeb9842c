package goal

import (
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
)

func etlSpeed(m *measurement) error { return m.jobsSpeed("etl", speedLimits{mean: 0.55, worst: 1.1}) }

func moreETLSpeed(m *measurement) error {
	return m.jobsSpeed("etl-more", speedLimits{mean: 0.7, worst: 1.3})
}

// jobsSpeed times a suite of Hive jobs against both peers. The limits are for DuckDB.
func (m *measurement) jobsSpeed(name string, limits speedLimits) error {
	run, err := m.timeSuite(name, 1, m.withPeers(untuned)...)
	if err != nil {
		return err
	}
	m.speedFigures(run, lab.DuckDB, limits)
	if m.lab.ClickHouse != "" {
		m.speedFigures(run, lab.ClickHouse, speedLimits{mean: 1, worst: noLimit})
	}
	return nil
}

// withPeers lists a variant, DuckDB, and ClickHouse if it is at hand.
func (m *measurement) withPeers(ours lab.Variant) []lab.Variant {
	if m.lab.ClickHouse == "" {
		return []lab.Variant{ours, lab.DuckDB}
	}
	return []lab.Variant{ours, lab.DuckDB, lab.ClickHouse}
}

func functionsSpeed(m *measurement) error {
	run, err := m.timeSuite("functions", 1, untuned, lab.DuckDB)
	if err != nil {
		return err
	}
	m.speedFigures(run, lab.DuckDB, speedLimits{mean: noLimit, worst: 1})
	return nil
}

func growth(m *measurement) error {
	if err := growthWithRows(m); err != nil {
		return err
	}
	run, err := m.timeSuite("growth", 1, untuned)
	if err != nil {
		return err
	}
	for _, large := range run.Cells {
		name, isLarge := strings.CutSuffix(large.Query, "-large")
		if isLarge {
			small := run.Cell(name+"-small", untuned.Name)
			m.figure(name+", time when tenfold", large.Wall.Median()/small.Wall.Median(), linearGrowth)
		}
	}
	return nil
}

func growthWithRows(m *measurement) error {
	small, err := m.timeSuite("etl", 0.1, untuned)
	if err != nil {
		return err
	}
	large, err := m.timeSuite("etl", 1, untuned)
	if err != nil {
		return err
	}
	var ratios report.Samples
	for i, cell := range large.Cells {
		ratios = append(ratios, cell.Wall.Median()/small.Cells[i].Wall.Median())
	}
	m.figure("rows of the etl suite, time when tenfold, geometric mean", ratios.GeoMean(), linearGrowth)
	m.worstFigure("rows of the etl suite, time when tenfold", large, ratios, linearGrowth)
	return nil
}
