package bind

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan/internal/qb"
)

// relationOf generates the operators of one of a block's sources.
func (b *binder) relationOf(block *qb.QB, alias string, f frame) relation {
	var rel relation
	n := block.AliasToSrc[alias]
	table := block.MetaData[alias]
	table = b.asOf(table, n)
	switch {
	case n.Is(ast.Values):
		rel = b.values(n, f)
	case block.AliasToSubq[alias] != nil:
		rel = b.derivedTable(n, f)
	case table == nil:
		rel = b.readCTE(f.ctes.find(n.Child(0)))
	case table.Kind == meta.View:
		rel = b.readView(table, n, f.depth)
	default:
		rel = b.scan(withProperties(table, n.Find(ast.Properties)), alias, block.UsesFileName)
	}
	if table != nil {
		rel.columns = b.seenByView(table, rel.columns)
	}
	for i := range rel.columns {
		rel.columns[i].table = alias
	}
	if sample := n.Find(ast.BucketSample); sample != nil {
		rel.op = b.sampleBuckets(sample, rel, table)
	}
	if sample := n.Find(ast.SplitSample); sample != nil {
		rel.op = b.sampleSplit(sample, rel.op)
	}
	if b.readsDefaultNames && table != nil && table.Kind != meta.View && len(table.PartitionKeys) > 0 {
		rel = b.withDefaultNames(rel)
	}
	rel = b.withSessionZone(rel)
	for _, c := range rel.columns {
		b.aliasOf[c.value.Col] = alias
	}
	return rel
}

// withProperties applies properties that are written after a table's name, for this scan alone.
func withProperties(table *meta.Table, properties *ast.Node) *meta.Table {
	if properties == nil {
		return table
	}
	changed := *table
	changed.Properties = map[string]string{}
	maps.Copy(changed.Properties, table.Properties)
	for _, property := range properties.Children {
		changed.Properties[property.Child(0).Value()] = property.Child(1).Value()
	}
	return &changed
}

func (b *binder) scan(table *meta.Table, alias string, withFileName bool) relation {
	scan := &ir.TableScan{Table: table, Alias: alias}
	tableName := table.FullName()
	var columns []column
	add := func(index int, name string, t types.Type) {
		origin := &ir.Origin{Table: tableName, Column: name}
		id := b.g.NewColumn(ir.Column{Table: alias, Name: name, Type: t, Origin: origin})
		scan.Columns = append(scan.Columns, meta.ScanColumn{ID: id, Index: index})
		columns = append(columns, column{database: table.Database, name: name, value: b.g.Ref(id), virtual: index < 0})
		if index >= len(table.Columns) {
			b.partitionKeys.Add(id)
			b.keyReadings[origin] = readsAsNull
		}
	}
	for i, c := range table.AllColumns() {
		add(i, c.Name, c.Type)
	}
	if withFileName {
		add(meta.FileNameColumn, qb.FileNameColumn, types.String)
	}
	return relation{b.g.NewOp(scan), columns}
}

// sampleBuckets keeps the rows of TABLESAMPLE (BUCKET x OUT OF y ON …).
func (b *binder) sampleBuckets(n *ast.Node, rel relation, table *meta.Table) *ir.Op {
	bucket := b.count(n.Child(0), "BUCKET")
	buckets := b.count(n.Child(1), "OUT OF")
	if bucket < 1 || bucket > buckets {
		b.fail(diag.At(n.Pos, "there is no bucket %d out of %d", bucket, buckets).Hint("buckets count from 1"))
	}
	s := &scope{columns: rel.columns, clause: "TABLESAMPLE", noSubqueries: true}
	keys := b.arguments(n.Children[2:], s)
	if len(keys) == 0 && table != nil {
		for _, name := range table.Buckets.Columns {
			keys = append(keys, b.lookUp(s, "", name, n.Pos))
		}
	}
	if len(keys) == 0 || slices.Contains(keys, nil) {
		b.fail(diag.At(n.Pos, "the table has no bucket columns to sample by").Hint("add ON and a column, or ON rand()"))
		return rel.op
	}
	hash := b.apply("&", n, b.apply(bucketHash(table), n, keys...), integer(math.MaxInt32))
	pred := b.compare(expr.OpEq, b.apply("%", n, hash, integer(buckets)), integer(bucket-1), n)
	return b.g.NewOp(&ir.Filter{Pred: pred, Sampling: true}, rel.op)
}

// bucketHash names the function by which Hive buckets a table.
func bucketHash(table *meta.Table) string {
	if table != nil && table.BucketVersion() == 1 {
		return "hash"
	}
	return "murmur_hash"
}

func (b *binder) sampleSplit(n *ast.Node, op *ir.Op) *ir.Op {
	scan, isScan := op.Desc.(*ir.TableScan)
	percent, _ := strconv.ParseFloat(n.Child(0).Text, 64)
	switch {
	case n.Text == "rows":
		return b.g.NewOp(&ir.Limit{Count: b.count(n.Child(0), "ROWS")}, op)
	case n.Text != "percent":
		b.fail(diag.At(n.Pos, "TABLESAMPLE by size is not supported").Hint("give a PERCENT or a number of ROWS"))
	case !isScan:
		b.fail(diag.At(n.Pos, "TABLESAMPLE by PERCENT needs a table").Hint("filter by rand() instead"))
	case percent < 0 || percent > 100:
		b.fail(diag.At(n.Pos, "a sample must be of 0 to 100 PERCENT"))
	case percent == 0:
		return b.g.NewOp(&ir.Limit{}, op)
	case percent < 100:
		scan.SamplePercent = percent
	}
	return op
}
