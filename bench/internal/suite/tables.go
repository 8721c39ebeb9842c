package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
)

// parquetTables declares each directory in data that holds Parquet files.
func parquetTables(data string) ([]lab.Table, error) {
	data, err := filepath.Abs(data)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(data)
	if err != nil {
		return nil, err
	}
	var tables []lab.Table
	for _, entry := range entries {
		dir := filepath.Join(data, entry.Name())
		files, _ := os.ReadDir(dir) // an entry that is no directory is no table
		if slices.ContainsFunc(files, isParquet) {
			tables = append(tables, parquetTable(entry.Name(), dir))
		}
	}
	return tables, nil
}

func isParquet(file os.DirEntry) bool { return strings.HasSuffix(file.Name(), ".parquet") }

func parquetTable(name, dir string) lab.Table {
	const external = "CREATE EXTERNAL TABLE IF NOT EXISTS `%s` LIKE FILE PARQUET '%s' STORED AS PARQUET LOCATION '%[2]s'"
	return lab.Table{
		Name:       name,
		Hive:       fmt.Sprintf(external, name, HivePath(dir)),
		DuckDB:     fmt.Sprintf("CREATE VIEW `%s` AS FROM read_parquet('%s/**/*.parquet')", name, DuckDBPath(dir)),
		ClickHouse: fmt.Sprintf("CREATE VIEW `%s` AS SELECT * FROM file('%s/*.parquet', Parquet)", name, HivePath(dir)),
	}
}

// HivePath escapes a path for a string in HiveQL, or in ClickHouse's SQL.
func HivePath(path string) string {
	return strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(filepath.ToSlash(path))
}

// DuckDBPath escapes a path for a string in DuckDB's SQL.
func DuckDBPath(path string) string { return strings.ReplaceAll(filepath.ToSlash(path), "'", "''") }
