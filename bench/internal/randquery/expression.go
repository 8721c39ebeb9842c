package randquery

import (
	"fmt"
	"slices"
)

// output makes an item of a select list.
func (g *generator) output(s scope, depth int) value {
	switch g.choose(10) {
	case 7:
		return value{"CASE (" + g.predicate(s, depth) + ") WHEN true THEN 1 WHEN false THEN 0 END", integer}
	case 8:
		if depth > 0 {
			return g.scalarSubquery(s, depth)
		}
	case 9:
		k := pick(g, integer, text)
		return value{g.literal(k), k}
	}
	k := pick(g, s...).kind
	return value{g.scalar(s, k), k}
}

func (g *generator) literal(k kind) string {
	if k == text {
		return pick(g, "'pear'", "'apple'", "'fig'", "''")
	}
	return pick(g, "1", "2", "0", "3", "1", "2", "(-1)")
}

func (g *generator) column(s scope, k kind) string {
	ofKind := slices.DeleteFunc(slices.Clone(s), func(v value) bool { return v.kind != k })
	if len(ofKind) == 0 {
		return g.literal(k)
	}
	return pick(g, ofKind...).sql
}

// scalar is mostly a bare column. Several of its other forms turn NULL into a value, which makes a filter accept padded rows.
func (g *generator) scalar(s scope, k kind) string {
	switch g.choose(20) {
	case 14, 15:
		return "coalesce(" + g.column(s, k) + ", " + g.operand(s, k) + ")"
	case 16:
		return "nullif(" + g.column(s, k) + ", " + g.literal(k) + ")"
	case 17:
		return "CASE WHEN " + g.predicate(s, 0) + " THEN " + g.operand(s, k) + " ELSE " + g.operand(s, k) + " END"
	case 18, 19:
		if k == text {
			return fmt.Sprintf(pick(g, "substr(%s, 1, 1)", "(%s || 's')"), g.column(s, k))
		}
		return "(" + g.column(s, k) + pick(g, " + "+g.operand(s, k), " - "+g.operand(s, k), " * 2", " % 2") + ")"
	}
	return g.column(s, k)
}

func (g *generator) operand(s scope, k kind) string {
	if g.oneIn(3) {
		return g.scalar(s, k)
	}
	return g.literal(k)
}

// predicate may hold subqueries if depth is above 0.
func (g *generator) predicate(s scope, depth int) string {
	k := pick(g, s...).kind
	switch g.choose(16) {
	case 4, 5:
		return g.scalar(s, k) + pick(g, " IS NULL", " IS NOT NULL")
	case 6:
		return "(" + g.scalar(s, k) + " IS DISTINCT FROM " + g.operand(s, k) + ")"
	case 7:
		start := g.scalar(s, k) + pick(g, " IN (", " NOT IN (") + g.literal(k)
		return start + ", " + pick(g, g.literal(k), g.column(s, k), "NULL") + ")"
	case 8:
		return g.scalar(s, k) + pick(g, " BETWEEN ", " NOT BETWEEN ") + g.literal(k) + " AND " + g.operand(s, k)
	case 9, 10:
		return "(" + g.predicate(s, depth) + pick(g, " OR ", " OR ", " AND ") + g.predicate(s, depth) + ")"
	case 11:
		return "NOT (" + g.predicate(s, depth) + ")"
	case 12, 13, 14, 15:
		if depth > 0 && g.scans < maxScans {
			return g.subqueryTest(s, k, depth)
		}
	}
	return g.scalar(s, k) + g.comparison() + g.operand(s, k)
}

func (g *generator) comparison() string {
	return pick(g, " = ", " = ", " <> ", " < ", " <= ", " > ", " >= ")
}

func (g *generator) subqueryTest(outer scope, k kind, depth int) string {
	switch g.choose(3) {
	case 0:
		return pick(g, "", "NOT ") + "EXISTS (SELECT 1 FROM " + g.correlated(outer, depth).sql + ")"
	case 1:
		from := g.correlated(outer, depth)
		return g.scalar(outer, k) + pick(g, " IN ", " NOT IN ") + "(SELECT " + g.scalar(from.columns, k) + " FROM " + from.sql + ")"
	}
	subquery := g.scalarSubquery(outer, depth)
	return g.scalar(outer, subquery.kind) + g.comparison() + subquery.sql
}

func (g *generator) scalarSubquery(outer scope, depth int) value {
	from := g.correlated(outer, depth)
	result := g.aggregate(from.columns)
	return value{"(SELECT " + result.sql + " FROM " + from.sql + ")", result.kind}
}

// correlated makes a subquery's FROM and WHERE, which mostly refers to the outer row.
func (g *generator) correlated(outer scope, depth int) relation {
	if g.choose(3) == 0 {
		return g.filtered(depth - 1)
	}
	from := g.joined(depth - 1)
	from.sql += " WHERE " + g.condition(outer, from.columns)
	if g.oneIn(4) {
		from.sql += " AND " + g.predicate(from.columns, depth-1)
	}
	return from
}
