package command

import (
	"fmt"
	"maps"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// textTable is a result whose columns are all STRING. Rows may leave out their last cells.
func textTable(columns []string, lines [][]string) meta.Rows {
	fields := make([]types.Field, len(columns))
	for i, name := range columns {
		fields[i] = types.Field{Name: name, Type: types.String}
	}
	rows := make([][]types.Value, len(lines))
	for i, line := range lines {
		rows[i] = slices.Repeat([]types.Value{types.StringValue("")}, len(columns))
		for j, cell := range line {
			rows[i][j].Str = cell
		}
	}
	return meta.ListRows(fields, rows)
}

func showProperties(show *ir.ShowProperties) meta.Rows {
	shown := show.Table.ShownProperties()
	if show.Key == nil {
		return textTable([]string{"prpt_name", "prpt_value"}, sortedPairs(shown))
	}
	value, set := shown[*show.Key]
	if !set {
		value = fmt.Sprintf("Table %s does not have property: %s", show.Table.FullName(), *show.Key)
	}
	return meta.TextRows("prpt_value", []string{value})
}

func sortedPairs(values map[string]string) [][]string {
	var pairs [][]string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, []string{key, values[key]})
	}
	return pairs
}
