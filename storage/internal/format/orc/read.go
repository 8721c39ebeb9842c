package orc

import (
	"math/bits"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
)

// skipStep is the most values that are skipped or measured at a time, which bounds the memory for it.
const skipStep = 4096

// columnReader decodes a column's values in order. A child has a value only where its parent is not NULL.
type columnReader interface {
	// read moves past n values, at least one, and makes out the picked ones. They are good until the next call.
	read(out *vec.Vector, n int, picked picks) error
	// skip moves past at most skipStep values.
	skip(n int) error
}

// picks is the places of some values, in order. A place may repeat. nil picks all, and any other is not empty.
type picks []int32

// count is how many of n values are picked.
func (p picks) count(n int) int {
	if p == nil {
		return n
	}
	return len(p)
}

// take copies the picked values.
func take[T any](dst, values []T, picked picks) {
	if picked == nil {
		copy(dst, values)
	} else {
		vec.Take(dst, values, picked)
	}
}

// skipMany is skip for any number of values.
func skipMany(reader columnReader, n int64) error {
	if _, isMissing := reader.(missingReader); isMissing {
		return nil
	}
	for ; n > 0; n -= skipStep {
		if err := reader.skip(int(min(n, skipStep))); err != nil {
			return err
		}
	}
	return nil
}

// missingReader stands for a column that the file lacks, or that is not used.
type missingReader struct{}

func (missingReader) read(out *vec.Vector, n int, picked picks) error {
	setNulls(out, picked.count(n))
	return nil
}

func (missingReader) skip(int) error { return nil }

// nullableReader adds NULLs to values, so that no other reader needs to know of them.
type nullableReader struct {
	present *rle.BitReader
	values  columnReader
	spreader
}

func withNulls(values columnReader, present *rle.BitReader) columnReader {
	if present == nil {
		return values
	}
	return &nullableReader{present: present, values: values}
}

func (r *nullableReader) read(out *vec.Vector, n int, picked picks) error {
	present, count, err := r.present.Next(n)
	if err != nil {
		return err
	}
	return r.spread(out, r.values, presence{present, n, count}, picked)
}

func (r *nullableReader) skip(n int) error {
	count, err := r.present.Skip(n)
	if err != nil {
		return err
	}
	return r.values.skip(count)
}

// presence says which of some rows have a value.
type presence struct {
	bits         vec.Bitmap
	rows, values int
}

// spreader reads values into the rows that have one. A row without takes the value before it, and is then made NULL.
type spreader struct {
	places []int32
	ranks  []int32
	valid  vec.Bitmap
}

func (s *spreader) spread(out *vec.Vector, values columnReader, present presence, picked picks) error {
	switch present.values {
	case present.rows:
		return values.read(out, present.rows, picked)
	case 0:
		setNulls(out, picked.count(present.rows))
		return nil
	}
	valid := present.bits
	if picked == nil {
		s.placeAll(present)
	} else {
		s.placePicked(present, picked)
		valid = s.valid
	}
	if err := values.read(out, present.values, s.places); err != nil {
		return err
	}
	outValid := out.WritableValidity()
	for w := 0; 64*w < len(s.places); w++ {
		outValid[w] &= valid[w]
	}
	if !vec.HasFixedWidth(out.Type) && out.Bytes() > longValueBytes*out.Len() {
		shrinkNulls(out, outValid)
	}
	return nil
}

// longValueBytes is the mean size from which it matters that NULLs repeat the value before them.
const longValueBytes = 128

// shrinkNulls gives the rows that are not valid short values, since a copy of v would copy theirs too.
func shrinkNulls(v *vec.Vector, valid vec.Bitmap) {
	switch v.Layout() {
	case types.Views:
		dropCodes(v)
		setNullSlots(vec.Values[vec.View](v), valid, vec.View{})
	case types.Spans:
		setNullSlots(v.Spans(), valid, vec.Span{})
	case types.Members:
		for i := range v.Type.Fields() {
			shrinkNulls(v.Child(i), valid)
		}
	}
}

// dropCodes makes a vector of strings refer to its dictionary's bytes directly.
func dropCodes(v *vec.Vector) {
	dictionary, codes := v.Codes()
	if dictionary == nil {
		return
	}
	codes = slices.Clone(codes)
	valid := slices.Clone(v.Validity())
	v.ResetDirty(len(codes))
	v.ShareBuffers(dictionary.Values)
	vec.Take(vec.Values[vec.View](v), vec.Values[vec.View](dictionary.Values), codes)
	if valid != nil {
		copy(v.WritableValidity(), valid)
	}
}

func setNullSlots[T any](slots []T, valid vec.Bitmap, value T) {
	for i := range slots {
		if valid.IsNull(i) {
			slots[i] = value
		}
	}
}

// placeAll gives each row the place of its value.
func (s *spreader) placeAll(present presence) {
	s.places = vec.Resize(s.places, present.rows)
	place := int32(-1)
	for w := 0; 64*w < present.rows; w++ {
		word := present.bits[w]
		places := s.places[64*w : min(64*w+64, present.rows)]
		for i := range places {
			place += int32(word & 1)
			word >>= 1
			places[i] = place
		}
	}
	for i := 0; s.places[i] < 0; i++ {
		s.places[i] = 0
	}
}

// placePicked is placeAll for some rows, whose bits it gathers too.
func (s *spreader) placePicked(present presence, picked picks) {
	s.ranks = vec.Resize(s.ranks, len(present.bits))
	rank := int32(-1)
	for w, word := range present.bits {
		s.ranks[w] = rank
		rank += int32(bits.OnesCount64(word))
	}
	s.places = vec.Resize(s.places, len(picked))
	s.valid = vec.Resize(s.valid, len(picked)/64+1)
	clear(s.valid)
	for i, row := range picked {
		upToRow := present.bits[row>>6] << (63 - row&63)
		s.places[i] = max(0, s.ranks[row>>6]+int32(bits.OnesCount64(upToRow)))
		s.valid[i>>6] |= upToRow >> 63 << (i & 63)
	}
}
