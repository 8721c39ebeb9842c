package warehouse_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/minihive/minihive/internal/base/vfs"
)

// icebergRoot is where the test's tables were written. They have since been moved to the folder ice.
const icebergRoot = "s3://elsewhere/db/t"

const (
	manifestListSchema = `{"type":"record","name":"manifest_file","fields":[{"name":"manifest_path","type":"string"},
		{"name":"partition_spec_id","type":"int"},{"name":"sequence_number","type":"long"}]}`
	manifestSchema = `{"type":"record","name":"manifest_entry","fields":[{"name":"status","type":"int"},
		{"name":"data_file","type":{"type":"record","name":"file","fields":[{"name":"content","type":"int"},
			{"name":"file_path","type":"string"},{"name":"file_format","type":"string"},
			{"name":"partition","type":{"type":"record","name":"partition","fields":[%s]}},
			{"name":"record_count","type":"long"},{"name":"file_size_in_bytes","type":"long"},
			{"name":"lower_bounds","type":{"type":"array","items":{"type":"record","name":"bound",
				"fields":[{"name":"key","type":"int"},{"name":"value","type":"bytes"}]}}},
			{"name":"equality_ids","type":{"type":"array","items":"int"}}]}}]}`
	// In the second schema, name has become label, and another column has its old name.
	icebergMetadata = `{"format-version":2,"location":"` + icebergRoot + `","current-schema-id":1,"schemas":[
		{"schema-id":0,"fields":[{"id":1,"name":"id","type":"int"},{"id":2,"name":"name","type":"string"},{"id":3,"name":"zone","type":"int"}]},
		{"schema-id":1,"fields":[{"id":1,"name":"id","type":"long"},{"id":2,"name":"Label","type":"string"},{"id":3,"name":"zone","type":"int"},
			{"id":4,"name":"name","type":"string"}]}],
		"partition-specs":[{"spec-id":0,"fields":[]},{"spec-id":1,"fields":[{"source-id":3,"transform":"identity"}]},
			{"spec-id":2,"fields":[{"source-id":1,"transform":"bucket[16]"}]},{"spec-id":3,"fields":[{"source-id":1,"transform":"truncate[10]"}]}],
		"refs":{"first":{"snapshot-id":1,"type":"tag"}},"properties":{%s},"current-snapshot-id":%d,"snapshots":[%s],"snapshot-log":[%s]}`
)

// The partition specs above.
const (
	unpartitioned = iota
	byZone
	byBucket
	byTens
)

type fruit struct {
	ID   int32   `parquet:"id,id(1)"`
	Name *string `parquet:"name,optional,id(2)"`
}

type deletedName struct {
	Name *string `parquet:"name,optional,id(2)"`
}

type deletedPosition struct {
	Path     string `parquet:"file_path"`
	Position int64  `parquet:"pos"`
}

// icebergFile is an entry of a manifest of its own.
type icebergFile struct {
	name            string
	rows            int
	content         int
	spec, partition int
	equalityIDs     []int
	leastID         int64 // unless it is 0
	format          string
}

// icebergTable commits snapshots, which count from 1 and are a day apart from 2 January 1970 on.
type icebergTable struct {
	*client
	properties     string
	manifests      []any
	snapshots, log []string
}

func newIceberg(t *testing.T) *icebergTable {
	t.Helper()
	table := &icebergTable{client: connect(t, t.TempDir())}
	table.put("ice/metadata/v0.metadata.json", fmt.Sprintf(icebergMetadata, "", -1, "", ""))
	table.run("CREATE TABLE t STORED BY ICEBERG LOCATION '${dir}/ice'")
	return table
}

func putRows[T any](c *client, name string, rows ...T) {
	c.t.Helper()
	var out bytes.Buffer
	check(c.t, parquet.Write(&out, rows, parquet.MaxRowsPerRowGroup(1000)))
	c.put(name, out.String())
}

func (i *icebergTable) putAvro(name, schema string, rows ...any) {
	var out bytes.Buffer
	writer, err := ocf.NewWriter(&out, avro.MustParse(schema))
	check(i.t, err)
	for _, row := range rows {
		check(i.t, writer.Encode(row))
	}
	check(i.t, writer.Close())
	i.put("ice/"+name, out.String())
}

