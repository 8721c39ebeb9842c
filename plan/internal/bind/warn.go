package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/plan/internal/qb"
)

// onPreservedSide handles an ON condition that reads only a side whose rows an outer join keeps in any case. It has
// just been added to that side's Filters.
func (b *binder) onPreservedSide(tree *qb.JoinTree, side int, c conjunct) {
	if !conf.OuterJoinFilters.Get(b.env.Settings) {
		tree.Filters[side] = tree.Filters[side][:len(tree.Filters[side])-1]
		tree.FiltersForPushing[side] = append(tree.FiltersForPushing[side], c.Expr)
		b.warnNow(c.node.Pos, conf.OuterJoinFilters.Key+" is false, so this ON condition drops rows that the outer join would keep")
		return
	}
	if columns := expr.Columns(c.Expr); !columns.Empty() {
		table := b.tablesOf(columns.List())
		b.warn(c.node.Pos, "this ON condition filters no rows of %s, because a %s keeps them all and only leaves them unmatched; "+
			"to drop them, move it to WHERE", table, joinName(tree.Type))
	}
}

// warnOfLostPadding finds the conditions of WHERE that drop every row that an outer join has padded with NULLs.
func (b *binder) warnOfLostPadding(s *source, where []conjunct) {
	for side, input := range s.inputs {
		b.warnOfLostPadding(input, where)
		if !s.pads(side) {
			continue
		}
		for _, c := range where {
			read := expr.Columns(c.Expr)
			if read.Intersects(input.ids) && eval.RejectsNulls(c.Expr, input.ids) {
				b.warn(c.node.Pos, "this WHERE condition turns the %s into %s join, because it drops the rows "+
					"without a match in %s; to keep them, move it to ON",
					joinName(s.join), narrowed(s.join, side), b.tablesOf(input.ids.Keep(read.List())))
				break
			}
		}
	}
}

func joinName(join ir.JoinType) string { return strings.ToUpper(string(join)) + " JOIN" }

// narrowed says what a join is once one side is no longer padded.
func narrowed(join ir.JoinType, side int) string {
	if join == ir.FullJoin {
		return [...]string{"a left", "a right"}[side]
	}
	return "an inner"
}

// tablesOf names the tables from which columns come.
func (b *binder) tablesOf(ids []expr.ColID) string {
	var tables []string
	for _, id := range ids {
		if table := b.aliasOf[id]; table != "" && !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	return cmp.Or(strings.Join(tables, " and "), "that side")
}

// warnNow tells of something that may make the answer wrong, whichever way the statement is run.
func (b *binder) warnNow(pos diag.Pos, text string) {
	if b.expansion != nil && b.expansion.use != nil {
		pos = b.expansion.use.Pos
	}
	warning := diag.Warning{Pos: pos, Text: text}
	if !b.warned[warning] {
		b.warned[warning] = true
		b.env.Warn(warning)
	}
}

// warn records a likely mistake, for EXPLAIN and check to show.
func (b *binder) warn(pos diag.Pos, format string, args ...any) {
	warning := diag.Warning{Pos: pos, Text: fmt.Sprintf(format, args...)}
	if !slices.Contains(b.warnings, warning) {
		b.warnings = append(b.warnings, warning)
	}
}
