package suite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
)

// Own makes a suite of the .sql files in a directory, one query to a file. The tables are the Parquet directories
// in data, or those of an existing warehouse.
func Own(queryDir, data, warehouse string) Suite {
	load := func(context.Context, *lab.Lab, Layout) (lab.Workload, error) {
		w, err := readWorkload(queryDir, data)
		w.Name = filepath.Base(queryDir)
		w.Warehouse = warehouse
		return w, err
	}
	return Suite{Name: queryDir, ForOptimizer: true, load: load}
}

func readWorkload(queryDir, data string) (lab.Workload, error) {
	queries, err := readQueries(queryDir)
	if err != nil || data == "" {
		return lab.Workload{Queries: queries}, err
	}
	tables, err := parquetTables(data)
	return lab.Workload{Data: data, Tables: tables, Queries: queries}, err
}

func readQueries(dir string) ([]lab.Query, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var queries []lab.Query
	for _, entry := range entries {
		name, isQuery := strings.CutSuffix(entry.Name(), ".sql")
		if !isQuery {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		queries = append(queries, lab.Query{Name: name, Hive: string(text)})
	}
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s has no .sql file", dir)
	}
	return queries, nil
}
