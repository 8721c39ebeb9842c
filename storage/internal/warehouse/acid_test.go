package warehouse_test

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	insertEvent = iota
	updateEvent
	deleteEvent

	// packedBucket is bucket 0 as Hive 3 spells it, to which a statement's number is added.
	packedBucket = 1 << 29
)

// event is the operation, the original write, the bucket, the row id, the current write and the value of the one column.
type event [6]int

// putORC makes a file in the folder lake/t.
func (c *client) putORC(name, query string) {
	c.run("INSERT OVERWRITE DIRECTORY '${dir}/staged' STORED AS ORC " + query)
	content, err := os.ReadFile(c.path("staged/" + c.files("staged")[0]))
	check(c.t, err)
	c.put("lake/t/"+name, string(content))
}

func (c *client) putEvents(name string, events ...event) {
	var rows []string
	for _, e := range events {
		rows = append(rows, fmt.Sprintf("(%d, %dL, %d, %dL, %dL, %d)", e[0], e[1], e[2], e[3], e[4], e[5]))
	}
	c.putORC(name, "SELECT operation, originalTransaction, bucket, rowId, currentTransaction, "+
		"if(operation = 2, NULL, named_struct('_col0', n)) AS `row` FROM (VALUES "+strings.Join(rows, ", ")+
		") e (operation, originalTransaction, bucket, rowId, currentTransaction, n)")
}

func connectToACID(t *testing.T) *client {
	c := connect(t, t.TempDir())
	c.run("CREATE TABLE t (n INT) STORED AS ORC LOCATION '${dir}/lake/t' TBLPROPERTIES ('transactional'='true')")
	return c
}

const allOfT = "SELECT n FROM t ORDER BY n"

func TestDeletionsAndCompactions(t *testing.T) {
	c := connectToACID(t)
	first, second := event{insertEvent, 1, packedBucket, 0, 1, 10}, event{insertEvent, 1, packedBucket, 1, 1, 11}
	third := event{insertEvent, 1, packedBucket + 1, 0, 1, 12}
	c.putEvents("delta_0000001_0000001_0000/bucket_00000", first, second)
	c.putEvents("delta_0000001_0000001_0001/bucket_00000", third)
	c.want("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; SELECT count(*), min(n) FROM t", "3 10;")

	deletion := event{deleteEvent, 1, packedBucket, 0, 2, 0}
	c.putEvents("delete_delta_0000002_0000002_0000/bucket_00000", deletion)
	c.want("SELECT count(*), min(n) FROM t", "2 11;")
	c.want("SELECT * FROM orc.`${dir}/lake/t` WHERE `_col0` < 12", "11;")

	c.putEvents("delta_0000001_0000002_v0000009/bucket_00000", first, second, third)
	c.putEvents("delete_delta_0000001_0000002_v0000009/bucket_00000", deletion)
	c.want(allOfT, "11;12;")
	c.putEvents("base_0000002_v0000010/bucket_00000", second, third)
	c.putEvents("delete_delta_0000003_0000003_0000/bucket_00000", event{deleteEvent, 1, packedBucket + 1, 0, 3, 0})
	c.want(allOfT, "11;")

	c.wantError("DELETE FROM t", "ACID")

	c.run("CREATE EXTERNAL TABLE p (n INT) STORED AS PARQUET LOCATION '${dir}/lake/t'")
	c.wantError("SELECT * FROM p", "must be read as ORC")
	c.putORC("delete_delta_0000004_0000004_0000/bucket_00000", "SELECT 1")
	c.wantError(allOfT, "delete_delta_0000004_0000004_0000")
}

func TestUpdatesInTheDeltasOfHive2(t *testing.T) {
	c := connectToACID(t)
	c.putEvents("base_0000003/bucket_00001", event{insertEvent, 1, 1, 0, 1, 10}, event{updateEvent, 1, 1, 1, 2, 11},
		event{insertEvent, 1, 1, 2, 1, 12})
	c.putEvents("delta_0000004_0000005/bucket_00001", event{updateEvent, 1, 1, 0, 5, 30}, event{updateEvent, 1, 1, 0, 4, 20},
		event{updateEvent, 1, 1, 2, 4, 22})
	c.putEvents("delta_0000006_0000006_0000/bucket_00001", event{deleteEvent, 1, 1, 2, 6, 0})
	c.want(allOfT, "11;30;")
	c.want("SELECT n FROM t WHERE n IN (10, 20, 22)", "")
}

func TestOriginalAndLoadedFilesAreNumberedByPlace(t *testing.T) {
	c := connectToACID(t)
	c.putORC("000000_0", "SELECT explode(array(1, 2)) AS n")
	c.putORC("000000_0_copy_1", "SELECT explode(array(3, 4)) AS n")
	c.putORC("000001_0", "SELECT explode(array(5, 6)) AS n")
	c.putORC("delta_0000001_0000001_0002/000000_0", "SELECT explode(array(7, 8)) AS n")
	c.putEvents("delete_delta_0000002_0000002_0000/bucket_00000",
		event{deleteEvent, 0, packedBucket, 2, 2, 0}, event{deleteEvent, 0, 1, 1, 2, 0}, event{deleteEvent, 1, packedBucket + 2, 0, 2, 0})
	c.want(allOfT, "1;2;4;5;8;")
	c.putORC("base_0000003/000000_0", "SELECT 9 AS n")
	c.want(allOfT, "9;")
}

func TestAFileThatAStreamIsWriting(t *testing.T) {
	const name = "delta_0000001_0000010/bucket_00000"
	c := connectToACID(t)
	c.putEvents(name, event{insertEvent, 1, packedBucket, 0, 1, 10})
	flushed, err := os.ReadFile(c.path("lake/t/" + name))
	check(t, err)
	c.put("lake/t/"+name, string(flushed)+"half of a stripe")
	c.put("lake/t/"+name+"_flush_length", "")
	c.want(allOfT, "")
	c.put("lake/t/"+name+"_flush_length", string(binary.BigEndian.AppendUint64(make([]byte, 8), uint64(len(flushed)))))
	c.want(allOfT, "10;")
}
