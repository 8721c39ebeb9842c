// Package webpage builds the HTML reports. Each is one file that has no script and loads nothing.
package webpage

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
)

//go:embed base.css
var baseStyle string

// Page is a report that is being written.
type Page struct{ text strings.Builder }

// New starts a page. The style sheets follow the one that all pages share.
func New(title string, styleSheets ...string) *Page {
	p := &Page{}
	p.Add(`<!DOCTYPE html>`)
	p.Add(`<html lang="en"><head><meta charset="utf-8"><title>%s</title>`, title)
	p.Add(`<meta name="viewport" content="width=device-width, initial-scale=1">`)
	p.text.WriteString("<style>\n" + baseStyle + strings.Join(styleSheets, "") + "</style></head><body>\n")
	p.Add(`<h1>%s</h1>`, title)
	return p
}

// Add writes one line of markup. Every string among args is escaped.
func (p *Page) Add(markup string, args ...any) {
	escaped := make([]any, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			escaped[i] = html.EscapeString(text)
		} else {
			escaped[i] = arg
		}
	}
	fmt.Fprintf(&p.text, markup+"\n", escaped...)
}

// Table writes nothing if there are no rows.
func (p *Page) Table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.Add(`<table><tr>`)
	for _, cell := range header {
		p.Add(`<th>%s</th>`, cell)
	}
	for _, row := range rows {
		p.Add(`</tr><tr>`)
		for _, cell := range row {
			p.Add(`<td>%s</td>`, cell)
		}
	}
	p.Add(`</tr></table>`)
}

// Section writes a table under a heading, or nothing if there are no rows.
func (p *Page) Section(heading string, header []string, rows [][]string) {
	if len(rows) > 0 {
		p.Add(`<h2>%s</h2>`, heading)
		p.Table(header, rows)
	}
}

// Finish returns the whole page.
func (p *Page) Finish() string {
	p.Add(`</body></html>`)
	return p.text.String()
}
