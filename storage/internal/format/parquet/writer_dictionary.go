package parquet

import (
	"bytes"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/rle"

	"github.com/minihive/minihive/internal/data/vec"
)

const (
	maxDictionaryBytes = 1 << 20
	// sampleValues is how many of a page's first values show whether it is worth going on.
	sampleValues = 1024
	// shortRun is the longest run of one value that a codec shortens better than codes do.
	shortRun = 16
	codeSize = 4
	// maxSourceEntries is the most entries for each row at which a vector's own dictionary is translated.
	maxSourceEntries = 16
)

// dictionaryWriter gives the values of a chunk their codes, until that no longer saves space.
type dictionaryWriter struct {
	entries plain
	memory  buffer // of the entries
	table   codeTable
	settled int // how many entries the finished pages use
	saved   int // the bytes that coding has saved in them, the dictionary's own aside

	// For each entry of the dictionary that the last vector had, its code here plus one, or 0 if it has none yet.
	source       *vec.Dictionary
	translations []uint32

	isClosed bool
}

func (d *dictionaryWriter) size() int {
	return d.memory.size() + d.table.size() + codeSize*(cap(d.entries.starts)+cap(d.translations))
}

func (d *dictionaryWriter) release() {
	d.memory.release()
	d.table = codeTable{}
	d.source = nil
	d.translations = nil
}

// addCodes adds the first values of v to the page, and says how many. If not all, the dictionary is closed.
func (c *chunkWriter) addCodes(s *scratch, v *vec.Vector) (added int, err error) {
	d := &c.dictionary
	for added < v.Len() {
		end := v.Len()
		if c.page.count < sampleValues {
			end = min(end, added+sampleValues-c.page.count)
		}
		codes := numbersIn[uint32](c.page.extend((end - added) * codeSize))
		isExact, err := c.findCodes(s, codes, s.slice(forSample, v, added, end))
		if err != nil {
			return 0, err
		}
		if !isExact {
			c.closeDictionary(s)
			break
		}
		c.page.count += end - added
		added = end
		if c.page.count == sampleValues && c.sampleIsMostlyNew() || len(d.entries.data) > maxDictionaryBytes {
			c.closeDictionary(s)
			break
		}
	}
	return added, nil
}

// sampleIsMostlyNew reports whether the open page is short runs of which over 99 in 100 have a new value, as sorted keys are.
func (c *chunkWriter) sampleIsMostlyNew() bool {
	codes := c.pageCodes()
	runs := 1
	for i, code := range codes[1:] {
		runs += vec.Bit(code != codes[i])
	}
	added := c.dictionary.entries.count - c.dictionary.settled
	return runs*shortRun > len(codes) && 100*added > 99*runs
}

// findCodes fills codes, adding entries as needed. It reports false in the rare case that two strings have one hash.
func (c *chunkWriter) findCodes(s *scratch, codes []uint32, v *vec.Vector) (isExact bool, err error) {
	d := &c.dictionary
	source, sourceCodes := v.Codes()
	if source == nil || source != d.source && source.Values.Len() > maxSourceEntries*max(len(codes), sampleValues) {
		return c.lookUp(s, codes, v)
	}
	if source != d.source {
		d.source = source
		d.translations = vec.Resize(d.translations, source.Values.Len())
		clear(d.translations)
	}
	if translate(codes, sourceCodes, d.translations) {
		return true, nil
	}
	isExact, err = c.addTranslations(s, sourceCodes)
	translate(codes, sourceCodes, d.translations)
	return isExact, err
}

// translate reports whether every code had a translation.
func translate(codes []uint32, sourceCodes []int32, translations []uint32) bool {
	const noCode = 1 << 31 // is set in 0 - 1
	var all uint32
	codes = codes[:len(sourceCodes)]
	for i, sourceCode := range sourceCodes {
		code := translations[sourceCode] - 1
		codes[i] = code
		all |= code
	}
	return all&noCode == 0
}

func (c *chunkWriter) addTranslations(s *scratch, sourceCodes []int32) (isExact bool, err error) {
	d := &c.dictionary
	const listed = 1 // any value but 0
	var unknown []int32
	for _, sourceCode := range sourceCodes {
		if d.translations[sourceCode] == 0 {
			d.translations[sourceCode] = listed
			unknown = append(unknown, sourceCode)
		}
	}
	s.codes = vec.Resize(s.codes, len(unknown))
	isExact, err = c.lookUp(s, s.codes, s.gather(forEntries, d.source.Values, unknown))
	for i, sourceCode := range unknown {
		d.translations[sourceCode] = s.codes[i] + 1
	}
	return isExact, err
}

