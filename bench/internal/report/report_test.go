package report

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func example(secondQuery *Cell) *Report {
	secondQuery.Query = "<q2>"
	secondQuery.Variant = "ppd+cbo"
	return &Report{Runs: []*Run{{
		Name: "shop", Queries: []string{"q1", "<q2>"}, Variants: []string{"ppd+cbo", DuckDB},
		Cells: []*Cell{
			{Query: "q1", Variant: "ppd+cbo", Status: OK, Wall: Samples{0.3, 0.1, 0.2}},
			{Query: "q1", Variant: DuckDB, Status: OK, Wall: Samples{0.8}},
			secondQuery,
			{Query: "<q2>", Variant: DuckDB, Status: OK, Wall: Samples{2}},
		},
	}}}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestTableShowsMedianSpreadAndRatio(t *testing.T) {
	run := example(&Cell{Status: OK, Wall: Samples{2}}).Runs[0]
	contains(t, run.String(), "q1 200 ms ±50% 800 ms 0.25", "geometric mean 0.5 1")
}

func TestTimeoutIsShownAndLeavesNoSummary(t *testing.T) {
	r := example(&Cell{Status: Timeout, Detail: "over 1s"})
	contains(t, r.Runs[0].String(), "<q2> timeout 2 s", "over 1s")
	ratios := r.Runs[0].Ratios(Wall, "ppd+cbo", DuckDB)
	if !math.IsNaN(ratios.GeoMean()) || !math.IsNaN(ratios.Max()) {
		t.Errorf("ratios %v are summarized as if they were complete", ratios)
	}
	if _, err := r.SVG(); err == nil {
		t.Error("a chart was drawn without the query that timed out")
	}
}

func TestHTMLHasChartsAndEscapesNames(t *testing.T) {
	html, err := example(&Cell{Status: OK, Wall: Samples{2}}).HTML()
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(html), "<svg", "&lt;q2&gt;")
	if strings.Contains(string(html), "<q2>") {
		t.Error("a query's name became markup")
	}
}

func TestDiffOfASavedReport(t *testing.T) {
	text, err := example(&Cell{Status: OK, Wall: Samples{1, 1}}).JSON()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "before.json")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	before, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	diff, err := Diff(before, example(&Cell{Status: OK, Wall: Samples{4, 4}}))
	if err != nil {
		t.Fatal(err)
	}
	contains(t, diff, "4 slower", "geometric mean ppd+cbo 2")
}
