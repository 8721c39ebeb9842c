package main

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"time"
)

// printRows writes a query's rows with tabs between the cells.
func printRows(ctx context.Context, db *sql.DB, query string, out *bufio.Writer) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	cells := make([]any, len(columns))
	targets := make([]any, len(columns))
	for i := range cells {
		targets[i] = &cells[i]
	}
	var line []byte
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		line = line[:0]
		for i, cell := range cells {
			line = appendCell(line, cell, columns[i])
			line = append(line, '\t')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return rows.Err()
}

func appendCell(line []byte, cell any, column *sql.ColumnType) []byte {
	switch v := cell.(type) {
	case nil:
		return append(line, "NULL"...)
	case string:
		return append(line, v...)
	case []byte:
		return append(line, v...)
	case int32:
		return strconv.AppendInt(line, int64(v), 10)
	case int64:
		return strconv.AppendInt(line, v, 10)
	case time.Time:
		if column.DatabaseTypeName() == "DATE" {
			return v.AppendFormat(line, time.DateOnly)
		}
		return v.AppendFormat(line, "2006-01-02 15:04:05.999999999")
	}
	return fmt.Append(line, cell)
}
