package lineage

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/webpage"
)

var (
	//go:embed page.css
	style string
	//go:embed search.js
	searchScript string
)

// No drawing holds more tables than can be read. So each table has one of its own, with its nearest relatives.
const (
	maxInOverview = 40
	maxOnEachSide = 12
)

// page is the HTML report being written. It shows one section at a time: the one that the address names.
type page struct {
	*webpage.Page
	*Lineage
	tables    []string
	children  links
	anchors   map[string]string
	uncreated map[string]bool
	columns   map[string][]*Column // by table
}

// Page returns the lineage as one self-contained web page.
func (l *Lineage) Page() string {
	p := &page{
		Page: webpage.New("Lineage", style), Lineage: l, tables: slices.Sorted(maps.Keys(l.parents)), children: l.parents.reversed(),
		anchors: map[string]string{}, uncreated: setOf(l.Uncreated), columns: map[string][]*Column{},
	}
	for i, table := range p.tables {
		p.anchors[table] = "t" + strconv.Itoa(i)
	}
	for _, c := range l.Columns {
		p.columns[c.table] = append(p.columns[c.table], c)
	}
	p.addIndex()
	p.Add(`<main>`)
	for _, table := range p.tables {
		p.addTable(table)
	}
	p.addOverview()
	p.Add(`</main><script>` + searchScript + `</script>`)
	return p.Finish()
}

func (p *page) addIndex() {
	names := map[string][]string{} // of each table's columns
	for _, c := range p.Columns {
		for _, column := range slices.Concat([]string{c.Target}, c.Sources, c.Conditions) {
			names[tableOf(column)] = append(names[tableOf(column)], column)
		}
	}
	p.Add(`<nav><input id="search" type="search" placeholder="Search tables and columns" aria-label="Search">`)
	p.Add(`<a href="#overview">Overview</a><div id="tables">`)
	for _, table := range p.tables {
		p.Add(`<a href="#%s" data-names="%s %s">%s</a>`, p.anchors[table], table, strings.Join(union(names[table]), " "), table)
	}
	p.Add(`</div></nav>`)
}

func (p *page) addOverview() {
	p.Add(`<section id="overview"><p>Tables: %d. Scripts: %d. Choose a table to see its columns and its neighbours.</p>`,
		len(p.tables), len(p.Scripts))
	for _, place := range p.Unresolved {
		p.Add(`<p class="warning">The columns of the statement at %s are left out; minihive check says why.</p>`, place.String())
	}
	for _, cycle := range p.Cycles {
		p.Add(`<p class="warning">These scripts need one another: %s</p>`, strings.Join(cycle, ", "))
	}
	if len(p.tables) <= maxInOverview {
		p.draw(p.tables, "")
	}
	p.addLinks("No script creates", p.Uncreated)
	var rows [][]string
	for _, script := range p.Scripts {
		rows = append(rows, []string{script.File, strings.Join(script.Reads, "\n"), strings.Join(script.Writes, "\n")})
	}
	p.Section("Scripts, in an order to run them", []string{"Script", "Reads", "Writes"}, rows)
	p.Add(`</section>`)
}

func (p *page) addLinks(label string, tables []string) {
	if len(tables) == 0 {
		return
	}
	p.Add(`<p class="links">%s`, label)
	for _, table := range tables {
		p.Add(`<a href="#%s">%s</a>`, p.anchors[table], table)
	}
	p.Add(`</p>`)
}

func (p *page) addTable(table string) {
	p.Add(`<section id="%s"><h2>%s</h2>`, p.anchors[table], table)
	above := p.parents.reach(table)
	below := p.children.reach(table)
	p.Add(`<p>Tables upstream: %d. Downstream: %d.`, len(above), len(below))
	if max(len(above), len(below)) > maxOnEachSide {
		p.Add(`The nearest are drawn.`)
	}
	if p.uncreated[table] {
		p.Add(`No script creates it.`)
	}
	p.Add(`</p>`)
	p.draw(union(above[:min(len(above), maxOnEachSide)], below[:min(len(below), maxOnEachSide)], []string{table}), table)
	p.addLinks("Made from", p.parents[table])
	p.addLinks("Goes into", p.children[table])
	for columns := p.columns[table]; len(columns) > 0; {
		first := columns[0]
		var rows [][]string
		for ; len(columns) > 0 && columns[0].Place == first.Place; columns = columns[1:] {
			rows = append(rows, []string{columns[0].name(), columns[0].sourceList()})
		}
		p.Section("Written by "+first.String(), []string{"Column", "Comes from"}, rows)
		if len(first.Conditions) > 0 {
			p.Add(`<p class="conditions">The rows depend on %s.</p>`, strings.Join(first.Conditions, ", "))
		}
	}
	p.Add(`</section>`)
}
