package orc

import (
	"slices"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// A local file is read in pieces that stay in the processor's cache. Each read of a remote one takes a round trip.
var (
	localReads  = stream.ReadSizes{Least: 4 << 10, Most: 256 << 10}
	remoteReads = stream.ReadSizes{Least: 1 << 20, Most: 16 << 20}
)

// cursor is a format.Indexed and a format.Numbered.
type cursor struct {
	*tableScan
	memory *resource.Reservation
	out    []*vec.Vector

	data     *format.File
	bindings []*binding
	firstRow int64 // the number in the file of the stripe's first
	// acid is nil unless some rows of the file may not count. The columns that tell follow the request's.
	acid *acidFilter

	split   format.Split
	stripe  stripe
	trees   []*tree // of each column, once it has been read; nil between splits
	limiter *limiter
	// foreseenBytes is how much of a remote stripe is fetched at once.
	foreseenBytes int

	start, end, last int64 // the window's rows, and the end of the range
}

func (s *tableScan) NewCursor() format.Cursor { return s.newCursor() }

func (s *tableScan) newCursor() *cursor {
	c := &cursor{tableScan: s, memory: s.request.Budget.Reserve(), stripe: stripe{options: s.options}}
	for i := range s.request.Columns {
		c.out = append(c.out, vec.New(s.request.Type(i)))
	}
	return c
}

func (c *cursor) Open(data *format.File, split format.Split) error {
	c.leaveSplit()
	if err := c.open(data, split); err != nil {
		c.data = nil
		return nameFile(data.Path, err)
	}
	return nil
}

func (c *cursor) open(data *format.File, split format.Split) error {
	if c.data != data {
		if err := c.openFile(data); err != nil {
			return err
		}
	}
	stripes := c.stripe.file.Stripes
	c.split = split
	c.foreseenBytes = 0
	c.stripe.Stripe = stripes[split.Group]
	c.firstRow = 0
	for _, earlier := range stripes[:split.Group] {
		c.firstRow += earlier.Rows
	}
	c.Limit(split.From, split.To)
	if len(c.bindings) > 0 {
		if err := c.stripe.load(c.bindings, c.request.Filtered); err != nil {
			return err
		}
		if data.IsRemote() {
			c.planFetches()
		}
	}
	c.trees = make([]*tree, len(c.bindings))
	c.limiter = newLimiter(&c.stripe, c.bindings, c.request.BatchBytes)
	return nil
}

func (c *cursor) openFile(data *format.File) error {
	file, err := c.format.open(data)
	if err != nil {
		return err
	}
	c.bindings, err = c.options.bindRequest(file, c.request)
	if err != nil {
		return err
	}
	if err := c.prepareACID(file, data); err != nil {
		return err
	}
	c.attach(file, data)
	return nil
}

// attach turns to a file whose columns have been bound.
func (c *cursor) attach(file *file, data *format.File) {
	c.data = data
	c.stripe.file = file
	c.stripe.source.File = data
	c.stripe.source.Compression = file.compression
	c.stripe.source.Sizes = c.readSizes(localReads)
}

// readSizes shares the worker's memory among the streams that it reads side by side.
func (c *cursor) readSizes(sizes stream.ReadSizes) stream.ReadSizes {
	const (
		streamsPerColumn = 2
		readAheadShare   = 2 // the rest is for chunks and vectors
	)
	streams := int64(1)
	for _, column := range c.bindings {
		column.walk(func(*node) { streams += streamsPerColumn })
	}
	sizes.Most = min(sizes.Most, max(c.request.WorkerBytes/readAheadShare/streams, localReads.Least))
	sizes.Least = min(sizes.Least, sizes.Most)
	return sizes
}

func (c *cursor) Limit(from, to int64) {
	c.start = from
	c.end = from
	c.last = to
}

func (c *cursor) Next(limit int) (int, error) {
	for {
		rows, err := c.advance(limit)
		if rows > 0 && c.acid != nil {
			rows, err = c.keepLiveRows(rows)
			if rows == 0 && err == nil {
				continue
			}
		}
		if err != nil {
			return 0, nameFile(c.data.Path, err)
		}
		return rows, nil
	}
}

// advance moves to the next window of stored rows.
func (c *cursor) advance(limit int) (int, error) {
	if c.end > c.start {
		c.account()
	}
	c.start = c.end
	rows, err := c.limiter.fit(c.start, int(min(int64(limit), c.last-c.start)), c.last)
	c.end += int64(rows)
	return rows, err
}

func (c *cursor) RowNumber() int64 { return c.firstRow + c.start }

func (c *cursor) Column(i int, rows []int32) (*vec.Vector, error) {
	if c.acid != nil {
		rows = c.acid.storedRows(rows)
	}
	if err := c.read(i, rows); err != nil {
		return nil, nameFile(c.data.Path, err)
	}
	return c.out[i], nil
}

// read moves a column only when it is wanted, so the row groups without a wanted row are never loaded.
func (c *cursor) read(i int, rows []int32) (err error) {
	if c.trees[i] == nil {
		c.trees[i], err = newTree(&c.stripe, c.bindings[i])
		if err != nil {
			return err
		}
	}
	count := int(c.end - c.start)
	if len(rows) > 0 {
		count = int(rows[len(rows)-1]) + 1
	}
	return c.trees[i].read(c.out[i], c.start, count, rows, c.last)
}

// MayHold knows nothing of a whole stripe. Each of its Pages has a Bloom filter of its own.
func (c *cursor) MayHold(int, types.Value) bool { return true }

func (c *cursor) Dictionary(i, limit int) (*vec.Dictionary, error) {
	column := c.bindings[i]
	if column.stored == nil || !column.stored.holdsBytes() {
		return nil, nil
	}
	if encoding := c.stripe.footer.Encodings[column.stored.id]; !encoding.HasDictionary() || encoding.DictionarySize > limit {
		return nil, nil
	}
	dictionary, err := c.loadDictionary(i)
	if err != nil {
		return nil, nameFile(c.data.Path, err)
	}
	return dictionary, nil
}

func (c *cursor) loadDictionary(i int) (_ *vec.Dictionary, err error) {
	if c.trees[i] == nil {
		c.trees[i], err = newTree(&c.stripe, c.bindings[i])
		if err != nil {
			return nil, err
		}
	}
	return c.trees[i].dictionary()
}

// Pages describes a column's row groups. An index that cannot be read is an error only once a seek needs it.
func (c *cursor) Pages(i int) []format.Page {
	column := c.bindings[i]
	if column.stored == nil {
		return nil
	}
	index, err := c.stripe.rowIndex(column.stored)
	if err != nil || index == nil {
		return nil
	}
	file := c.stripe.file
	probe := &bloomProbe{bounder: newBounder(file, column, c.options), isInUTC: c.isInUTC(column.stored)}
	scope := ofRowGroup
	if probe.isInUTC {
		scope = ofRowGroupInUTC
	}
	bloomKind, hasBloom := c.stripe.bloomKind(column.stored)
	probe.isUTF8 = bloomKind == message.BloomFilters

	var pages []format.Page
	for group := int(c.split.From / file.RowGroupSize); group < int(file.groupCount(c.split.To)); group++ {
		statistics := message.DecodeStatistics(index[group].Statistics)
		page := format.Page{FirstRow: int64(group) * file.RowGroupSize, Zone: probe.zone(statistics, c.stripe.groupRows(group), scope)}
		if hasBloom {
			page.MayHold = func(value types.Value) bool {
				hashes := probe.hashes(value)
				return hashes == nil || slices.ContainsFunc(hashes, c.stripe.bloomFilter(column.stored, bloomKind, group).mayHold)
			}
		}
		pages = append(pages, page)
	}
	return pages
}

func (c *cursor) isInUTC(column *node) bool {
	if column.Kind != message.Timestamp {
		return false
	}
	clock, err := c.stripe.clock(column)
	return err == nil && clock.isUTC()
}

// account reports the cursor's memory. A chunk cannot be read in less, so it is for others to spill.
func (c *cursor) account() {
	size := c.stripe.memory()
	for _, v := range c.out {
		size += v.Size()
	}
	for _, t := range c.trees {
		size += t.memory()
	}
	c.memory.Resize(size + c.foreseenBytes)
}

// leaveSplit counts what was read and skipped of the open split.
func (c *cursor) leaveSplit() {
	counts := c.request.Counts
	bytesRead := c.stripe.source.BytesRead
	c.stripe.source.BytesRead = 0
	counts.Bytes.Read.Add(bytesRead)
	if len(c.trees) == 0 {
		return
	}
	share := float64(c.split.To-c.split.From) / float64(c.stripe.Rows)
	counts.Bytes.Skipped.Add(max(0, int64(share*float64(c.stripe.dataSize()))-bytesRead))
	groups := c.stripe.file.groupCount(c.split.To) - c.stripe.file.groupCount(c.split.From)
	for _, t := range c.trees[:len(c.request.Columns)] {
		read := min(t.groupsRead(), groups)
		counts.Pages.Read.Add(read)
		counts.Pages.Skipped.Add(groups - read)
	}
	c.trees = nil
}

func (c *cursor) Close() {
	c.leaveSplit()
	c.memory.Release()
}
