package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/ir"
)

// writer collects lines of text.
type writer struct {
	form    ir.ExplainForm
	lines   []string
	printed map[*operator]bool
}

func text(r *report, form ir.ExplainForm) []string {
	w := &writer{form: form, printed: map[*operator]bool{}}
	if r.Findings != nil {
		w.section("WHERE THE TIME WENT:", r.Findings.timeLines())
		w.section("THE WORST ESTIMATE:", r.Findings.estimateLines())
	}
	switch {
	case r.Command != "":
		return splitLines(r.Command)
	case form == ir.ExplainStages && len(r.Stages) > 0:
		w.stages(r.Stages)
	case form != ir.ExplainCBO && form != ir.ExplainCBOCost:
		w.plan("LOGICAL PLAN:", r.sinks)
	case r.costBased:
		w.plan("CBO PLAN:", r.sinks)
	default:
		w.plan("PLAN, WITH "+conf.CBO.Key+" OFF:", r.sinks)
	}
	if form == ir.ExplainLogical && len(r.Transforms) > 0 {
		w.heading("TRANSFORMS:")
		const namesPerLine = 4
		for names := range slices.Chunk(r.Transforms, namesPerLine) {
			w.line(1, strings.Join(names, " "))
		}
	}
	w.predicates(r.Predicates)
	if len(r.Warnings) > 0 {
		w.heading("WARNINGS:")
	}
	for _, warning := range r.Warnings {
		w.line(1, "Warning: "+warning)
	}
	return w.lines
}

func (w *writer) line(depth int, text string) {
	for _, line := range splitLines(text) {
		w.lines = append(w.lines, strings.Repeat("  ", depth)+line)
	}
}

func (w *writer) heading(text string) {
	if len(w.lines) > 0 {
		w.line(0, "")
	}
	w.line(0, text)
}

func (w *writer) section(heading string, lines []string) {
	w.heading(heading)
	for _, line := range lines {
		w.line(1, line)
	}
}

func (w *writer) plan(heading string, sinks []*operator) {
	w.heading(heading)
	for _, sink := range sinks {
		w.tree(sink, 1)
	}
}

func (w *writer) stages(stages []stage) {
	w.heading("STAGE DEPENDENCIES:")
	for _, s := range stages {
		if len(s.DependsOn) == 0 {
			w.line(1, s.Name+" is a root stage")
		} else {
			w.line(1, s.Name+" depends on stages: "+strings.Join(s.DependsOn, ", "))
		}
	}
	w.heading("STAGE PLANS:")
	for _, s := range stages {
		w.line(1, fmt.Sprintf("Stage: %s (%s)", s.Name, s.Work))
		if s.Detail != "" {
			w.line(2, s.Detail)
		}
		for _, o := range slices.Backward(s.operators) {
			if !w.printed[o] {
				w.tree(o, 2)
			}
		}
	}
}

// tree prints an operator, and under it those that it reads, as far as they are new and of the same stage.
func (w *writer) tree(o *operator, depth int) {
	w.printed[o] = true
	switch w.form {
	case ir.ExplainStages:
		w.line(depth, words(o.ID, o.Name+clause(":", abridged(o.Summary)), " ["+w.figures(o)+"]"))
	case ir.ExplainUnoptimized:
		w.line(depth, words(o.ID, abridged(o.Summary)))
	default:
		w.line(depth, words(o.ID, abridged(o.Summary), " ["+w.figures(o)+"]"))
	}
	for _, note := range w.notes(o) {
		w.line(depth+1, "| "+abridged(note))
	}
	for _, input := range o.inputs {
		switch {
		case w.form == ir.ExplainStages && input.Stage != o.Stage:
			w.line(depth+1, fmt.Sprintf("<- %s of %s", input.ID, input.Stage))
		case w.printed[input]:
			w.line(depth+1, "<- "+input.ID+", shown above")
		default:
			w.tree(input, depth+1)
		}
	}
}

