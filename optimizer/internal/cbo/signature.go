package cbo

import (
	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// A signature is a hash of what some rows or a column mean, which is the same in every process and for every numbering
// of the columns. That of rows is a sum over their tables and conditions, so the order of joins does not change it.

func hashText(seed uint64, texts ...string) uint64 {
	for _, text := range texts {
		seed = vec.Mix(seed, xxh3.HashString(text))
	}
	return seed
}

// signExpr gives a column's own signature for just that column.
func signExpr(e *expr.Expr, inputs ...*profile) uint64 {
	hash := uint64(e.Op)
	switch e.Op {
	case expr.OpColumn:
		for _, p := range inputs {
			if c := p.column(e.Col); c != nil {
				return c.signature
			}
		}
	case expr.OpLiteral:
		hash = hashText(uint64(vec.Bit(e.Value.Valid)), types.Text(e.Type, e.Value))
	case expr.OpCall:
		hash = hashText(hash, e.Fn.Name)
	default:
		hash = vec.Mix(vec.Mix(hash, uint64(e.Type.Kind)), uint64(e.Index))
	}
	for _, arg := range e.Args {
		hash = vec.Mix(hash, signExpr(arg, inputs...))
	}
	return hash
}

// signAll does not depend on the order of exprs.
func signAll(exprs []*expr.Expr, inputs ...*profile) uint64 {
	var sum uint64
	for _, e := range exprs {
		sum += vec.Mix(signExpr(e, inputs...), 0)
	}
	return sum
}

func (c *column) sign(signature uint64) {
	c.signature = signature
	c.class = signature
}

// signPartitions identifies the files that a scan reads.
func signPartitions(scan *ir.TableScan) uint64 {
	keys := &profile{}
	for key, id := range scan.Partitions.Keys {
		keys.add(id, column{signature: uint64(key)})
	}
	return hashText(signAll(scan.Partitions.Conjuncts, keys), scan.Table.FullName(), scan.Table.Location)
}

// signScan leaves the scan's columns out of p's signature, since pruning changes them.
func signScan(p *profile, scan *ir.TableScan) {
	table := hashText(signPartitions(scan)+uint64(scan.SamplePercent*1e6), scan.Alias)
	p.signature = table
	for i, c := range scan.Columns {
		p.columns[i].sign(vec.Mix(table, uint64(c.Index)))
	}
}

// signNewRows signs an operator whose rows are not rows of its inputs, and all of its columns.
func (e *estimator) signNewRows(op *ir.Op, p *profile, deciding []*expr.Expr, numbers ...int64) *profile {
	inputs := make([]*profile, len(op.Inputs))
	p.lineage = lineage{signature: hashText(0, string(op.Kind()))}
	for i, input := range op.Inputs {
		inputs[i] = e.profile(input)
		p.signature = vec.Mix(p.signature, inputs[i].signature)
		p.scanned += inputs[i].scanned
	}
	p.signature = vec.Mix(p.signature, signAll(deciding, inputs...))
	for _, number := range numbers {
		p.signature = vec.Mix(p.signature, uint64(number))
	}
	for i := range p.columns {
		p.columns[i].origin = origin{}
		p.columns[i].sign(vec.Mix(p.signature, uint64(i)))
	}
	return p
}

// sign gives the join its signature. Keys count by the classes of equal columns that they make, since one class can be
// spelt by different equalities in different orders.
func (j *joinEstimate) sign(residual []*expr.Expr) {
	left, right := j.inputs[0], j.inputs[1]
	j.scanned = left.scanned + right.scanned
	conditions := signAll(residual, left, right)
	if j.kind == ir.InnerJoin {
		for k := range j.columns {
			a, b := j.columns[k][0].class, j.columns[k][1].class
			conditions += vec.Mix(a+b, 0) - vec.Mix(a, 0) - vec.Mix(b, 0)
		}
		j.signature = left.signature + right.signature + conditions
		return
	}
	for k := range j.columns {
		conditions += vec.Mix(j.columns[k][0].signature, j.columns[k][1].signature*3)
	}
	attached := vec.Mix(hashText(right.signature, string(j.kind)), conditions)
	j.signature = left.signature + attached
}

// mergeClasses records in p, the result of an inner join, which columns its keys have made equal.
func (j *joinEstimate) mergeClasses(p *profile) {
	for k := range j.columns {
		a, b := j.columns[k][0].class, j.columns[k][1].class
		for i := range p.columns {
			if c := &p.columns[i]; c.class == a || c.class == b {
				c.class = a + b
			}
		}
	}
}
