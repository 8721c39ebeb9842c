//go:build !purego

package hashing

import (
	"math"
	"sync"

	"golang.org/x/sys/cpu"
)

var hasMD5Lanes = cpu.X86.HasAVX2

// md5Step has what RFC 1321 adds in one step: a constant, and a word of the block, by its offset in an md5Block.
type md5Step struct{ constant, offset uint32 }

var md5Steps = sync.OnceValue(func() *[64]md5Step {
	var steps [64]md5Step
	for i := range steps {
		word := [...]int{i, 5*i + 1, 3*i + 5, 7 * i}[i/16] % md5BlockWords
		steps[i] = md5Step{uint32(math.Abs(math.Sin(float64(i+1))) * (1 << 32)), uint32(word * 4 * md5Lanes)}
	}
	return &steps
})

func hashMD5Block(state *md5State, block *md5Block) { runMD5Steps(state, block, md5Steps()) }

//go:noescape
func runMD5Steps(state *md5State, block *md5Block, steps *[64]md5Step)
