package orc

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// valueWriter encodes the values of one kind of column.
type valueWriter interface {
	// write adds the given rows of v, none of which is NULL.
	write(v *vec.Vector, rows []int32) error
}

// columnWriter writes one column of one stripe.
type columnWriter struct {
	*writtenNode
	file     *writer
	children []*columnWriter
	values   valueWriter
	present  bitBuffer
	hasNull  bool
	// streams are in the order of their positions in the index. Those that cannot be known before are added by finish.
	streams []*outStream
	groups  []summary
	filters []bloomFilter
	valid   []int32
}

// newColumnWriter adds a column, and all that it holds, to the open stripe.
func (w *writer) newColumnWriter(n *writtenNode) *columnWriter {
	c := &columnWriter{writtenNode: n, file: w}
	w.columns = append(w.columns, c)
	for _, child := range n.children {
		c.children = append(c.children, w.newColumnWriter(child))
	}
	c.values = c.newValueWriter()
	return c
}

func (c *columnWriter) newValueWriter() valueWriter {
	switch c.kind {
	case message.Boolean:
		return &booleanWriter{column: c}
	case message.Byte:
		return &integerWriter{c, c.addStream(message.Data, ofBytes)}
	case message.Short, message.Int, message.Long, message.Date:
		return &integerWriter{c, c.addStream(message.Data, ofSigned)}
	case message.Float, message.Double:
		return &floatWriter{c, c.addStream(message.Data, plain)}
	case message.Decimal:
		return &decimalWriter{c, c.addStream(message.Data, plain), c.addStream(message.Secondary, ofSigned)}
	case message.Timestamp, message.Instant:
		return &timestampWriter{c, c.addStream(message.Data, ofSigned), c.addStream(message.Secondary, ofUnsigned)}
	case message.List, message.Map:
		return &listWriter{column: c, lengths: c.addStream(message.Length, ofUnsigned)}
	case message.Union:
		return &unionWriter{column: c, tags: c.addStream(message.Data, ofBytes)}
	case message.Struct:
		return structWriter{c}
	default:
		return newTextWriter(c)
	}
}

func (c *columnWriter) addStream(kind message.StreamKind, contents contents) *outStream {
	out := c.file.newStream(kind, contents)
	c.streams = append(c.streams, out)
	return out
}

func (c *columnWriter) startGroup() {
	c.groups = append(c.groups, summary{})
	if c.hasBloomFilters {
		c.filters = append(c.filters, newBloomFilter(c.file.groupRows, c.file.bloomErrorRate))
	}
	c.present.startGroup()
	for _, out := range c.streams {
		out.startGroup()
	}
	if buffered, ok := c.values.(bufferingWriter); ok {
		buffered.startGroup()
	}
}

// bufferingWriter is a valueWriter that may hold values back from its column's streams until the stripe ends.
type bufferingWriter interface {
	startGroup()
	memory() int
	// finish adds the streams that are missing.
	finish() message.Encoding
}

// group summarizes the open row group.
func (c *columnWriter) group() *summary { return &c.groups[len(c.groups)-1] }

// addHash adds a value to the open row group's Bloom filter.
func (c *columnWriter) addHash(hash uint64) { c.filters[len(c.filters)-1].add(hash) }

// write adds the given rows of v.
func (c *columnWriter) write(v *vec.Vector, rows []int32) error {
	valid := rows
	if v.MayHaveNulls() {
		c.valid = v.Validity().KeepValid(c.valid, rows)
		valid = c.valid
	}
	if len(valid) == len(rows) {
		c.present.addOnes(len(rows))
	} else {
		c.hasNull = true
		c.group().hasNull = true
		for _, row := range rows {
			c.present.add(!v.IsNull(int(row)))
		}
	}
	if len(valid) == 0 {
		return nil
	}
	c.group().values += int64(len(valid))
	return c.values.write(v, valid)
}

func (c *columnWriter) memory() int {
	size := c.present.memory()
	for _, out := range c.streams {
		size += out.memory()
	}
	if len(c.filters) > 0 {
		size += len(c.filters) * len(c.filters[0].Bits)
	}
	if buffered, ok := c.values.(bufferingWriter); ok {
		size += buffered.memory()
	}
	return size
}

// finish completes the streams, and says how they are encoded.
func (c *columnWriter) finish() message.Encoding {
	encoding := message.Encoding{Kind: message.Direct}
	if buffered, ok := c.values.(bufferingWriter); ok {
		encoding = buffered.finish()
	}
	for _, out := range c.streams {
		out.flush()
		if encoding.Kind == message.Direct && (out.contents == ofSigned || out.contents == ofUnsigned) {
			encoding.Kind = message.DirectV2
		}
	}
	if c.hasNull {
		c.streams = append([]*outStream{c.present.encode(c.file.newStream(message.Present, plain))}, c.streams...)
	}
	if c.hasBloomFilters {
		encoding.BloomVersion = message.UTF8BloomFilters
	}
	return encoding
}

// summary merges those of the row groups.
func (c *columnWriter) summary() (all summary) {
	for _, group := range c.groups {
		all.merge(group)
	}
	return all
}

func (c *columnWriter) encodeIndex() (index []byte) {
	for i, group := range c.groups {
		entry := message.IndexEntry{Statistics: group.encode(c.writtenNode)}
		for _, out := range c.streams {
			if len(out.positions) > 0 { // a dictionary has none
				entry.Positions = append(entry.Positions, out.positions[i]...)
			}
		}
		index = message.AppendToList(index, entry.Encode())
	}
	return index
}

func (c *columnWriter) encodeBloomFilters() (list []byte) {
	for _, filter := range c.filters {
		list = message.AppendToList(list, message.BloomFilter(filter).Encode())
	}
	return list
}

type structWriter struct{ column *columnWriter }

func (w structWriter) write(v *vec.Vector, rows []int32) error {
	return writeChildren(w.column, v, rows)
}

func writeChildren(column *columnWriter, v *vec.Vector, rows []int32) error {
	for i, child := range column.children {
		if err := child.write(v.Child(i), rows); err != nil {
			return err
		}
	}
	return nil
}

type listWriter struct {
	column   *columnWriter
	lengths  *outStream
	elements []int32
}

func (w *listWriter) write(v *vec.Vector, rows []int32) error {
	spans := v.Spans()
	w.elements = w.elements[:0]
	for _, row := range rows {
		span := spans[row]
		w.lengths.add(int64(span.Len))
		for element := span.Off; element < span.Off+span.Len; element++ {
			w.elements = append(w.elements, element)
		}
	}
	return writeChildren(w.column, v, w.elements)
}
