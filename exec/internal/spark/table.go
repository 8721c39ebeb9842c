package spark

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/model/meta"
)

// shared reports whether Spark finds the table in the metastore, and reads it with the Java classes that are named there.
func (r *renderer) shared(table *meta.Table) bool {
	return r.env.Settings.Metastore() != "" && (table.Kind == meta.Managed || table.Kind == meta.External)
}

func tableName(table *meta.Table) string {
	return identifier(table.Database) + "." + identifier(table.Name)
}

// dataSource is the word after USING for a format whose files describe themselves. Spark names these as paths do.
// It is empty for other formats, which need a table in the metastore.
func dataSource(table *meta.Table) string {
	traits := table.Traits()
	if traits.TextRows || !traits.NamedColumns {
		return ""
	}
	return traits.PathPrefix
}

// whyMisread says why Spark may find other rows in some partitions of a table than we do. It is empty if it will not.
func (r *renderer) whyMisread(table *meta.Table, filter meta.PartitionFilter) string {
	changed := slices.IndexFunc(table.Traits().Settings, func(key string) bool { return r.env.Settings[key] != "" })
	switch {
	case table.Unsupported() != "":
		return "has " + table.Unsupported()
	case table.Traits().Snapshots:
		return "is stored by " + table.Traits().Title
	case table.HiveACID:
		return "is transactional"
	case !r.shared(table) && dataSource(table) == "":
		return "is stored as " + string(table.Format) + " and is in no metastore"
	case hasHeaderOrFooter(table):
		return "has header or footer lines"
	case changed >= 0:
		return "is read by " + table.Traits().Settings[changed]
	case r.hasOwnFormats(table, filter):
		return "has partitions in another format"
	default:
		return ""
	}
}

func hasHeaderOrFooter(table *meta.Table) bool {
	return slices.ContainsFunc([]string{"skip.header.line.count", "skip.footer.line.count"}, func(key string) bool {
		return table.Properties[key]+table.SerDeProperties[key] != ""
	})
}

// hasOwnFormats reports whether a partition that passes filter is stored otherwise than its table, which Spark may overlook.
func (r *renderer) hasOwnFormats(table *meta.Table, filter meta.PartitionFilter) bool {
	return slices.ContainsFunc(r.partitions(table, filter), func(partition *meta.Partition) bool {
		return !table.As(partition).SameEncoding(table.Storage)
	})
}

func (r *renderer) partitions(table *meta.Table, filter meta.PartitionFilter) []*meta.Partition {
	partitions, _, err := r.env.Snapshot.Catalog().Partitions(r.ctx, table, filter)
	r.fail(err)
	return partitions
}

// declare tells Spark of a table by its location. It returns the view's name, or nothing if the table has no files.
func (r *renderer) declare(table *meta.Table) string {
	listing, err := r.env.Snapshot.Files(r.ctx, table, meta.PartitionFilter{})
	r.fail(err)
	if slices.ContainsFunc(listing.Files, func(file meta.File) bool { return file.ACID != nil }) {
		return r.refuse("a query of %s, which has the folders of a transactional table", table.FullName())
	}
	if len(listing.Files) == 0 {
		return ""
	}
	options := "path " + quote(table.Location)
	if len(table.PartitionKeys) == 0 {
		options += ", recursiveFileLookup 'true'"
	} else if table.Kind != meta.Path {
		r.requireUsualFolders(table, listing.Partitions)
	}
	schema := list(table.AllColumns(), func(c meta.Column) string { return identifier(c.Name) + " " + typeName(c.Type) })
	name := fmt.Sprint("table", len(r.views))
	r.views = append(r.views, fmt.Sprintf("CREATE TEMPORARY VIEW %s (%s) USING %s OPTIONS (%s)", name, schema, dataSource(table), options))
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
