package warehouse_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
)

const deltaSchema = `{"type":"struct","fields":[
	{"name":"ID","type":"long","metadata":{"delta.columnMapping.id":1,"delta.columnMapping.physicalName":"c1"}},
	{"name":"place","type":{"type":"struct","fields":[
		{"name":"city","type":"string","metadata":{"delta.columnMapping.id":3,"delta.columnMapping.physicalName":"c3"}}]},
		"metadata":{"delta.columnMapping.id":2,"delta.columnMapping.physicalName":"c2"}},
	{"name":"day","type":"date","metadata":{"delta.columnMapping.id":4,"delta.columnMapping.physicalName":"c4"}}]}`

type deltaTable struct {
	*client
	version int
}

func deltaMetadata(mapping string) string {
	return fmt.Sprintf(`{"metaData":{"schemaString":%q,"partitionColumns":["day"],"configuration":{"delta.columnMapping.mode":%q}}}`,
		deltaSchema, mapping)
}

func deltaProtocol(feature string) string {
	return fmt.Sprintf(`{"protocol":{"minReaderVersion":3,"readerFeatures":["columnMapping",%q]}}`, feature)
}

func newDelta(t *testing.T, mapping string) *deltaTable {
	t.Helper()
	d := &deltaTable{client: connect(t, t.TempDir())}
	d.commit(deltaProtocol("deletionVectors"), deltaMetadata(mapping))
	d.run("CREATE EXTERNAL TABLE t STORED BY 'io.delta.hive.DeltaStorageHandler' LOCATION '${dir}/delta'")
	return d
}

func logFile(version int, suffix string) string {
	return fmt.Sprintf("delta/_delta_log/%020d.%s", version, suffix)
}

func (d *deltaTable) commit(actions ...string) {
	d.put(logFile(d.version, "json"), strings.Join(actions, "\n"))
	d.version++
}

func (d *deltaTable) size(name string) int64 {
	info, err := os.Stat(d.path("delta/" + name))
	check(d.t, err)
	return info.Size()
}

// add makes an action. more is further members of its object, each with a comma in front.
func (d *deltaTable) add(name, day, more string) string {
	return fmt.Sprintf(`{"add":{"path":%q,"size":%d,"partitionValues":{"c4":%q}%s}}`, strings.ReplaceAll(name, " ", "%20"), d.size(name), day, more)
}

func (d *deltaTable) putIDs(name string, count int) {
	d.putParquet("delta/"+name, "SELECT n AS c1, named_struct('c3', 'Oslo') AS c2 FROM "+numbers(count)+" ORDER BY c1")
}

func TestDeltaVersions(t *testing.T) {
	d := newDelta(t, "name")
	d.putIDs("a b.parquet", 2)
	d.putIDs("c.parquet", 3)
	d.commit(d.add("a b.parquet", "2024-03-01", `,"stats":"{\"numRecords\":2,\"minValues\":{\"c1\":0},\"maxValues\":{\"c1\":1}}"`))
	d.commit(`{"commitInfo":{"inCommitTimestamp":86400000}}`, d.add("c.parquet", "", ""))
	d.want("SELECT id, place.city, day FROM t WHERE id = 1 ORDER BY day", "1 Oslo 2024-03-01;1 Oslo NULL;")
	d.wantOpened("SELECT id FROM t WHERE id = 2", "2;", 1)
	d.wantOpened("SELECT count(*) FROM t WHERE day IS NULL", "3;", 1)
	d.commit(`{"commitInfo":{"inCommitTimestamp":864000000}}`, `{"remove":{"path":"a%20b.parquet"}}`)
	d.want("SELECT count(*) FROM t; SELECT count(*) FROM delta.`${dir}/delta` FOR SYSTEM_VERSION AS OF 1", "3;2;")
	d.want("SELECT count(*) FROM t FOR SYSTEM_TIME AS OF '1970-01-05'", "5;")
	d.wantError("SELECT * FROM t FOR SYSTEM_VERSION AS OF 4", "has no version 4")
	d.wantError("INSERT OVERWRITE TABLE t SELECT * FROM t", "Delta")
	check(t, os.Remove(d.path(logFile(2, "json"))))
	d.wantError("SELECT * FROM t", "lacks commit 2")
}

