package hashing

import (
	"math"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Version is a table's bucketing_version.
type Version int

const (
	// Version1 hashes as the Java classes do in which Hive holds values. It is the function hash.
	Version1 Version = 1
	// Version2 applies Murmur3 to the values' bytes. It is the function murmur_hash.
	Version2 Version = 2
)

// Hasher hashes rows exactly as Hive does to put them into buckets. It serves one goroutine.
type Hasher struct {
	Version Version
	// Zone gives the time zone of Hive's process, on which the Version1 hash of a TIMESTAMP depends.
	Zone func() *time.Location

	scratch []byte
}

// Buckets returns the bucket of each row, from 0 up to count, in the memory of buckets.
func (h *Hasher) Buckets(buckets []int32, columns []*vec.Vector, rows, count int) []int32 {
	buckets = h.Hash(buckets, columns, rows)
	for i, hash := range buckets {
		buckets[i] = (hash & math.MaxInt32) % int32(count)
	}
	return buckets
}

// Hash returns the hash of each row, in the memory of hashes.
func (h *Hasher) Hash(hashes []int32, columns []*vec.Vector, rows int) []int32 {
	hashes = vec.Resize(hashes, rows)
	clear(hashes)
	for _, column := range columns {
		hashOf := h.rowHash(column, h.Version)
		for i, hash := range hashes {
			hashes[i] = combine(hash, hashOf(i))
		}
	}
	return hashes
}

// Of is the Version1 hash of one value that is no timestamp.
func Of(t types.Type, value types.Value) int32 {
	return new(Hasher).rowHash(vec.Of(t, value), Version1)(0)
}

// combine is how Java folds one more hash into a hash.
func combine(hash, next int32) int32 { return 31*hash + next }

// A rowHash hashes a row of the vector that it was made for.
type rowHash func(i int) int32

func (h *Hasher) rowHash(v *vec.Vector, version Version) rowHash {
	var hashOf rowHash
	switch {
	case v.Type.IsNested():
		hashOf = h.nestedHash(v, version)
	case version == Version1:
		hashOf = h.javaHash(v)
	default:
		hashOf = h.murmurHash(v)
	}
	if !v.MayHaveNulls() {
		return hashOf
	}
	return func(i int) int32 {
		if v.IsNull(i) {
			return 0
		}
		return hashOf(i)
	}
}

func (h *Hasher) nestedHash(v *vec.Vector, version Version) rowHash {
	switch v.Type.Kind {
	case types.KindArray:
		element := h.rowHash(v.Child(0), version)
		return func(i int) (hash int32) {
			for at := range fn.Entries(v.Spans()[i]) {
				hash = combine(hash, element(at))
			}
			return hash
		}
	case types.KindMap:
		key := h.rowHash(v.Child(0), version)
		value := h.rowHash(v.Child(1), Version1) // in both versions
		return func(i int) (hash int32) {
			for at := range fn.Entries(v.Spans()[i]) {
				hash += key(at) ^ value(at)
			}
			return hash
		}
	case types.KindUnion:
		var alternatives []rowHash
		for tag := range v.Type.Alternatives() {
			alternatives = append(alternatives, h.rowHash(v.Child(1+tag), version))
		}
		return func(i int) int32 {
			tag, _ := v.Chosen(i)
			return alternatives[tag](i)
		}
	default:
		var members []rowHash
		for c := range v.Type.Fields() {
			members = append(members, h.rowHash(v.Child(c), version))
		}
		return func(i int) (hash int32) {
			for _, member := range members {
				hash = combine(hash, member(i))
			}
			return hash
		}
	}
}
