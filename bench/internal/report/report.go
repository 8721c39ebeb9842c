// Package report holds a benchmark's results and shows them: as text, JSON, HTML and SVG.
package report

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// formatVersion is stored in the JSON, which outlives the program that wrote it.
const formatVersion = 1

// DuckDB is the name of the variant that the others are measured against, if it ran.
const DuckDB = "DuckDB"

// Report is everything that one command measured.
type Report struct {
	Version int      `json:"version"`
	Command string   `json:"command"`
	Machine string   `json:"machine"`
	Figures []Figure `json:"figures,omitempty"`
	Runs    []*Run   `json:"runs"`
}

// Run is one workload's queries under each variant.
type Run struct {
	Name     string   `json:"name"`
	Queries  []string `json:"queries"`
	Variants []string `json:"variants"`
	Cells    []*Cell  `json:"cells"`
}

// Status says how a query ended. Only a cell that is OK has times.
type Status string

// The ways in which a query can end.
const (
	OK      Status = "ok"
	Wrong   Status = "wrong"
	Failed  Status = "failed"
	Timeout Status = "timeout"
)

// Cell is one query under one variant.
type Cell struct {
	Query   string   `json:"query"`
	Variant string   `json:"variant"`
	Status  Status   `json:"status"`
	Detail  string   `json:"detail,omitempty"`
	Wall    Samples  `json:"wallSeconds,omitempty"`
	CPU     Samples  `json:"cpuSeconds,omitempty"`
	Memory  Samples  `json:"peakMemoryBytes,omitempty"`
	Profile *Profile `json:"profile,omitempty"`
}

// Profile is what EXPLAIN ANALYZE tells of a query.
type Profile struct {
	BytesRead  float64 `json:"bytesRead"`
	RowsJoined float64 `json:"rowsJoined"`        // rows that came out of joins
	QErrors    Samples `json:"qErrors,omitempty"` // for each join, the larger of estimated/actual and actual/estimated
}

// Figure is a measured number that the project holds to a limit.
type Figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Limit float64 `json:"limit,omitempty"` // the most that is allowed; 0 when the figure only informs
	Error string  `json:"error,omitempty"` // why there is no value
}

// Met reports whether the figure was measured and is within its limit.
func (f Figure) Met() bool { return f.Error == "" && (f.Limit == 0 || f.Value <= f.Limit) }

// Add appends cells, and the names of their queries and variants if those are new.
func (r *Run) Add(cells ...*Cell) {
	for _, cell := range cells {
		r.Cells = append(r.Cells, cell)
		if !slices.Contains(r.Queries, cell.Query) {
			r.Queries = append(r.Queries, cell.Query)
		}
		if !slices.Contains(r.Variants, cell.Variant) {
			r.Variants = append(r.Variants, cell.Variant)
		}
	}
}

// Cell finds a query's result under a variant, or returns nil.
func (r *Run) Cell(query, variant string) *Cell {
	for _, cell := range r.Cells {
		if cell.Query == query && cell.Variant == variant {
			return cell
		}
	}
	return nil
}

// Problems lists the cells that have no right answer.
func (r *Run) Problems() []*Cell {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(cell *Cell) bool { return cell.Status == OK })
}

// Ratios divides each query's median under one variant by that under another. A missing figure gives NaN, so that
// no summary can look better for a query that failed.
func (r *Run) Ratios(metric Metric, variant, base string) Samples {
	ratios := make(Samples, len(r.Queries))
	for i, query := range r.Queries {
		ratios[i] = metric.Of(r.Cell(query, variant)).Median() / metric.Of(r.Cell(query, base)).Median()
	}
	return ratios
}

// QErrors gathers the q-errors of all joins under a variant.
func (r *Run) QErrors(variant string) Samples {
	var all Samples
	for _, cell := range r.Cells {
		if cell.Variant == variant && cell.Profile != nil {
			all = append(all, cell.Profile.QErrors...)
		}
	}
	return all
}

// JSON renders the report for Load.
func (r *Report) JSON() ([]byte, error) {
	r.Version = formatVersion
	return json.MarshalIndent(r, "", " ")
}

// Load reads a report's JSON.
func Load(path string) (*Report, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r Report
	if err := json.Unmarshal(text, &r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if r.Version != formatVersion {
		return nil, fmt.Errorf("%s has format version %d, and this program reads version %d", path, r.Version, formatVersion)
	}
	return &r, nil
}
