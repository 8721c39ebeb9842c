package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/model/ir"
)

// Outline shows a statement's operators with no figures, for plans that are kept and compared. hide may hold "ids" and
// kinds of operator. show may hold "columns", "reader", "build", "algorithm", "runtime", "predicates", "warnings" and
// "transforms".
func Outline(stmt *ir.Statement, hide, show []string) []string {
	r := newReport(context.Background(), stmt)
	o := outliner{writer{printed: map[*operator]bool{}}, hide, show}
	for _, sink := range r.sinks {
		o.tree(sink, 0)
	}
	if slices.Contains(show, "predicates") {
		for _, p := range r.Predicates {
			o.line(0, p.Predicate+" "+p.Reason)
		}
	}
	if slices.Contains(show, "warnings") {
		o.lines = append(o.lines, r.Warnings...)
	}
	if slices.Contains(show, "transforms") {
		o.lines = append(o.lines, r.Transforms...)
	}
	return o.lines
}

type outliner struct {
	writer
	hide, show []string
}

func (w *outliner) tree(o *operator, depth int) {
	name := o.ID
	if slices.Contains(w.hide, "ids") {
		name = string(o.Kind)
	}
	if w.printed[o] {
		w.line(depth, "<- "+name)
		return
	}
	w.printed[o] = true
	// An operator that sorts or is shared is never beside the point.
	if !slices.Contains(w.hide, string(o.Kind)) || o.consumers > 1 || o.Kind == ir.RS && o.Summary != "" {
		w.line(depth, words(name, o.Summary, w.extras(o)))
		depth++
	}
	for _, input := range o.inputs {
		w.tree(input, depth)
	}
}

func (w *outliner) extras(o *operator) string {
	extras := []string{clause("partitions", o.PartitionFilter), clause("buckets", o.Buckets)}
	if o.consumers > 1 && o.Kind != ir.LVF {
		extras = append(extras, "(shared)")
	}
	if o.Table != "" && slices.Contains(w.show, "columns") {
		extras = append(extras, "["+strings.Join(o.Columns, ", ")+"]", clause("parts", strings.Join(o.Parts, ", ")))
	}
	if o.ReaderFilters && slices.Contains(w.show, "reader") {
		extras = append(extras, "(reader filters)")
	}
	if o.Build != "" && slices.Contains(w.show, "build") {
		extras = append(extras, buildSide(o))
	}
	if o.Algorithm != "" && slices.Contains(w.show, "algorithm") {
		extras = append(extras, "("+o.Algorithm+")")
	}
	if slices.Contains(w.show, "runtime") {
		extras = append(extras, clause("runtime", strings.Join(o.RuntimeFilters, ", ")))
	}
	return words(extras...)
}

func buildSide(join *operator) string {
	side := [...]string{"left", "right"}[slices.Index(join.Inputs, join.Build)]
	if join.Name == mapJoinName {
		return "(builds " + side + ", broadcast)"
	}
	return "(builds " + side + ", partitioned)"
}
