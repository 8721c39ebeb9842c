package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/bench/internal/goal"
	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/suite"
)

// The scales that hold without --scale.
const (
	suiteScale = 0.1
	goalScale  = 1
)

const commands = `usage: go run ./bench [flags] COMMAND

  SUITE...                       check and time suites; with no command, tpch against DuckDB
  --tables DIR QUERIES           the same for a directory of .sql files over a directory of Parquet tables
  --warehouse DIR QUERIES        the same over an existing warehouse
  goals [NAME...]                measure the project's goals
  profile SUITE QUERY            write one query's CPU profile, and print its top
  script SUITE QUERY             print one query and its tables as a script for minihive
  duckdb                         print the path of the DuckDB program
  show RESULT.json               print a saved result, or turn it into HTML or SVG
  diff BEFORE.json AFTER.json    compare two saved results
`

type options struct {
	args []string

	layout            suite.Layout
	tables, warehouse string
	only              []string

	switches      []string
	analyze       string
	settings      []string
	threads       []int
	duckDB, check bool

	labOptions lab.Options

	json, html, svg, cpuProfile string
}

func parseOptions() *options {
	o := &options{}
	o.declareDataFlags()
	o.declareVariantFlags()
	o.declareLabFlags()
	o.declareOutputFlags()
	pflag.CommandLine.SortFlags = false
	pflag.Usage = printUsage
	pflag.Parse()
	if pflag.NArg() == 0 {
		o.args = []string{"tpch"}
		o.duckDB = true
	} else {
		o.args = pflag.Args()
	}
	return o
}

func (o *options) declareDataFlags() {
	usual := suite.AtScale(0)
	pflag.Float64Var(&o.layout.Scale, "scale", 0, "size of the generated data (default 0.1, and 1 for goals)")
	pflag.StringVar(&o.layout.Codec, "codec", usual.Codec, "its compression: uncompressed, snappy, gzip, zstd, brotli or lz4_raw")
	pflag.IntVar(&o.layout.RowGroup, "row-group", usual.RowGroup, "its rows per row group")
	pflag.IntVar(&o.layout.Version, "parquet-version", usual.Version, "its Parquet version, 1 or 2")
	pflag.StringVar(&o.tables, "tables", "", "your own tables: a directory of Parquet directories")
	pflag.StringVar(&o.warehouse, "warehouse", "", "your own tables: a warehouse, used with the statistics that it has")
	pflag.StringSliceVarP(&o.only, "only", "q", []string{"*"}, "queries to run, such as q01,q06,q1*")
}

func (o *options) declareVariantFlags() {
	pflag.StringSliceVar(&o.switches, "switches", nil, "which optimizers are on: ppd+cbo, ppd, cbo, neither (default: by suite)")
	pflag.StringVar(&o.analyze, "analyze", "", "run after ANALYZE: yes, no or both (default: by suite)")
	pflag.StringArrayVar(&o.settings, "hiveconf", nil, "a further setting for minihive, key=value")
	pflag.IntSliceVar(&o.threads, "threads", []int{0}, "thread counts to run with; 0 is all cores")
	pflag.BoolVar(&o.duckDB, "duckdb", false, "time DuckDB too, in a suite that does not by default")
	pflag.BoolVar(&o.check, "check", false, "only check the answers")
}

func (o *options) declareLabFlags() {
	onPath, _ := exec.LookPath("clickhouse") // it is optional
	pflag.IntVar(&o.labOptions.Repeat, "repeat", 3, "timed runs of each query")
	pflag.DurationVar(&o.labOptions.Timeout, "timeout", 2*time.Minute, "time limit of one run")
	pflag.StringVar(&o.labOptions.Program, "minihive", "", "the program to measure (default: built from this source tree)")
	pflag.StringVar(&o.labOptions.ClickHouse, "clickhouse", onPath, "the clickhouse program, as a second peer; empty for none")
	pflag.StringVar(&o.labOptions.Cache, "cache", defaultCache(), "where DuckDB and the generated data are kept")
}

func (o *options) declareOutputFlags() {
	pflag.StringVar(&o.json, "json", "", "write the result to this file")
	pflag.StringVar(&o.html, "html", "", "write a report with charts to this file")
	pflag.StringVar(&o.svg, "svg", "", "write a chart of the first run against DuckDB to this file")
	pflag.StringVar(&o.cpuProfile, "cpuprofile", "cpu.prof", "the file that profile writes")
}

func printUsage() {
	fmt.Fprintf(os.Stderr, "%s\nSuites:\n", commands)
	for _, s := range suite.All {
		fmt.Fprintf(os.Stderr, "  %-12s %s\n", s.Name, s.Summary)
	}
	fmt.Fprintf(os.Stderr, "\nGoals:\n  %s\n\nFlags:\n", strings.Join(goal.Names(), " "))
	pflag.PrintDefaults()
}

func defaultCache() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return cmp.Or(os.Getenv("MINIHIVE_BENCH_CACHE"), filepath.Join(dir, "minihive", "bench"))
}

func (o *options) scaleOr(fallback float64) float64 { return cmp.Or(o.layout.Scale, fallback) }
