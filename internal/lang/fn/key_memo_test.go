package fn

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// textOfKey is NULL for some keys.
func textOfKey(key types.Value) types.Value {
	if !key.Valid || key.Int()%7 == 3 {
		return types.Null
	}
	return types.StringValue("number " + strconv.FormatInt(key.Int(), 10))
}

func TestKeyMemoComputesRepeatedKeysOnce(t *testing.T) {
	const batches, rows = 100, 1000
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name                        string
		key                         func(row int) int64
		leastLookedUp, mostComputed int
	}{
		{"few", func(int) int64 { return random.Int64N(500) << 50 }, batches, 500},
		{"drifting", func(row int) int64 { return int64(row/4 - 100) }, batches, batches*rows/4 + 2},
		{"distinct", func(int) int64 { return int64(random.Uint64()) }, 0, maxMemoEntries / 2},
	} {
		var memo KeyMemo
		lookedUp, computed := 0, 0
		compute := func(keys *vec.Vector) (*vec.Vector, error) {
			texts := vec.New(types.String)
			for i := range keys.Len() {
				texts.AppendValue(textOfKey(keys.Value(i)))
			}
			computed += keys.Len()
			return texts, nil
		}
		for batch := range batches {
			keys, out := vec.New(types.BigInt), vec.New(types.String)
			for i := range rows {
				keys.AppendValue(types.IntValue(c.key(batch*rows + i)))
			}
			keys.SetNull(random.IntN(rows))
			if found, _ := memo.LookUp(keys, out, compute); !found {
				continue
			}
			lookedUp++
			for i := range rows {
				if types.Compare(out.Value(i), textOfKey(keys.Value(i))) != 0 {
					t.Fatalf("%s: %v gives %v", c.name, keys.Value(i), out.Value(i))
				}
			}
		}
		if lookedUp < c.leastLookedUp || computed > c.mostComputed {
			t.Errorf("%s: %d batches were looked up, and %d keys computed", c.name, lookedUp, computed)
		}
	}
}
