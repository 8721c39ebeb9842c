package lineage

import (
	"cmp"
	"slices"

	"github.com/rivo/uniseg"
)

// Sizes in a drawing, in pixels.
const (
	letterWidth = 7.3
	boxPadding  = 8
	boxHeight   = 24
	rowHeight   = 32
	layerGap    = 56
)

type box struct{ x, y, width int }

// layers puts each table to the right of its parents among tables, as far as cycles allow.
func (p *page) layers(tables []string) (layers [][]string) {
	isDrawn := setOf(tables)
	depths := map[string]int{}
	var depthOf func(string) int
	depthOf = func(table string) int {
		if known, ok := depths[table]; ok {
			return known
		}
		depths[table] = -1 // so that a cycle ends here
		depth := 0
		for _, parent := range p.parents[table] {
			if isDrawn[parent] {
				depth = max(depth, depthOf(parent)+1)
			}
		}
		depths[table] = depth
		return depth
	}
	for _, table := range tables {
		depth := depthOf(table)
		for len(layers) <= depth {
			layers = append(layers, nil)
		}
		layers[depth] = append(layers[depth], table)
	}
	return layers
}

// layOut sorts each layer by the heights of its tables' parents, so that few lines cross.
func (p *page) layOut(tables []string) (boxes map[string]box, width, height int) {
	boxes = map[string]box{}
	parentsHeight := func(table string) int {
		sum, count := 0, 0
		for _, parent := range p.parents[table] {
			if placed, ok := boxes[parent]; ok {
				sum += placed.y
				count++
			}
		}
		return sum / max(count, 1)
	}
	layers := p.layers(tables)
	for _, layer := range layers {
		height = max(height, len(layer)*rowHeight)
	}
	for _, layer := range layers {
		slices.SortStableFunc(layer, func(a, b string) int { return cmp.Compare(parentsHeight(a), parentsHeight(b)) })
		widest := 0
		for _, table := range layer {
			widest = max(widest, int(float64(uniseg.StringWidth(table))*letterWidth)+2*boxPadding)
		}
		top := (height - len(layer)*rowHeight) / 2
		for row, table := range layer {
			boxes[table] = box{x: width + 1, y: top + row*rowHeight + 1, width: widest}
		}
		width += widest + layerGap
	}
	return boxes, width, height
}

// draw shows tables with their rows flowing to the right, and marks the chosen one.
func (p *page) draw(tables []string, chosen string) {
	boxes, width, height := p.layOut(tables)
	p.Add(`<div class="drawing"><svg width="%d" height="%d">`, width, height)
	for _, table := range tables {
		for _, parent := range p.parents[table] {
			from, isDrawn := boxes[parent]
			if !isDrawn || parent == table {
				continue
			}
			to := boxes[table]
			startX := from.x + from.width
			startY := from.y + boxHeight/2
			endY := to.y + boxHeight/2
			p.Add(`<path class="%s" d="M%d %dC%d %d %d %d %d %d"/>`, classIf(table == chosen || parent == chosen, "chosen"),
				startX, startY, startX+layerGap/2, startY, to.x-layerGap/2, endY, to.x, endY)
		}
	}
	for _, table := range tables {
		b := boxes[table]
		p.Add(`<a href="#%s" class="%s %s"><rect x="%d" y="%d" width="%d" height="%d" rx="4"/><text x="%d" y="%d">%s</text></a>`,
			p.anchors[table], classIf(table == chosen, "chosen"), classIf(p.uncreated[table], "uncreated"),
			b.x, b.y, b.width, boxHeight, b.x+boxPadding, b.y+boxHeight/2, table)
	}
	p.Add(`</svg></div>`)
}

func classIf(holds bool, class string) string {
	if holds {
		return class
	}
	return ""
}
