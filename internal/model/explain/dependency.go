package explain

import (
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// dependencies is EXPLAIN DEPENDENCY, with the names that Hive's JSON has.
type dependencies struct {
	Tables     []inputTable     `json:"input_tables"`
	Partitions []inputPartition `json:"input_partitions"`
}

type inputTable struct {
	Name    string `json:"tablename"`
	Type    string `json:"tabletype"`
	Parents string `json:"tableParents,omitempty"`
}

type inputPartition struct {
	Name string `json:"partitionName"`
}

func newDependencies(g *ir.Graph) dependencies {
	d := dependencies{Tables: []inputTable{}, Partitions: []inputPartition{}}
	if g == nil {
		return d
	}
	for _, input := range viewsFirst(g.Inputs) {
		table := inputTable{Name: entityName(input), Type: tableType(input.Table)}
		if len(input.Parents) > 0 {
			table.Parents = "[" + list(input.Parents, entityName) + "]"
		}
		d.Tables = append(d.Tables, table)
		for _, partition := range input.Partitions {
			d.Partitions = append(d.Partitions, inputPartition{table.Name + "@" + partition})
		}
	}
	return d
}

func viewsFirst(inputs []*ir.Input) []*ir.Input {
	var views, tables []*ir.Input
	for _, input := range inputs {
		if input.Table.Kind == meta.View {
			views = append(views, input)
		} else {
			tables = append(tables, input)
		}
	}
	return append(views, tables...)
}

func entityName(input *ir.Input) string {
	if input.Table.Kind == meta.Path {
		return input.Table.FullName()
	}
	return input.Table.Database + "@" + input.Table.Name
}

func tableType(table *meta.Table) string {
	switch {
	case table.Kind == meta.View:
		return "VIRTUAL_VIEW"
	case table.OwnsFiles():
		return "MANAGED_TABLE"
	default:
		return "EXTERNAL_TABLE"
	}
}
