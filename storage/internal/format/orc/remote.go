package orc

import (
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// smallStripe is a size that is quicker fetched whole than after a round trip for its footer.
const smallStripe = 1 << 20

// extentsOf is what can be fetched of a stripe before its footer has said where the columns lie.
func (s *tableScan) extentsOf(stripe message.Stripe) *format.Extents {
	extents := &format.Extents{}
	end := stripe.Offset + stripe.Size()
	if stripe.Size() <= smallStripe {
		extents.Add(format.Certain, format.Extent{From: stripe.Offset, To: end})
		return extents
	}
	extents.Add(format.Certain, format.Extent{From: end - stripe.FooterSize, To: end})
	if s.request.Filtered > 0 && stripe.IndexSize <= smallStripe {
		extents.Add(format.Certain, format.Extent{From: stripe.Offset, To: stripe.Offset + stripe.IndexSize})
	}
	return extents
}

// planFetches has the streams of the open stripe fetched side by side, if this cursor reads all of it and has room.
// Otherwise each is fetched as it is read, in large pieces.
func (c *cursor) planFetches() {
	readsAll := c.split.From == 0 && c.split.To == c.stripe.Rows
	if !readsAll || c.stripe.dataSize() > c.request.WorkerBytes/2 {
		c.stripe.readIn(c.readSizes(remoteReads))
		return
	}
	extents := &format.Extents{}
	for i, column := range c.bindings {
		column.walk(func(n *node) {
			for kind, stream := range c.stripe.columns[n.id].streams {
				extents.Add(c.tierOf(i, message.StreamKind(kind)), format.Extent(stream))
			}
		})
	}
	c.data.Foresee(extents)
	c.foreseenBytes = int(c.stripe.dataSize())
	c.stripe.readIn(c.readSizes(localReads))
}

func (c *cursor) tierOf(column int, kind message.StreamKind) format.Tier {
	switch {
	case c.request.Filtered == 0 || kind >= message.RowIndex:
		return format.Certain
	case column < c.request.Filtered:
		return format.Tested
	default:
		return format.Remaining
	}
}

func (c *cursor) ExpectRows([]format.RowRange) { c.data.ExpectFewRows() }