func (i *icebergTable) addManifest(file icebergFile, sequence int) {
	info, err := os.Stat(i.path("ice/" + file.name))
	check(i.t, err)
	partitionFields, partition := "", map[string]any{}
	if file.spec != unpartitioned {
		partitionFields, partition["p"] = `{"name":"p","type":"int"}`, file.partition
	}
	bounds := []any{}
	if file.leastID != 0 {
		bounds = append(bounds, map[string]any{"key": 1, "value": binary.LittleEndian.AppendUint32(nil, uint32(file.leastID))})
	}
	name := "metadata/" + file.name + ".avro"
	i.putAvro(name, fmt.Sprintf(manifestSchema, partitionFields), map[string]any{"status": 1, "data_file": map[string]any{
		"content": file.content, "file_path": icebergRoot + "/" + file.name, "file_format": cmp.Or(file.format, "PARQUET"), "partition": partition,
		"record_count": file.rows, "file_size_in_bytes": info.Size(), "lower_bounds": bounds, "equality_ids": append([]int{}, file.equalityIDs...),
	}})
	i.manifests = append(i.manifests, map[string]any{"manifest_path": icebergRoot + "/" + name, "partition_spec_id": file.spec, "sequence_number": sequence})
}

func (i *icebergTable) commit(files ...icebergFile) {
	id := len(i.snapshots) + 1
	for _, file := range files {
		i.addManifest(file, id)
	}
	list := fmt.Sprintf("metadata/snap-%d.avro", id)
	i.putAvro(list, manifestListSchema, i.manifests...)
	i.snapshots = append(i.snapshots, fmt.Sprintf(`{"snapshot-id":%d,"schema-id":0,"manifest-list":"%s/%s"}`, id, icebergRoot, list))
	i.log = append(i.log, fmt.Sprintf(`{"snapshot-id":%d,"timestamp-ms":%d}`, id, id*86_400_000))
	i.put(fmt.Sprintf("ice/metadata/v%d.metadata.json", id),
		fmt.Sprintf(icebergMetadata, i.properties, id, strings.Join(i.snapshots, ","), strings.Join(i.log, ",")))
}

// wantOpened checks how many files named *.parquet a query opens.
func (c *client) wantOpened(query, rows string, want int) {
	c.t.Helper()
	var mutex sync.Mutex
	opened := map[string]bool{}
	c.intercept(func(op vfs.Op, run func() error) error {
		if op.Name == "Open" && strings.HasSuffix(op.Reads[0], ".parquet") {
			mutex.Lock()
			opened[op.Reads[0]] = true
			mutex.Unlock()
		}
		return run()
	})
	c.want(query, rows)
	if len(opened) != want {
		c.t.Errorf("%s opened %v, want %d files", query, opened, want)
	}
}

func TestIcebergVersions(t *testing.T) {
	c := newIceberg(t)
	c.want("SELECT count(*) FROM t", "0;")
	putRows(c.client, "ice/a.parquet", fruit{1, new("fig")}, fruit{2, nil})
	c.commit(icebergFile{name: "a.parquet", rows: 2, spec: byZone, partition: 7})
	putRows(c.client, "ice/b.parquet", fruit{3, new("nut")})
	c.commit(icebergFile{name: "b.parquet", rows: 1})

	c.want("SELECT id, label, zone, name FROM t ORDER BY id", "1 fig 7 NULL;2 NULL 7 NULL;3 nut NULL NULL;")
	c.want("SELECT id FROM iceberg.`${dir}/ice` WHERE zone = 7 AND label IS NULL", "2;")
	for _, asOf := range []string{"SYSTEM_VERSION AS OF 1", "SYSTEM_VERSION AS OF 'first'", "SYSTEM_TIME AS OF '1970-01-02 14:00:00'"} {
		c.want("SELECT old.* FROM t FOR "+asOf+" old WHERE name = 'fig'", "1 fig 7;")
	}
	c.want("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; "+
		"SELECT count(*) AS n FROM t UNION ALL SELECT count(*) FROM t FOR SYSTEM_VERSION AS OF 1 ORDER BY n", "2;3;")
	c.want("ALTER TABLE t SET TBLPROPERTIES ('metadata_location'='${dir}/ice/metadata/v1.metadata.json'); SELECT max(id) FROM t", "2;")
	c.wantError("SELECT * FROM t FOR SYSTEM_VERSION AS OF 2", "has no snapshot 2")
	c.wantError("SELECT * FROM t FOR SYSTEM_TIME AS OF '1960-01-01'", "no snapshot from 1960-01-01")
	c.wantError("CREATE TABLE plain (id INT); SELECT * FROM plain FOR SYSTEM_VERSION AS OF 1", "only Iceberg and Delta")
	c.put("ice/metadata/00002-twin.metadata.json", "{}")
	c.wantError("SELECT * FROM iceberg.`${dir}/ice`", "metadata_location")
}