func (w *writer) figures(o *operator) string {
	text := "rows=" + figure(o.EstimatedRows)
	if w.form == ir.ExplainCBOCost {
		text += " cost=" + figure(o.EstimatedCost)
	}
	if o.actual != nil {
		text += fmt.Sprintf(" actual=%d time=%.1fms", o.ActualRows, o.Millis)
	}
	return text
}

func (w *writer) notes(o *operator) []string {
	notes := o.allNotes()
	// An estimate that rests on missing or stale statistics shows first at the scan.
	if o.EstimateBasis != "" && (w.form == ir.ExplainCBOCost || o.Table != "") {
		notes = append(notes, "estimate: "+o.EstimateBasis)
	}
	if len(o.Missing) > 0 && w.form == ir.ExplainCBOCost {
		notes = append(notes, "no statistics for: "+strings.Join(o.Missing, ", "))
	}
	for _, m := range o.marks {
		notes = append(notes, "!! "+m.text)
	}
	return notes
}

func (w *writer) predicates(predicates []predicate) {
	if len(predicates) > 0 {
		w.heading("PREDICATES:")
	}
	for _, p := range predicates {
		w.line(1, fmt.Sprintf("%s in %s %s", abridged(p.Predicate), p.Operator, p.Reason))
	}
}

// notes lists the chief facts that do not fit on the operator's own line.
func (o *operator) notes() []string {
	notes := []string{clause("partitions:", o.PartitionFilter), clause("buckets:", o.Buckets), clause("build side:", o.Build)}
	if o.Algorithm != ir.HashAlgorithm { // which goes without saying
		notes = append(notes, clause("algorithm:", o.Algorithm))
	}
	for _, filter := range o.RuntimeFilters {
		notes = append(notes, "runtime filter: "+filter)
	}
	if o.scanned() && o.RuntimeFiltered > 0 {
		notes = append(notes, "runtime filters removed "+count(int(o.RuntimeFiltered), "row"))
	}
	notes = append(notes, o.reductionNote())
	if o.actual != nil && o.SpilledBytes > 0 {
		notes = append(notes, fmt.Sprintf("spilled: %d bytes", o.SpilledBytes))
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// allNotes adds a scan's columns, and all its counts of what it read and skipped.
func (o *operator) allNotes() []string {
	notes := o.notes()
	if len(o.Parts) > 0 {
		notes = slices.Insert(notes, 0, "parts: "+strings.Join(o.Parts, ", "))
	}
	if len(o.Columns) > 0 {
		notes = slices.Insert(notes, 0, "columns: "+strings.Join(o.Columns, ", "))
	}
	if o.scanned() {
		notes = append(notes, o.summary("read", func(t counter) int64 { return t.Read }, o.BytesRead),
			o.summary("skipped", func(t counter) int64 { return t.Skipped }, o.BytesSkipped))
	}
	if o.scanned() && o.Requests > 0 {
		notes = append(notes, "fetched: "+count(int(o.Requests), "request")+", "+count(int(o.BytesFetched), "byte"))
	}
	return notes
}

func (o *operator) scanned() bool { return o.Table != "" && o.actual != nil }

func (c *scanCounts) summary(label string, pick func(counter) int64, bytes int64) string {
	counted := func(t counter, noun string) string { return count(int(pick(t)), noun) }
	return fmt.Sprintf("%s: %s, %s, %s, %s, %s", label, counted(c.Partitions, "partition"), counted(c.Files, "file"),
		counted(c.RowGroups, "row group"), counted(c.Pages, "page"), count(int(bytes), "byte"))
}

func figure(n float64) string {
	const tooManyDigits = 1e15
	if n >= tooManyDigits {
		return fmt.Sprintf("%.3g", n)
	}
	return fmt.Sprintf("%.0f", n)
}

// abridged cuts a text as long as a list of 50,000 values would make. FORMATTED has the whole.
func abridged(text string) string {
	const most = 2000
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + " ..."
}
