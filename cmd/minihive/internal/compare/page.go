package compare

import (
	"context"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/webpage"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/explain"
)

const sideBySideStyle = `div.plans { display: flex; gap: 28px; align-items: flex-start; margin-top: 18px; overflow-x: auto; }
div.plans section { flex: none; padding-top: 8px; border-top: 2px solid var(--rule); }
div.plans h3 { white-space: pre-line; }
div.plans svg { width: calc(var(--width) * 0.75); }
td:first-child { font: inherit; }
pre.query { max-width: 100em; max-height: 16em; overflow-y: auto; }
`

// Page shows the figures of some queries, each with its plans side by side.
type Page struct{ *webpage.Page }

// Picture is a plan to draw.
type Picture struct {
	Title string
	Cost
}

// NewPage starts a page.
func NewPage() *Page {
	p := &Page{webpage.New("What the optimizer is worth", explain.DrawingStyle, sideBySideStyle)}
	p.Add(`<p>Rows flow upward, and a thicker line carries more of them. An operator shows its rows, its ~estimate and its time.</p>`)
	return p
}

// AddQuery starts the section of a query, with its figures.
func (p *Page) AddQuery(line int, query string, columns []types.Field, rows [][]types.Value) {
	p.Add(`<h2>Line %d</h2><pre class="query">%s</pre>`, line, strings.TrimSpace(query))
	var header []string
	for _, column := range columns {
		header = append(header, strings.ReplaceAll(column.Name, "_", " "))
	}
	var cells [][]string
	for _, row := range rows {
		cells = append(cells, cellTexts(columns, row))
	}
	p.Table(header, cells)
}

func cellTexts(columns []types.Field, row []types.Value) []string {
	texts := make([]string, len(row))
	for i, value := range row {
		if value.Valid {
			texts[i] = types.Text(columns[i].Type, value)
		} else {
			texts[i] = "unknown"
		}
	}
	return texts
}

// AddPlans draws plans side by side. Equal plans are drawn once, under all their titles.
func (p *Page) AddPlans(ctx context.Context, pictures []Picture) error {
	var distinct []Picture
	var shapes []string
	for _, picture := range pictures {
		shape := explain.Shape(ctx, picture.plan)
		if i := slices.Index(shapes, shape); i >= 0 {
			distinct[i].Title += "\n" + picture.Title
		} else {
			distinct = append(distinct, picture)
			shapes = append(shapes, shape)
		}
	}
	p.Add(`<div class="plans">`)
	defer p.Add(`</div>`)
	for _, picture := range distinct {
		p.Add(`<section><h3>%s</h3>`, picture.Title)
		if err := explain.Draw(ctx, p.Page, picture.plan); err != nil {
			return err
		}
		p.Add(`</section>`)
	}
	return nil
}
