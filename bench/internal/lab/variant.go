package lab

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/bench/internal/report"
)

// Engine is a program that runs queries.
type Engine int

// The engines.
const (
	MinihiveEngine Engine = iota
	DuckDBEngine
	ClickHouseEngine
)

// Variant is a way to run a query: on a peer, or on minihive with some settings.
type Variant struct {
	Name     string
	Engine   Engine
	Analyzed bool
	Threads  int      // 0 means all cores
	Settings []string // key=value
}

// The peers, on all cores. DuckDB's answers are the reference.
var (
	DuckDB     = Variant{Name: report.DuckDB, Engine: DuckDBEngine}
	ClickHouse = Variant{Name: "ClickHouse", Engine: ClickHouseEngine}
)

// minihive with predicate pushdown and the CBO each on or off.
var (
	BothSwitches = switches("ppd+cbo", true, true)
	PushdownOnly = switches("ppd", true, false)
	CBOOnly      = switches("cbo", false, true)
	NoSwitches   = switches("neither", false, false)
)

func switches(name string, ppd, cbo bool) Variant {
	return Variant{Name: name}.With(fmt.Sprintf("hive.optimize.ppd=%t", ppd), fmt.Sprintf("hive.cbo.enable=%t", cbo))
}

// AfterAnalyze has the tables analyzed first.
func (v Variant) AfterAnalyze() Variant {
	v.Name += " analyzed"
	v.Analyzed = true
	return v
}

// With adds settings.
func (v Variant) With(settings ...string) Variant {
	v.Settings = slices.Concat(v.Settings, settings)
	return v
}

// On sets the number of threads.
func (v Variant) On(threads int) Variant {
	v.Threads = threads
	return v
}

// Called renames the variant.
func (v Variant) Called(name string) Variant {
	v.Name = name
	return v
}
