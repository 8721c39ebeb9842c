package write

import (
	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// A column keeps dictionary codes while it has had at most so many entries, of so many bytes in all.
	maxEntries, maxEntryBytes = 16 << 10, 1 << 20
	nullCode                  = -1
	codeSize                  = 4
)

// pending is a copy of the rows that a worker has not yet sorted into partitions.
type pending struct {
	columns []pendingColumn
	scratch keys.Scratch
	rows    int
	bytes   int // of their values
}

// pendingColumn keeps rows as codes for as long as they come so. The many dictionaries of its input are merged into one,
// which the files and the statistics of all partitions then see again and again, and so work on once for each entry.
type pendingColumn struct {
	values       *vec.Vector // the rows, unless they are all in codes
	codes        []int32
	hasNullCodes bool

	entries *keys.Table // nil if the column is not kept as codes
	dict    *vec.Dictionary
	// The dictionary of the last input, and the code here of each of its entries.
	source       *vec.Dictionary
	translations []int32
}

func newPending(columns []types.Type) *pending {
	p := &pending{columns: make([]pendingColumn, len(columns))}
	for i, t := range columns {
		p.columns[i].values = vec.New(t)
		if !t.IsFloating() && !t.IsNested() { // a table takes the two zeros for one value
			p.columns[i].entries = keys.NewTable([]types.Type{t})
		}
	}
	return p
}

// size is the memory that it holds.
func (p *pending) size() int {
	size := 0
	for i := range p.columns {
		c := &p.columns[i]
		size += c.values.Size() + codeSize*(cap(c.codes)+cap(c.translations))
		if c.entries != nil {
			size += c.entries.Size()
		}
	}
	return size
}

func (p *pending) add(batch *vec.Batch) {
	for i := range p.columns {
		p.bytes += p.columns[i].add(&p.scratch, batch.Cols[i])
	}
	p.rows += batch.Len
}

// add returns how many bytes the column has grown by.
func (c *pendingColumn) add(scratch *keys.Scratch, v *vec.Vector) int {
	source, codes := v.Codes()
	if source != nil && c.values.Len() == 0 && c.learn(scratch, source) {
		c.addCodes(codes, v.Validity())
		return codeSize * len(codes)
	}
	bytes := v.Bytes()
	if len(c.codes) > 0 {
		decoded := vec.New(v.Type)
		c.gather(decoded, vec.Sequence(nil, 0, len(c.codes)))
		c.values.Append(decoded)
		c.codes = c.codes[:0]
		bytes += decoded.Bytes()
	}
	c.values.Append(v)
	return bytes
}

// learn finds the translations of a dictionary's entries, and reports whether there was room for them.
func (c *pendingColumn) learn(scratch *keys.Scratch, source *vec.Dictionary) bool {
	if source == c.source {
		return true
	}
	const longestMean = maxEntryBytes / vec.BatchRows // rows of longer entries are measured by their bytes, not their codes
	n := source.Values.Len()
	if c.entries == nil || max(n, c.entries.Keys.Len) > maxEntries || c.entries.Size() > maxEntryBytes {
		return false
	}
	if source.Values.MayHaveNulls() || source.Values.Bytes() > min(maxEntryBytes, n*longestMean) {
		return false
	}
	known := c.entries.Keys.Len
	c.source = source
	c.translations = vec.Resize(c.translations, n)
	c.entries.Insert(scratch, &vec.Batch{Cols: []*vec.Vector{source.Values}, Len: n}, c.translations)
	if c.entries.Keys.Len > known {
		c.dict = &vec.Dictionary{Values: c.entries.Keys.Cols[0]}
	}
	return true
}

func (c *pendingColumn) addCodes(codes []int32, valid vec.Bitmap) {
	start := len(c.codes)
	c.codes = append(c.codes, codes...)
	added := c.codes[start:]
	vec.Take(added, c.translations, codes)
	if valid == nil {
		return
	}
	c.hasNullCodes = true
	for row := range added {
		if valid.IsNull(row) {
			added[row] = nullCode
		}
	}
}

// gather makes out the given rows, and borrows from p.
func (p *pending) gather(out *vec.Batch, rows []int32) {
	for i := range p.columns {
		p.columns[i].gather(out.Cols[i], rows)
	}
	out.Len = len(rows)
}

func (c *pendingColumn) gather(out *vec.Vector, rows []int32) {
	if len(c.codes) == 0 {
		out.Gather(c.values, rows)
		return
	}
	codes := out.ResetCodes(c.dict, len(rows))
	vec.Take(codes, c.codes, rows)
	if !c.hasNullCodes {
		return
	}
	for i, code := range codes {
		if code == nullCode {
			codes[i] = 0
			out.SetNull(i)
		}
	}
}

// reset drops the rows, and keeps the dictionaries.
func (p *pending) reset() {
	for i := range p.columns {
		c := &p.columns[i]
		c.values.Reset(0)
		c.codes = c.codes[:0]
		c.hasNullCodes = false
	}
	p.rows = 0
	p.bytes = 0
}
