package explain

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

const markupText = `</svg><b>&"`

// render shows a filter on a scan, in two stages, after a run.
func render(t *testing.T, form ir.ExplainForm) string {
	g := &ir.Graph{}
	id := g.NewColumn(ir.Column{Table: "t", Name: "s", Type: types.String})
	pred := expr.Compare(expr.OpEq, g.Ref(id), expr.Literal(types.String, types.StringValue(markupText)))
	scan := g.NewOp(&ir.TableScan{Table: &meta.Table{Database: "db", Name: "t"}, Alias: "t", Columns: []meta.ScanColumn{{ID: id}}})
	filter := g.NewOp(&ir.Filter{Pred: pred}, scan)
	sink := g.NewOp(&ir.FileSink{Exprs: []*expr.Expr{g.Ref(id)}}, filter)
	g.Sinks = []*ir.Op{sink}
	scan.Est = ir.Estimate{Rows: 4, Cost: math.Inf(1), Basis: "footers", Missing: []string{"s"}}
	filter.Est.Rows = 1.6
	scan.Actual = &ir.Actual{Scan: &meta.ScanCounts{}}
	scan.Actual.Scan.Bytes.Read.Store(312)
	scan.Actual.Scan.RowGroups.Skipped.Store(7)
	first := &ir.Stage{Name: "Stage-1", Work: "Map", Ops: []*ir.Op{scan, filter}}
	lines, err := Render(t.Context(), &ir.Statement{
		Env: &access.Env{}, Graph: g, Explain: &ir.Explain{Form: form},
		Stages:     []*ir.Stage{first, {Name: "Stage-2", Work: "Fetch", Ops: []*ir.Op{sink}, DependsOn: []*ir.Stage{first}}},
		Placements: []ir.Placement{{Conjunct: pred, Op: filter, Reason: "reached TS[0]"}},
		Warnings:   []diag.Warning{{Text: markupText}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, "\n")
}

func TestTextForms(t *testing.T) {
	for form, wants := range map[ir.ExplainForm][]string{
		ir.ExplainStages: {
			"Stage-2 depends on stages: Stage-1", "FIL[1] Filter Operator", "<- FIL[1] of Stage-1", "7 row groups", "312 bytes",
			"in FIL[1] reached TS[0]", "Warning: " + markupText,
		},
		ir.ExplainLogical: {"\n    FIL[1] (s = '" + markupText + "')  [rows=2]\n      TS[0] db.t"},
		ir.ExplainCBOCost: {"cost=", "estimate: footers", "no statistics for: s"},
	} {
		got := render(t, form)
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("no %q in\n%s", want, got)
			}
		}
	}
}

func TestFormattedFields(t *testing.T) {
	var plan struct{ Operators []map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(render(t, ir.ExplainFormatted)), &plan); err != nil {
		t.Fatal(err)
	}
	for i, fields := range []map[string]string{
		{
			"id": `"TS[0]"`, "kind": `"TS"`, "inputs": "[]", "table": `"db.t"`,
			"estimatedRows": "4", "actualRows": "0", "bytesRead": "312",
		},
		{"predicate": `"(s = '</svg><b>&\"')"`, "estimatedRows": "2", "actualRows": "", "table": ""},
	} {
		for name, want := range fields {
			if got := string(plan.Operators[i][name]); got != want {
				t.Errorf("operator %d: %s is %s, want %s", i, name, got, want)
			}
		}
	}
}

func TestPageEscapesText(t *testing.T) {
	page := render(t, ir.ExplainHTML)
	if strings.Contains(page, "<b>") || strings.Count(page, "<rect") != 3 {
		t.Fatalf("want three boxes and no markup from the query in\n%s", page)
	}
	drawing := xml.NewDecoder(strings.NewReader(page[strings.Index(page, "<svg"):strings.Index(page, "</figure>")]))
	for {
		if _, err := drawing.Token(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryKindHasHivesName(t *testing.T) {
	for _, kind := range ir.Kinds() {
		if hiveNames[kind] == "" {
			t.Errorf("%s has no name", kind)
		}
	}
}