func TestIcebergDeletes(t *testing.T) {
	c := newIceberg(t)
	const rows = 3000 // in three row groups
	var fruits []fruit
	for id := range int32(rows) {
		fruits = append(fruits, fruit{id, []*string{new("fig"), new("nut"), nil}[id%3]})
	}
	for _, name := range []string{"a", "b", "c"} {
		putRows(c.client, "ice/"+name+".parquet", fruits...)
	}
	a := icebergRoot + "/a.parquet"
	putRows(c.client, "ice/positions", deletedPosition{a, 0}, deletedPosition{a, 1000}, deletedPosition{a, 2999})
	c.commit(
		icebergFile{name: "a.parquet", rows: rows, spec: byZone, partition: 1},
		icebergFile{name: "b.parquet", rows: rows, spec: byZone, partition: 2},
		icebergFile{name: "positions", rows: 3, content: 1, spec: byZone, partition: 1},
	)
	const counts = "SELECT zone, count(*), count(label) FROM t GROUP BY zone ORDER BY zone"
	c.want(counts, "1 2997 1998;2 3000 2000;")
	c.want("SELECT id FROM t WHERE zone = 1 AND id BETWEEN 999 AND 1001 ORDER BY id", "999;1001;")
	c.want("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; SELECT count(*) FROM t", "5997;")

	// An equality delete spares other partitions, and the files of its own commit.
	putRows(c.client, "ice/nulls", deletedName{nil})
	c.commit(
		icebergFile{name: "nulls", rows: 1, content: 2, equalityIDs: []int{2}, spec: byZone, partition: 2},
		icebergFile{name: "c.parquet", rows: rows, spec: byZone, partition: 2},
	)
	c.want(counts, "1 2997 1998;2 5000 4000;")
	putRows(c.client, "ice/everywhere", fruit{3, new("fig")}, fruit{4, new("fig")})
	c.commit(icebergFile{name: "everywhere", rows: 2, content: 2, equalityIDs: []int{1, 2}})
	c.want(counts, "1 2996 1997;2 4998 3998;")
	c.want("SELECT count(*) FROM t; SELECT count(*) FROM t WHERE label = 'fig'", "7994;2996;")
}

func TestIcebergSkipsFilesUnopened(t *testing.T) {
	c := newIceberg(t)
	files := []icebergFile{{spec: byBucket, partition: 3}, {spec: byTens, partition: 50}, {leastID: 70}}
	for i, id := range []int32{34, 55, 70} { // the specification puts 34 into bucket 3 of 16
		files[i].name, files[i].rows = fmt.Sprint(id, ".parquet"), 1
		putRows(c.client, "ice/"+files[i].name, fruit{ID: id})
	}
	c.commit(files...)
	c.wantOpened("SELECT id FROM t WHERE id = 34", "34;", 1)
	c.wantOpened("SELECT id FROM t WHERE id = 55", "55;", 1)
	c.wantOpened("SELECT id FROM t WHERE id > 59", "70;", 2)
}

func TestIcebergFilesWithoutIDs(t *testing.T) {
	for _, format := range []string{"PARQUET", "ORC"} {
		c := newIceberg(t)
		c.run("INSERT OVERWRITE DIRECTORY '${dir}/made' STORED AS " + format + " SELECT 'fig' AS name, 1 AS id")
		check(t, os.Rename(c.path("made/"+c.files("made")[0]), c.path("ice/a")))
		c.commit(icebergFile{name: "a", rows: 1, format: format})
		c.wantError("SELECT * FROM t", "no name mapping")
		c.properties = `"schema.name-mapping.default":"[{\"field-id\":1,\"names\":[\"id\"]},{\"field-id\":2,\"names\":[\"name\"]}]"`
		c.commit()
		c.want("SELECT * FROM t", "1 fig NULL NULL;")
	}
}

func TestIcebergRefusals(t *testing.T) {
	c := newIceberg(t)
	putRows(c.client, "ice/a", fruit{ID: 1})
	c.commit(icebergFile{name: "a", rows: 1, format: "AVRO"})
	c.wantError("SELECT * FROM t", "AVRO")
	for _, write := range []string{
		"INSERT INTO t SELECT 1, 'a', 2, 'b'", "TRUNCATE TABLE t FORCE", "ALTER TABLE t ADD COLUMNS (more INT)",
		"LOAD DATA LOCAL INPATH '${dir}/ice/a' INTO TABLE t", "CREATE TABLE u (id INT) STORED BY ICEBERG",
		"INSERT OVERWRITE DIRECTORY '${dir}/out' STORED AS ICEBERG SELECT 1",
	} {
		c.wantError(write, "Iceberg")
	}
	valid := fmt.Sprintf(icebergMetadata, "", -1, "", "")
	for want, text := range map[string]string{
		"format version 3":     strings.Replace(valid, `"format-version":2`, `"format-version":3`, 1),
		"type variant":         strings.Replace(valid, `"long"`, `"variant"`, 1),
		"not Iceberg metadata": valid[:100],
	} {
		c.put("ice/metadata/v9.metadata.json", text)
		c.wantError("SELECT * FROM t", want)
	}
	before := len(c.files("ice"))
	c.run("DROP TABLE t")
	if after := len(c.files("ice")); after != before {
		t.Errorf("%d of %d files are left", after, before)
	}
}
