package message

import "encoding/binary"

// StreamKind is what a stream holds of its column.
type StreamKind int

// The kinds of stream, in the order of their numbers.
const (
	Present StreamKind = iota
	Data
	Length
	DictionaryData
	_ // counts of dictionary entries, which no release has written
	Secondary
	RowIndex
	OldBloomFilters // hash text in the writer's own character set
	BloomFilters
	StreamKinds // how many are known
)

// Stream is an entry in a stripe's directory. The streams lie one after another, in its order.
type Stream struct {
	Kind   StreamKind
	Column int
	Size   int64
}

// EncodingKind is how a column's values are laid out in a stripe.
type EncodingKind int

// The encodings. The first two use version 1 of the run-length encoding of integers.
const (
	Direct EncodingKind = iota
	Dictionary
	DirectV2
	DictionaryV2
)

// UTF8BloomFilters is the version of Bloom filters that hash text as UTF-8 and timestamps as in UTC.
const UTF8BloomFilters = 1

// Encoding describes a column in a stripe.
type Encoding struct {
	Kind           EncodingKind
	DictionarySize int
	BloomVersion   int
}

// HasDictionary reports whether the column's data are codes.
func (e Encoding) HasDictionary() bool { return e.Kind == Dictionary || e.Kind == DictionaryV2 }

// StripeFooter describes a stripe.
type StripeFooter struct {
	Streams   []Stream
	Encodings []Encoding // for each column
	TimeZone  string     // the writer's
}

const (
	stripeFooterStreams   = 1
	stripeFooterEncodings = 2
	stripeFooterTimeZone  = 3

	streamKind   = 1
	streamColumn = 2
	streamSize   = 3

	encodingKind           = 1
	encodingDictionarySize = 2
	encodingBloomVersion   = 3
)

// DecodeStripeFooter is the inverse of Encode.
func DecodeStripeFooter(data []byte) (StripeFooter, error) {
	var d decoder
	var footer StripeFooter
	for f := range d.fields(data) {
		switch f.number {
		case stripeFooterStreams:
			footer.Streams = append(footer.Streams, d.stream(f.bytes))
		case stripeFooterEncodings:
			footer.Encodings = append(footer.Encodings, d.encoding(f.bytes))
		case stripeFooterTimeZone:
			footer.TimeZone = string(f.bytes)
		}
	}
	return footer, d.err
}

func (d *decoder) stream(data []byte) (s Stream) {
	for f := range d.fields(data) {
		switch f.number {
		case streamKind:
			s.Kind = StreamKind(f.code())
		case streamColumn:
			s.Column = f.code()
		case streamSize:
			s.Size = f.size()
		}
	}
	return s
}

func (d *decoder) encoding(data []byte) (e Encoding) {
	for f := range d.fields(data) {
		switch f.number {
		case encodingKind:
			e.Kind = EncodingKind(f.code())
		case encodingDictionarySize:
			e.DictionarySize = f.code()
		case encodingBloomVersion:
			e.BloomVersion = f.code()
		}
	}
	return e
}

// Encode returns the message's bytes.
func (f *StripeFooter) Encode() []byte {
	var e encoder
	for _, stream := range f.Streams {
		e.bytes(stripeFooterStreams, stream.encode())
	}
	for _, encoding := range f.Encodings {
		e.bytes(stripeFooterEncodings, encoding.encode())
	}
	e.text(stripeFooterTimeZone, Some(f.TimeZone))
	return e
}

func (s Stream) encode() []byte {
	var e encoder
	e.number(streamKind, int64(s.Kind))
	e.number(streamColumn, int64(s.Column))
	e.number(streamSize, s.Size)
	return e
}

func (e Encoding) encode() []byte {
	var out encoder
	out.number(encodingKind, int64(e.Kind))
	if e.HasDictionary() {
		out.number(encodingDictionarySize, int64(e.DictionarySize))
	}
	if e.BloomVersion != 0 {
		out.number(encodingBloomVersion, int64(e.BloomVersion))
	}
	return out
}

// IndexEntry describes one column in one row group.
type IndexEntry struct {
	// Positions says where the row group starts in each of the column's streams.
	Positions  []int64
	Statistics []byte
}

const (
	entryPositions  = 1
	entryStatistics = 2
)

// DecodeIndexEntry is the inverse of Encode.
func DecodeIndexEntry(data []byte) (IndexEntry, error) {
	var d decoder
	var entry IndexEntry
	for f := range d.fields(data) {
		switch f.number {
		case entryPositions:
			entry.Positions = d.appendNumbers(entry.Positions, f)
		case entryStatistics:
			entry.Statistics = f.bytes
		}
	}
	return entry, d.err
}

// Encode returns the message's bytes.
func (i IndexEntry) Encode() []byte {
	var e encoder
	e.packed(entryPositions, i.Positions)
	e.bytes(entryStatistics, i.Statistics)
	return e
}

// BloomFilter is the filter of one column in one row group.
type BloomFilter struct {
	Hashes int
	Bits   []byte // the lowest bit of each byte comes first
}

const (
	bloomHashes = 1
	bloomWords  = 2
	bloomBytes  = 3
)

// DecodeBloomFilter is the inverse of Encode.
func DecodeBloomFilter(data []byte) (BloomFilter, error) {
	var d decoder
	var filter BloomFilter
	for f := range d.fields(data) {
		switch {
		case f.number == bloomHashes:
			filter.Hashes = f.code()
		case f.number == bloomWords && f.wireType == fixed64Type:
			filter.Bits = binary.LittleEndian.AppendUint64(filter.Bits, f.value)
		case f.number == bloomWords || f.number == bloomBytes:
			filter.Bits = f.bytes
		}
	}
	return filter, d.err
}

// Encode returns the message's bytes.
func (b BloomFilter) Encode() []byte {
	var e encoder
	e.number(bloomHashes, int64(b.Hashes))
	e.bytes(bloomBytes, b.Bits)
	return e
}
