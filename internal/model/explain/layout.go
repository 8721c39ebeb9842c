package explain

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Sizes in the drawing, in pixels, for text of 11 pixels in a fixed-width font.
const (
	boxWidth     = 232
	boxPadding   = 7
	lineHeight   = 14
	lineRunes    = 32
	columnGap    = 18
	rowGap       = 22
	margin       = 2
	descent      = 3 // of letters below their baseline
	thickestEdge = 9
	edgePerDigit = 0.8 // of the number of rows
	// mostLines is how many lines one text may take in a box. The box's tooltip has the rest.
	mostLines = 4
)

// box is an operator's place in the drawing.
type box struct {
	x, y, height int
	lines        []styled // under the operator's name
}

// styled is a text and its CSS class.
type styled struct{ class, text string }

func newBox(o *operator) *box {
	b := &box{}
	b.addText("summary", o.Summary)
	for _, note := range o.notes() {
		b.addText("note", note)
	}
	if o.scanned() {
		b.addText("note", fmt.Sprintf("read %sB, skipped %sB", brief(float64(o.BytesRead)), brief(float64(o.BytesSkipped))))
	}
	for _, m := range o.marks {
		b.addText("mark "+m.class, m.text)
	}
	b.height = 2*boxPadding + lineHeight*(1+len(b.lines))
	return b
}

func (b *box) addText(class, text string) {
	for _, line := range wrap(text) {
		b.lines = append(b.lines, styled{class, line})
	}
}

// layout places rows' consumers above their inputs. Each leaf gets a column, so no two boxes overlap.
type layout struct {
	boxes         map[*operator]*box
	width, height int
}

func newLayout(r *report) *layout {
	l := &layout{boxes: map[*operator]*box{}}
	for _, sink := range r.sinks {
		l.placeAcross(sink)
	}
	for _, o := range slices.Backward(r.Operators) {
		b := l.boxes[o]
		l.height = max(l.height, b.y+b.height)
		for _, input := range o.inputs {
			l.boxes[input].y = max(l.boxes[input].y, b.y+b.height+rowGap)
		}
	}
	return l
}

// placeAcross centres an operator over those of its inputs that have no place yet.
func (l *layout) placeAcross(o *operator) int {
	b := newBox(o)
	l.boxes[o] = b
	var below []int
	for _, input := range o.inputs {
		if l.boxes[input] == nil {
			below = append(below, l.placeAcross(input))
		}
	}
	if len(below) == 0 {
		b.x = l.width
		l.width += boxWidth + columnGap
	} else {
		b.x = (below[0] + below[len(below)-1]) / 2
	}
	return b.x
}

// wrap breaks text into lines that fit a box, at spaces where it can.
func wrap(text string) []string {
	var lines []string
	rest := []rune(abridged(text))
	for len(rest) > 0 {
		if len(lines) == mostLines-1 && len(rest) > lineRunes {
			return append(lines, string(rest[:lineRunes-1])+"…")
		}
		line := string(rest[:min(len(rest), lineRunes)])
		if space := strings.LastIndexByte(line, ' '); len(rest) > lineRunes && space > 0 {
			line = line[:space+1]
		}
		lines = append(lines, line)
		rest = rest[utf8.RuneCountInString(line):]
	}
	return lines
}
