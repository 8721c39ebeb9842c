package generate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

const (
	maxTermNodes = 2000
	// A witness with this many rows gets no more than it must have.
	ampleRows = 40
	// maxRows ends a plan whose shared parts multiply.
	maxRows = 2000
	// Past so many tries, no row of a table that has data is taken to pass.
	maxPicks = 200
)

// witness is a few rows of the inputs that together make one row of an output. It is built by walking a plan from the
// top: each scan adds a row of variables, and each filter and join adds conditions on them.
type witness struct {
	*solver
	rows []*draft
	// scalars holds the uncorrelated scalar subqueries that this witness is the first to answer.
	scalars answers
	known   answers // those that earlier witnesses have answered, with literals
	ample   bool    // groups and windows get several rows
}

// answers holds the columns of scalar subqueries, by their signatures. One that is not known is nil.
type answers map[string][]*expr.Expr

// draft is a row whose cells are still variables.
type draft struct {
	input  *input
	cells  []*expr.Expr
	copies int
	// isOnly is set if a second row like it would make a scalar subquery fail.
	isOnly bool
}

// terms gives the columns of an operator as expressions over variables. A column that it lacks is not known.
type terms map[expr.ColID]*expr.Expr

// of returns e over variables, or nil if that is not known.
func (t terms) of(e *expr.Expr) *expr.Expr {
	isUnknown := e.Any(func(node *expr.Expr) bool {
		return node.Op == expr.OpColumn && t[node.Col] == nil || node.Op == expr.OpCall && node.Fn.Has(fn.Volatile|fn.UserDefined)
	})
	if isUnknown {
		return nil
	}
	term, nodes := e.Substitute(t), 0
	isHuge := term.Any(func(*expr.Expr) bool {
		nodes++
		return nodes > maxTermNodes
	})
	if isHuge {
		return nil
	}
	return term
}

// walker goes through the plan of one statement.
type walker struct {
	*witness
	*statement
}

// hints are conditions on one column each that lie above an operator. They steer choices that would else be blind.
type hints []*expr.Expr

func (h hints) with(conditions ...*expr.Expr) hints {
	h = slices.Clone(h)
	for _, conjunct := range expr.And(conditions...).Conjuncts() {
		if len(expr.Columns(conjunct).List()) == 1 {
			h = append(h, conjunct)
		}
	}
	return h
}

func (h hints) through(definitions terms) (below hints) {
	for _, hint := range h {
		if lowered := definitions.of(hint); lowered != nil {
			below = below.with(lowered)
		}
	}
	return below
}

// allow reports whether no hint is false for columns that are constants.
func (h hints) allow(columns terms) bool {
	return !slices.ContainsFunc(h, func(hint *expr.Expr) bool {
		term := columns.of(hint)
		if term == nil || !expr.Columns(term).Empty() {
			return false
		}
		return !eval.Fold(term).IsTrue()
	})
}

// row adds what it takes for op to yield one row, and returns that row.
func (w walker) row(op *ir.Op, h hints) terms {
	if w.failed || len(w.rows) > maxRows {
		w.failed = true
		return terms{}
	}
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		return w.scan(desc, h)
	case *ir.Values:
		return w.literalRow(desc, h)
	case *ir.Filter:
		row := w.row(op.Inputs[0], h.with(desc.Pred))
		w.requireAll(row, desc.Pred)
		return row
	case *ir.Select:
		return w.compute(w.row(op.Inputs[0], h.through(op.Definitions(0))), desc.Outputs)
	case *ir.Union:
		return w.union(op, desc, h)
	case *ir.Join:
		return w.join(op, desc, h)
	case *ir.GroupBy:
		return w.group(op, desc, h)
	case *ir.Window:
		return w.window(op, desc, h)
	case *ir.LateralJoin:
		row := w.row(op.Inputs[0], h)
		maps.Copy(row, w.generated(row, op.Inputs[1].Desc.(*ir.TableFunction)))
		return row
	case *ir.TableFunction:
		return w.generated(w.row(op.Inputs[0], nil), desc)
	default:
		return w.row(op.Inputs[0], h)
	}
}

