package join

import (
	"github.com/minihive/minihive/internal/data/vec"
)

// maxTree is a binary tree in which node n has the children 2n and 2n+1, and the greater of their values. The second half
// is the leaves.
type maxTree []int64

func newMaxTree(values []int64) maxTree {
	leaves := 1
	for leaves < len(values) {
		leaves *= 2
	}
	tree := make(maxTree, 2*leaves)
	copy(tree[leaves:], values)
	for n := leaves + len(values); n < len(tree); n++ {
		tree[n] = lowest
	}
	for n := leaves - 1; n > 0; n-- {
		tree[n] = max(tree[2*n], tree[2*n+1])
	}
	return tree
}

// next returns the first leaf from `from` up to `to` that reaches bar, or `to`.
func (t maxTree) next(from, to int32, bar int64) int32 {
	leaves := len(t) / 2
	n := leaves + int(from)
	for t[n] < bar {
		for n%2 == 1 {
			n /= 2
		}
		if n == 0 {
			return to
		}
		n++
	}
	for n < leaves {
		n = 2*n + vec.Bit(t[2*n] < bar)
	}
	return min(int32(n-leaves), to)
}

// remove makes a leaf the lowest.
func (t maxTree) remove(leaf int32) {
	n := len(t)/2 + int(leaf)
	t[n] = lowest
	for n /= 2; n > 0; n /= 2 {
		greater := max(t[2*n], t[2*n+1])
		if t[n] == greater {
			return
		}
		t[n] = greater
	}
}
