package parquet

import (
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// dictionaryReader is the part of a valueReader that holds the chunk's dictionary.
type dictionaryReader struct {
	dict           *vec.Dictionary // nil until it is needed
	entries        *vec.Vector
	dictionaryPage buffer
	// entryConverter is the dictionary's own, because its entries may borrow from it.
	entryConverter *converter
}

func (r *valueReader) loadDictionary() error {
	if r.dict != nil {
		return nil
	}
	if r.dictionary.kind != spec.DictionaryPage {
		return damage("a column lacks its dictionary")
	}
	data, err := r.body(&r.dictionary, &r.dictionaryPage)
	if err != nil {
		return err
	}
	if r.field.leaf.physical == spec.Boolean {
		data = encoding.Bits(nil, data, r.dictionary.values)
	}
	if err := r.window.takeAll(data, r.dictionary.values, r.field.leaf.size); err != nil {
		return err
	}
	if err := r.entryConverter.read(r.entries, &r.window, nil); err != nil {
		return err
	}
	r.entries.Flatten()
	r.dict = &vec.Dictionary{Values: r.entries}
	return nil
}

// completeDictionary returns one that holds all of the chunk's values, if there is one of at most limit entries.
func (r *valueReader) completeDictionary(limit int) (*vec.Dictionary, error) {
	if !r.chunk.onlyCodes || r.chunk.stats.distinct > int64(limit) {
		return nil, nil
	}
	if err := r.start(); err != nil {
		return nil, err
	}
	if r.dictionary.kind != spec.DictionaryPage || r.dictionary.values > limit {
		return nil, nil
	}
	err := r.loadDictionary()
	return r.dict, err
}
