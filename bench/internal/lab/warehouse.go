package lab

import (
	"context"
	"fmt"
	"path/filepath"
)

// warehouse holds a workload's tables. Each run of the benchmark makes its own, so that no figure rests on statistics
// from an older build.
type warehouse struct {
	dir      string
	analyzed map[string]bool
}

type warehouseKey struct {
	schema   string
	analyzed bool
}

// warehouseFor returns a warehouse's directory. For an analyzed variant, the tables that the script names have statistics.
func (l *Lab) warehouseFor(ctx context.Context, w Workload, v Variant, script string) (string, error) {
	if w.Warehouse != "" {
		return w.Warehouse, nil
	}
	key := warehouseKey{declarations(MinihiveEngine, w.Tables), v.Analyzed}
	if l.warehouses[key] == nil {
		created, err := l.newWarehouse(ctx, key.schema)
		if err != nil {
			return "", err
		}
		l.warehouses[key] = created
	}
	house := l.warehouses[key]
	if v.Analyzed {
		return house.dir, l.analyze(ctx, house, w.tablesIn(script))
	}
	return house.dir, nil
}

func (l *Lab) newWarehouse(ctx context.Context, schema string) (*warehouse, error) {
	scratch, err := l.Scratch()
	if err != nil {
		return nil, err
	}
	house := &warehouse{dir: filepath.Join(scratch, "warehouse"), analyzed: map[string]bool{}}
	return house, l.runIn(ctx, house, schema)
}

func (l *Lab) analyze(ctx context.Context, house *warehouse, tables []Table) error {
	for _, table := range tables {
		if house.analyzed[table.Name] {
			continue
		}
		if err := l.runIn(ctx, house, fmt.Sprintf("ANALYZE TABLE `%s` COMPUTE STATISTICS FOR COLUMNS", table.Name)); err != nil {
			return err
		}
		house.analyzed[table.Name] = true
	}
	return nil
}

// runIn runs a script that prepares a warehouse, with no time limit.
func (l *Lab) runIn(ctx context.Context, house *warehouse, script string) error {
	command, err := l.minihiveCommand(ctx, Workload{Warehouse: house.dir}, Variant{}, script)
	if err != nil {
		return err
	}
	_, err = Output(ctx, command...)
	return err
}
