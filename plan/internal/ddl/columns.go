package ddl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) alterColumns(table *meta.Table, change *ast.Node) error {
	columns, err := readColumns(cmp.Or(change.Find(ast.TabColList), change))
	if err != nil {
		return err
	}
	switch change.Kind {
	case ast.AddColumns:
		table.Columns = slices.Concat(table.Columns, columns)
	case ast.ReplaceColumns:
		table.Columns = columns
	default:
		if err := c.changeColumn(table, change, columns[0]); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(table.Buckets.Columns, table.Buckets.SortedBy) {
		if !slices.Contains(columnNames(table.Columns), name) {
			return diag.At(change.Pos, "%s is clustered or sorted by %s", table.FullName(), name).Hint("make it NOT CLUSTERED first")
		}
	}
	fitColumns(c.env, table, change)
	return checkColumns(table, change)
}

func (c *command) changeColumn(table *meta.Table, change *ast.Node, column meta.Column) error {
	at, err := findColumn(table, table.Columns, change.Child(0))
	if err != nil {
		return err
	}
	old := table.Columns[at]
	column.Comment = cmp.Or(column.Comment, old.Comment)
	if traits := table.Traits(); column.Name != old.Name && traits.NamedColumns && !traits.PositionalColumns {
		warn(c.env, change, "%s columns are found by name, so %s is NULL in the files that have it as %s",
			traits.Title, column.Name, old.Name)
	}
	table.Columns = slices.Delete(slices.Clone(table.Columns), at, at+1)
	if after := change.Find(ast.After); after != nil {
		at, err = findColumn(table, table.Columns, after.Child(0))
		if err != nil {
			return err
		}
		at++
	} else if change.Has(ast.First) {
		at = 0
	}
	table.Columns = slices.Insert(table.Columns, at, column)
	return nil
}

// fitColumns gives the columns of a text table the types that its SerDe has in Hive: members of structs in lower case,
// and nothing but STRING for OpenCSVSerde.
func fitColumns(env *access.Env, table *meta.Table, node *ast.Node) {
	if !table.Traits().TextRows {
		return
	}
	var changed []string
	table.Columns = slices.Clone(table.Columns)
	for i, column := range table.Columns {
		table.Columns[i].Type = rebuild(column.Type, strings.ToLower, types.String)
		if table.RowFormat() == meta.CSVRows && column.Type != types.String {
			table.Columns[i].Type = types.String
			changed = append(changed, column.Name)
		}
	}
	if changed != nil {
		warn(env, node, "OpenCSVSerde makes every column a STRING, as in Hive; CAST %s when reading", strings.Join(changed, ", "))
	}
}

// readBuckets reads a CLUSTERED BY clause, which may be nil.
func readBuckets(table *meta.Table, node *ast.Node) (meta.Buckets, error) {
	if node == nil {
		return meta.Buckets{}, nil
	}
	buckets := meta.Buckets{Columns: node.Child(0).Names()}
	names := slices.Clone(node.Child(0).Children)
	for _, key := range node.Find(ast.OrderBy).List() {
		names = append(names, key.Child(0))
		buckets.SortedBy = append(buckets.SortedBy, key.Child(0).Name())
		if key.Is(ast.Desc) {
			buckets.Descending = append(buckets.Descending, key.Child(0).Name())
		}
	}
	for _, name := range names {
		if _, err := findColumn(table, table.Columns, name); err != nil {
			return buckets, err
		}
	}
	count, err := strconv.ParseInt(node.Child(1).Value(), 10, 32)
	if err != nil || count < 1 {
		return buckets, diag.At(node.Pos, "%s is not a number of buckets", node.Child(1).Value())
	}
	buckets.Count = int(count)
	return buckets, nil
}

func checkColumns(table *meta.Table, node *ast.Node) error {
	if len(table.Columns) == 0 {
		return diag.At(node.Pos, "%s needs at least one column that is not a partition key", table.FullName())
	}
	for _, key := range table.PartitionKeys {
		if key.Type.IsNested() || key.Type.Kind == types.KindInstant {
			return diag.At(node.Pos, "the partition key %s cannot be of type %s", key.Name, key.Type)
		}
		if strings.HasPrefix(key.Name, ".") {
			return diag.At(node.Pos, "the name of the partition key %s would hide its folders", key.Name)
		}
		if slices.Contains(columnNames(table.Columns), key.Name) {
			return diag.At(node.Pos, "%s is both a column and a partition key", key.Name).Hint("leave it out of the list of columns")
		}
	}
	for _, column := range table.AllColumns() {
		if stored, err := types.Parse(column.Type.String()); err != nil || stored != column.Type {
			return diag.At(node.Pos, "the type %s of column %s cannot be kept in a catalog", column.Type, column.Name).
				Hint("give its members plain names")
		}
	}
	return checkDistinct(node, table.AllColumns())
}

// takeDeclaredColumns puts the columns of a schema that the table's properties name in the place of its own, as Hive does.
func takeDeclaredColumns(env *access.Env, table *meta.Table, node *ast.Node, isFilledByQuery bool) error {
	declared, err := env.Snapshot.DeclaredColumns(table)
	if declared == nil {
		return diag.Locate(err, node.Pos)
	}
	if isFilledByQuery && len(declared) != len(table.Columns) {
		return diag.At(node.Pos, "the table's schema has %d columns, but the query has %d", len(declared), len(table.Columns))
	}
	table.Columns = declared
	return nil
}
