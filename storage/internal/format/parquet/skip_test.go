package parquet

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
)

// rewritten passes a file through another writer.
func rewritten(t testing.TB, data []byte, options ...library.WriterOption) []byte {
	var out bytes.Buffer
	in := must(library.OpenFile(bytes.NewReader(data), int64(len(data))))
	w := library.NewWriter(&out, append([]library.WriterOption{in.Schema()}, options...)...)
	for _, group := range in.RowGroups() {
		rows, buffer := group.Rows(), make([]library.Row, 20)
		for n, _ := rows.ReadRows(buffer); n > 0; n, _ = rows.ReadRows(buffer) {
			must(w.WriteRows(buffer[:n]))
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// conditions makes random ones whose constants are near the data's values.
type conditions struct {
	*rand.Rand
	table *meta.Table
	data  *vec.Batch
}

func (c conditions) value(column int) types.Value {
	if c.IntN(4) == 0 {
		return valueAt(c.Rand, c.table.Columns[column].Type, c.Int64N(3000)-1000, 0.1)
	}
	return c.data.Cols[column].Value(c.IntN(c.data.Len))
}

func (c conditions) condition(depth int) *expr.Expr {
	switch choice := c.IntN(8); {
	case depth > 0 && choice == 0:
		return expr.Not(c.condition(depth - 1))
	case depth > 0 && choice == 1:
		return expr.And(c.condition(depth-1), c.condition(depth-1))
	case depth > 0 && choice == 2:
		return expr.Or(c.condition(depth-1), c.condition(depth-1))
	}
	i := c.IntN(len(c.table.Columns))
	column, stored := columnOf(c.table, i), c.table.Columns[i].Type
	if stored.IsNested() || c.IntN(10) == 0 {
		return []*expr.Expr{expr.IsNull(column), expr.IsNotNull(column)}[c.IntN(2)]
	}
	other := []types.Type{types.TinyInt, types.BigInt, types.Decimal(5, 1), types.Double, types.Date, types.Timestamp, types.String}[c.IntN(7)]
	if c.IntN(3) == 0 && types.CanCast(stored, other) {
		column = expr.Cast(column, other)
	}
	literal := func() *expr.Expr { return expr.Literal(column.Type, fn.CastValue(c.value(i), stored, column.Type)) }
	switch choice := c.IntN(10); {
	case choice == 0:
		return expr.In(column, literal(), literal(), literal())
	case choice == 1 && column.Type == types.String:
		pattern := []rune(literal().Value.Str)
		prefix := types.StringValue(string(pattern[:min(len(pattern), 3)]) + "%")
		return must(expr.Call(builtin.ByID(fn.Like), &fn.Context{}, column, expr.Literal(types.String, prefix)))
	case choice == 2 && column.Type.IsInteger():
		return expr.Compare(expr.OpEq+expr.Op(c.IntN(7)), column, columnOf(c.table, 2))
	case choice == 3:
		return expr.Compare(expr.OpEq+expr.Op(c.IntN(7)), literal(), column)
	default:
		return expr.Compare(expr.OpEq+expr.Op(c.IntN(7)), column, literal())
	}
}

func TestSkippingLosesNoRow(t *testing.T) {
	table := tableOf(scalarColumns + ",a:array<int>")
	var counts meta.ScanCounts
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(3, seed))
		groups := []*vec.Batch{randomBatch(random, table, 600), randomBatch(random, table, 40), randomBatch(random, table, 900)}
		data := encode(t, table, "", groups...)
		if seed > 0 {
			blooms := library.BloomFilters(library.SplitBlockFilter(10, "l"), library.SplitBlockFilter(10, "s"), library.SplitBlockFilter(10, "d9"))
			shortBounds := library.ColumnIndexSizeLimit(func([]string) int { return 6 })
			data = rewritten(t, data, library.PageBufferSize(300), library.DataPageVersion(1+int(seed%2)), shortBounds, blooms)
		}
		all := vec.NewBatch(groups[0].Types())
		for _, group := range groups {
			all.Append(group)
		}
		spec, generator, text := specOf(table, save(t, data)), conditions{random, table, all}, lines(all)
		for round := range 150 {
			spec.Filter, spec.Counts, spec.BatchRows = nil, &counts, []int{7, 100, 2048}[round%3]
			for range 1 + random.IntN(3) {
				spec.Filter = append(spec.Filter, generator.condition(2))
			}
			var want []string
			passes := must(eval.NewProjection([]*expr.Expr{expr.And(spec.Filter...)}, spec.Output).Eval(t.Context(), all)).Cols[0]
			for row := range all.Len {
				if passes.Value(row).Bool() {
					want = append(want, text[row])
				}
			}
			if got, err := readLines(t, spec); err != nil || !slices.Equal(got, want) {
				condition := expr.And(spec.Filter...).Format(func(id expr.ColID) string { return table.Columns[id-1].Name })
				t.Fatalf("seed %d, round %d: %s gave %d rows, want %d (error %v)", seed, round, condition, len(got), len(want), err)
			}
		}
	}
	if counts.RowGroups.Skipped.Load() == 0 || counts.Pages.Skipped.Load() == 0 {
		t.Error("nothing was skipped")
	}
}

// keyList is a meta.KeySet of integers.
type keyList []int64

func (k keyList) Few() []types.Value { return nil }

func (k keyList) Overlaps(low, high types.Value) bool {
	return slices.ContainsFunc(k, func(key int64) bool { return key >= low.Int() && key <= high.Int() })
}

func (k keyList) Select(v *vec.Vector, rows []int32) []int32 {
	rows = rows[:0]
	for row, x := range v.Int64s() {
		if !v.IsNull(row) && slices.Contains(k, x) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// series is rows of a rising id, an even number that does not rise, and a word of which there are three.
func series(from, to int64) (*meta.Table, *vec.Batch) {
	batch := vec.NewBatch([]types.Type{types.BigInt, types.BigInt, types.String})
	for id := from; id < to; id++ {
		batch.Cols[0].AppendValue(types.IntValue(id))
		batch.Cols[1].AppendValue(types.IntValue(id * 7919 % 100003 * 2))
		batch.Cols[2].AppendValue(types.StringValue([]string{"apple", "pear", "quince"}[id%3]))
	}
	batch.Len = int(to - from)
	return tableOf("id:bigint,even:bigint,word:string"), batch
}

func TestEachMeansOfSkippingSavesItsWork(t *testing.T) {
	table, first := series(0, 4*pageRows)
	_, second := series(4*pageRows, 8*pageRows)
	ours := encode(t, table, "", first, second)
	files := []meta.File{save(t, ours), save(t, rewritten(t, ours, library.BloomFilters(library.SplitBlockFilter(20, "even"))))}
	table.Properties = map[string]string{bloomColumnsKey: "even", bloomRateKey: "0.001"}
	files = append(files, save(t, encode(t, table, "", first, second)))
	equals := func(column int, value types.Value) []*expr.Expr {
		return []*expr.Expr{expr.Compare(expr.OpEq, columnOf(table, column), expr.Literal(table.Columns[column].Type, value))}
	}
	for _, test := range []struct {
		name   string
		file   int
		filter []*expr.Expr
		keys   []meta.KeyFilter
		want   string
	}{
		{"nothing", 0, nil, nil, "65536 rows, 2+0 groups, 24+0 pages"},
		{"page index", 0, equals(0, types.IntValue(20000)), nil, "1 rows, 1+1 groups, 3+21 pages"},
		{"keys", 0, nil, []meta.KeyFilter{{Column: 1, Set: keyList{5, 30000}}}, "2 rows, 1+1 groups, 6+18 pages"},
		{"dictionary", 0, equals(2, types.StringValue("fig")), nil, "0 rows, 0+2 groups, 0+24 pages"},
		{"late columns", 0, equals(1, types.IntValue(50001)), nil, "0 rows, 2+0 groups, 8+16 pages"},
		{"Bloom filter", 1, equals(1, types.IntValue(50001)), nil, "0 rows, 0+2 groups, 0+"},
		{"our Bloom filter", 2, equals(1, types.IntValue(50001)), nil, "0 rows, 0+2 groups, 0+"},
	} {
		spec := specOf(table, files[test.file])
		spec.Filter, spec.Keys = test.filter, test.keys
		rows, c := must(readLines(t, spec)), spec.Counts
		got := fmt.Sprintf("%d rows, %d+%d groups, %d+%d pages", len(rows),
			c.RowGroups.Read.Load(), c.RowGroups.Skipped.Load(), c.Pages.Read.Load(), c.Pages.Skipped.Load())
		if got[:min(len(got), len(test.want))] != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
		if read := c.Bytes.Read.Load(); read > spec.Files[0].Size {
			t.Errorf("%s: read %d bytes of %d", test.name, read, spec.Files[0].Size)
		}
	}
}

func TestKeysSkipPartitionsWithoutOpeningThem(t *testing.T) {
	table, batch := series(0, 2)
	good, broken := save(t, encode(t, table, "", batch)), save(t, []byte("no Parquet"))
	table.PartitionKeys = []meta.Column{{Name: "day", Type: types.Int}}
	good.Partition = &meta.Partition{Values: []types.Value{types.IntValue(1)}}
	broken.Partition = &meta.Partition{Values: []types.Value{types.IntValue(2)}}
	spec := specOf(table, broken, meta.File{Path: "empty", Partition: good.Partition}, good)
	spec.Columns, spec.Output = append(spec.Columns, meta.ScanColumn{ID: 9, Index: meta.FileNameColumn}), []expr.ColID{4, 1, 9}
	spec.Keys = []meta.KeyFilter{{Column: 4, Set: keyList{1, 3}}}
	expectLines(t, spec, "1 0 "+good.Path, "1 1 "+good.Path)
	if c := spec.Counts; c.Partitions.Read.Load() != 1 || c.Partitions.Skipped.Load() != 1 {
		t.Errorf("read %d partitions and skipped %d", c.Partitions.Read.Load(), c.Partitions.Skipped.Load())
	}
}

func TestAHugeRowGroupIsShared(t *testing.T) {
	const rows = 300_000
	type row struct{ ID int64 }
	var out bytes.Buffer
	w := library.NewGenericWriter[row](&out)
	for id := range int64(rows) {
		must(w.Write([]row{{id}}))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	spec, next := specOf(tableOf("id:bigint"), save(t, out.Bytes())), int64(0)
	err := scanAll(t, spec, func(batch *vec.Batch) error {
		for _, id := range batch.Cols[0].Int64s() {
			next += int64(vec.Bit(id == next))
		}
		return nil
	})
	if c := spec.Counts; err != nil || next != rows || c.Rows.Load() != rows || c.RowGroups.Read.Load() != 1 {
		t.Errorf("got %d rows in order, counted %d in %d groups, error %v", next, c.Rows.Load(), c.RowGroups.Read.Load(), err)
	}
	if s := must(newSource().Open(t.Context(), spec)); s.Morsels() != spec.Threads {
		t.Errorf("got %d morsels", s.Morsels())
	}
}
