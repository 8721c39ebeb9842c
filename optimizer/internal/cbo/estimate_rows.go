package cbo

import (
	"math"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// generatedRows is how many rows a table function is taken to make of each.
const generatedRows = 4

func project(in *profile, outputs []ir.Output) *profile {
	p := &profile{lineage: in.lineage, rows: in.rows, cost: in.cost, columns: make([]column, len(outputs))}
	cost := 0.0
	for i, output := range outputs {
		p.columns[i] = in.derive(output.Expr)
		p.columns[i].id = output.ID
		if output.Expr.Op != expr.OpColumn {
			p.columns[i].sign(signExpr(output.Expr, in))
		}
		cost += work(output.Expr)
	}
	p.charge(in.rows * cost)
	return p
}

func exchange(in *profile, sink *ir.ReduceSink) *profile {
	if sink.Plain() {
		return in.sameRows()
	}
	p := in.next("")
	if sink.TopN == 0 {
		p.charge(sortCost(in.rows, in.width()))
		return p
	}
	p.block()
	p.charge(in.rows * compareCost)
	p.basis = "top-N"
	p.setRows(min(in.rows, float64(sink.TopN)))
	return p
}

func limit(in *profile, limit *ir.Limit) *profile {
	p := in.next("limit")
	p.block()
	p.setRows(min(in.rows-float64(limit.Offset), float64(limit.Count)))
	return p
}

// generate profiles an operator whose columns are all new.
func (e *estimator) generate(in *profile, ids []expr.ColID, perRow float64) *profile {
	p := &profile{rows: min(in.rows*perRow, maxRows), basis: "guess"}
	for _, id := range ids {
		p.add(id, unknown(e.graph.Column(id).Type, p.rows))
	}
	p.cost = in.cost + p.rows*p.width()*copyByteCost
	return p
}

func (p *profile) add(id expr.ColID, c column) {
	c.id = id
	p.columns = append(p.columns, c)
}

func lateralJoin(forwarded, generated *profile) *profile {
	p := forwarded.next(generated.basis)
	p.columns = append(p.columns, generated.columns...)
	p.rows, p.cost = generated.rows, generated.cost
	p.charge(p.rows * emitCost)
	return p
}

func (e *estimator) union(op *ir.Op, union *ir.Union) *profile {
	p := &profile{basis: "sum of the branches", columns: make([]column, len(union.Columns))}
	for b, branch := range union.Branches {
		in := e.input(op.Inputs[b])
		for i, value := range branch {
			c := in.derive(value)
			if b == 0 {
				p.columns[i] = c
			} else {
				p.columns[i].unite(&c, in.rows/max(p.rows+in.rows, 1))
			}
			p.columns[i].id = union.Columns[i]
		}
		p.rows, p.cost = p.rows+in.rows, p.cost+in.cost
	}
	return p
}

// unite adds the values of other, which has the given share of the rows of both. Branches are taken to draw on the same
// domain as far as their ranges overlap.
func (c *column) unite(other *column, share float64) {
	domain := max(c.domain, other.domain)
	if c.bounded && other.bounded && (other.low > c.high || other.high < c.low) || domain == 1 {
		domain = c.domain + other.domain
	}
	c.distinct = min(domain, c.distinct+other.distinct-c.distinct*other.distinct/domain+0.5)
	c.domain = domain
	c.tuples += other.tuples
	c.reducible += other.reducible
	c.nulls += (other.nulls - c.nulls) * share
	c.width = max(c.width, other.width)
	c.bounded = c.bounded && other.bounded
	c.low = min(c.low, other.low)
	c.high = max(c.high, other.high)
	c.guessed = c.guessed || other.guessed
	c.source = nil
	c.bell = bell{}
}

func (e *estimator) window(in *profile, window *ir.Window) *profile {
	p := in.next("")
	p.block()
	partitions := e.groups(in, window.Partition)
	size := max(in.rows/partitions, 1)
	for _, call := range window.Calls {
		c := unknown(e.graph.Column(call.ID).Type, in.rows)
		if id := call.Fn.ID; id == fn.Rank || id == fn.DenseRank || id == fn.RowNumber {
			c.distinct = size
			c.domain = size
			c.bounded = true
			c.low = 1
			c.high = math.Ceil(size)
		}
		c.sign(hashText(signAll(window.Partition, in)+uint64(len(p.columns)), call.Fn.Name))
		p.add(call.ID, c)
	}
	p.charge(sortCost(in.rows, in.width()) + in.rows*aggregateCost*float64(len(window.Calls)))
	return p
}
