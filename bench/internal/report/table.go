package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// table is the form in which the terminal and the HTML page both show figures.
type table struct {
	Title string
	Head  []string
	Rows  [][]string
}

func (t table) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n%s\n", t.Title)
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, row := range append([][]string{t.Head}, t.Rows...) {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	columns.Flush()
	return text.String()
}

// String renders the run for a terminal: a table for each metric, the summary, then whatever went wrong.
func (r *Run) String() string {
	var text strings.Builder
	for _, metric := range r.metrics() {
		text.WriteString(r.table(metric).String())
	}
	text.WriteString(r.summary().String())
	for _, cell := range r.Problems() {
		fmt.Fprintln(&text, cell)
	}
	return text.String()
}

// String says how the cell's query ended.
func (c *Cell) String() string {
	return fmt.Sprintf("%s (%s) %s: %s", c.Query, c.Variant, c.Status, c.Detail)
}

// table has a row for each query. Where DuckDB ran, the last column is the first variant's figure over DuckDB's.
func (r *Run) table(metric Metric) table {
	t := table{Title: r.Name + ": " + metric.Name, Head: append([]string{"query"}, r.Variants...)}
	for _, query := range r.Queries {
		row := []string{query}
		for _, variant := range r.Variants {
			row = append(row, metric.text(r.Cell(query, variant)))
		}
		t.Rows = append(t.Rows, row)
	}
	if r.base() == DuckDB {
		t.addColumn("over DuckDB", r.Ratios(metric, r.Variants[0], DuckDB))
	}
	return t
}

// addColumn adds nothing if no value was measured.
func (t *table) addColumn(name string, values Samples) {
	if !anyMeasured(values) {
		return
	}
	t.Head = append(t.Head, name)
	for i, value := range values {
		t.Rows[i] = append(t.Rows[i], numberText(value))
	}
}

// addRow adds nothing if no value was measured.
func (t *table) addRow(name string, values Samples) {
	if !anyMeasured(values) {
		return
	}
	row := []string{name}
	for _, value := range values {
		row = append(row, numberText(value))
	}
	t.Rows = append(t.Rows, row)
}

func anyMeasured(values Samples) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) })
}

// base is the variant that the others are measured against.
func (r *Run) base() string {
	if slices.Contains(r.Variants, DuckDB) {
		return DuckDB
	}
	return r.Variants[0]
}

func (r *Run) summary() table {
	t := table{Title: r.Name + ": Summary", Head: append([]string{""}, r.Variants...)}
	add := func(name string, figure func(variant string) float64) {
		var values Samples
		for _, variant := range r.Variants {
			values = append(values, figure(variant))
		}
		t.addRow(name, values)
	}
	add(fmt.Sprintf("right answers, of %d", len(r.Queries)), r.rightAnswers)
	add("time over "+r.base()+", geometric mean", func(v string) float64 { return r.Ratios(Wall, v, r.base()).GeoMean() })
	add("time over "+r.base()+", worst", func(v string) float64 { return r.Ratios(Wall, v, r.base()).Max() })
	add("CPU time over "+r.base()+", geometric mean", func(v string) float64 { return r.Ratios(CPU, v, r.base()).GeoMean() })
	add("join q-error, median", func(v string) float64 { return r.QErrors(v).Median() })
	add("join q-error, 90th percentile", func(v string) float64 { return r.QErrors(v).Quantile(0.9) })
	return t
}

func (r *Run) rightAnswers(variant string) (n float64) {
	for _, cell := range r.Cells {
		if cell.Variant == variant && cell.Status == OK {
			n++
		}
	}
	return n
}

func numberText(x float64) string {
	if math.IsNaN(x) {
		return "-"
	}
	return threeDigits(x)
}

// FiguresText renders figures beside their limits.
func FiguresText(figures []Figure) string { return figuresTable(figures).String() }

func figuresTable(figures []Figure) table {
	t := table{Title: "Goals", Head: []string{"figure", "measured", "limit", ""}}
	for _, f := range figures {
		t.Rows = append(t.Rows, f.row())
	}
	return t
}

func (f Figure) row() []string {
	switch {
	case f.Error != "":
		return []string{f.Name, "-", "-", "FAILED: " + strings.Join(strings.Fields(f.Error), " ")}
	case f.Limit == 0:
		return []string{f.Name, threeDigits(f.Value), "-", ""}
	case f.Met():
		return []string{f.Name, threeDigits(f.Value), threeDigits(f.Limit), "met"}
	}
	return []string{f.Name, threeDigits(f.Value), threeDigits(f.Limit), "MISSED"}
}
