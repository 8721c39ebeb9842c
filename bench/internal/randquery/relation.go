package randquery

import (
	"fmt"
	"slices"
	"strings"
)

// query makes a SELECT. Depth is how many levels of subquery may lie below it.
func (g *generator) query(depth int) relation {
	var q relation
	switch g.choose(8) {
	case 4, 5:
		q = g.aggregation(depth)
	case 6:
		q = g.windowed(depth)
	case 7:
		return g.setOperation(depth)
	default:
		from := g.filtered(depth)
		quantifier := pick(g, "", "", "", "DISTINCT ")
		outputs := some(g, 4, func() value { return g.output(from.columns, depth) })
		q = project(quantifier, outputs, from.sql)
	}
	if g.oneIn(6) {
		q.sql += " ORDER BY " + g.totalOrder(q.columns) + " LIMIT " + pick(g, "3", "1", "2", "5", "0", "2 OFFSET 1")
	}
	return q
}

func project(quantifier string, outputs scope, from string) relation {
	var columns, named scope
	for i, output := range outputs {
		columns = append(columns, value{fmt.Sprint("c", i), output.kind})
		named = append(named, value{sql: output.sql + " AS " + columns[i].sql})
	}
	return relation{"SELECT " + quantifier + named.String() + " FROM " + from, columns}
}

// totalOrder sorts by every column, so that only equal rows tie.
func (g *generator) totalOrder(columns scope) string {
	keys := make([]string, len(columns))
	for i, column := range columns {
		keys[i] = column.sql + pick(g, "", "", " DESC", " NULLS FIRST", " DESC NULLS LAST")
	}
	return strings.Join(keys, ", ")
}

func (g *generator) aggregation(depth int) relation {
	from := g.filtered(depth)
	var keys scope
	if !g.oneIn(4) {
		keys = slices.Compact(some(g, 2, func() value { return pick(g, from.columns...) }))
	}
	outputs := append(slices.Clone(keys), some(g, 2, func() value { return g.aggregate(from.columns) })...)
	switch {
	case len(keys) == 0:
	case g.oneIn(5):
		from.sql += fmt.Sprintf(pick(g, " GROUP BY ROLLUP (%s)", " GROUP BY CUBE (%s)"), keys)
	default:
		from.sql += " GROUP BY " + keys.String()
	}
	if g.oneIn(3) {
		from.sql += " HAVING " + g.predicate(outputs, 0)
	}
	return project("", outputs, from.sql)
}

func (g *generator) aggregate(s scope) value {
	switch g.choose(4) {
	case 0:
		return value{"count(*)", integer}
	case 1:
		return value{fmt.Sprintf(pick(g, "count(%s)", "count(DISTINCT %s)"), pick(g, s...).sql), integer}
	case 2:
		return value{fmt.Sprintf(pick(g, "sum(%s)", "sum(%s)", "sum(DISTINCT %s)"), g.scalar(s, integer)), integer}
	}
	column := pick(g, s...)
	return value{fmt.Sprintf(pick(g, "min(%s)", "max(%s)"), column.sql), column.kind}
}

func (g *generator) windowed(depth int) relation {
	from := g.filtered(depth)
	outputs := scope(some(g, 3, func() value { return pick(g, from.columns...) }))
	partition := pick(g, "PARTITION BY "+outputs[0].sql, "PARTITION BY "+pick(g, from.columns...).sql, "")
	byOne := g.totalOrder(scope{pick(g, from.columns...)})
	byAll := g.totalOrder(from.columns)
	argument := g.scalar(from.columns, integer)
	call := pick(g,
		"count(*) OVER ("+partition+")",
		"rank() OVER ("+partition+" ORDER BY "+byOne+")",
		"dense_rank() OVER ("+partition+" ORDER BY "+byOne+")",
		"sum("+argument+") OVER ("+partition+" ORDER BY "+byOne+")",
		"row_number() OVER ("+partition+" ORDER BY "+byAll+")",
		"lag("+argument+") OVER ("+partition+" ORDER BY "+byAll+")",
		"lead("+argument+" IGNORE NULLS) OVER ("+partition+" ORDER BY "+byAll+")",
		"count(DISTINCT "+argument+") OVER ("+partition+" ORDER BY "+byAll+" ROWS 2 PRECEDING)",
		"max("+argument+") OVER ("+partition+" ORDER BY "+byAll+" ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)")
	q := project("", append(outputs, value{call, integer}), from.sql)
	if g.oneIn(3) { // a bound on a ranking drops rows before they are sorted
		result := q.columns[len(outputs)].sql
		q.sql = "SELECT " + q.columns.String() + " FROM (" + q.sql + ") " + g.name("t") + " WHERE " + result + pick(g, " = 1", " <= 2")
	}
	return q
}

