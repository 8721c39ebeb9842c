package explain

import (
	"strings"

	"github.com/minihive/minihive/internal/base/webpage"
)

func page(r *report) string {
	p := webpage.New("Query plan", DrawingStyle)
	if r.Findings != nil {
		addFinding(p, slowestClass, "Where the time went", r.Findings.timeLines())
		addFinding(p, misestimatedClass, "The worst estimate", r.Findings.estimateLines())
	}
	for _, warning := range r.Warnings {
		p.Add(`<p class="warning">Warning: %s</p>`, warning)
	}
	if r.Command != "" {
		p.Add(`<p>%s</p>`, r.Command)
	} else {
		operators := count(len(r.Operators), "operator")
		p.Add(`<p>%s. Rows flow upward, and a thicker line carries more of them; ~ marks an estimate.`, operators)
		p.Add(`Point at an operator for its whole text.</p>`)
		draw(p, r)
	}
	p.Section("Predicates", []string{"Predicate", "Tested in", "Why there"}, predicateRows(r.Predicates))
	p.Section("Stages", []string{"Stage", "Work", "After", "Operators"}, stageRows(r.Stages))
	return p.Finish()
}

func addFinding(p *webpage.Page, class, heading string, lines []string) {
	p.Add(`<div class="finding %s"><h3>%s</h3>`, class, heading)
	for _, line := range lines {
		p.Add(`<p>%s</p>`, line)
	}
	p.Add(`</div>`)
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
