package goal

import (
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/minihive/minihive/bench/internal/lab"
	"github.com/minihive/minihive/bench/internal/report"
	"github.com/minihive/minihive/bench/internal/suite"
)

// writer is minihive at its defaults, but for the limit on partitions.
var writer = untuned.With("hive.exec.max.dynamic.partitions=100000")

const lineitemByMonth = "SELECT *, year(l_shipdate) * 100 + month(l_shipdate) AS ship_month FROM lineitem"

func monthlyRewrite(m *measurement) error {
	const (
		timeLimit = 0.7
		sizeLimit = 1.1
		create    = "CREATE EXTERNAL TABLE monthly LIKE FILE PARQUET '%s' PARTITIONED BY (ship_month INT) " +
			"STORED AS PARQUET LOCATION '%s'"
		copyTo = "COPY (%s) TO '%s' (FORMAT parquet, PARTITION_BY (ship_month), OVERWRITE)"
	)
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	scratch, err := m.lab.Scratch()
	if err != nil {
		return err
	}
	ours := filepath.Join(scratch, "minihive")
	theirs := filepath.Join(scratch, "duckdb")
	w.Tables = append(w.Tables, lab.Table{
		Name: "monthly",
		Hive: fmt.Sprintf(create, suite.HivePath(filepath.Join(w.Data, "lineitem")), suite.HivePath(ours)),
	})
	write := lab.Query{
		Name:   "lineitem by month",
		Hive:   "INSERT OVERWRITE TABLE monthly PARTITION (ship_month) " + lineitemByMonth,
		DuckDB: fmt.Sprintf(copyTo, lineitemByMonth, suite.DuckDBPath(theirs)),
	}
	run, err := m.run(w.With(write), timed, writer, lab.DuckDB)
	if err != nil {
		return err
	}
	if err := readMonthsBack(m, w); err != nil {
		return err
	}
	sizeRatio, err := bytesOver(ours, theirs)
	if err != nil {
		return err
	}
	m.figure("time over DuckDB's", run.Ratios(report.Wall, writer.Name, report.DuckDB).Max(), timeLimit)
	m.figure("size of the files over DuckDB's", sizeRatio, sizeLimit)
	return nil
}

func readMonthsBack(m *measurement, w lab.Workload) error {
	const sums = "SELECT ship_month, count(*), sum(l_orderkey), sum(l_extendedprice), max(l_comment) FROM %s t GROUP BY ship_month"
	w.Name = "read back"
	read := lab.Query{Name: "sums", Hive: fmt.Sprintf(sums, "monthly"), DuckDB: fmt.Sprintf(sums, "("+lineitemByMonth+")")}
	_, err := m.run(w.With(read), checked, writer)
	return err
}

// bytesOver divides the size of the files under one directory by that of those under another.
func bytesOver(dir, base string) (float64, error) {
	size, err := bytesUnder(dir)
	if err != nil {
		return 0, err
	}
	baseSize, err := bytesUnder(base)
	return float64(size) / float64(baseSize), err
}

func bytesUnder(dir string) (total int64, err error) {
	err = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	})
	return total, err
}

// manyPartitions writes and reads tables that have the same number of rows in each partition.
func manyPartitions(m *measurement) error {
	const few, many = 1000, 10000
	m.scale = 1 // a smaller scale has too few customers
	w, err := m.load("tpch", 1)
	if err != nil {
		return err
	}
	w.Queries = nil
	addPartitionedTable(&w, few)
	addPartitionedTable(&w, many)
	run, err := m.run(w, timed, writer)
	if err != nil {
		return err
	}
	for _, action := range []string{"write ", "read "} {
		small := run.Cell(fmt.Sprint(action, few), writer.Name)
		large := run.Cell(fmt.Sprint(action, many), writer.Name)
		m.figure(action+"10,000 over 1,000, time", large.Wall.Median()/small.Wall.Median(), linearGrowth)
		m.figure(action+"10,000 over 1,000, memory", large.Memory.Median()/small.Memory.Median(), linearGrowth)
	}
	return nil
}

// addPartitionedTable adds a table, a query that writes it and one that reads it.
func addPartitionedTable(w *lab.Workload, partitions int) {
	const (
		rowsInEach = 10
		create     = "CREATE TABLE %s (c_name STRING, c_acctbal DECIMAL(15,2)) PARTITIONED BY (part INT) STORED AS PARQUET"
		customers  = "SELECT c_name, c_acctbal, c_custkey %% %d AS part FROM customer WHERE c_custkey <= %d"
		sums       = "SELECT count(*), sum(c_acctbal), count(DISTINCT part) FROM %s t"
	)
	table := fmt.Sprint("parts", partitions)
	rows := fmt.Sprintf(customers, partitions, rowsInEach*partitions)
	write := lab.Query{
		Name:   fmt.Sprint("write ", partitions),
		Hive:   "INSERT OVERWRITE TABLE " + table + " PARTITION (part) " + rows,
		DuckDB: ";", // a write prints nothing; the read that follows checks it
	}
	read := lab.Query{Name: fmt.Sprint("read ", partitions), Hive: fmt.Sprintf(sums, table), DuckDB: fmt.Sprintf(sums, "("+rows+")")}
	w.Tables = append(w.Tables, lab.Table{Name: table, Hive: fmt.Sprintf(create, table)})
	w.Queries = append(w.Queries, write, read)
}
