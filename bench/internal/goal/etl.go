package goal

import "github.com/minihive/minihive/bench/internal/lab"

func etlSpeed(m *measurement) error { return m.jobsSpeed("etl", speedLimits{mean: 0.55, worst: 1.1}) }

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
