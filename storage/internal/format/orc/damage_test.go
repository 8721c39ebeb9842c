package orc

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// samples are small files. Most are not compressed, so that damage reaches the decoders.
func samples(t testing.TB) (files [][]byte) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, codec := range []string{"NONE", "NONE", "NONE", "NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD"} {
		table := tableOf(everyType, "orc.compress="+codec, "orc.row.index.stride=16", "orc.stripe.row.count=32",
			"orc.bloom.filter.columns=id,name", "orc.compress.size=1000")
		files = append(files, encode(t, table, randomBatch(random, table, 40)).data)
	}
	return files
}

// readAnything reads a file in its own types, with and without a filter. Any error must name it, and it must take little memory.
func readAnything(t *testing.T, data []byte) {
	const mostMemory = 256 << 20
	if len(data) == 0 {
		return
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if err := readInOwnTypes(t, &memoryFile{data: data}); err != nil && !strings.Contains(err.Error(), memoryPath) {
		t.Errorf("the error does not name the file: %v", err)
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > mostMemory {
		t.Errorf("a file of %d bytes took %d", len(data), allocated)
	}
}

func readInOwnTypes(t *testing.T, file *memoryFile) error {
	schema, err := newFormat().Schema(file.opened(t))
	if err != nil {
		return err
	}
	table := tableOf("a:int")
	table.Columns = nil
	var filter []*expr.Expr
	for i, field := range schema.Fields() {
		table.Columns = append(table.Columns, meta.Column{Name: field.Name, Type: field.Type})
		if field.Type == types.Int {
			filter = []*expr.Expr{expr.Or(compare(table, i, expr.OpEq, types.IntValue(8)), compare(table, i, expr.OpGt, types.IntValue(99)))}
		}
	}
	_, err = newFormat().Summarize(table, file.opened(t))
	small := specOf(table, filter...)
	small.Budget = newBudget(1)
	for _, spec := range []meta.ScanSpec{small, specOf(table)} {
		rows := 0
		err = errors.Join(err, file.scan(t, spec, func(batch *vec.Batch) error {
			rows += batch.Clone().Len
			if rows > 10_000 {
				return errors.New("enough of " + memoryPath)
			}
			return nil
		}))
	}
	return err
}

func TestRandomDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, sample := range samples(t) {
		for range 60 {
			data := bytes.Clone(sample)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] ^= oneOf[byte](random, 1, 4, 0x40, 0x80, 0xff)
			}
			readAnything(t, data)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample)
	}
	f.Fuzz(readAnything)
}

func TestFilesThatAreNotWhole(t *testing.T) {
	whole := samples(t)[0]
	for want, data := range map[string][]byte{
		"cut short":            whole[:len(whole)-1],
		"still being written":  whole[:2],
		"longer than the file": whole[len(whole)-100:],
		"does not fit":         append([]byte("ORC"), whole[500:]...),
		"a Parquet file":       []byte("PAR1 and so on"),
		"not an ORC file":      []byte("1,pear\n"),
	} {
		err := readInOwnTypes(t, &memoryFile{data: data})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), memoryPath) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}