func (g *generator) setOperation(depth int) relation {
	kinds := some(g, 3, func() kind { return pick(g, integer, integer, text) })
	branch := func() relation {
		from := g.filtered(depth - 1)
		var outputs scope
		for _, k := range kinds {
			outputs = append(outputs, value{g.scalar(from.columns, k), k})
		}
		return project("", outputs, from.sql)
	}
	q := branch()
	q.sql += pick(g, " UNION ALL ", " UNION ALL ", " UNION ALL ", " UNION ", " INTERSECT ", " EXCEPT ") + branch().sql
	return q
}

// filtered makes a FROM clause and, mostly, a WHERE.
func (g *generator) filtered(depth int) relation {
	from := g.joined(depth)
	if g.choose(3) > 0 {
		from.sql += " WHERE " + g.predicate(from.columns, depth)
		if g.oneIn(4) {
			from.sql += " AND " + g.predicate(from.columns, depth)
		}
	}
	return from
}

func (g *generator) joined(depth int) relation {
	from := g.source(depth)
	for g.scans < maxScans && g.oneIn(2) {
		join := pick(g, "JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN",
			"LEFT SEMI JOIN", "LEFT ANTI JOIN", "CROSS JOIN")
		right := g.source(depth)
		on := ""
		if join != "CROSS JOIN" {
			on = " ON " + g.condition(from.columns, right.columns)
		}
		if join != "LEFT SEMI JOIN" && join != "LEFT ANTI JOIN" {
			from.columns = slices.Concat(from.columns, right.columns)
		} else if g.duckDB {
			join = strings.TrimPrefix(join, "LEFT ")
		}
		from.sql += " " + join + " " + right.sql + on
	}
	return from
}

// condition links two sides, often with further conjuncts over one side alone.
func (g *generator) condition(left, right scope) string {
	on := g.link(left, right)
	switch g.choose(8) {
	case 6:
		on = "(" + on + " OR " + g.link(left, right) + ")"
	case 7:
		on = pick(g, "", on+" AND ") + g.between(left, right)
	}
	for g.oneIn(4) {
		on += " AND " + g.predicate(pick(g, right, left, slices.Concat(left, right)), 0)
	}
	return on
}

func (g *generator) link(left, right scope) string {
	column := pick(g, right...)
	other := g.scalar(left, column.kind)
	return other + pick(g, " = ", " = ", " = ", " = ", " = ", " IS NOT DISTINCT FROM ", " < ", " <> ") + column.sql
}

// between puts a value of one side in a range of the other.
func (g *generator) between(left, right scope) string {
	if g.oneIn(2) {
		left, right = right, left
	}
	low := pick(g, right...)
	return g.scalar(left, low.kind) + " BETWEEN " + low.sql + " AND " + g.scalar(right, low.kind)
}

func (g *generator) source(depth int) relation {
	var source relation
	switch {
	case depth > 0 && g.scans < maxScans && g.oneIn(3):
		source = g.query(depth - 1)
		source.sql = "(" + source.sql + ")"
	case depth > 0 && g.oneIn(12):
		source = g.exploded()
	case len(g.ctes) > 0 && g.oneIn(2):
		source = g.ctes[0]
		g.scans += 2
	default:
		source = relation{g.tableName(), tableColumns}
		g.scans++
	}
	alias := g.name("t")
	aliased := relation{sql: source.sql + " " + alias}
	for _, column := range source.columns {
		aliased.columns = append(aliased.columns, value{alias + "." + column.sql, column.kind})
	}
	return aliased
}

// tableName is seldom that of the empty table.
func (g *generator) tableName() string {
	name := pick(g, "plain", "files", "parts", "words")
	if g.oneIn(20) {
		return "nothing"
	}
	return name
}

// exploded makes a derived table with a lateral view, whose array is empty for some rows.
func (g *generator) exploded() relation {
	from := g.source(0)
	view := g.name("v")
	items := g.scalar(from.columns, integer) + ", " + g.scalar(from.columns, integer)
	condition := g.predicate(from.columns, 0)
	isOuter := g.oneIn(2)
	from.sql += fmt.Sprintf(g.lateralView(isOuter), condition, items, view)
	q := project("", scope{{view + ".item", integer}, pick(g, from.columns...), pick(g, from.columns...)}, from.sql)
	return relation{"(" + q.sql + ")", q.columns}
}

// lateralView is a format of a condition, an array's items and an alias.
func (g *generator) lateralView(isOuter bool) string {
	const (
		unnest  = "LATERAL (SELECT unnest(CASE WHEN %s THEN [%s] END) AS item) %s ON true"
		explode = "explode(CASE WHEN %s THEN array(%s) END) %s AS item"
	)
	switch {
	case g.duckDB && isOuter:
		return " LEFT JOIN " + unnest
	case g.duckDB:
		return " JOIN " + unnest
	case isOuter:
		return " LATERAL VIEW OUTER " + explode
	}
	return " LATERAL VIEW " + explode
}
