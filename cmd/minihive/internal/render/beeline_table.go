package render

import (
	"bufio"
	"fmt"
	"strings"
)

// beelinePageRows is how many rows beeline sizes its columns by at a time.
const beelinePageRows = 1000

// beelineTable draws beeline's box. The rule and the header keep the widths of the first page.
type beelineTable struct {
	Beeline
	out          *bufio.Writer
	names        []string
	page         [][]string
	rule, header string
	written      int
}

func (*beelineTable) begin() {}

func (t *beelineTable) row(cells []string) {
	t.page = append(t.page, cells)
	if len(t.page) == beelinePageRows {
		t.writePage()
	}
}

func (t *beelineTable) end() {
	t.writePage()
	fmt.Fprint(t.out, t.rule)
}

func (t *beelineTable) writePage() {
	widths := t.widths()
	if t.rule == "" {
		t.writeTop(widths)
	}
	for _, cells := range t.page {
		if t.ShowHeader && t.written > 0 && t.HeaderInterval > 0 && t.written%t.HeaderInterval == 0 {
			fmt.Fprint(t.out, t.rule, t.header, t.rule)
		}
		for i := range cells {
			cells[i] = padded(cells[i], widths[i])
		}
		fmt.Fprint(t.out, boxLine(cells))
		t.written++
	}
	t.page = t.page[:0]
}

func (t *beelineTable) widths() []int {
	widths := make([]int, len(t.names))
	for i, name := range t.names {
		longest := javaLength(name)
		for _, cells := range t.page {
			longest = max(longest, javaLength(cells[i]))
		}
		widths[i] = max(0, min(longest+1, t.MaxColumnWidth))
	}
	return widths
}

func (t *beelineTable) writeTop(widths []int) {
	dashes := make([]string, len(widths))
	centred := make([]string, len(widths))
	for i, width := range widths {
		dashes[i] = strings.Repeat("-", width)
		left := max(0, width-javaLength(t.names[i])) / 2
		centred[i] = padded(strings.Repeat(" ", left)+t.names[i], width)
	}
	t.rule = "+-" + strings.Join(dashes, "-+-") + "-+\n"
	t.header = boxLine(centred)
	fmt.Fprint(t.out, t.rule)
	if t.ShowHeader {
		fmt.Fprint(t.out, t.header, t.rule)
	}
}

func boxLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
