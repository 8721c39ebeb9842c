package aggregate

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

// exactTotal adds integers and decimals. Each sum has two parts, so that the usual row costs one int64 addition.
type exactTotal struct {
	mean  bool
	scale int
	cells []totalCell
	// carried holds what did not fit the cells. It is nil until something does not.
	carried []types.Int128
}

type totalCell struct {
	sum   int64
	count int64 // negative once the sum has overflowed 128 bits
}

// overflowed is a count that stays negative however many rows are added to it.
const overflowed = math.MinInt64

func (t *exactTotal) Grow(n int) { t.cells = extend(t.cells, n) }
func (t *exactTotal) Size() int  { return sizeOf(t.cells) + sizeOf(t.carried) }

func (t *exactTotal) Add(groups []int32, args []*vec.Vector) error {
	valid := args[0].Validity()
	values, narrow := args[0].Narrow()
	if !narrow {
		for i, x := range args[0].Int128s() {
			if !valid.IsNull(i) {
				t.add(groups[i], x, 1)
			}
		}
		return nil
	}
	if valid == nil && t.addToFewGroups(groups, values) {
		return nil
	}
	stop := addToCells(t.cells, groups, values, valid, 0)
	for stop < len(values) {
		t.add(groups[stop], types.Widen(values[stop]), 1)
		stop = addToCells(t.cells, groups, values, valid, stop+1)
	}
	return nil
}

// With few groups, a row often has to wait for the row before to finish with its cell. addToFewGroups therefore deals
// the rows among several lanes of cells. Such a cell holds the count in its low bits, and the sum above them.
const (
	fewGroups, lanes = 32, 4
	countBits        = 12
	// smallBits bounds the values of which a cell can hold so many.
	smallBits = 63 - 2*countBits
)

// addToFewGroups reports whether it could add the values. If not, it has changed nothing.
func (t *exactTotal) addToFewGroups(groups []int32, values []int64) bool {
	const leastRows = 8 * fewGroups
	if len(t.cells) > fewGroups || len(values) < leastRows || len(values) >= lanes<<(countBits-1) || !isSmall(values[0]) {
		return false
	}
	var cells [lanes][fewGroups]int64
	whole := len(values) / lanes * lanes
	if !addInLanes(&cells, groups[:whole], values[:whole]) {
		return false
	}
	for group := range t.cells {
		for lane := range cells {
			cell := cells[lane][group]
			t.add(int32(group), types.Widen(cell>>countBits), cell&(1<<countBits-1))
		}
	}
	for i := whole; i < len(values); i++ {
		t.add(groups[i], types.Widen(values[i]), 1)
	}
	return true
}

const smallOffset = 1 << smallBits

func isSmall(x int64) bool { return uint64(x+smallOffset) < 2*smallOffset }

// addInLanes reports whether all values were small. The remainders spare it its bounds checks.
func addInLanes(cells *[lanes][fewGroups]int64, groups []int32, values []int64) bool {
	var bits int64
	for len(values) >= lanes && len(groups) >= lanes {
		cells[0][uint32(groups[0])%fewGroups] += values[0]<<countBits + 1
		cells[1][uint32(groups[1])%fewGroups] += values[1]<<countBits + 1
		cells[2][uint32(groups[2])%fewGroups] += values[2]<<countBits + 1
		cells[3][uint32(groups[3])%fewGroups] += values[3]<<countBits + 1
		bits |= (values[0] + smallOffset) | (values[1] + smallOffset) | (values[2] + smallOffset) | (values[3] + smallOffset)
		groups = groups[lanes:]
		values = values[lanes:]
	}
	return uint64(bits) < 2*smallOffset
}

// addToCells adds the rows from `from` on, and returns the first whose sum would overflow.
func addToCells(cells []totalCell, groups []int32, values []int64, valid vec.Bitmap, from int) int {
	groups = groups[:len(values)] // this and the max below spare the loop its bounds checks
	for i := max(from, 0); i < len(values); i++ {
		if valid.IsNull(i) {
			continue
		}
		cell := &cells[groups[i]]
		sum := cell.sum + values[i]
		if wrapped(cell.sum, values[i], sum) {
			return i
		}
		cell.sum = sum
		cell.count++
	}
	return len(values)
}

// wrapped reports whether the sum of a and b has another sign than both.
func wrapped(a, b, sum int64) bool { return (sum^a)&(sum^b) < 0 }

func (t *exactTotal) add(group int32, x types.Int128, count int64) {
	cell := &t.cells[group]
	if count < 0 {
		cell.count = overflowed
		return
	}
	cell.count += count
	if sum, fits := x.Add(types.Widen(cell.sum)).Narrow(); fits {
		cell.sum = sum
		return
	}
	t.carried = extend(t.carried, len(t.cells))
	before := t.carried[group]
	after := before.Add(x)
	t.carried[group] = after
	if wrapped(before.Hi, x.Hi, after.Hi) {
		cell.count = overflowed
	}
}

func (t *exactTotal) sum(group int32) types.Int128 {
	sum := types.Widen(t.cells[group].sum)
	if int(group) < len(t.carried) {
		return sum.Add(t.carried[group])
	}
	return sum
}

func (t *exactTotal) Save(groups []int32, out *vec.Vector) {
	sums := out.Child(0).Int128s()
	counts := out.Child(1).Int64s()
	for i, group := range groups {
		sums[i] = t.sum(group)
		counts[i] = t.cells[group].count
	}
}

func (t *exactTotal) Merge(groups []int32, state *vec.Vector) error {
	counts := state.Child(1).Int64s()
	for i, sum := range state.Child(0).Int128s() {
		t.add(groups[i], sum, counts[i])
	}
	return nil
}

func (t *exactTotal) Finish(groups []int32, out *vec.Vector) error {
	// Every int64 is within the precision of a wide decimal.
	fitsUnchecked := !t.mean && t.carried == nil && out.Layout() == types.Int128s
	switch {
	case out.Type == types.Double:
		means := out.Float64s()
		for i, group := range groups {
			means[i] = t.sum(group).Float64(0) / float64(t.cells[group].count)
		}
	case out.Type == types.BigInt || fitsUnchecked:
		sums := out.ResetNarrow(len(groups))
		for i, group := range groups {
			sums[i] = int64(t.sum(group).Lo) // BIGINT wraps, as in Hive
		}
	default:
		decimal.Fill(out, func(i int) (types.Int128, bool) { return t.decimalResult(groups[i], int(out.Type.Scale)) })
	}
	for i, group := range groups {
		if t.cells[group].count <= 0 {
			out.SetNull(i)
		}
	}
	return nil
}

func (t *exactTotal) decimalResult(group int32, scale int) (types.Int128, bool) {
	count := t.cells[group].count
	if t.mean && count > 0 {
		return types.ScaledQuotient(t.sum(group), types.Widen(count), scale-t.scale)
	}
	return t.sum(group), true
}
