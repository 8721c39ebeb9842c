package orc

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

const (
	// dictionaryTrial is after how many values a dictionary is first judged.
	dictionaryTrial = 10_000
	// entryOverhead is about what a dictionary's entry takes in memory besides its bytes.
	entryOverhead = 64
)

// textWriter writes strings: as codes for as long as a dictionary may pay, and otherwise as they are.
type textWriter struct {
	column *columnWriter
	// dictionary is nil once it has been given up. The streams are nil until then.
	dictionary    *dictionaryBuilder
	data, lengths *outStream
	padded        []byte
}

// dictionaryBuilder holds a stripe's strings as codes in the order of their first use.
type dictionaryBuilder struct {
	codeOf      map[string]int32
	entries     []string
	lastGroups  []int // the number of the last row group that has each entry, counting from 1
	entryBytes  int
	codes       []int32
	groupStarts []int // places in codes
	isJudged    bool
}

func newTextWriter(c *columnWriter) *textWriter {
	w := &textWriter{column: c, dictionary: &dictionaryBuilder{codeOf: map[string]int32{}}}
	if c.kind == message.Binary || c.isDirect || c.file.dictionaryShare <= 0 {
		w.giveUpDictionary()
	}
	return w
}

func (w *textWriter) startGroup() {
	if d := w.dictionary; d != nil {
		d.groupStarts = append(d.groupStarts, len(d.codes))
	}
}

func (w *textWriter) write(v *vec.Vector, rows []int32) error {
	c := w.column
	texts := v.Strings()
	group := c.group()
	for _, row := range rows {
		text := texts.At(int(row))
		if c.kind == message.Char {
			w.padded = appendPadded(w.padded[:0], text, int(c.from.Length))
			text = w.padded
		}
		group.textBytes += int64(len(text))
		if w.dictionary == nil {
			w.addDirect(text)
		} else if isNewInGroup := w.dictionary.add(text); !isNewInGroup {
			continue
		}
		if c.kind != message.Binary {
			group.addText(text)
		}
		if c.hasBloomFilters {
			c.addHash(hashBytes(text))
		}
	}
	if d := w.dictionary; d != nil && c.file.checksDictionaryEarly && !d.isJudged && len(d.codes) >= dictionaryTrial {
		w.judgeDictionary()
	}
	return nil
}

func (w *textWriter) addDirect(text []byte) {
	w.data.Append(text)
	w.lengths.add(int64(len(text)))
}

// add reports whether the open row group has not had the text before.
func (d *dictionaryBuilder) add(text []byte) bool {
	code, known := d.codeOf[string(text)]
	if !known {
		code = int32(len(d.entries))
		entry := string(text)
		d.codeOf[entry] = code
		d.entries = append(d.entries, entry)
		d.lastGroups = append(d.lastGroups, 0)
		d.entryBytes += len(entry) + entryOverhead
	}
	d.codes = append(d.codes, code)
	isNew := d.lastGroups[code] != len(d.groupStarts)
	d.lastGroups[code] = len(d.groupStarts)
	return isNew
}

// eachGroup visits the codes of each row group.
func (d *dictionaryBuilder) eachGroup(visit func(codes []int32)) {
	for i, start := range d.groupStarts {
		end := len(d.codes)
		if i+1 < len(d.groupStarts) {
			end = d.groupStarts[i+1]
		}
		visit(d.codes[start:end])
	}
}

func (w *textWriter) judgeDictionary() {
	d := w.dictionary
	d.isJudged = true
	if len(d.codes) == 0 || float64(len(d.entries)) > w.column.file.dictionaryShare*float64(len(d.codes)) {
		w.giveUpDictionary()
	}
}

func (w *textWriter) giveUpDictionary() {
	d := w.dictionary
	w.dictionary = nil
	w.data = w.column.addStream(message.Data, plain)
	w.lengths = w.column.addStream(message.Length, ofUnsigned)
	d.eachGroup(func(codes []int32) {
		w.data.startGroup()
		w.lengths.startGroup()
		for _, code := range codes {
			w.addDirect([]byte(d.entries[code]))
		}
	})
}

func (w *textWriter) memory() int {
	if d := w.dictionary; d != nil {
		return d.entryBytes + 4*cap(d.codes)
	}
	return 0
}

func (w *textWriter) finish() message.Encoding {
	if w.dictionary != nil {
		w.judgeDictionary()
	}
	d := w.dictionary
	if d == nil {
		return message.Encoding{Kind: message.DirectV2}
	}
	sorted := vec.Sequence(nil, 0, len(d.entries))
	slices.SortFunc(sorted, func(a, b int32) int { return strings.Compare(d.entries[a], d.entries[b]) })
	codes := w.column.addStream(message.Data, ofUnsigned)
	w.data = w.column.addStream(message.DictionaryData, plain)
	w.lengths = w.column.addStream(message.Length, ofUnsigned)
	ranks := make([]int32, len(sorted))
	for rank, code := range sorted {
		ranks[code] = int32(rank)
		w.addDirect([]byte(d.entries[code]))
	}
	d.eachGroup(func(unsorted []int32) {
		codes.startGroup()
		for _, code := range unsorted {
			codes.add(int64(ranks[code]))
		}
	})
	return message.Encoding{Kind: message.DictionaryV2, DictionarySize: len(d.entries)}
}