func TestDeltaColumnsByID(t *testing.T) {
	type row struct {
		Decoy int64 `parquet:"c1,id(9)"`
		ID    int64 `parquet:"other,id(1)"`
	}
	d := newDelta(t, "id")
	putRows(d.client, "delta/a", row{Decoy: 5, ID: 6})
	d.commit(d.add("a", "", ""))
	d.want("SELECT * FROM t", "6 NULL NULL;")
}

func TestDeltaDeletionVectors(t *testing.T) {
	d := newDelta(t, "name")
	d.putIDs("a", 6)
	const inline = `,"deletionVector":{"storageType":"i","sizeInBytes":38,"cardinality":3,` +
		`"pathOrInlineDv":"^Bg9^0rr910000000000iXQKl0rr91000625c8Xg0rri41POJ5"}`
	d.commit(d.add("a", "", inline))
	d.want("SELECT id FROM t ORDER BY id; ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; SELECT count(*) FROM t", "0;2;4;3;")

	bitmap, err := roaring64.BitmapOf(0, 1, 3, 5).ToBytes()
	check(t, err)
	data := append(binary.LittleEndian.AppendUint32(nil, 1681511377), bitmap...)
	framed := append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(data))), data...)
	framed = binary.BigEndian.AppendUint32(framed, crc32.ChecksumIEEE(data))
	const name = "delta/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"
	d.put(name, string(framed))
	stored := fmt.Sprintf(`,"deletionVector":{"storageType":"u","pathOrInlineDv":"ab^-aqEH.-t@S}K{vb[*k^","offset":1,"sizeInBytes":%d,"cardinality":4}`, len(data))
	d.commit(d.add("a", "", stored), `{"remove":{"path":"a"`+inline+`}}`)
	d.want("SELECT count(*) FROM t; SELECT min(id) FROM t", "2;2;")
	framed[len(framed)-5] ^= 2
	d.put(name, string(framed))
	d.wantError("SELECT id FROM t", "deletion vector is damaged")
}

func TestDeltaCheckpoints(t *testing.T) {
	d := newDelta(t, "name")
	d.putIDs("a", 2)
	adds := fmt.Sprintf("SELECT named_struct('path', 'a', 'size', %d, 'partitionValues', map('c4', '2024-03-01')) AS `add`", d.size("a"))
	check(t, os.Remove(d.path(logFile(0, "json"))))

	d.putParquet("delta/_delta_log/_sidecars/s.parquet", adds)
	d.put(logFile(5, "checkpoint.some-uuid.json"), deltaProtocol("v2Checkpoint")+deltaMetadata("name")+`{"sidecar":{"path":"s.parquet"}}`)
	d.want("SELECT count(*), max(day) FROM t", "2 2024-03-01;")

	// A checkpoint counts only once it has all its parts.
	d.put(logFile(6, "json"), `{"remove":{"path":"a"}}`)
	d.putParquet(logFile(7, "checkpoint.0000000001.0000000002.parquet"), adds)
	d.want("SELECT count(*) FROM t", "0;")
	d.putParquet(logFile(7, "checkpoint.0000000002.0000000002.parquet"), fmt.Sprintf(`SELECT named_struct('minReaderVersion', 2) AS protocol,
		named_struct('schemaString', '%s', 'partitionColumns', array('day'), 'configuration', map('delta.columnMapping.mode', 'name')) AS metaData`, deltaSchema))
	d.want("SELECT count(id), max(day) FROM t", "2 2024-03-01;")
}

func TestDeltaRefusals(t *testing.T) {
	for want, action := range map[string]string{
		"feature catalogManaged": deltaProtocol("catalogManaged"),
		"reader version 4":       `{"protocol":{"minReaderVersion":4}}`,
		"type variant":           strings.Replace(deltaMetadata("name"), "long", "variant", 1),
		"mapping mode other":     deltaMetadata("other"),
		"not a Delta commit":     `{"add":{"pa`,
	} {
		d := newDelta(t, "name")
		d.commit(action)
		d.wantError("SELECT * FROM t", want)
	}
}
