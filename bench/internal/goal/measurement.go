package goal

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
	"github.com/minihive/minihive/bench/internal/suite"
)

var (
	// untuned is minihive as it comes: both switches on, and no ANALYZE.
	untuned = lab.BothSwitches
	// tuned is minihive after ANALYZE.
	tuned = untuned.AfterAnalyze()
)

var (
	checked   = lab.Mode{}
	timed     = lab.Mode{Time: true}
	explained = lab.Mode{Explain: true}
)

const (
	// noLimit is the limit of a figure that only informs.
	noLimit = 0
	// linearGrowth is the most that a cost may grow when the work grows tenfold.
	linearGrowth = 12
)

// measurement is one goal being measured.
type measurement struct {
	ctx    context.Context
	lab    *lab.Lab
	name   string
	scale  float64
	report *report.Report
}

func (m *measurement) load(name string, scale float64) (lab.Workload, error) {
	s, err := suite.Find(name)
	if err != nil {
		return lab.Workload{}, err
	}
	return s.Load(m.ctx, m.lab, suite.AtScale(scale*m.scale))
}

// timeSuite times all of a suite's queries.
func (m *measurement) timeSuite(name string, scale float64, variants ...lab.Variant) (*report.Run, error) {
	w, err := m.load(name, scale)
	if err != nil {
		return nil, err
	}
	return m.run(w, timed, variants...)
}

func (m *measurement) run(w lab.Workload, mode lab.Mode, variants ...lab.Variant) (*report.Run, error) {
	run, err := m.lab.Measure(m.ctx, w, mode, variants...)
	if err != nil {
		return nil, err
	}
	return run, m.keep(run)
}

// timeJobs times commands that are not queries. Their cells name each command's query and variant.
func (m *measurement) timeJobs(jobs ...lab.Job) (*report.Run, error) {
	m.lab.Time(m.ctx, jobs...)
	run := &report.Run{Name: m.name}
	for _, job := range jobs {
		run.Add(job.Cell)
	}
	return run, m.keep(run)
}

// keep adds a run to the report, and fails the goal if any of its queries went wrong.
func (m *measurement) keep(run *report.Run) error {
	if !strings.HasPrefix(run.Name, m.name) {
		run.Name = m.name + ", " + run.Name
	}
	m.report.Runs = append(m.report.Runs, run)
	if problems := run.Problems(); len(problems) > 0 {
		return fmt.Errorf("%d of %d runs went wrong, first %s", len(problems), len(run.Cells), problems[0])
	}
	return nil
}

// figure records a value and the most that it may be.
func (m *measurement) figure(name string, value, limit float64) {
	name = m.name + ": " + name
	if math.IsNaN(value) || math.IsInf(value, 0) {
		m.report.Figures = append(m.report.Figures, report.Figure{Name: name, Limit: limit, Error: "not measured"})
		return
	}
	m.report.Figures = append(m.report.Figures, report.Figure{Name: name, Value: value, Limit: limit})
}

// worstFigure records the largest of some values, one for each query of a run, and names its query.
func (m *measurement) worstFigure(name string, run *report.Run, values report.Samples, limit float64) {
	worst := max(0, slices.Index(values, values.Max()))
	m.figure(fmt.Sprintf("%s, worst (%s)", name, run.Queries[worst]), values.Max(), limit)
}

// secondsFigures records the median time of every cell of a run.
func (m *measurement) secondsFigures(run *report.Run, limit float64) {
	for _, cell := range run.Cells {
		m.figure(cell.Query+", seconds", cell.Wall.Median(), limit)
	}
}

// speedLimits are the most that minihive's time over a peer's may be.
type speedLimits struct{ mean, worst float64 }

// speedFigures records the time of a run's first variant over a peer's.
func (m *measurement) speedFigures(run *report.Run, peer lab.Variant, limits speedLimits) {
	name := "time over " + peer.Name + "'s"
	ratios := run.Ratios(report.Wall, run.Variants[0], peer.Name)
	m.figure(name+", geometric mean", ratios.GeoMean(), limits.mean)
	m.worstFigure(name, run, ratios, limits.worst)
}

// totalSeconds adds up the median times of a variant.
func totalSeconds(run *report.Run, variant lab.Variant) (seconds float64) {
	for _, query := range run.Queries {
		seconds += run.Cell(query, variant.Name).Wall.Median()
	}
	return seconds
}
