package explain

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"strings"

	"github.com/minihive/minihive/internal/base/webpage"
	"github.com/minihive/minihive/internal/model/ir"
)

// DrawingStyle is the style sheet that a page needs for Draw.
//
//go:embed drawing.css
var DrawingStyle string

// Draw adds a picture of a statement's operators to a page.
func Draw(ctx context.Context, p *webpage.Page, stmt *ir.Statement) error {
	r := newReport(ctx, stmt)
	if err := ctx.Err(); err != nil {
		return err
	}
	draw(p, r)
	return nil
}

func draw(p *webpage.Page, r *report) {
	l := newLayout(r)
	width := l.width + 2*margin
	p.Add(`<figure><svg role="img" aria-label="The operators" viewBox="%d %d %d %d" style="--width:%dpx">`,
		-margin, -margin, width, l.height+2*margin, width)
	for _, o := range r.Operators {
		for _, input := range o.inputs {
			drawEdge(p, l.boxes[input], l.boxes[o], input.rows())
		}
	}
	for _, o := range r.Operators {
		drawBox(p, o, l.boxes[o])
	}
	p.Add(`</svg></figure>`)
}

func drawEdge(p *webpage.Page, from, to *box, rows float64) {
	fromX := from.x + boxWidth/2
	toX := to.x + boxWidth/2
	toY := to.y + to.height
	// An edge meets its consumer on the side that it comes from.
	toX += max(-boxWidth/4, min(boxWidth/4, fromX-toX))
	middle := from.y - rowGap/2
	thickness := min(thickestEdge, 1+edgePerDigit*math.Log10(1+rows))
	p.Add(`<path d="M%d %dV%dH%dV%d" stroke-linejoin="round" stroke-width="%.1f"/>`, fromX, from.y, middle, toX, toY, thickness)
}

func drawBox(p *webpage.Page, o *operator, b *box) {
	figures := "~" + brief(o.EstimatedRows)
	tip := append([]string{words(o.ID, o.Name, clause("in", o.Stage)), abridged(o.Summary)}, o.allNotes()...)
	tip = append(tip, words("estimated rows:", figure(o.EstimatedRows), clause("from", o.EstimateBasis)))
	if o.actual != nil {
		figures = fmt.Sprintf("%s (%s) %.0fms", brief(o.rows()), figures, o.Millis)
		tip = append(tip, fmt.Sprintf("actual rows: %d", o.ActualRows))
	}
	classes := string(o.Kind)
	for _, m := range o.marks {
		classes += " " + m.class
	}
	p.Add(`<g class="%s" transform="translate(%d %d)"><title>%s</title>`, classes, b.x, b.y, strings.Join(tip, "\n"))
	p.Add(`<rect width="%d" height="%d" rx="5"/>`, boxWidth, b.height)
	y := boxPadding + lineHeight - descent
	p.Add(`<text class="id" x="%d" y="%d">%s</text>`, boxPadding, y, o.ID)
	p.Add(`<text class="rows" x="%d" y="%d">%s</text>`, boxWidth-boxPadding, y, figures)
	for i, line := range b.lines {
		p.Add(`<text class="%s" x="%d" y="%d">%s</text>`, line.class, boxPadding, y+(i+1)*lineHeight, line.text)
	}
	p.Add(`</g>`)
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
