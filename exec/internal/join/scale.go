package join

import (
	"math"

	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// scale turns the operands of one inequality into heights and bars. An integer stands for itself. Any other value stands
// for its place among the build side's: 2k+1 if it is the one numbered k, and 2k if it lies just before that.
type scale struct {
	flip   int64 // all ones, if the build side must be the lesser
	strict bool

	values   *vec.Vector // the different ones of the build side, in order; nil for integers
	comparer order.Comparer
}

// newScale serves "probe op build".
func newScale(op expr.Op) *scale {
	return &scale{flip: -int64(vec.Bit(op == expr.OpGt || op == expr.OpGe)), strict: op == expr.OpLt || op == expr.OpGt}
}

var ascending = []order.Key{{Column: 0}}

func batchOf(column *vec.Vector) *vec.Batch {
	return &vec.Batch{Cols: []*vec.Vector{column}, Len: column.Len()}
}

// measure returns the heights of the build side's column.
func (s *scale) measure(rt *pipeline.Runtime, column *vec.Vector) (*vec.Vector, error) {
	out := vec.New(types.BigInt)
	out.Reset(column.Len())
	heights := out.Int64s()
	if column.Layout() == types.Int64s {
		copy(heights, column.Int64s())
	} else if err := s.numberValues(rt, column, heights); err != nil {
		return nil, err
	}
	for row := range heights {
		if column.IsNull(row) {
			heights[row] = lowest
		} else {
			heights[row] ^= s.flip
		}
	}
	return out, nil
}

func (s *scale) numberValues(rt *pipeline.Runtime, column *vec.Vector, places []int64) error {
	sorted, err := new(order.Sorter).Sort(rt, ascending, batchOf(column))
	if err != nil {
		return err
	}
	s.comparer.Load(ascending, batchOf(column))
	var different []int32
	for _, row := range column.Validity().KeepValid(sorted, sorted) {
		if len(different) == 0 || s.comparer.Compare(int(row), &s.comparer, int(different[len(different)-1])) != 0 {
			different = append(different, row)
		}
		places[row] = int64(2*len(different) - 1)
	}
	s.values = vec.New(column.Type)
	s.values.Gather(column, different)
	s.comparer.Load(ascending, batchOf(s.values))
	return nil
}

// barReader finds the bars of a probe column's rows. It serves one worker.
type barReader struct {
	*scale
	valid  vec.Bitmap
	ints   []int64
	probed order.Comparer
}

func (b *barReader) load(s *scale, column *vec.Vector) {
	b.scale = s
	b.valid = column.Validity()
	if s.values == nil {
		b.ints = column.Int64s()
	} else {
		b.probed.Load(ascending, batchOf(column))
	}
}

// bar is for a row that is not NULL. It is too low by one at the very top of the integers, which the residual makes up for.
func (b *barReader) bar(row int) int64 {
	var bar int64
	if b.values == nil {
		bar = b.ints[row] ^ b.flip
	} else {
		bar = b.place(row) ^ b.flip
	}
	return bar + int64(vec.Bit(b.strict && bar != math.MaxInt64))
}

func (b *barReader) place(row int) int64 {
	low, high := 0, b.values.Len()
	for low < high {
		middle := (low + high) / 2
		switch order := b.probed.Compare(row, &b.comparer, middle); {
		case order == 0:
			return int64(2*middle + 1)
		case order > 0:
			low = middle + 1
		default:
			high = middle
		}
	}
	return int64(2 * low)
}
