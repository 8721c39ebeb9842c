package ddl

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// matching keeps the names that fit the statement's pattern, in which * and % stand for any text, . and _ for any
// character, and | separates alternatives.
func (c *command) matching(names []string) []string {
	pattern := c.node.Find(ast.Pattern)
	if pattern == nil {
		return names
	}
	wildcards := strings.NewReplacer(`\\_`, "_", `\\%`, "%", `\.\*`, ".*", `\*`, ".*", "%", ".*", "_", ".", `\.`, ".", `\|`, "|")
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(strings.ReplaceAll(pattern.Text, " ", ""), "."))
	fits := regexp.MustCompile("(?i)^(?:" + wildcards.Replace(quoted) + ")$")
	return slices.DeleteFunc(names, func(name string) bool { return !fits.MatchString(name) })
}

func showNames(heading string, names []string) ir.Action {
	return &ir.ShowNames{Heading: heading, Names: names}
}

func (c *command) showDatabases(ctx context.Context) (ir.Action, error) {
	names, err := c.catalog().Databases(ctx)
	return showNames("database_name", c.matching(names)), err
}

// showTables serves SHOW TABLES, which lists views too, and SHOW VIEWS.
func (c *command) showTables(ctx context.Context) (ir.Action, error) {
	database := cmp.Or(c.node.Find(ast.Identifier).Name(), c.env.Database)
	if _, err := findDatabase(ctx, c.env, c.node, database); err != nil {
		return nil, err
	}
	if c.node.Is(ast.ShowTables) {
		names, err := c.catalog().Tables(ctx, database)
		return showNames("tab_name", c.matching(names)), err
	}
	tables, err := c.tablesIn(ctx, database)
	var names []string
	for _, table := range tables {
		if table.Kind == meta.View {
			names = append(names, table.Name)
		}
	}
	return showNames("tab_name", c.matching(names)), err
}

func (c *command) showColumns(ctx context.Context) (ir.Action, error) {
	table, err := FindTable(ctx, c.env, c.node.Child(0))
	if err != nil {
		return nil, err
	}
	return showNames("field", c.matching(columnNames(table.AllColumns()))), nil
}

func (c *command) showPartitions(ctx context.Context) (ir.Action, error) {
	table, err := FindTable(ctx, c.env, c.node.Child(0))
	if err != nil {
		return nil, err
	}
	if len(table.PartitionKeys) == 0 {
		return nil, notPartitioned(c.node.Child(0), table)
	}
	partitions, err := c.matchingPartitions(ctx, table, c.node.Find(ast.PartSpec))
	if where := c.node.Find(ast.Where); where != nil && err == nil {
		partitions, err = c.keepWhere(ctx, table, partitions, where.Child(0))
	}
	if err == nil {
		err = c.sortPartitions(table, partitions)
	}
	if err != nil {
		return nil, err
	}
	if limit := c.node.Find(ast.Limit); limit != nil {
		count, err := strconv.Atoi(limit.Child(0).Text)
		if err != nil || len(limit.Children) > 1 || !limit.Child(0).Is(ast.IntLiteral) {
			return nil, diag.At(limit.Pos, "the LIMIT of SHOW PARTITIONS takes one number")
		}
		partitions = partitions[:min(count, len(partitions))]
	}
	return showNames("partition", partitionNames(partitions)), nil
}

func (c *command) keepWhere(
	ctx context.Context, table *meta.Table, among []*meta.Partition, where *ast.Node,
) ([]*meta.Partition, error) {
	filter, err := c.Condition(table, where)
	if err != nil {
		return nil, err
	}
	passed, _, err := c.catalog().Partitions(ctx, table, filter)
	names := partitionNames(among)
	return slices.DeleteFunc(passed, func(p *meta.Partition) bool {
		_, found := slices.BinarySearch(names, p.Name)
		return !found
	}), err
}

func (c *command) sortPartitions(table *meta.Table, partitions []*meta.Partition) error {
	for _, order := range slices.Backward(c.node.Find(ast.OrderBy).List()) {
		if !order.Child(0).Is(ast.TableOrCol) {
			return diag.At(order.Pos, "partitions can only be ordered by their keys")
		}
		key, err := findKey(table, order.Child(0))
		if err != nil {
			return err
		}
		slices.SortStableFunc(partitions, func(a, b *meta.Partition) int {
			if order.Is(ast.Desc) {
				a, b = b, a
			}
			return types.Compare(a.Values[key], b.Values[key])
		})
	}
	return nil
}

func (c *command) showProperties(ctx context.Context) (ir.Action, error) {
	table, err := FindTable(ctx, c.env, c.node.Child(0))
	show := &ir.ShowProperties{Table: table}
	if key := c.node.Child(1); key != nil {
		show.Key = &key.Text
	}
	return show, err
}

func (c *command) showCreateDatabase(ctx context.Context) (ir.Action, error) {
	database, err := c.database(ctx)
	return &ir.ShowCreateDatabase{Database: database}, err
}

func (c *command) showCreateTable(ctx context.Context) (ir.Action, error) {
	name := c.node.Child(0)
	table, err := FindTable(ctx, c.env, name)
	if err != nil {
		return nil, err
	}
	qualified := table.Kind != meta.Path && (len(name.Children) == 2 || table.Database != c.env.Database)
	return &ir.ShowCreateTable{Table: table, Qualified: qualified}, nil
}

func partitionNames(partitions []*meta.Partition) []string {
	names := make([]string, len(partitions))
	for i, partition := range partitions {
		names[i] = partition.Name
	}
	return names
}
