package vec

// heap holds the bytes of long strings, in blocks that never move.
type heap struct {
	buffers   [][]byte // what views index
	borrowed  bool     // buffers is another vector's list
	list      [][]byte // v's own list, kept for reuse
	block     []byte   // the block being filled
	blockSlot int      // its index in buffers plus one, or 0 while it is not listed
	allocated int      // the size of the blocks in use
	adopted   int      // the size of the blocks taken over from other vectors
	kept      int      // the size of the strings in the blocks
	nextBlock int      // the least size of the next block
}

const (
	minBlock = 256
	// Blocks double the heap up to smallHeap, and then add a quarter, up to maxGrowth at a time.
	smallHeap = 8 << 10
	maxGrowth = 1 << 20
	// maxReusedBlock bounds what a vector keeps from one use to the next.
	maxReusedBlock = 16 << 20
)

func (h *heap) size() int { return h.allocated + h.adopted }

// reset keeps a block that held all strings. Several blocks are replaced by one, so that the next use allocates once.
func (h *heap) reset() {
	clear(h.list)
	h.list = h.list[:0]
	h.buffers = h.list
	h.borrowed = false
	if h.allocated > cap(h.block) || h.allocated > maxReusedBlock {
		h.nextBlock = min(h.allocated+h.allocated/8, maxReusedBlock)
		h.block = nil
	}
	h.block = h.block[:0]
	h.blockSlot = 0
	h.allocated = cap(h.block)
	h.adopted = 0
	h.kept = 0
}

func (h *heap) add(buffer []byte) int {
	if h.borrowed {
		h.list = append(h.list[:0], h.buffers...)
		h.borrowed = false
	}
	h.list = append(h.list, buffer)
	h.buffers = h.list
	return len(h.list) - 1
}

func (h *heap) room() int { return cap(h.block) - len(h.block) }

// startBlock begins a block of at least so many bytes.
func (h *heap) startBlock(bytes int) {
	growth := max(minBlock, min(h.allocated, smallHeap), min(h.allocated/4, maxGrowth))
	h.block = make([]byte, 0, max(bytes, growth, h.nextBlock))
	h.blockSlot = 0
	h.nextBlock = 0
	h.allocated += cap(h.block)
}

func (h *heap) free() []byte { return h.block[len(h.block):cap(h.block)] }

// reserve returns the free part of a block, which has at least so many bytes.
func (h *heap) reserve(n int) []byte {
	if n > h.room() {
		h.startBlock(n)
	}
	return h.free()
}

// keep makes a long string of the first n free bytes.
func (h *heap) keep(n int) View {
	if h.blockSlot == 0 {
		h.blockSlot = h.add(h.block[:cap(h.block)]) + 1
	}
	offset := len(h.block)
	h.kept += n
	h.block = h.block[:offset+n]
	return BufferView(h.block[offset:], h.blockSlot-1, offset)
}

func (h *heap) store(b []byte) View { return h.keep(copy(h.reserve(len(b)), b)) }

// storeAll copies the long strings of text, and points its views at the copies.
func (h *heap) storeAll(text Strings) {
	for i, view := range text.Views {
		if view.Len() <= InlineLen {
			continue
		}
		if view.Len() > h.room() {
			rest := text.Views[i:min(i+BatchRows, len(text.Views))]
			h.startBlock(max(view.Len(), min(longBytes(rest), maxGrowth)))
		}
		text.Views[i] = h.store(text.At(i))
	}
}