func (w walker) requireAll(row terms, conditions ...*expr.Expr) {
	for _, conjunct := range expr.And(conditions...).Conjuncts() {
		if term := row.of(conjunct); term != nil {
			w.require(term)
		}
	}
}

func (w walker) compute(row terms, outputs []ir.Output) terms {
	computed := terms{}
	for _, output := range outputs {
		computed[output.ID] = row.of(output.Expr)
		if term := computed[output.ID]; term != nil && output.Expr.Op != expr.OpColumn {
			w.wishForValue(term)
		}
	}
	return computed
}

func (w walker) scan(scan *ir.TableScan, h hints) terms {
	name := scan.Table.FullName()
	if writers := w.writers[name]; len(writers) > 0 {
		return byID(scan, w.written(pick(w.random, writers)))
	}
	source := w.inputs[name]
	if source == nil {
		return terms{}
	}
	if !source.isEmpty {
		return w.pickRow(len(source.rows), h, func(i int) terms { return byID(scan, source.literals(source.rows[i])) })
	}
	added := &draft{input: source, copies: 1}
	for _, c := range source.columns {
		added.cells = append(added.cells, w.newVariable(c))
	}
	w.rows = append(w.rows, added)
	return byID(scan, added.cells)
}

func byID(scan *ir.TableScan, cells []*expr.Expr) terms {
	row := terms{}
	for _, column := range scan.Columns {
		if column.Index >= 0 && column.Index < len(cells) {
			row[column.ID] = cells[column.Index]
		}
	}
	return row
}

// written returns the cells of a row that an output yields, with the static partition keys if it goes to a table.
func (w *witness) written(o *output) (cells []*expr.Expr) {
	sink := o.op.Desc.(*ir.FileSink)
	row := walker{w, o.statement}.row(o.op.Inputs[0], nil)
	for _, value := range sink.Exprs {
		term := row.of(value)
		cells = append(cells, term)
		if term != nil && value.Op != expr.OpColumn {
			w.wishForValue(term)
		}
	}
	if target := sink.Target; target != nil {
		for i, value := range target.Static {
			cells = slices.Insert(cells, len(target.Table.Columns)+i, expr.Literal(target.Table.PartitionKeys[i].Type, value))
		}
	}
	return cells
}

func (w walker) literalRow(values *ir.Values, h hints) terms {
	return w.pickRow(len(values.Rows), h, func(i int) terms {
		row := terms{}
		for j, id := range values.Columns {
			row[id] = terms{}.of(values.Rows[i][j])
		}
		return row
	})
}

// pickRow chooses among rows that are given.
func (w walker) pickRow(count int, h hints, rowAt func(int) terms) terms {
	for _, i := range w.random.Perm(count)[:min(count, maxPicks)] {
		if row := rowAt(i); h.allow(row) {
			return row
		}
	}
	w.failed = true
	return terms{}
}

func (w walker) union(op *ir.Op, union *ir.Union, h hints) terms {
	for _, branch := range w.random.Perm(len(op.Inputs)) {
		if admits(op, branch, h) {
			return w.compute(w.row(op.Inputs[branch], h.through(op.Definitions(branch))), union.Outputs(branch))
		}
	}
	w.failed = true
	return terms{}
}

// admits reports whether no constant in one input of op contradicts the hints.
func admits(op *ir.Op, input int, h hints) bool {
	if definitions := op.Definitions(input); definitions != nil {
		if !h.allow(definitions) {
			return false
		}
		h = h.through(definitions)
	}
	below := op.Inputs[input]
	if len(h) == 0 || len(below.Inputs) == 0 || below.Kind() == ir.JOIN {
		return true
	}
	for next := range below.Inputs {
		if admits(below, next, h) {
			return true
		}
	}
	return false
}

