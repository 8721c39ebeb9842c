package profile

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/minihive/minihive/internal/base/webpage"
)

//go:embed page.css
var styleSheet string

// HTML returns the page.
func (p *Profile) HTML() string {
	page := webpage.New("Profile of "+p.path, styleSheet)
	p.addOverview(page)
	p.addColumns(page)
	p.addKeys(page)
	p.addFolders(page)
	p.addAdvice(page)
	return page.Finish()
}

func (p *Profile) addOverview(page *webpage.Page) {
	files, _, _ := p.fileCounts()
	page.Add(`<dl class="overview">`)
	addFigure(page, "Rows", number(p.rows))
	addFigure(page, "Size", size(p.bytes))
	addFigure(page, "Files", number(files))
	if p.rowGroups > 0 {
		addFigure(page, "Row groups", number(int64(p.rowGroups)))
	}
	if p.distribution() != "" {
		addFigure(page, "Partitions", number(int64(len(p.folders))))
	}
	page.Add(`</dl>`)
}

func addFigure(page *webpage.Page, label, value string) {
	page.Add(`<div><dt>%s</dt><dd>%s</dd></div>`, label, value)
}

func (p *Profile) addColumns(page *webpage.Page) {
	page.Add(`<h2>Columns</h2><p>"Skips" is the share of the row groups that a filter for one of the column's values need not read.`)
	page.Add(`A column's distinct count is within 2%%, and its bars come from a sample.</p>`)
	page.Add(`<div class="fields">`)
	for _, column := range p.columns {
		addField(page, column)
		for _, inner := range column.inner {
			addField(page, inner)
		}
	}
	page.Add(`</div>`)
	if p.omittedFields > 0 {
		page.Add(`<p>Only the first %d nested fields are shown. There are %d more.</p>`, mostNestedFields, p.omittedFields)
	}
}

func addField(page *webpage.Page, f *field) {
	kind := f.typ.String()
	if f.isPartitionKey {
		kind += ", partition key"
	}
	page.Add(`<section><h3>%s</h3><p title="%s">%s</p><dl>`, f.name, kind, kind)
	addFigure(page, "NULL", percent(share(f.nulls, f.count)))
	if !f.typ.IsNested() {
		addFigure(page, "Distinct", number(f.distinct))
	}
	if f.isProbed {
		addFigure(page, "Skips", percent(f.skippable))
	}
	page.Add(`</dl>`)
	addHistogram(page, f.histogram)
	if f.distinct > 0 && !f.typ.IsNested() {
		page.Add(`<div class="range"><span>%s</span> to <span>%s</span></div>`, shortened(f.min), shortened(f.max))
	}
	for _, frequent := range f.frequent {
		addBar(page, shortened(frequent.value), frequent.share, percent(frequent.share))
	}
	page.Add(`</section>`)
}

func addHistogram(page *webpage.Page, shares []float64) {
	if len(shares) == 0 {
		return
	}
	highest := slices.Max(shares)
	page.Add(`<div class="histogram" role="img" aria-label="Histogram">`)
	for _, part := range shares {
		page.Add(`<i style="height:%.0f%%" title="%s"></i>`, 100*part/highest, percent(part))
	}
	page.Add(`</div>`)
}

func addBar(page *webpage.Page, label string, length float64, figure string) {
	page.Add(`<div class="bar" style="--length:%.1f%%"><span>%s</span><span>%s</span></div>`, 100*length, label, figure)
}

func (p *Profile) addKeys(page *webpage.Page) {
	page.Add(`<h2>Candidate keys</h2>`)
	if len(p.keys) == 0 {
		page.Add(`<p>None was found among the columns and their likeliest pairs.</p>`)
		return
	}
	page.Add(`<p>Each has no NULL, and no two rows share its value. That was checked on all rows.</p><ul>`)
	for _, key := range p.keys {
		page.Add(`<li><code>%s</code></li>`, strings.Join(key, ", "))
	}
	page.Add(`</ul>`)
}

func (p *Profile) addFolders(page *webpage.Page) {
	const mostShown = 20
	files, small, _ := p.fileCounts()
	page.Add(`<h2>Files and partitions</h2><p>Small files, under %s: %s of %s. The average file has %s.</p>`,
		size(smallFileBytes), number(small), number(files), size(p.bytes/max(files, 1)))
	if len(p.folders) < 2 {
		return
	}
	page.Add(`<p>Partition skew: the largest has %.1f times the rows of the median one.</p><div class="partitions">`, p.skew())
	for _, f := range p.folders[:min(len(p.folders), mostShown)] {
		figures := fmt.Sprintf("rows: %s, files: %s, %s", number(f.rows), number(f.files), size(f.bytes))
		addBar(page, f.name, share(f.rows, p.folders[0].rows), figures)
	}
	page.Add(`</div>`)
	if rest := len(p.folders) - mostShown; rest > 0 {
		page.Add(`<p>Smaller partitions, not shown: %s.</p>`, number(int64(rest)))
	}
}

func (p *Profile) addAdvice(page *webpage.Page) {
	page.Add(`<h2>Advice</h2>`)
	all := p.advise()
	if len(all) == 0 {
		page.Add(`<p>These figures call for no change.</p>`)
		return
	}
	page.Add(`<ul class="advice">`)
	for _, a := range all {
		page.Add(`<li>%s`, a.text)
		if a.sql != "" {
			page.Add(`<pre>INSERT OVERWRITE … SELECT … %s</pre>`, a.sql)
		}
		page.Add(`</li>`)
	}
	page.Add(`</ul>`)
}

func number(n int64) string { return humanize.Comma(n) }

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

// percent never rounds to none or to all.
func percent(part float64) string {
	switch {
	case part > 0 && part < 0.01:
		return "<1%"
	case part > 0.99 && part < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*part)
}

func shortened(value string) string {
	const most = 60
	runes := []rune(value)
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}
