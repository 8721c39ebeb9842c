package report

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// palette stays distinct under the common kinds of colour blindness.
var palette = []color.RGBA{{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}}

// Sizes, in points.
const (
	chartWidth    = 680
	barsHeight    = 250
	dotsHeight    = 280
	legendWidth   = 130
	margin        = 10
	allBarsWidth  = 480
	widestBar     = 20
	queryWidth    = 8 // the least room for a query's dots, besides their own
	variantWidth  = 3
	dotRadius     = 2.5
	crossRadius   = 3
	legendSpacing = 5
)

// SVG draws the first run's times as shares of DuckDB's.
func (r *Report) SVG() ([]byte, error) {
	if len(r.Runs) == 0 {
		return nil, errors.New("there is no run to draw")
	}
	run := r.Runs[0]
	ratios := run.Ratios(Wall, run.Variants[0], run.base())
	if run.base() != DuckDB || math.IsNaN(ratios.Max()) {
		return nil, errors.New("the chart needs a time for every query from both engines: run with --duckdb")
	}
	bars, err := plotter.NewBarChart(plotter.Values(ratios), vg.Length(min(widestBar, allBarsWidth/len(ratios))))
	if err != nil {
		return nil, err
	}
	bars.Color = palette[0]
	bars.LineStyle.Width = 0
	parity := plotter.NewFunction(func(float64) float64 { return 1 })
	parity.Dashes = []vg.Length{4, 3}

	const headroom = 1.05
	p := newPlot(run.Queries)
	p.Title.Text = fmt.Sprintf("%s: minihive's time over DuckDB's (geometric mean %.2f; lower is faster)", run.Name, ratios.GeoMean())
	p.Add(bars, parity)
	p.Y.Max = max(p.Y.Max, 1) * headroom

	canvas := vgsvg.New(chartWidth, barsHeight)
	whole := draw.New(canvas)
	whole.SetColor(color.White) // the page behind it may be dark
	whole.Fill(whole.Path())
	p.Draw(draw.Crop(whole, margin, -margin, margin, -margin))
	return svgBytes(canvas)
}

// points are one variant's medians, with the range of their samples.
type points struct {
	plotter.XYs
	plotter.YErrors
}

// points places the variants side by side within each query's slot.
func (r *Run) points(metric Metric, variant int) points {
	const spread = 0.7 // of a slot
	offset := spread * ((float64(variant)+0.5)/float64(len(r.Variants)) - 0.5)
	var p points
	for x, query := range r.Queries {
		s := metric.Of(r.Cell(query, r.Variants[variant]))
		if s.Min() > 0 {
			p.XYs = append(p.XYs, plotter.XY{X: float64(x) + offset, Y: s.Median()})
			p.YErrors = append(p.YErrors, struct{ Low, High float64 }{s.Median() - s.Min(), s.Max() - s.Median()})
		}
	}
	return p
}

func (p points) marks(style draw.GlyphStyle) (dots *plotter.Scatter, ranges *plotter.YErrorBars, err error) {
	dots, err = plotter.NewScatter(p)
	if err != nil {
		return nil, nil, err
	}
	ranges, err = plotter.NewYErrorBars(p)
	if err != nil {
		return nil, nil, err
	}
	dots.GlyphStyle = style
	ranges.Color = style.Color
	ranges.CapWidth = 0
	return dots, ranges, nil
}

// chart draws a metric for each query and variant, on a logarithmic scale.
func (r *Run) chart(metric Metric) ([]byte, error) {
	p := newPlot(r.Queries)
	legend := plot.NewLegend()
	legend.Top = true
	legend.Left = true
	legend.Padding = legendSpacing
	legend.TextStyle.Font = p.X.Tick.Label.Font
	for i, variant := range r.Variants {
		points := r.points(metric, i)
		if len(points.XYs) == 0 {
			continue
		}
		dots, ranges, err := points.marks(glyph(i, variant))
		if err != nil {
			return nil, err
		}
		p.Add(ranges, dots)
		legend.Add(variant, dots)
	}
	const headroom = 1.6
	p.Y.Scale = plot.LogScale{}
	p.Y.Tick.Marker = logTicks(metric.format)
	p.Y.Min /= headroom
	p.Y.Max *= headroom

	width := max(chartWidth, len(r.Queries)*(queryWidth+variantWidth*len(r.Variants)))
	canvas := vgsvg.New(vg.Length(legendWidth+width), dotsHeight)
	whole := draw.New(canvas)
	legend.Draw(whole)
	p.Draw(draw.Crop(whole, legendWidth, 0, 0, 0))
	return svgBytes(canvas)
}

func glyph(i int, variant string) draw.GlyphStyle {
	switch {
	case variant == DuckDB:
		return draw.GlyphStyle{Color: color.Black, Radius: crossRadius, Shape: draw.CrossGlyph{}}
	case i >= len(palette):
		return draw.GlyphStyle{Color: palette[i%len(palette)], Radius: dotRadius, Shape: draw.RingGlyph{}}
	}
	return draw.GlyphStyle{Color: palette[i], Radius: dotRadius, Shape: draw.CircleGlyph{}}
}

func logTicks(format func(float64) string) plot.TickerFunc {
	return func(low, high float64) []plot.Tick {
		var ticks []plot.Tick
		for decade := math.Pow(10, math.Floor(math.Log10(low))); decade <= high; decade *= 10 {
			for _, step := range tickSteps(high / low) {
				if value := step * decade; low <= value && value <= high {
					ticks = append(ticks, plot.Tick{Value: value, Label: format(value)})
				}
			}
		}
		return ticks
	}
}

// tickSteps gives the ticks within a decade. A wide range has room for only one.
func tickSteps(span float64) []float64 {
	const wide = 1000
	if span > wide {
		return []float64{1}
	}
	return []float64{1, 2, 5}
}

// needsSlantedLabels reports whether the queries' names would overlap if they lay flat.
func needsSlantedLabels(queries []string) bool {
	const mostQueries, longestName = 30, 4
	return len(queries) > mostQueries || slices.ContainsFunc(queries, func(name string) bool { return len(name) > longestName })
}

func newPlot(queries []string) *plot.Plot {
	p := plot.New()
	p.NominalX(queries...)
	const edge = 0.6 // of a query's slot
	p.X.Min = -edge
	p.X.Max = float64(len(queries)-1) + edge
	for _, style := range []*text.Style{&p.Title.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		style.Font.Variant = "Sans"
	}
	if needsSlantedLabels(queries) {
		p.X.Tick.Label.Rotation = math.Pi / 3
		p.X.Tick.Label.XAlign = text.XRight
		p.X.Tick.Label.YAlign = text.YCenter
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color = nil
	grid.Horizontal.Color = color.Gray{Y: 225}
	p.Add(grid)
	return p
}

// svgBytes leaves out the XML prologue, which has no place inside a web page.
func svgBytes(canvas *vgsvg.Canvas) ([]byte, error) {
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return nil, err
	}
	_, rest, _ := bytes.Cut(svg.Bytes(), []byte("<svg"))
	return append([]byte("<svg"), rest...), nil
}