func (w walker) join(op *ir.Op, join *ir.Join, h hints) terms {
	conditions := slices.Concat(join.On, join.In)
	if alone, padding := w.unmatchedSide(op, join, h); alone >= 0 {
		row := w.row(op.Inputs[alone], h)
		maps.Copy(row, padding)
		for _, condition := range conditions { // a key that nothing else has matches nothing
			for _, id := range expr.Columns(condition).List() {
				w.markKeys(row[id])
			}
		}
		return row
	}
	h = h.with(conditions...)
	row := terms{}
	for _, input := range op.Inputs {
		if join.Type == ir.SingleJoin && len(conditions) == 0 && input == op.Inputs[1] {
			maps.Copy(row, w.scalar(input))
		} else {
			maps.Copy(row, w.row(input, h))
		}
	}
	w.requireAll(row, conditions...)
	if join.Type == ir.MarkJoin {
		row[join.Mark] = expr.True
	}
	return row
}

// unmatchedSide decides whether a row goes through a join without a match. If so, it returns its side and the columns
// that the join adds to it, and else -1.
func (w walker) unmatchedSide(op *ir.Op, join *ir.Join, h hints) (side int, padding terms) {
	const oneIn = 5
	byChance := w.random.IntN(oneIn) == 0
	switch join.Type {
	case ir.AntiJoin:
		return 0, nil
	case ir.MarkJoin:
		padding = terms{join.Mark: expr.False}
		if !h.allow(terms{join.Mark: expr.True}) || byChance && h.allow(padding) {
			return 0, padding
		}
	case ir.LeftJoin, ir.RightJoin, ir.FullJoin:
		for _, padded := range w.random.Perm(2) {
			padding = terms{}
			for _, id := range op.Inputs[padded].Cols() {
				padding[id] = expr.Null(w.graph.Column(id).Type)
			}
			isWanted := slices.ContainsFunc(h, func(hint *expr.Expr) bool { return hint.Op == expr.OpIsNull && padding.of(hint) != nil })
			if join.Pads(padded) && (byChance || isWanted) && h.allow(padding) {
				return 1 - padded, padding
			}
		}
	}
	return -1, nil
}

// scalar answers a subquery that may have only one row, and so is the same for all witnesses and wherever it is written.
func (w walker) scalar(op *ir.Op) terms {
	key := w.signature(op)
	if w.known[key] == nil && w.scalars[key] == nil {
		first := len(w.rows)
		row := w.row(op, nil)
		for _, id := range op.Cols() {
			w.scalars[key] = append(w.scalars[key], row[id])
		}
		for _, added := range w.rows[first:] {
			added.isOnly = true
		}
	}
	cells := slices.Concat(w.known[key], w.scalars[key])
	row := terms{}
	for i, id := range op.Cols() {
		row[id] = cells[i]
	}
	return row
}

// signature is the same for subqueries that are written alike.
func (w walker) signature(top *ir.Op) string {
	var parts []string
	for _, op := range ir.Below(top) {
		parts = append(parts, string(op.Kind()))
		for _, id := range op.Cols() {
			parts = append(parts, fmt.Sprint(w.graph.Column(id).Origin, w.graph.Column(id).Type))
		}
		for _, e := range op.Exprs() {
			parts = append(parts, w.graph.Format(e))
		}
		if group, ok := op.Desc.(*ir.GroupBy); ok {
			for _, call := range group.Aggs {
				parts = append(parts, call.Fn.Name)
			}
		}
	}
	return strings.Join(parts, " ")
}

// siblings adds rows of an operator that agree with the first in some keys.
func (w walker) siblings(op *ir.Op, h hints, keys []*expr.Expr, count int) []terms {
	rows := []terms{w.row(op, h)}
	for len(rows) < count && len(w.rows) < ampleRows {
		next := w.row(op, h)
		for _, key := range keys {
			if a, b := rows[0].of(key), next.of(key); a != nil && b != nil {
				w.require(expr.Compare(expr.OpNullSafeEq, a, b))
			}
		}
		rows = append(rows, next)
	}
	return rows
}

