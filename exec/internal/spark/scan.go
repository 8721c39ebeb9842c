package spark

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// shared reports whether Spark finds the table in the metastore.
func (r *renderer) shared(table *meta.Table) bool {
	return conf.MetastoreURIs.Get(r.env.Settings) != "" && (table.Kind == meta.Managed || table.Kind == meta.External)
}

func tableName(table *meta.Table) string {
	return identifier(table.Database) + "." + identifier(table.Name)
}

func (r *renderer) scan(scan *ir.TableScan) string {
	table, all := scan.Table, scan.Table.AllColumns()
	var ids []expr.ColID
	var items []string
	read := func(id expr.ColID, index int) {
		if id != 0 && !slices.Contains(ids, id) {
			ids, items = append(ids, id), append(items, r.stored(all[index])+" AS "+column(id))
		}
	}
	for _, c := range scan.Columns {
		if c.Index == meta.FileNameColumn {
			return r.refuse("INPUT__FILE__NAME")
		}
		read(c.ID, c.Index)
	}
	outputs := slices.Clone(ids)
	for i, id := range scan.Partitions.Keys {
		read(id, len(table.Columns)+i)
	}

	from := tableName(table)
	switch {
	case scan.SamplePercent != 0:
		return r.refuse("TABLESAMPLE")
	case table.Unsupported() != "":
		return r.refuse("a query of %s, which has %s", table.FullName(), table.Unsupported())
	case table.Format != meta.Parquet && (!r.shared(table) || hasFrame(table)):
		return r.refuse("a query of the text table %s", table.FullName())
	case !r.shared(table):
		if from = r.declare(table); from == "" {
			return r.noRows(outputs)
		}
	}
	query := selectList(items) + " FROM " + from
	if len(scan.Partitions.Conjuncts) == 0 {
		return query
	}
	return selectList(columns(outputs)) + " FROM (" + query + ") WHERE " + r.expr(expr.And(scan.Partitions.Conjuncts...))
}

// hasFrame reports whether a text table has header or footer lines, which Spark would take for rows.
func hasFrame(table *meta.Table) bool {
	return slices.ContainsFunc([]string{"skip.header.line.count", "skip.footer.line.count"}, func(key string) bool {
		return table.Properties[key]+table.SerDeProperties[key] != ""
	})
}

// stored reads a column. All text is a plain string on Spark, and a CHAR has no padding, as in our own vectors.
func (r *renderer) stored(c meta.Column) string {
	if c.Type.IsText() {
		return clip(identifier(c.Name), c.Type)
	}
	if c.Type.IsNested() && hasChar(c.Type) {
		return r.refuse("a query of column %s, which has a CHAR inside it", c.Name)
	}
	return identifier(c.Name)
}

func hasChar(t types.Type) bool {
	return t.Kind == types.KindChar || slices.ContainsFunc(t.Fields(), func(field types.Field) bool { return hasChar(field.Type) })
}

// declare tells Spark of a table by its location, and returns the view's name, or nothing if the table has no files.
func (r *renderer) declare(table *meta.Table) string {
	listing, err := r.env.Snapshot.Files(r.ctx, table, meta.PartitionFilter{})
	if err != nil || len(listing.Files) == 0 {
		r.fail(err)
		return ""
	}
	options := "path " + quote(table.Location)
	if len(table.PartitionKeys) == 0 {
		options += ", recursiveFileLookup 'true'"
	} else if table.Kind != meta.Path {
		r.requireUsualFolders(table, listing.Partitions)
	}
	schema := list(table.AllColumns(), func(c meta.Column) string { return identifier(c.Name) + " " + r.typeName(c.Type) })
	name := fmt.Sprint("table", len(r.views))
	r.views = append(r.views, fmt.Sprintf("CREATE TEMPORARY VIEW %s (%s) USING parquet OPTIONS (%s)", name, schema, options))
	return name
}

// requireUsualFolders makes sure that Spark, which sees only folders, finds exactly the catalog's partitions.
func (r *renderer) requireUsualFolders(table *meta.Table, partitions []*meta.Partition) {
	diff, err := r.env.Snapshot.DiffPartitions(r.ctx, table, meta.PartitionFilter{})
	r.fail(err)
	elsewhere := func(p *meta.Partition) bool { return p.Location != table.Location+"/"+p.Name }
	if len(diff.Unknown) > 0 || slices.ContainsFunc(partitions, elsewhere) {
		r.refuse("a query of %s without a metastore, whose folders are not exactly its partitions", table.FullName())
	}
}

func (r *renderer) typeName(t types.Type) string {
	switch {
	case t.IsText():
		return "string"
	case t == types.YearMonth:
		return "interval year to month"
	case t == types.DayTime:
		return "interval day to second"
	case !t.IsNested():
		return t.String()
	}
	return t.Kind.String() + "<" + list(t.Fields(), func(field types.Field) string {
		if t.Kind == types.KindStruct {
			return identifier(field.Name) + ": " + r.typeName(field.Type)
		}
		return r.typeName(field.Type)
	}) + ">"
}
