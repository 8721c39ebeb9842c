package avro_test

import (
	"bytes"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	library "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/minihive/minihive/internal/tests/sessiontest"
)

type record = map[string]any

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeByLibrary returns a folder with one file.
func writeByLibrary(t *testing.T, schema string, rows []record, options ...ocf.WriterOpt) string {
	var file bytes.Buffer
	writer, err := ocf.NewWriter(&file, library.MustParse(schema), options...)
	check(t, err)
	for _, row := range rows {
		check(t, writer.Encode(row))
	}
	check(t, writer.Close())
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "rows.avro"), file.Bytes(), 0o666))
	return dir
}

func recordOf(fields string) string { return `{"type":"record","name":"r","fields":[` + fields + `]}` }

// want expects rows with spaces between their cells and semicolons between them, or a part of an error.
func want(t *testing.T, script, expected string) {
	t.Helper()
	rows, err := sessiontest.Run(t.Context(), sessiontest.Open(t), script)
	got := strings.ReplaceAll(strings.Join(rows, ";"), "\t", " ")
	if err != nil && !strings.Contains(err.Error(), expected) || err == nil && got != expected {
		t.Errorf("%s\n got %s, %v\nwant %s", script, got, err, expected)
	}
}

func TestFilesOfTheLibrary(t *testing.T) {
	schema := recordOf(`
		{"name":"Suit","type":{"type":"enum","name":"suit","namespace":"cards","symbols":["HEART","CLUB"]}},
		{"name":"again","type":{"type":"array","items":"cards.suit"}},
		{"name":"price","type":{"type":"fixed","name":"f","size":20,"logicalType":"decimal","precision":9,"scale":2}},
		{"name":"seen","type":{"type":"long","logicalType":"local-timestamp-micros"}},
		{"name":"either","type":["int","null",{"type":"map","values":"float"}]}`)
	moment := time.Date(1969, time.December, 31, 23, 59, 59, 999_999_000, time.UTC)
	rows := []record{
		{"Suit": "CLUB", "again": []any{"HEART"}, "price": big.NewRat(-5, 4), "seen": moment, "either": record{"k": float32(0.5)}},
		{"Suit": "HEART", "again": []any{}, "price": big.NewRat(7, 1), "seen": moment, "either": nil},
	}
	for _, codec := range []ocf.Codec{ocf.DeflateCodec(1), ocf.SnappyCodec(), ocf.MustZstdCodec(nil, nil)} {
		dir := writeByLibrary(t, schema, rows, ocf.WithCodec(codec), ocf.WithBlockCount(1))
		want(t, "SELECT * FROM avro.`"+dir+"`",
			`CLUB ["HEART"] -1.25 1969-12-31 23:59:59.999999 {1:{"k":0.5}};HEART [] 7.00 1969-12-31 23:59:59.999999 NULL`)
		want(t, "SELECT price FROM avro.`"+dir+"` WHERE suit = 'HEART'", "7.00")
	}
}

func TestResolution(t *testing.T) {
	dir := writeByLibrary(t, recordOf(`
		{"name":"n","type":"int"},
		{"name":"list","type":{"type":"record","name":"link","fields":[{"name":"next","type":["null","link"]}]}},
		{"name":"suit","type":{"type":"enum","name":"suit","symbols":["HEART","CLUB"]}},
		{"name":"either","type":["int","string"]}`),
		[]record{{"n": 3, "list": record{"next": record{"next": nil}}, "suit": "CLUB", "either": 4}})
	for fields, expected := range map[string]string{
		`{"name":"m","aliases":["n"],"type":"double"}`:                                       "3.0",
		`{"name":"n","type":["string","double","int"]}`:                                      "{2:3}",
		`{"name":"either","type":"long"}`:                                                    "4",
		`{"name":"either","type":["string","long"]}`:                                         "{1:4}",
		`{"name":"a","type":{"type":"array","items":"int"},"default":[1,2]}`:                 "[1,2]",
		`{"name":"a","type":{"type":"int","logicalType":"date"},"default":1}`:                "1970-01-02",
		`{"name":"a","type":["null","int"],"default":null}`:                                  "NULL",
		`{"name":"suit","type":{"type":"enum","name":"suit","symbols":["X"],"default":"X"}}`: "X",
		`{"name":"suit","type":{"type":"enum","name":"suit","symbols":["X"]}}`:               "rows.avro: suit holds CLUB",
		`{"name":"a","type":"int"}`:                                                          "rows.avro: lacks the field a",
		`{"name":"n","type":"string"}`:                                                       "n is stored as Avro's int, which cannot be read as string",
		`{"name":"either","type":"string"}`:                                                  "either is stored as Avro's int",
		`{"name":"n","type":["null","r"]}`:                                                   "the record r holds itself",
	} {
		want(t, fmt.Sprintf("CREATE EXTERNAL TABLE t STORED AS AVRO LOCATION '%s' TBLPROPERTIES ('avro.schema.literal'='%s'); SELECT * FROM t",
			dir, recordOf(fields)), expected)
	}
}

func TestTheWritersZoneAndCalendar(t *testing.T) {
	schema := recordOf(`{"name":"seen","type":{"type":"long","logicalType":"timestamp-millis"}},
		{"name":"day","type":{"type":"int","logicalType":"date"}}`)
	const lastJulianDay = -141428
	dir := writeByLibrary(t, schema, []record{{"seen": int64(0), "day": lastJulianDay}},
		ocf.WithMetadata(map[string][]byte{"writer.time.zone": []byte("Asia/Tokyo"), "writer.proleptic": []byte("false")}))
	want(t, "SELECT * FROM avro.`"+dir+"`", "1970-01-01 09:00:00 1582-10-04")
}

func TestTheLibraryReadsOurFiles(t *testing.T) {
	dir := t.TempDir()
	want(t, "SET hive.exec.compress.output=true; CREATE TABLE t STORED AS AVRO LOCATION '"+dir+"' AS SELECT -1.28 AS price, "+
		"DATE '1500-01-01' AS day, map('k', array(1, NULL)) AS stock, create_union(1, 5, named_struct('a', 'x')) AS either", "")
	paths, _ := filepath.Glob(filepath.Join(dir, "*.avro"))
	file, err := os.ReadFile(paths[0])
	check(t, err)
	reader, err := ocf.NewReader(bytes.NewReader(file))
	check(t, err)
	var row record
	check(t, reader.Decode(&row))
	const expected = "map[day:1500-01-01 00:00:00 +0000 UTC either:map[a:x] price:-32/25 stock:map[k:[1 <nil>]]]"
	if got := fmt.Sprint(row); got != expected {
		t.Errorf("got %s, want %s", got, expected)
	}
}

func TestSchemasOfOldWriters(t *testing.T) {
	const (
		valid = `{"name":"d","type":{"type":"bytes","logicalType":"decimal","precision":4,"scale":2}}`
		old   = `{"name":"d","type":{"type":"bytes","logicalType":"decimal","precision":"4","scale":"2"},"default":null}`
	)
	dir := writeByLibrary(t, recordOf(valid), []record{{"d": big.NewRat(5, 4)}}, ocf.WithSchema(recordOf(old)))
	want(t, "SELECT * FROM avro.`"+dir+"`", "1.25")
}