func (w walker) someRows() int {
	if w.ample {
		return 1 + w.random.IntN(3)
	}
	return 1
}

func (w walker) window(op *ir.Op, window *ir.Window, h hints) terms {
	return w.siblings(op.Inputs[0], h, window.Partition, w.someRows())[0]
}

func (w walker) group(op *ir.Op, group *ir.GroupBy, h hints) terms {
	members, copies := w.someRows(), 1
	for _, call := range group.Aggs {
		if call.Fn.ID != fn.Count {
			continue
		}
		least := leastCount(call, h)
		switch {
		case call.Distinct:
			members = max(members, least)
		case least > 1 || !h.allow(terms{call.ID: countOf(members)}):
			members, copies = 1, max(copies, least)
		}
	}
	first := len(w.rows)
	rows := w.siblings(op.Inputs[0], h.through(op.Definitions(0)), ir.OutputExprs(group.Keys), members)
	if first < len(w.rows) {
		w.rows[first].copies *= copies
	}
	row := w.compute(rows[0], group.Keys)
	for _, call := range group.Aggs {
		row[call.ID] = w.aggregate(call, rows)
	}
	return row
}

func countOf(n int) *expr.Expr { return expr.Literal(types.BigInt, types.IntValue(int64(n))) }

// leastCount is the size that a group must have to pass the hints.
func leastCount(count ir.AggCall, h hints) int {
	const most = 200
	for n := 1; n <= most; n++ {
		if h.allow(terms{count.ID: countOf(n)}) {
			return n
		}
	}
	return 1
}

// aggregate returns a call's result over a group, roughly, or nil.
func (w walker) aggregate(call ir.AggCall, rows []terms) *expr.Expr {
	var values []*expr.Expr
	for _, row := range rows {
		for _, arg := range call.Args {
			if term := row.of(arg); term != nil {
				w.wishForValue(term)
				values = append(values, term)
			}
		}
	}
	result := call.Bound.Result
	switch {
	case len(values) != len(rows):
		return nil
	case call.Fn.ID == fn.Sum && len(values) > 1 && result.IsNumeric():
		var sum *expr.Expr
		for _, value := range values {
			value = expr.Coalesce(expr.Cast(value, types.Double), expr.Literal(types.Double, types.FloatValue(0)))
			if sum != nil {
				value = apply("+", sum, value)
			}
			sum = value
		}
		return expr.Cast(sum, result)
	case slices.Contains([]fn.ID{fn.Sum, fn.Avg, fn.Min, fn.Max}, call.Fn.ID):
		return expr.Cast(values[0], result)
	}
	return nil
}

// apply calls a built-in function, or returns nil if the arguments do not suit it.
func apply(name string, args ...*expr.Expr) *expr.Expr {
	call, _ := expr.Call(builtin.Lookup(name), &fn.Context{Planning: context.Background()}, args...)
	return call
}

// generated returns the first row that a table function makes.
func (w walker) generated(row terms, function *ir.TableFunction) terms {
	made := terms{}
	if len(function.Args) == 0 || row.of(function.Args[0]) == nil {
		return made
	}
	source := row.of(function.Args[0])
	w.wishForValue(source)
	if function.Fn == builtin.Lookup("json_tuple") {
		for i, key := range function.Args[1:] {
			if key.Op == expr.OpLiteral {
				made[function.Columns[i]] = apply("get_json_object", source, expr.Literal(types.String, types.StringValue("$."+key.Value.Str)))
			}
		}
	}
	if source.Type.Kind == types.KindArray {
		element := apply("index", source, expr.Literal(types.Int, types.IntValue(0)))
		switch function.Fn.ID {
		case fn.Explode, fn.PosExplode:
			made[function.Columns[len(function.Columns)-1]] = element
		case fn.Inline:
			for i, id := range function.Columns {
				made[id] = expr.Field(element, i)
			}
		}
	}
	for _, id := range function.Columns {
		if made[id] != nil {
			w.wishForValue(made[id])
		}
	}
	return made
}
