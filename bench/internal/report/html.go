package report

import (
	"bytes"
	_ "embed"
	"html/template"
)

//go:embed page.html
var page string

type section struct {
	Table    table
	Chart    template.HTML
	Problems []*Cell
}

// HTML renders the report as one page that loads nothing else.
func (r *Report) HTML() ([]byte, error) {
	var sections []section
	if len(r.Figures) > 0 {
		sections = append(sections, section{Table: figuresTable(r.Figures)})
	}
	for _, run := range r.Runs {
		sections = append(sections, section{Table: run.summary(), Problems: run.Problems()})
		for _, metric := range run.metrics() {
			svg, err := run.chart(metric)
			if err != nil {
				return nil, err
			}
			sections = append(sections, section{Table: run.table(metric), Chart: template.HTML(svg)})
		}
	}
	content := struct {
		*Report
		Sections []section
	}{r, sections}
	var html bytes.Buffer
	err := template.Must(template.New("page").Parse(page)).Execute(&html, content)
	return html.Bytes(), err
}
