package parquet

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	scalarColumns = "b:boolean,t:tinyint,i:int,l:bigint,f:float,d:double,s:string,day:date,at:timestamp," +
		"d9:decimal(9,2),d18:decimal(18,4),d38:decimal(38,6)"
	nestedColumns = "a:array<int>,m:map<string,array<double>>,r:struct<x:boolean,y:array<struct<z:string,w:timestamp>>>,aa:array<array<date>>"
)

func TestEveryTypeComesBackUnderEveryCodec(t *testing.T) {
	table := tableOf(scalarColumns + ",h:smallint,v:varchar(200),y:binary," + nestedColumns)
	for seed, codec := range []string{"", "uncompressed", "GZIP", "zstd", "lz4", "brotli"} {
		random := rand.New(rand.NewPCG(1, uint64(seed)))
		groups := []*vec.Batch{randomBatch(random, table, 1), randomBatch(random, table, 700)}
		if codec == "" {
			groups = append(groups, randomBatch(random, table, pageRows+300))
		}
		expectLines(t, specOf(table, save(t, encode(t, table, codec, groups...))), lines(groups...)...)
	}
}

func TestTimestampsKeepNanosecondsAndEveryYear(t *testing.T) {
	table, v := tableOf("at:timestamp"), vec.New(types.Timestamp)
	want := []string{"0001-01-01 00:00:00.000000001", "1969-12-31 23:59:59.999999999", "9999-12-31 23:59:59.999999999"}
	for _, text := range want {
		value, _ := types.ParseText(types.Timestamp, []byte(text))
		v.AppendValue(value)
	}
	expectLines(t, specOf(table, save(t, encode(t, table, "", &vec.Batch{Cols: []*vec.Vector{v}, Len: v.Len()}))), want...)
}

func TestAnotherReaderAgrees(t *testing.T) {
	type row struct {
		ID   *int64  `parquet:"id"`
		Name *string `parquet:"name"`
	}
	table := tableOf("id:bigint,name:string")
	for seed := range uint64(8) {
		batch := randomBatch(rand.New(rand.NewPCG(2, seed)), table, 2*pageRows+5)
		data := encode(t, table, "", batch)
		got := vec.NewBatch(batch.Types())
		for _, r := range must(library.Read[row](bytes.NewReader(data), int64(len(data)))) {
			id, name := types.Null, types.Null
			if r.ID != nil {
				id = types.IntValue(*r.ID)
			}
			if r.Name != nil {
				name = types.StringValue(*r.Name)
			}
			got.Append(&vec.Batch{Cols: []*vec.Vector{vec.Of(types.BigInt, id), vec.Of(types.String, name)}, Len: 1})
		}
		if !slices.Equal(lines(got), lines(batch)) {
			t.Fatalf("seed %d: the rows differ", seed)
		}
	}
}

func TestDictionaryGivesWayInTheMiddleOfAChunk(t *testing.T) {
	table, v := tableOf("n:bigint"), vec.New(types.BigInt)
	for row := range int64(groupRows + 10) {
		v.AppendValue(types.IntValue(max(row, pageRows)))
	}
	batch := &vec.Batch{Cols: []*vec.Vector{v}, Len: v.Len()}
	file := save(t, encode(t, table, "", batch))
	if groups := must(readFooter(opened(t, file))).groups; len(groups) != 2 || groups[0].chunks[0].onlyCodes {
		t.Errorf("got %d row groups, and onlyCodes = %t", len(groups), groups[0].chunks[0].onlyCodes)
	}
	expectLines(t, specOf(table, file), lines(batch)...)
}

func TestWriterRefusals(t *testing.T) {
	if _, err := NewLayout(nil, "lzo"); err == nil || !strings.Contains(err.Error(), "lzo") {
		t.Errorf("an unknown codec gave %v", err)
	}
	if _, err := NewLayout([]meta.Column{{Name: "gap", Type: types.Array(types.DayTime)}}, ""); err == nil {
		t.Error("an interval was accepted")
	}
	table := tableOf("m:map<int,int>")
	batch := &vec.Batch{Cols: []*vec.Vector{vec.Of(table.Columns[0].Type, types.NestedValue(types.Null, types.IntValue(1)))}, Len: 1}
	if err := must(NewLayout(table.Columns, "")).NewEncoder().NewWriter(&bytes.Buffer{}).Write(batch, nil); err == nil {
		t.Error("a NULL key was accepted")
	}
}

func TestAFileWithoutRowsKeepsItsSchema(t *testing.T) {
	table := tableOf(scalarColumns + "," + nestedColumns)
	file := save(t, encode(t, table, ""))
	if columns := must(newSource().InferColumns(t.Context(), nil, []meta.File{file})); !slices.Equal(columns, table.Columns) {
		t.Errorf("got %v", columns)
	}
	expectLines(t, specOf(table, file))
}
