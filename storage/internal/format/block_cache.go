package format

import (
	"context"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/vfs"
)

// mostTailBytes bounds the tails that a statement keeps. The oldest make way.
const mostTailBytes = 16 << 20

// BlockCache holds the blocks of remote files that outlive one reader: the tails that were fetched for their footers, and
// what the statement's coming scans will read. It is safe for concurrent use. The zero value is empty, and nil holds nothing.
type BlockCache struct {
	mutex sync.Mutex
	// ctx is that of all requests, since one reader may end while another waits for the same block.
	ctx    context.Context
	cancel context.CancelFunc

	blocks    map[vfs.Info][]*block
	holders   map[*block]int
	tails     []*block
	tailBytes int64
	heldBytes int64 // of all blocks
}

// Close ends the requests that are still under way.
func (c *BlockCache) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.cancel != nil {
		c.cancel()
	}
}

// blocksOf lists the blocks of a file. One whose request has failed is left out, so that it is asked for again.
func (c *BlockCache) blocksOf(file *File) []*block {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(c.blocks[file.Info()]), (*block).hasFailed)
}

// started returns a block that holds an offset and costs no further request, or nil.
func (c *BlockCache) started(file *File, offset int64) *block {
	for _, b := range c.blocksOf(file) {
		if b.holds(offset) && b.isStarted.Load() {
			return b
		}
	}
	return nil
}

// lasting returns a reader of the same file whose requests last as long as the cache.
func (c *BlockCache) lasting(file *File) *File {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.ctx == nil {
		c.ctx, c.cancel = context.WithCancel(context.WithoutCancel(file.ctx))
		c.blocks = map[vfs.Info][]*block{}
		c.holders = map[*block]int{}
	}
	return &File{File: file.File, ctx: c.ctx, files: file.files, counts: file.counts, isRemote: true, cache: c}
}

func (c *BlockCache) addTail(file *File) *block {
	tail := c.lasting(file).newBlock(file.tail())
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.hold(tail)
	c.tails = append(c.tails, tail)
	c.tailBytes += tail.Size()
	for c.tailBytes > mostTailBytes {
		oldest := c.tails[0]
		c.tails = slices.Delete(c.tails, 0, 1)
		c.tailBytes -= oldest.Size()
		c.release(oldest)
	}
	return tail
}

// Expect is NewPrefetch for a scan that is still to come. Any scan of the file uses the same blocks, until Forget.
// It returns nil if the cache would then hold more than limit bytes.
func (c *BlockCache) Expect(file *File, extents *Extents, limit int64) *Prefetch {
	p := NewPrefetch(c.lasting(file), extents)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.heldBytes+p.Size() > limit {
		return nil
	}
	for _, b := range p.allBlocks() {
		c.hold(b)
	}
	return p
}

// Forget undoes Expect.
func (c *BlockCache) Forget(p *Prefetch) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, b := range p.allBlocks() {
		c.release(b)
	}
}

func (c *BlockCache) hold(b *block) {
	c.holders[b]++
	if c.holders[b] == 1 {
		c.blocks[b.file.Info()] = append(c.blocks[b.file.Info()], b)
		c.heldBytes += b.Size()
	}
}

func (c *BlockCache) release(b *block) {
	c.holders[b]--
	if c.holders[b] > 0 {
		return
	}
	delete(c.holders, b)
	c.heldBytes -= b.Size()
	file := b.file.Info()
	c.blocks[file] = slices.DeleteFunc(c.blocks[file], func(other *block) bool { return other == b })
	if len(c.blocks[file]) == 0 {
		delete(c.blocks, file)
	}
}
