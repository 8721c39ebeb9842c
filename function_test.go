package minihive

import (
	"strings"
	"testing"
	"time"
)

// What the optimizer, the scan and the Spark engine know of a built-in function must not be applied to one that hides it.
func TestRegisteredFunctionIsNotTakenForTheBuiltIn(t *testing.T) {
	db := open(t, Options{})
	for name, function := range map[string]any{
		"year":  func(day time.Time) int32 { return int32(day.Month()) },
		"like":  func(text, pattern string) bool { return strings.EqualFold(text[:1], pattern[:1]) },
		"upper": strings.ToLower,
	} {
		if err := db.RegisterFunction(name, function); err != nil {
			t.Fatal(err)
		}
	}
	expect(t, db, "", "CREATE TABLE t (d DATE, s STRING) STORED AS PARQUET")
	expect(t, db, "", "INSERT INTO t VALUES ('2023-01-15', 'Pear'), ('2023-06-15', 'Plum'), ('2024-01-15', 'Quince')")
	expect(t, db, "[[1]]", "SELECT count(*) FROM t WHERE year(d) = 6")
	expect(t, db, "[[2]]", "SELECT count(*) FROM t WHERE year(d) = 1")
	expect(t, db, "[[2]]", "SELECT count(*) FROM t WHERE `like`(s, 'p%')")

	expect(t, db, "", "SET hive.execution.engine=spark")
	expect(t, db, "", "SET minihive.spark.url=127.0.0.1:1")
	expect(t, db, "the function upper", "EXPLAIN SELECT upper(s) FROM t")
}
