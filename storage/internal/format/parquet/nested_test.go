package parquet

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

func randomParts(random *rand.Rand, t types.Type) *meta.Parts {
	if !t.IsNested() || random.IntN(5) == 0 {
		return nil
	}
	parts := meta.NoChildren()
	for i, child := range t.Fields() {
		if random.IntN(3) > 0 {
			parts = parts.Union(meta.PartsOfChild(i, randomParts(random, child.Type)))
		}
	}
	return parts
}

func randomSelection(random *rand.Rand, t types.Type) (selection meta.Selection) {
	for t.Kind == types.KindStruct && random.IntN(3) > 0 {
		step := random.IntN(len(t.Fields()))
		selection.Path = append(selection.Path, step)
		t = t.Fields()[step].Type
	}
	selection.Parts = randomParts(random, t)
	return selection
}

// usedText spells out the used parts of a row of v, or of the member that path leads to.
func usedText(v *vec.Vector, row int, path []int, parts *meta.Parts) string {
	switch {
	case v.IsNull(row):
		return "NULL"
	case len(path) > 0:
		return usedText(v.Child(path[0]), row, path[1:], parts)
	case !v.Type.IsNested():
		return types.Text(v.Type, v.Value(row))
	}
	span := vec.Span{Off: int32(row), Len: 1}
	if v.Layout() == types.Spans {
		span = v.Spans()[row]
	}
	var items []string
	for item := span.Off; item < span.Off+span.Len; item++ {
		items = append(items, "|")
		for i := range v.Type.Fields() {
			if childParts, used := parts.Child(i); used {
				items = append(items, usedText(v.Child(i), int(item), nil, childParts))
			}
		}
	}
	return "(" + strings.Join(items, " ") + ")"
}

func TestAnySelectionReadsAsThatPartOfTheWhole(t *testing.T) {
	table := tableOf("id:int,deep:struct<a:int,b:struct<c:string,d:decimal(9,2),e:array<struct<f:int,g:string>>>," +
		"h:map<bigint,struct<i:double,j:array<int>>>>,items:array<struct<k:string,l:struct<m:int,n:boolean>>>")
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(7, seed))
		batch := randomBatch(random, table, 900)
		batch.Cols[0] = vec.New(types.Int)
		for range batch.Len {
			batch.Cols[0].AppendValue(types.IntValue(random.Int64N(200)))
		}
		data := encode(t, table, "", batch)
		if seed%3 > 0 {
			data = rewritten(t, data, library.PageBufferSize(200), library.DataPageVersion(int(seed%3)))
		}
		spec := specOf(table, save(t, data))
		for range 25 {
			column := 1 + random.IntN(2)
			selection := randomSelection(random, table.Columns[column].Type)
			below := []int64{1, 30, 200}[random.IntN(3)]
			spec.Columns[column].Selection = selection
			spec.Output = []expr.ColID{spec.Columns[column].ID}
			spec.Filter = []*expr.Expr{expr.Compare(expr.OpLt, columnOf(table, 0), expr.Literal(types.Int, types.IntValue(below)))}
			spec.BatchRows = []int{7, 100, 2048}[random.IntN(3)]
			var got, want []string
			for row := range batch.Len {
				if batch.Cols[0].Value(row).Int() < below {
					want = append(want, usedText(batch.Cols[column], row, selection.Path, selection.Parts))
				}
			}
			err := scanAll(t, spec, func(read *vec.Batch) error {
				for row := range read.Len {
					got = append(got, usedText(read.Cols[0], row, nil, selection.Parts))
				}
				return nil
			})
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d, column %d, path %v: the rows differ, with the error %v", seed, column, selection.Path, err)
			}
		}
	}
}

func TestARepeatedKeyKeepsItsFirstPlaceAndItsLastValue(t *testing.T) {
	type pair struct {
		Key   string
		Value int32
	}
	rows := []struct{ Pairs []pair }{{[]pair{{"a", 1}, {"b", 2}, {"a", 3}}}, {}, {[]pair{{"b", 4}, {"a", 5}}}}
	expectLines(t, specOf(tableOf("pairs:map<string,int>"), save(t, encodedBy(t, rows))), `{"a":3,"b":2}`, "{}", `{"b":4,"a":5}`)
}