// lookUp is findCodes by the values themselves.
func (c *chunkWriter) lookUp(s *scratch, codes []uint32, v *vec.Vector) (isExact bool, err error) {
	d := &c.dictionary
	v, err = c.convert(s, v)
	if err != nil {
		return false, err
	}
	keys, areHashes := s.keysOf(v)
	s.fresh = d.table.assign(codes, keys, s.fresh[:0])
	if len(s.fresh) > 0 {
		if err := c.addEntries(s.gather(forNewEntries, v, s.fresh)); err != nil {
			return false, err
		}
	}
	return !areHashes || d.holdsLongStrings(codes, v.Strings()), nil
}

func (c *chunkWriter) addEntries(v *vec.Vector) error {
	d := &c.dictionary
	start := len(d.entries.data)
	data := d.memory.grow(d.entries.data, c.leaf.plainSize(v))
	if err := c.leaf.putPlain(data[start:], v); err != nil {
		return err
	}
	d.entries.addFrom(data, v.Len(), c.leaf.size)
	return nil
}

func (d *dictionaryWriter) holdsLongStrings(codes []uint32, text vec.Strings) bool {
	for i, view := range text.Views {
		if view.Len() > vec.InlineLen && !bytes.Equal(text.At(i), d.entries.at(int(codes[i]))) {
			return false
		}
	}
	return true
}

func (c *chunkWriter) pageCodes() []uint32 { return numbersIn[uint32](c.page.values)[:c.page.count] }

func (d *dictionaryWriter) codeWidth() int { return max(1, bits.Len(uint(d.entries.count-1))) }

// dictionaryPays reports whether it has saved more than its own size, the open page included.
func (c *chunkWriter) dictionaryPays() bool {
	d := &c.dictionary
	d.saved += d.plainSize(c.pageCodes()) - c.page.count*d.codeWidth()/8
	return len(d.entries.data) < d.saved
}

// plainSize is what the entries with these codes take in PLAIN.
func (d *dictionaryWriter) plainSize(codes []uint32) int {
	if d.entries.size > 0 {
		return len(codes) * d.entries.size
	}
	size := 0
	starts := d.entries.starts
	for _, code := range codes {
		size += int(starts[code+1] - starts[code])
	}
	return size
}

// closeDictionary rewrites the open page in PLAIN, and keeps only the entries that earlier pages use.
func (c *chunkWriter) closeDictionary(s *scratch) {
	d := &c.dictionary
	s.codes = append(s.codes[:0], c.pageCodes()...)
	c.page.values = nil
	values := c.page.extend(d.plainSize(s.codes))[:0]
	for _, code := range s.codes {
		values = append(values, d.entries.encoded(int(code))...)
	}
	kept := d.entries.first(d.settled)
	d.release()
	d.entries = kept
	d.isClosed = true
}

// appendCodes completes s.body.
func (c *chunkWriter) appendCodes(s *scratch) bounds {
	d := &c.dictionary
	codes := c.pageCodes()
	s.body = append(s.body, byte(d.codeWidth()))
	encoder := rle.Encoding{BitWidth: d.codeWidth()}
	s.runs, _ = encoder.EncodeInt32(s.runs, numbersIn[int32](c.page.values)[:len(codes)]) // it fails only for a width past 32
	s.body = append(s.body, s.runs...)
	d.settled = d.entries.count
	c.codedPages++
	return s.boundsOf(&d.entries, s.usedEntries(codes, d.entries.count), c.leaf.physical)
}

// usedEntries lists the distinct codes.
func (s *scratch) usedEntries(codes []uint32, entries int) picks {
	s.used = vec.Resize(s.used, entries)
	used := s.used
	clear(used)
	for _, code := range codes {
		used[code] = true
	}
	s.fresh = vec.Resize(s.fresh, entries)
	n := 0
	for code, isUsed := range used {
		s.fresh[n] = int32(code)
		n += vec.Bit(isUsed)
	}
	return s.fresh[:n]
}
