package explain

import (
	_ "embed"
	"fmt"
	"html"
	"math"
	"strings"
)

//go:embed page.css
var styleSheet string

// markup builds a page.
type markup struct{ strings.Builder }

// add writes one line, escaping every string among args.
func (m *markup) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(text)
		}
	}
	fmt.Fprintf(m, format+"\n", args...)
}

func page(r *report) string {
	m := &markup{}
	m.add(`<!DOCTYPE html>`)
	m.add(`<html lang="en"><head><meta charset="utf-8"><title>minihive plan</title>`)
	m.add(`<meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.WriteString("<style>\n" + styleSheet + "</style></head><body>\n")
	m.add(`<h1>Query plan</h1>`)
	for _, warning := range r.Warnings {
		m.add(`<p class="warning">Warning: %s</p>`, warning)
	}
	if r.Command != "" {
		m.add(`<p>%s</p>`, r.Command)
	} else {
		operators := count(len(r.Operators), "operator")
		m.add(`<p>%s. Rows flow upward, and a thicker line carries more of them; ~ marks an estimate.`, operators)
		m.add(`Point at an operator for its whole text.</p>`)
		m.drawing(r)
	}
	m.table("Predicates", []string{"Predicate", "Tested in", "Why there"}, predicateRows(r.Predicates))
	m.table("Stages", []string{"Stage", "Work", "After", "Operators"}, stageRows(r.Stages))
	m.add(`</body></html>`)
	return m.String()
}

// predicateRows puts in one row the predicates that are in the same operator for the same reason.
func predicateRows(predicates []predicate) [][]string {
	var rows [][]string
	var previous predicate
	for _, p := range predicates {
		if p.Operator == previous.Operator && p.Reason == previous.Reason {
			rows[len(rows)-1][0] += "\n" + abridged(p.Predicate)
		} else {
			rows = append(rows, []string{abridged(p.Predicate), p.Operator, p.Reason})
		}
		previous = p
	}
	return rows
}

func stageRows(stages []stage) [][]string {
	var rows [][]string
	for _, s := range stages {
		operators := list(s.operators, func(o *operator) string { return o.ID })
		rows = append(rows, []string{s.Name, s.Work, strings.Join(s.DependsOn, ", "), words(operators, s.Detail)})
	}
	return rows
}

func (m *markup) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	m.add(`<h2>%s</h2><table><tr>`, title)
	for _, cell := range header {
		m.add(`<th>%s</th>`, cell)
	}
	for _, row := range rows {
		m.add(`</tr><tr>`)
		for _, cell := range row {
			m.add(`<td>%s</td>`, cell)
		}
	}
	m.add(`</tr></table>`)
}

func (m *markup) drawing(r *report) {
	l := newLayout(r)
	// The drawing shrinks to fit the window while its text stays legible; after that it scrolls.
	width := l.width + 2*margin
	m.add(`<figure><svg role="img" aria-label="The operators" viewBox="%d %d %d %d" style="max-width:%dpx;min-width:%dpx">`,
		-margin, -margin, width, l.height+2*margin, width, l.width*2/3)
	for _, o := range r.Operators {
		for _, input := range o.inputs {
			m.edge(l.boxes[input], l.boxes[o], input.rows())
		}
	}
	for _, o := range r.Operators {
		m.box(o, l.boxes[o])
	}
	m.add(`</svg></figure>`)
}

func (m *markup) edge(from, to *box, rows float64) {
	fromX := from.x + boxWidth/2
	toX := to.x + boxWidth/2
	toY := to.y + to.height
	// An edge meets its consumer on the side that it comes from.
	toX += max(-boxWidth/4, min(boxWidth/4, fromX-toX))
	middle := from.y - rowGap/2
	thickness := min(thickestEdge, 1+edgePerDigit*math.Log10(1+rows))
	m.add(`<path d="M%d %dV%dH%dV%d" stroke-linejoin="round" stroke-width="%.1f"/>`, fromX, from.y, middle, toX, toY, thickness)
}

func (m *markup) box(o *operator, b *box) {
	figures := "~" + brief(o.EstimatedRows)
	tip := append([]string{words(o.ID, o.Name, clause("in", o.Stage)), abridged(o.Summary)}, o.allNotes()...)
	tip = append(tip, words("estimated rows:", figure(o.EstimatedRows), clause("from", o.EstimateBasis)))
	if o.actual != nil {
		figures = fmt.Sprintf("%s (%s) %.0fms", brief(o.rows()), figures, o.Millis)
		tip = append(tip, fmt.Sprintf("actual rows: %d", o.ActualRows))
	}
	m.add(`<g class="%s" transform="translate(%d %d)"><title>%s</title>`, string(o.Kind), b.x, b.y, strings.Join(tip, "\n"))
	m.add(`<rect width="%d" height="%d" rx="5"/>`, boxWidth, b.height)
	y := boxPadding + lineHeight - descent
	m.add(`<text class="id" x="%d" y="%d">%s</text>`, boxPadding, y, o.ID)
	m.add(`<text class="rows" x="%d" y="%d">%s</text>`, boxWidth-boxPadding, y, figures)
	for i, line := range append(b.summary, b.notes...) {
		class := "summary"
		if i >= len(b.summary) {
			class = "note"
		}
		m.add(`<text class="%s" x="%d" y="%d">%s</text>`, class, boxPadding, y+(i+1)*lineHeight, line)
	}
	m.add(`</g>`)
}

// rows is the best figure that there is for what the operator yields.
func (o *operator) rows() float64 {
	if o.actual != nil {
		return float64(o.ActualRows)
	}
	return o.EstimatedRows
}

// brief gives a count to three digits, as in 6.00M.
func brief(n float64) string {
	for _, unit := range []string{"", "k", "M", "G", "T"} {
		if n < 999.5 {
			return fmt.Sprintf("%.3g%s", n, unit)
		}
		n /= 1000
	}
	return fmt.Sprintf("%.1e", n*1e15)
}
