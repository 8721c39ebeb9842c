package sketch

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// sampleFile samples a file whose rows hold their own numbers.
func sampleFile(rows int, random *rand.Rand) *Rows {
	sample := NewRows([]int{0}, []types.Type{types.BigInt})
	v := vec.New(types.BigInt)
	for from := 0; from < rows; from += vec.BatchRows {
		v.Reset(min(vec.BatchRows, rows-from))
		for i := range v.Int64s() {
			v.Int64s()[i] = int64(from + i)
		}
		sample.Draw([]*vec.Vector{v}, v.Len(), nil, 0, random)
	}
	return sample
}

func TestMergedRowSamplesAreUniform(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, sizes := range [][]int{{5, 16_000}, {12_000, 12_000}, {30_000, 400_000, 70_000}} {
		merged := sampleFile(0, random)
		total := 0
		for file, rows := range sizes {
			merged.Merge(sampleFile(rows, random), file, random)
			merged.Trim(random)
			total += rows
		}
		if isWhole := total <= WholeRows; isWhole && merged.Len() != total || !isWhole && merged.Len() > SampledRows {
			t.Errorf("%v: %d rows were kept", sizes, merged.Len())
		}
		firstHalves := make([]float64, len(sizes))
		for row, file := range merged.Files {
			if merged.Columns[0].Int64s()[row] < int64(sizes[file]/2) {
				firstHalves[file] += 1 / merged.Rate
			}
		}
		for file, rows := range firstHalves {
			if want := float64(sizes[file] / 2); math.Abs(rows-want) > 0.2*want {
				t.Errorf("%v: the first half of file %d seems to have %.0f rows", sizes, file, rows)
			}
		}
	}
}

func TestLongValuesAreLeftOutOfARowSample(t *testing.T) {
	sample := NewRows([]int{0, 1}, []types.Type{types.BigInt, types.String})
	row := []*vec.Vector{vec.Of(types.BigInt, types.IntValue(1)), vec.Of(types.String, types.StringValue(strings.Repeat("x", 100_000)))}
	for range 100 {
		sample.Draw(row, 1, nil, 0, nil)
	}
	if sample.Columns[0].Len() != 100 || sample.Columns[1] != nil {
		t.Errorf("the columns are %v", sample.Columns)
	}
}
