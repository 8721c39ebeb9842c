package window

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// place is where a row stands, and where its partition starts in the sheet.
type place struct {
	fn.Place
	base int64
}

// block is up to a batch of rows that follow each other in one chunk.
type block struct {
	cursor *cursor // at their chunk
	first  int64
	places []place
}

// column computes the results of one call, block by block.
type column interface {
	start(b *block)
	// results lends those from the block's row `from` on: at least one, and as many as are small enough for a batch.
	results(from int) (*vec.Vector, error)
	release()
}

// computer goes through a sheet.
type computer struct {
	rows    *sheet
	block   block
	last    place
	columns []column
	// Each column has results at hand for the rows from starts[i] on.
	atHand []*vec.Vector
	starts []int
	out    *vec.Batch
	top    []int32
	subset pipeline.Subset
}

// compute emits all rows of a sheet with their results.
func compute(rows *sheet, emit func(*vec.Batch) error) error {
	c := newComputer(rows)
	for _, column := range c.columns {
		defer column.release()
	}
	for first := int64(0); first < rows.len; first += int64(len(c.block.places)) {
		c.startBlock(first)
		if err := c.emitBlock(emit); err != nil {
			return err
		}
	}
	return nil
}

func newComputer(rows *sheet) *computer {
	c := &computer{
		rows: rows, block: block{cursor: rows.newCursor()}, out: vec.NewBatch(pipeline.At(rows.Columns, rows.Output)),
		atHand: make([]*vec.Vector, len(rows.Calls)), starts: make([]int, len(rows.Calls)),
	}
	for _, call := range rows.Calls {
		if call.Aggregate != nil {
			c.columns = append(c.columns, newAggregator(rows, call))
			c.out.Cols = append(c.out.Cols, vec.New(call.Aggregate.Result))
			continue
		}
		if call.Window.Rank != nil {
			c.columns = append(c.columns, &ranker{rank: call.Window.Rank, out: vec.New(call.Window.Result)})
		} else {
			c.columns = append(c.columns, newPicker(rows, call))
		}
		c.out.Cols = append(c.out.Cols, vec.New(call.Window.Result))
	}
	return c
}

func (c *computer) startBlock(first int64) {
	chunk, i := c.block.cursor.at(first)
	c.block.first = first
	c.block.places = vec.Resize(c.block.places, min(chunk.Len-i, c.rows.rt.BatchRows))
	for k := range c.block.places {
		c.rows.advance(&c.last, first+int64(k))
		c.block.places[k] = c.last
	}
	for k, column := range c.columns {
		column.start(&c.block)
		c.atHand[k] = nil
	}
}

func (c *computer) emitBlock(emit func(*vec.Batch) error) error {
	for from := 0; from < len(c.block.places); {
		to, err := c.computeFrom(from)
		if err != nil {
			return err
		}
		out := c.output(from, to)
		if out.Len > 0 {
			if err := emit(out); err != nil {
				return err
			}
		}
		from = to
	}
	return nil
}

// computeFrom has every column hold results from a row of the block on. It returns the row up to which they all do.
func (c *computer) computeFrom(from int) (to int, err error) {
	to = len(c.block.places)
	for k, column := range c.columns {
		if c.atHand[k] == nil || c.starts[k]+c.atHand[k].Len() == from {
			c.starts[k] = from
			c.atHand[k], err = column.results(from)
			if err != nil {
				return 0, err
			}
		}
		to = min(to, c.starts[k]+c.atHand[k].Len())
	}
	if c.rows.err != nil {
		return 0, c.rows.err
	}
	return to, c.rows.rt.Yield()
}

// output lends some rows of the block.
func (c *computer) output(from, to int) *vec.Batch {
	kept := len(c.rows.Output)
	c.block.cursor.slice(c.out, c.rows.Output, c.block.first+int64(from), c.block.first+int64(to))
	for k, results := range c.atHand {
		c.out.Cols[kept+k].Slice(results, from-c.starts[k], to-c.starts[k])
	}
	if c.rows.TopN == 0 {
		return c.out
	}
	c.top = c.top[:0]
	for i := from; i < to; i++ {
		if rowsAhead(&c.block.places[i].Place, c.rows.TopBy) < c.rows.TopN {
			c.top = append(c.top, int32(i-from))
		}
	}
	return c.subset.Of(c.out, pipeline.Positions(len(c.out.Cols)), c.top, len(c.top) == c.out.Len)
}

// rowsAhead is one less than a ranking function's result.
func rowsAhead(at *fn.Place, ranking fn.ID) int64 {
	switch ranking {
	case fn.RowNumber:
		return at.Row
	case fn.Rank:
		return at.PeerStart
	default:
		return at.PeerGroup
	}
}

// ranker serves the functions whose result depends on a row's place alone.
type ranker struct {
	rank   func(at fn.Place, out *vec.Vector, i int)
	places []place
	out    *vec.Vector
}

func (r *ranker) start(b *block) { r.places = b.places }

func (r *ranker) results(int) (*vec.Vector, error) {
	r.out.Reset(len(r.places))
	for i := range r.places {
		r.rank(r.places[i].Place, r.out, i)
	}
	return r.out, nil
}

func (r *ranker) release() {}
