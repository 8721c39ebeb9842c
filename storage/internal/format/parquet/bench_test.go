package parquet

import (
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

func BenchmarkScan(b *testing.B) {
	table, batch := series(0, groupRows)
	spec := specOf(table, save(b, encode(b, table, "", batch)))
	spec.BatchRows = vec.BatchRows
	for name, filter := range map[string][]*expr.Expr{
		"all":        nil,
		"by code":    {expr.Compare(expr.OpEq, columnOf(table, 2), expr.Literal(types.String, types.StringValue("pear")))},
		"one in 100": {expr.Compare(expr.OpLt, columnOf(table, 1), expr.Literal(types.BigInt, types.IntValue(2000)))},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for spec.Filter = filter; b.Loop(); {
				if err := scanAll(b, spec, func(*vec.Batch) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	table := tableOf(scalarColumns)
	batch := randomBatch(rand.New(rand.NewPCG(0, 0)), table, groupRows)
	encoder := must(newFormat().NewEncoding(table)).NewEncoder()
	for b.Loop() {
		if err := encoder(io.Discard).Write(batch, nil); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkThrift parses a footer of 100 row groups, with our reader and with parquet-go's.
func BenchmarkThrift(b *testing.B) {
	table := tableOf(scalarColumns)
	group := randomBatch(rand.New(rand.NewPCG(0, 0)), table, 100)
	data := encode(b, table, "", slices.Repeat([]*vec.Batch{group}, 100)...)
	end := len(data) - trailerSize
	footer := data[end-int(binary.LittleEndian.Uint32(data[end:])) : end]
	for i, parse := range []func() error{
		func() error { return new(file).parse(footer) },
		func() error { return thrift.Unmarshal(new(thrift.CompactProtocol), footer, new(spec.FileMetaData)) },
	} {
		b.Run([]string{"ours", "library"}[i], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := parse(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
