package orc

import (
	"errors"
	"fmt"

	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// stripe is the one that a cursor has open. It keeps its memory from one stripe to the next.
type stripe struct {
	message.Stripe
	file    *file
	options *readOptions
	footer  message.StripeFooter
	// columns has an entry for each of the file's that the scan may read.
	columns map[int]*stripeColumn
	planned []stream.Extent // their streams

	source     stream.Source
	intReaders stream.Pool[rle.IntReader]
	bitReaders stream.Pool[rle.BitReader]
}

// stripeColumn is what a stripe has of one column.
type stripeColumn struct {
	streams [message.StreamKinds]stream.Extent // empty for those that it lacks
	has     [message.StreamKinds]bool

	index        []message.IndexEntry // nil if there is none
	hasReadIndex bool
	blooms       [][]byte
	hasReadBloom bool
}

// load reads the stripe's footer, and plans to read the given columns. Only the filtered ones may need their Bloom filters.
func (s *stripe) load(columns []*binding, filtered int) error {
	s.intReaders.Reset()
	s.bitReaders.Reset()
	s.source.Plan(nil)
	footerStart := s.Offset + s.IndexSize + s.DataSize
	encoded, err := s.source.Open(stream.Extent{From: footerStart, To: footerStart + s.FooterSize}).ReadAll(maxMessageSize)
	if err != nil {
		return err
	}
	s.footer, err = message.DecodeStripeFooter(encoded)
	if err != nil {
		return err
	}

	s.columns = map[int]*stripeColumn{}
	for _, column := range columns {
		column.walk(func(n *node) { s.columns[n.id] = &stripeColumn{} })
	}
	for id := range s.columns {
		if id >= len(s.footer.Encodings) || s.footer.Encodings[id].Kind > message.DictionaryV2 {
			return fmt.Errorf("a stripe gives column %d no known encoding", id)
		}
	}
	isFiltered := map[int]bool{}
	for _, column := range columns[:filtered] {
		column.walk(func(n *node) { isFiltered[n.id] = true })
	}
	return s.locateStreams(footerStart, isFiltered)
}

func (s *stripe) locateStreams(end int64, isFiltered map[int]bool) error {
	s.planned = s.planned[:0]
	offset := s.Offset
	for _, listed := range s.footer.Streams {
		extent := stream.Extent{From: offset, To: offset + listed.Size}
		offset = extent.To
		if offset > end {
			return errors.New("a stripe's streams are longer than the stripe")
		}
		column := s.columns[listed.Column]
		isBloom := listed.Kind == message.BloomFilters || listed.Kind == message.OldBloomFilters
		if column == nil || listed.Kind >= message.StreamKinds || isBloom && !isFiltered[listed.Column] {
			continue
		}
		column.streams[listed.Kind] = extent
		column.has[listed.Kind] = true
		s.planned = append(s.planned, extent)
	}
	s.source.Plan(s.planned)
	return nil
}

// readIn changes the sizes of reads. No stream may have been opened yet.
func (s *stripe) readIn(sizes stream.ReadSizes) {
	s.source.Sizes = sizes
	s.source.Plan(s.planned)
}

// dataSize is the size of the data streams that the scan may read.
func (s *stripe) dataSize() (size int64) {
	for _, column := range s.columns {
		for _, extent := range column.streams[:message.RowIndex] {
			size += extent.Size()
		}
	}
	return size
}

// memory is how many bytes the stripe's buffers hold.
func (s *stripe) memory() int {
	size := s.source.Size()
	for _, reader := range s.intReaders.All() {
		size += reader.Size()
	}
	return size
}

// groupRows is how many rows a row group has.
func (s *stripe) groupRows(group int) int64 {
	return min(s.file.RowGroupSize, s.Rows-int64(group)*s.file.RowGroupSize)
}

// readList reads an index or the Bloom filters of a column. It returns nil unless there is an item for each row group.
func (s *stripe) readList(extent stream.Extent) ([][]byte, error) {
	if s.file.RowGroupSize == 0 || extent.Size() == 0 {
		return nil, nil
	}
	encoded, err := s.source.Open(extent).ReadAll(maxMessageSize)
	if errors.Is(err, stream.ErrTooLong) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	items, err := message.DecodeList(encoded)
	if int64(len(items)) != s.file.groupCount(s.Rows) {
		return nil, err
	}
	return items, err
}

// rowIndex returns an entry for each row group, or nil if the column has no index.
func (s *stripe) rowIndex(n *node) ([]message.IndexEntry, error) {
	column := s.columns[n.id]
	if column.hasReadIndex {
		return column.index, nil
	}
	items, err := s.readList(column.streams[message.RowIndex])
	if err != nil {
		return nil, err
	}
	for _, item := range items {
		entry, err := message.DecodeIndexEntry(item)
		if err != nil {
			return nil, err
		}
		column.index = append(column.index, entry)
	}
	column.hasReadIndex = true
	return column.index, nil
}

// bloomKind says which Bloom filters a column has, if it has any that can be trusted.
func (s *stripe) bloomKind(n *node) (kind message.StreamKind, found bool) {
	column := s.columns[n.id]
	version := s.footer.Encodings[n.id].BloomVersion
	switch {
	case !s.file.hasSoundBloomFilters():
		return 0, false
	case column.has[message.BloomFilters]:
		isTime := n.Kind == message.Timestamp || n.Kind == message.Instant
		return message.BloomFilters, version == message.UTF8BloomFilters || version == 0 && !isTime
	default:
		return message.OldBloomFilters, column.has[message.OldBloomFilters]
	}
}

// bloomFilter returns that of a row group. One that cannot be read rules nothing out.
func (s *stripe) bloomFilter(n *node, kind message.StreamKind, group int) bloomFilter {
	column := s.columns[n.id]
	if !column.hasReadBloom {
		column.hasReadBloom = true
		if items, err := s.readList(column.streams[kind]); err == nil {
			column.blooms = items
		}
	}
	if column.blooms == nil {
		return bloomFilter{}
	}
	filter, err := message.DecodeBloomFilter(column.blooms[group])
	if err != nil {
		return bloomFilter{}
	}
	return bloomFilter(filter)
}

// clock returns that of a column of timestamps.
func (s *stripe) clock(n *node) (*clock, error) {
	name := s.footer.TimeZone
	if n.Kind == message.Instant {
		name = "UTC"
	}
	zone, err := s.options.findZone(name)
	if err != nil {
		return nil, err
	}
	return newClock(zone, s.file.Writer == message.JavaWriter), nil
}
