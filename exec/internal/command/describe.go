package command

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// description is the rows of DESCRIBE: three cells each, of which the last may be left out.
type description [][]string

var descriptionHeader = []string{"col_name", "data_type", "comment"}

var kindNames = [...]string{
	meta.Managed: "MANAGED_TABLE", meta.External: "EXTERNAL_TABLE", meta.Temporary: "MANAGED_TABLE",
	meta.View: "VIRTUAL_VIEW", meta.Path: "EXTERNAL_TABLE",
}

func (d *description) add(cells ...string) { *d = append(*d, cells) }

func (d *description) section(title string) { *d = append(*d, nil, []string{"# " + title}) }

func (d *description) columns(columns []meta.Column, headed bool) {
	if headed {
		d.add("# col_name", "data_type", "comment")
	}
	for _, column := range columns {
		d.add(column.Name, column.Type.String(), visible(column.Comment))
	}
}

func (d *description) parameters(title string, values map[string]string) {
	d.add(title + ":")
	for _, pair := range sortedPairs(values) {
		d.add("", pair[0], visible(pair[1]))
	}
}

func (r runner) describeTable(ctx context.Context, describe *ir.DescribeTable) meta.Rows {
	table := describe.Table
	var d description
	if describe.Formatted {
		d.columns(table.Columns, true)
	} else {
		d.columns(table.AllColumns(), false)
	}
	if len(table.PartitionKeys) > 0 {
		d.section("Partition Information")
		d.columns(table.PartitionKeys, true)
	}
	if describe.Formatted || describe.Extended {
		d.details(table.As(describe.Partition), describe.Partition, r.statisticsParameters(ctx, table, describe.Partition))
	}
	return textTable(descriptionHeader, d)
}

func (d *description) details(table *meta.Table, partition *meta.Partition, figures map[string]string) {
	if partition != nil {
		d.partition(table, partition, figures)
	} else {
		d.table(table, figures)
	}
	if table.Kind == meta.View {
		d.section("View Information")
		label := "Original Query:"
		for line := range strings.Lines(table.ViewText) {
			d.add(label, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " "))
			label = ""
		}
		return
	}
	serde, input, output := table.Classes()
	d.section("Storage Information")
	d.add("SerDe Library:", serde)
	d.add("InputFormat:", input)
	d.add("OutputFormat:", output)
	d.add("Num Buckets:", strconv.Itoa(cmp.Or(table.Buckets.Count, -1)))
	d.add("Bucket Columns:", bracketed(table.Buckets.Columns))
	d.add("Sort Columns:", bracketed(table.Buckets.SortedBy))
	d.parameters("Storage Desc Params", table.SerDeProperties)
}

func (d *description) table(table *meta.Table, figures map[string]string) {
	d.section("Detailed Table Information")
	d.add("Database:", table.Database)
	if table.Kind != meta.View {
		d.add("Location:", table.Location)
	}
	d.add("Table Type:", kindNames[table.Kind])
	d.parameters("Table Parameters", withStatistics(table.ShownProperties(), figures))
}

func (d *description) partition(table *meta.Table, partition *meta.Partition, figures map[string]string) {
	var values []string
	for i, key := range table.PartitionKeys {
		values = append(values, meta.PartitionText(key.Type, partition.Values[i]))
	}
	d.section("Detailed Partition Information")
	d.add("Partition Value:", bracketed(values))
	d.add("Database:", table.Database)
	d.add("Table:", table.Name)
	d.add("Location:", partition.Location)
	d.parameters("Partition Parameters", withStatistics(partition.Properties, figures))
}

func bracketed(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func describeColumns(columns []meta.Column) meta.Rows {
	var d description
	d.columns(columns, false)
	return textTable(descriptionHeader, d)
}

func describeDatabase(describe *ir.DescribeDatabase) meta.Rows {
	database := describe.Database
	var pairs []string
	for _, pair := range sortedPairs(database.Properties) {
		pairs = append(pairs, pair[0]+"="+pair[1])
	}
	row := []string{database.Name, database.Comment, database.Location}
	if describe.Extended && pairs != nil {
		row = append(row, "{"+strings.Join(pairs, ", ")+"}")
	}
	return textTable([]string{"db_name", "comment", "location", "parameters"}, [][]string{row})
}
