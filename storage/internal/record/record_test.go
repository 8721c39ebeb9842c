package record

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// The first release wrote these warehouses. Never remake them.
const (
	whole       = "../../../testdata/warehouse-1/.minihive/"
	interrupted = "../../../testdata/warehouse-1-interrupted/.minihive/"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCatalogEntriesAreStoredAsTheFirstReleaseDid(t *testing.T) {
	seen := map[string]int{}
	for _, dir := range []string{whole, interrupted} {
		db := must(bbolt.Open(dir+"catalog.db", 0, &bbolt.Options{ReadOnly: true}))
		defer db.Close()
		tx := must(db.Begin(false))
		defer func() { _ = tx.Rollback() }()
		cursor := tx.Bucket([]byte("catalog")).Cursor()
		for key, entry := cursor.First(); key != nil; key, entry = cursor.Next() {
			kind, _, _ := strings.Cut(string(key), "/")
			seen[kind]++
			if again := reencode(t, kind, entry); !bytes.Equal(again, entry) {
				t.Errorf("%q\n got %s\nwant %s", key, again, entry)
			}
		}
	}
	if seen["database"] == 0 || seen["table"] < 4 || seen["partition"] < 3 {
		t.Errorf("the fixtures hold only %v", seen)
	}
}

func reencode(t *testing.T, kind string, entry []byte) []byte {
	decode := func(into any) {
		if err := json.Unmarshal(entry, into); err != nil {
			t.Fatal(err)
		}
	}
	switch kind {
	case "database":
		var database Database
		decode(&database)
		return must(json.Marshal(OfDatabase(database.Meta())))
	case "table":
		var table Table
		decode(&table)
		return must(json.Marshal(OfTable(table.Meta())))
	case "partition":
		partition := must(must(DecodeEntry("dt=1", entry)).Meta([]meta.Column{{Name: "dt", Type: types.String}}))
		return must(OfPartition(partition).EncodeEntry())
	default:
		return entry
	}
}

func TestAnIntentIsStoredAsTheFirstReleaseDid(t *testing.T) {
	stored := must(os.ReadFile(must(filepath.Glob(interrupted + "journal/*/intent"))[0]))
	intent := must(DecodeIntent(stored, "/w"))
	if again := must(intent.Encode("/w")); !bytes.Equal(again, stored) || intent.Version() != FirstVersion {
		t.Errorf("version %d\n got %s\nwant %s", intent.Version(), again, stored)
	}
	if got := intent.Moves[2].To; got != "/w/shop.db/orders/dt=a%2Fb" {
		t.Errorf("the last move goes to %s", got)
	}
}

func TestTheRecordsOfVersion2(t *testing.T) {
	partition := &meta.Partition{Name: "k=1", Location: "/w/t/k=1", Storage: &meta.Storage{Format: meta.TextFile, SerDe: "a.B"}}
	const entry = "/w/t/k=1\x00null\x00" + `{"Format":"TEXTFILE","SerDe":"a.B","SerDeProperties":null}`
	if got := must(OfPartition(partition).EncodeEntry()); string(got) != entry {
		t.Errorf("got %q", got)
	}
	if got := must(DecodeEntry("k=1", []byte(entry))); !reflect.DeepEqual(got, OfPartition(partition)) {
		t.Errorf("got %+v", got)
	}
	intent := &Intent{Tables: []string{"d.t"}, Copies: []Move{{"s3://b/.s/1", "s3://b/t/1"}}, Deletes: []string{"s3://b/t/0"}}
	const stored = `{"Tables":["d.t"],"Moves":null,"Folders":null,"Changes":null,"Metastore":"",` +
		`"Copies":[{"From":"\"s3://b/.s/1\"","To":"\"s3://b/t/1\""}],"Deletes":["\"s3://b/t/0\""]}`
	if got := must(intent.Encode("/w")); string(got) != stored || intent.Version() != 2 {
		t.Errorf("version %d: %s", intent.Version(), got)
	}
	if got := must(DecodeIntent([]byte(stored), "/w")); !reflect.DeepEqual(got, intent) {
		t.Errorf("got %+v", got)
	}
}

// TestNoFieldIsForgotten fails when a definition gets a field that its record lacks.
func TestNoFieldIsForgotten(t *testing.T) {
	var table meta.Table
	fill(reflect.ValueOf(&table).Elem())
	table.ReadOnly, table.HiveACID = "", false // a metastore's client works them out anew each time
	if got := OfTable(&table).Meta(); !reflect.DeepEqual(got, &table) {
		t.Errorf(" got %+v\nwant %+v", got, &table)
	}
	var database meta.Database
	fill(reflect.ValueOf(&database).Elem())
	if got := OfDatabase(&database).Meta(); !reflect.DeepEqual(got, &database) {
		t.Errorf(" got %+v\nwant %+v", got, &database)
	}
}

// fill gives every part of a value something other than its zero.
func fill(v reflect.Value) {
	if v.Type() == reflect.TypeFor[types.Type]() {
		v.Set(reflect.ValueOf(types.Int))
		return
	}
	if v.Type() == reflect.TypeFor[*meta.Identity]() { // it comes from a snapshot's own metadata, and is never stored
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		element := reflect.New(v.Type().Elem()).Elem()
		fill(element)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), element)
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}
