package report

import (
	"fmt"
	"slices"
	"strconv"
)

// Metric is one of the quantities that a cell records.
type Metric struct {
	Name   string
	Of     func(*Cell) Samples
	format func(float64) string
}

// The metrics that a report shows.
var (
	Wall       = Metric{"Wall time", func(c *Cell) Samples { return c.Wall }, seconds}
	CPU        = Metric{"CPU time", func(c *Cell) Samples { return c.CPU }, seconds}
	Memory     = Metric{"Peak memory", func(c *Cell) Samples { return c.Memory }, bytesOf}
	BytesRead  = Metric{"Bytes read", profiled(func(p *Profile) float64 { return p.BytesRead }), bytesOf}
	RowsJoined = Metric{"Rows joined", profiled(func(p *Profile) float64 { return p.RowsJoined }), count}
)

func profiled(field func(*Profile) float64) func(*Cell) Samples {
	return func(c *Cell) Samples {
		if c.Profile == nil {
			return nil
		}
		return Samples{field(c.Profile)}
	}
}

// metrics lists those that the run measured.
func (r *Run) metrics() []Metric {
	return slices.DeleteFunc([]Metric{Wall, CPU, Memory, BytesRead, RowsJoined}, func(m Metric) bool {
		return !slices.ContainsFunc(r.Cells, func(c *Cell) bool { return m.Of(c).Max() > 0 })
	})
}

// text gives a cell's median, and half the range of its samples as a share of that.
func (m Metric) text(c *Cell) string {
	samples := m.Of(c)
	switch {
	case c.Status != OK:
		return string(c.Status)
	case len(samples) == 0:
		return "-"
	case len(samples) == 1:
		return m.format(samples[0])
	}
	halfRange := (samples.Max() - samples.Min()) / 2
	return fmt.Sprintf("%s ±%.0f%%", m.format(samples.Median()), 100*halfRange/samples.Median())
}

func seconds(x float64) string {
	if x < 1 {
		return threeDigits(x*1000) + " ms"
	}
	return threeDigits(x) + " s"
}

func bytesOf(x float64) string { return scaled(x, " B", " kB", " MB", " GB", " TB") }

func count(x float64) string { return scaled(x, "", "k", "M", "G") }

func scaled(x float64, units ...string) string {
	const roundsToThousand = 999.5
	for x >= roundsToThousand && len(units) > 1 {
		x /= 1000
		units = units[1:]
	}
	return threeDigits(x) + units[0]
}

func threeDigits(x float64) string {
	if x >= 100 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}
