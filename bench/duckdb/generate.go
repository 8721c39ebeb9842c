package main

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// generators names each suite's data generator. Its texts come from the function SUITE_queries.
var generators = map[string]string{"tpch": "dbgen", "tpcds": "dsdgen"}

func generate(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("generate", flag.ExitOnError)
	scale := flags.Float64("scale", 1, "scale factor")
	codec := flags.String("codec", "snappy", "uncompressed, snappy, gzip, zstd, brotli or lz4_raw")
	rowGroup := flags.Int("row-group", 122880, "rows in a row group")
	version := flags.Int("parquet-version", 1, "1 or 2")
	if err := flags.Parse(args); err != nil {
		return err
	}
	suite := flags.Arg(0)
	dir := flags.Arg(1)
	if flags.NArg() != 2 || generators[suite] == "" {
		return errors.New("usage: duckdb generate [flags] tpch|tpcds DIR")
	}

	// A database on disk lets a large scale be made in little memory.
	scratch, err := os.MkdirTemp("", "minihive-generate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	db, err := open(filepath.Join(scratch, "scratch.duckdb"), url.Values{"memory_limit": {"4GB"}})
	if err != nil {
		return err
	}
	defer db.Close()

	if _, err := db.ExecContext(ctx, fmt.Sprintf("CALL %s(sf=%g)", generators[suite], *scale)); err != nil {
		return err
	}
	options := fmt.Sprintf("FORMAT parquet, COMPRESSION %s, ROW_GROUP_SIZE %d, PARQUET_VERSION V%d",
		quote(*codec), *rowGroup, *version)
	if err := writeTables(ctx, db, dir, options); err != nil {
		return err
	}
	return writeQueries(ctx, db, suite, filepath.Join(dir, "queries"))
}

func writeTables(ctx context.Context, db *sql.DB, dir, options string) error {
	tables, err := column(ctx, db, "SHOW TABLES")
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := os.MkdirAll(filepath.Join(dir, table), 0o755); err != nil {
			return err
		}
		file := filepath.Join(dir, table, "data.parquet")
		if _, err := db.ExecContext(ctx, fmt.Sprintf("COPY %s TO %s (%s)", table, quote(file), options)); err != nil {
			return err
		}
	}
	return nil
}

// writeQueries changes one thing in the texts: double quotes, which make a string in Hive, become backticks.
func writeQueries(ctx context.Context, db *sql.DB, suite, dir string) error {
	texts, err := column(ctx, db, fmt.Sprintf("SELECT query FROM %s_queries() ORDER BY query_nr", suite))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for i, text := range texts {
		file := filepath.Join(dir, fmt.Sprintf("q%02d.sql", i+1))
		if err := os.WriteFile(file, []byte(strings.ReplaceAll(text, `"`, "`")), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// column returns the answer of a query that has one column.
func column(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
