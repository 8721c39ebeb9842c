package vec

import (
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
)

// modelBytes measures a value that was written by SetValue.
func modelBytes(t types.Type, value types.Value) int {
	bytes := slotWidths[t.Layout()]
	if len(value.Str) > InlineLen {
		bytes += len(value.Str)
	}
	fields := t.Fields()
	for i, item := range value.Items {
		bytes += modelBytes(fields[i%len(fields)].Type, item)
	}
	if t.Layout() == types.Members && !value.Valid {
		for _, field := range fields {
			bytes += modelBytes(field.Type, types.Null)
		}
	}
	return bytes
}

func TestBytesCountValuesInEveryForm(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, typ := range testedTypes {
		values, rows := randomValues(r, typ), make([]int32, 300)
		want := 0
		for i := range rows {
			rows[i] = r.Int32N(int32(len(values)))
			want += modelBytes(typ, values[rows[i]])
		}
		for name, move := range moves {
			v := New(typ)
			move(v, Of(typ, values...), rows)
			if got := v.Bytes(); got != want || v.OwnBytes() > want {
				t.Errorf("%s of %s has %d bytes and owns %d, want %d", name, typ, got, v.OwnBytes(), want)
			}
		}
	}
}

func TestPiecesCoverABatchWithinTheLimit(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, typ := range testedTypes {
		column := Of(typ, randomValues(r, typ)...)
		batch := &Batch{Cols: []*Vector{column}, Len: column.Len()}
		for _, limit := range []int{1, 50, 1000, 1 << 20} {
			next := 0
			for from, to := range batch.Pieces(limit) {
				tooLarge := to-from > 1 && batch.RangeBytes(from, to) > limit
				endsEarly := to < batch.Len && batch.RangeBytes(from, to+1) <= limit
				if from != next || to <= from || tooLarge || endsEarly {
					t.Fatalf("%s, limit %d: rows %d to %d follow row %d", typ, limit, from, to, next)
				}
				next = to
			}
			if next != batch.Len {
				t.Errorf("%s, limit %d: the pieces end at row %d of %d", typ, limit, next, batch.Len)
			}
		}
	}
}
